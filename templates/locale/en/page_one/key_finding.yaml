sentence: "{headline}."
labels: {why: "Why:", another_way: "Another way:", next: "Next:"}
links: {evidence: Evidence, cause: Cause, alternatives: Alternatives}
accepted: This {check} finding is accepted until {until}.
accepted_alone:
  one: This {check} finding is accepted until {until}; {count:whole} related finding is not.
  other: This {check} finding is accepted until {until}; {count:whole} related findings are not.
like_for_like: >-
  Among people with the same {strata:listed}, the rate of {group} is {ratio:percent0} of the rate
  of {reference}.
alike:
  flagged: The {check} check also flags {others}.
  review: The {check} check also puts {others} up for review.
  default: The {check} check is also inconclusive for {others}.
feature_for: "{feature} for {group}"
unsure:
  one: The gap for {groups} looks beyond the threshold, but could be chance.
  other: The gaps for {groups} look beyond the threshold, but could be chance.
among_the_favourable: >-
  Among people whose outcome was favourable, {group} is {selected} {gap:plain_points} points less
  often than {reference}.
intersections:
  one: "{count:whole} intersection"
  other: "{count:whole} intersections"
also_raised: "Also raised for {attribute}: {checks}."
other_reference: >-
  Rates by {attribute} are set against {rates}, and explanations against {explanations}, as too
  few of {rates} could be explained.
