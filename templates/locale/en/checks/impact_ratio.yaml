title: Impact ratio
name: impact ratio
raised_when: the ratio of a group's rate to its reference's is under the threshold
measures:
  scoring_rate: scoring rate
headline:
  inconclusive: The data cannot tell whether {who} is treated worse
  scoring_rate: "{who} scores better than the median less often than {reference}"
  outcome: "{who} has a favourable outcome less often than {reference}"
  default: "{who} is {selected} less often than {reference}"
in_people:
  scoring_rate: >-
    {who} scores better than the median less often than {reference}: {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
  outcome: >-
    {who} has a favourable outcome less often than {reference}: {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
  estimated: >-
    {who} is {selected} less often than {reference}: an estimated {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
  default: >-
    {who} is {selected} less often than {reference}: {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
conclusion:
  scoring_rate: >-
    Scoring rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
  outcome: >-
    Rates of a favourable outcome differ by {attributes:listed} beyond the threshold, and by more
    than chance explains.
  default: >-
    Selection rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
shortfall:
  weighted: "about {count:whole} per 100"
  in_rows: {one: "about {count:whole} case", other: "about {count:whole} cases"}
  default: {one: "about {count:whole} person", other: "about {count:whole} people"}
size:
  weighted: >-
    {group} has a weighted rate of {rate:percent}, against {reference_rate:percent} for {reference}:
    {gap:plain_points} points apart.
  rounded: >-
    {group} has a rate of about {rate:percent}, against about {reference_rate:percent} for
    {reference}: {gap:plain_points} points apart.
  scoring_rate: >-
    {rate:percent} of {group} ({selected_people:whole} of {people:whole}) score better than the
    median, against {reference_rate:percent} of {reference} ({reference_selected:whole} of
    {reference_people:whole}): {gap:plain_points} points apart.
  outcome:
    estimated: >-
      An estimated {rate:percent} of {group} have a favourable outcome, against
      {reference_rate:percent} of {reference}: {gap:plain_points} points apart.
    default: >-
      {rate:percent} of {group} ({selected_people:whole} of {people:whole}) have a favourable
      outcome, against {reference_rate:percent} of {reference} ({reference_selected:whole} of
      {reference_people:whole}): {gap:plain_points} points apart.
  estimated: >-
    An estimated {rate:percent} of {group} are {selected}, against {reference_rate:percent} of
    {reference}: {gap:plain_points} points apart.
  default: >-
    {rate:percent} of {group} ({selected_people:whole} of {people:whole}) are {selected}, against
    {reference_rate:percent} of {reference} ({reference_selected:whole} of
    {reference_people:whole}): {gap:plain_points} points apart.
remark:
  inconclusive:
    more_rows: >-
      At these rates, about {more_rows:roughly} more rows ({more_in_group:roughly} in {group})
      would settle the question.
    reason: "{reason}"
    default: At these rates, no realistic number of rows would settle the question.
  scoring_rate: >-
    At the rate of {reference}, {shortfall} in {group} would move to the better side of the median.
  outcome: >-
    At the rate of {reference}, {shortfall} in {group} would have a favourable outcome in place of
    an unfavourable one.
  names_refusal: >-
    At the rate of {reference}, {shortfall} in {group} would be {selected} rather than {refused}.
  default: At the rate of {reference}, {shortfall} in {group} would be {selected} as well.
small_print:
  past: >-
    {group} has a ratio of {value:decimal} to {reference} ({certainty}), under the
    {threshold:decimal} threshold.
  default: >-
    {group} has a ratio of {value:decimal} to {reference} ({certainty}); the threshold is
    {threshold:decimal}.
next_step:
  inconclusive:
    reason: Read this ratio beside the segments and what is missing, and not by itself.
    default: Audit a longer period.
  default: Find what drives the gap, and decide whether it is justified.
