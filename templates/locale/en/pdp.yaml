title: Feature effects
stand_in_title: Feature effects (stand-in)
meaning:
  stand_in: >-
    A partial dependence plot (PDP) gives every row the same value of a feature and averages the
    stand-in's output.
  default: >-
    A partial dependence plot (PDP) gives every row the same value of a feature and averages the
    model's output.
risk:
  no_protected: >-
    Where features go together, that invents rows that do not exist, and the curve can mislead.
  default: >-
    Where features go together, that invents people that do not exist, and the curve can mislead.
ale: >-
  Accumulated local effects (ALE) move each row only a little, and so stay close to the data; read
  that curve's shape, not its level.
key:
  pdp: PDP
  ice: one row (ICE)
  realistic: average over realistic rows
  ale: ALE
  unrealistic: most rows unrealistic
  shares: share of rows unrealistic
show_ice: Show individual (ICE) curves

stands_alone: No other input was found to predict it, so it has no scatter.
depends: It depends on {features}.
also_depends: It also depends on {features}.
bias:
  above: >-
    The PDP lies up to {bias:number} above the realistic average; that bias includes the partners'
    effects.
  below: >-
    The PDP lies up to {bias:number} below the realistic average; that bias includes the partners'
    effects.
believe:
  neither: No curve here shows this feature's effect alone.
  both: Believe the ALE curve (green dots); here the PDP agrees with it.
  ale: Believe the ALE curve (green dots), not the PDP.
shares: The small bars show the unrealistic share at each value, from none to all.
scatter:
  realistic: No row is unrealistic at any of these values.
  unrecorded: This report does not hold its scatter.
  title: Up to {share:percent0} of rows are unrealistic, at {value}.
  how:
    no_protected: >-
      Dots are real rows, rounded. The PDP moves the pink ones to the line (red), where none like
      them are.
    default: >-
      Dots are real people, rounded. The PDP moves the pink ones to the line (red), where none like
      them are.
slider:
  label: Value of {feature}
  reading: >-
    At {value}: PDP average {average}, realistic average {realistic}, bias {bias}; {unrealistic} of
    {rows:whole} rows are unrealistic.

other_features: Other features
each_feature: Each feature
small:
  how: The lines are as in the key above. Each chart has its own scale.
  title: "{feature} moves the average by {extent:number}."
  unrealistic: ▲ Unrealistic.
  crossing: ▲ Opposing effects.

beyond: Beyond the average
centred: Each curve starts at zero.
groups:
  title: At the same {feature}, groups differ by up to {distance:number}.
  how: >-
    The PDP over each group's own rows: the distance between curves is what this feature does not
    explain.
pair:
  strongest: "{features:listed} interact most."
  named: "{features:listed} together."
  how: Lighter is a higher average output. Regions with next to no data are blank.
more_crossing:
  one: "{count:whole} more feature has opposing effects; see the list of findings."
  other: "{count:whole} more features have opposing effects; see the list of findings."
more_dividing:
  one: >-
    {count:whole} more feature sets groups apart; its PDP by group is in report.json, under plots.
  other: >-
    {count:whole} more features set groups apart; their PDPs by group are in report.json, under
    plots.
more_pairs:
  one: "{count:whole} more pair is in report.json, under pdp_pairs."
  other: "{count:whole} more pairs are in report.json, under pdp_pairs."
skipped: >-
  {features:listed} could not be drawn together: one is no input or does not vary, or the budget of
  model calls is spent.

chart:
  probability: Favourable probability
  output: Model output
  change: Change from the first value
