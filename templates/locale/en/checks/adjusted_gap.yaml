title: Adjusted gap
name: adjusted gap
raised_when: >-
  with the controls equal, the odds of refusal are over this many times the reference's; a price
  has a threshold of its own, given with its table
measures:
  basis_points: basis points worse
  amount: amount worse
headline:
  segment: In {segment}, with {controls} held equal, {price} is worse for {who} than for {reference}
  of_a_price: "With {controls} held equal, {price} is worse for {who} than for {reference}"
  default: With {controls} held equal, {who} {fares} more often than {reference}
in_people:
  not_assessed: "The gap of {who} could not be measured with the controls held equal. {reason}"
  segment: >-
    In {segment}, {price} is {raw_apart} for {who} than for {reference}; with {controls} held
    equal, it is {apart}. That concerns {people}.
  no_odds: >-
    With {controls} held equal, {who} fares worse than {reference} in about {points:plain_points}
    more cases in 100.
  of_a_price:
    within: >-
      For {who}, {price} is {raw_apart} than for {reference}; with {controls} held equal, it is
      {apart}, which is within the threshold.
    inconclusive: >-
      For {who}, {price} is {raw_apart} than for {reference}; with {controls} held equal, it is
      {apart}, which is inconclusive.
    default: >-
      For {who}, {price} is {raw_apart} than for {reference}; with {controls} held equal, it is
      {apart}. That concerns {people}.
  within: >-
    The odds that {who} {fares} are {raw:decimal} times those of {reference}, and {value:decimal}
    times with {controls} held equal, which is within the threshold.
  inconclusive: >-
    The odds that {who} {fares} are {raw:decimal} times those of {reference}, and {value:decimal}
    times with {controls} held equal, which is inconclusive.
  default: >-
    The odds that {who} {fares} are {raw:decimal} times those of {reference}, and {value:decimal}
    times with {controls} held equal: {points:plain_points} more cases in 100.
fares:
  outcome: has an unfavourable outcome
  default: is {refused}
conclusion:
  segment: >-
    In part of the data, with the controls held equal, results differ by {attributes:listed} beyond
    the threshold, and by more than chance explains.
  default: >-
    With the controls held equal, results differ by {attributes:listed} beyond the threshold, and by
    more than chance explains.
size:
  segment: >-
    In {segment}, {price} is {raw_apart} for {group} than for {reference} without controls, and
    {apart} with them (95% interval {span}); the threshold is {limit}.
  of_a_price: >-
    For {group}, {price} is {raw_apart} than for {reference} without controls, and {apart} with
    them (95% interval {span}); the threshold is {limit}.
  no_odds: >-
    The group and the controls together settle decisions, so no odds ratio exists; a linear model
    puts {group} {points:plain_points} points behind {reference}.
  default: >-
    The odds ratio of {group} to {reference} is {raw:decimal} without controls, and {value:decimal}
    with them ({certainty}); the threshold is {threshold:decimal}.
remark:
  curved: >-
    The controls enter as curves for {group}, as straight lines fit worse and give another result.
next_step:
  segment: Find who sets {price} in {segment} beyond what the controls call for.
  of_a_price: >-
    Find who sets {price} beyond what the controls call for, and whether a legitimate
    factor is missing from them.
  default: >-
    Compare the files of {group} with like files of {reference} (auditor pairs lists them), and find
    whether a legitimate factor is missing from the controls.
reasons:
  no_controls: The config names no controls; list the legitimate factors under data.controls.
  no_complete_rows: No row has every control.
  no_reference: The reference group has too few people to be compared with.
  too_few_to_regress: Under 20 people of the group are among the rows that can be compared.
  too_many_to_regress: The attribute has more than 60 groups.
  too_few_for_controls: >-
    There are too few rows, or too few of the rarer decision, for so many controls.
  controls_reveal_group: The controls all but say who is in the group, so they cannot be held equal.
  poor_overlap: The group and its reference hardly overlap in the controls, so few can be compared.
  separation: >-
    With the controls equal, the group or its reference always gets the same decision, so no odds
    ratio exists.
  controls_decide: The controls settle practically every decision, so no odds ratio exists.
  control_is_proxy: A control is a close proxy for the group, and so explains its gap away.
  controls_lacking: The gap may lie in the rows that lack a control.
