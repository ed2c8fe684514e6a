title: Overrides
source:
  model: the model
  score: the score's cut-off
method:
  same_score: >-
    There is a score but no cut-off, so recorded decisions are compared among people with the same
    score. A gap here arises after the score, or apart from it. The threshold is
    {limit:plain_points} points.
  default: >-
    An override is a recorded decision that departs from {source}. One group may lie nearer the
    cut-off, where overrides are commoner, so the gap that is judged is the one between people with
    the same score. The threshold is {limit:plain_points} points.
sampled: The figures come from the audit's sample, not from every row.
none: Every recorded decision agrees with {source}.
caption: By {attribute}, against {reference}, with 95% intervals.
heads:
  group: Group
  rate:
    high_side: Passed, yet {refused}
    low_side: Failed, yet {selected}
    same_score: "{refused:capital}"
  gap:
    high_side: Points more often, at the same score
    low_side: Points less often, at the same score
    same_score: Points more often, at the same score
counts: "{count:whole} of {rows:whole}"
of_rows: of {rows:whole}
reference: Reference
split:
  no_cut_off: >-
    Recorded decisions put {group} {recorded:plain_points} points behind {reference}. Between people
    with the same score, the gap is {left:plain_points} points.
  none_in_model: >-
    Recorded decisions put {group} {recorded:plain_points} points behind {reference}. Going by
    {source} alone, it would not be behind.
  default: >-
    Recorded decisions put {group} {recorded:plain_points} points behind {reference}. Going by
    {source} alone, the gap would be {in_model:plain_points} points.
rounded: Rates are rounded to five people, so that no subtraction gives the results of fewer.
inferred: >-
  Groups by {attribute} are probabilities, so these are estimates, by regression on them. It assumes
  that they are calibrated, and that within a group they say nothing more about a person's score or
  decision.
