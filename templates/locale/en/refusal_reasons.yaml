title: Reasons for refusal
introduction: >-
  A refusal's first reason is the input that lowered the model's result the most, against the
  average of everyone. Only refusals with which the model agrees are counted: where it would have
  approved, it has no reason to give.
caption: The first reasons that each group is given most, with 95% intervals.
share: "{share:percent} ({interval:span_percent})"
heads:
  group: Group
  place_1: Commonest
  place_2: Second
  place_3: Third
  rows: Refusals sampled
footnote: >-
  A group with fewer than 20 refusals in the sample is left out, as is a reason that fewer than 5
  were given. “auditor explain --refused” writes the reasons for every refusal, outside this report.
