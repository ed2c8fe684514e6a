title: PDP realism
name: PDP realism
raised_when: the unrealistic share exceeds the shuffled column's by the threshold
headline:
  no_protected: The usual plot of {feature} rests on unrealistic rows
  default: The usual plot of {feature} rests on unrealistic people
size:
  depends_on: >-
    It goes with {partner}, so {unrealistic_share:percent0} of the rows behind its partial
    dependence plot are unrealistic ({value:points} points against chance; {interval}).
  default: >-
    Given the other features, {unrealistic_share:percent0} of the rows behind its partial
    dependence plot are unrealistic ({value:points} points against chance; {interval}).
next_step:
  believe_ale: Read its local-effects (ALE) curve, which stays close to the data.
  default: Do not read the plot as this feature's own effect.
