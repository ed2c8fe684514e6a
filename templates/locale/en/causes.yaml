title: Where the gaps come from
stand_in_title: Where the gaps come from (stand-in)
method:
  selection_rate:
    stand_in: >-
      Each gap in the stand-in's decisions is split among the features, by switching them one at a
      time from a reference person's values to a group member's.
    default: >-
      Each gap in the model's decisions is split among the features, by switching them one at a
      time from a reference person's values to a group member's.
  score:
    stand_in: >-
      Each gap in the stand-in's scores is split among the features, by switching them one at a
      time from a reference person's values to a group member's.
    default: >-
      Each gap in the model's scores is split among the features, by switching them one at a time
      from a reference person's values to a group member's.
not_causal:
  stand_in: This describes the stand-in, not causes in the world.
  default: This describes the model, not causes in the world.
how: >-
  Lines are 95% intervals; what sampling leaves over has its own bar. Parts can pull both ways, so
  one may exceed the whole.
other_reference: >-
  Too few of {usual} could be explained, so groups by {attribute} are set against {used} here.
inferred: >-
  Groups by {attribute} are estimated by regression on their probabilities. That assumes the
  probabilities are right on average, and say nothing of a feature once the true group is known.
  It overstates the figures for a feature that went into them, such as a place.
encodings: "Read as one feature each: {named}."
encoding: "{name} ({count:whole} columns)"
crossed:
  heading: Intersections
  covered: >-
    Groups of intersections that have a finding on outcomes: {raised:whole}. Of those, covered here:
    {covered:whole}.
  limit: The others are too small, or beyond the number that an audit explains.
  news: One has a finding here only where that says more than the findings of its parts.
  more:
    one: "{count:whole} more is in the list of findings."
    other: "{count:whole} more are in the list of findings."
  heads:
    about: About
    reference: Against
    value: Value
    status: Status

accounts_for:
  all:
    selection_rate:
      stand_in: "{feature} accounts for all of the stand-in's gap of {total:plain_points} points."
      default: "{feature} accounts for all of the model's gap of {total:plain_points} points."
    score:
      stand_in: "{feature} accounts for all of the stand-in's gap of {total:number} in score."
      default: "{feature} accounts for all of the model's gap of {total:number} in score."
  part:
    selection_rate:
      stand_in: >-
        {feature} accounts for {part:plain_points} points of the stand-in's gap of
        {total:plain_points}.
      default: >-
        {feature} accounts for {part:plain_points} points of the model's gap of
        {total:plain_points}.
    score:
      stand_in: >-
        {feature} accounts for {part:number} of the stand-in's gap of {total:number} in score.
      default: >-
        {feature} accounts for {part:number} of the model's gap of {total:number} in score.
no_one_feature: No one feature is shown to carry the gap.
who: "{group} ({attribute}) against {reference}."
recorded:
  stand_in: >-
    On these rows the recorded gap is {recorded:points} points, of which {rest:points} do not come
    from the stand-in.
  default: >-
    On these rows the recorded gap is {recorded:points} points, of which {rest:points} do not come
    from the model.
alt: tables/gaps.csv gives every value.
more_gaps:
  one: "{count:whole} more gap in report.json."
  other: "{count:whole} more gaps in report.json."

chart:
  remainder: Sampling remainder
  whole_gap: Whole gap
  points: Percentage points
  score: Score; right is favourable
