proxy: >-
  The control {control} is itself a proxy for {group}, so holding it equal may explain real harm
  away.
doubts:
  within: With the controls held equal, the gap for {group} is within the threshold.
  inconclusive: With the controls held equal, the gap for {group} is inconclusive.
  not_assessed: The gap for {group} could not be measured with the controls held equal.
overridden:
  no_cut_off: >-
    Most of the gap for {group} does not come from the score: of its {recorded:plain_points} points,
    {left:plain_points} remain between people with the same score.
  none_in_model: >-
    The gap of {recorded:plain_points} points for {group} comes from overrides: going by {source}
    alone, {group} would not be behind {reference}.
  default: >-
    Most of the gap for {group} does not come from {source}: overrides make {outside:plain_points}
    of its {recorded:plain_points} points.
accounts:
  most: The control {control} accounts for most of the raw gap for {group}.
  together: Together, the controls account for most of the raw gap for {group}.
  hidden: >-
    The raw figures hide the gap for {group}: the group does better on the controls, and so should
    be further ahead.
  part: The controls account for much of the raw gap for {group}, but not for all of it.
  lacking: The gap for {group} may lie in part in the rows that lack a control.
  little: Most of the gap for {group} is not explained by the controls ({controls}).
