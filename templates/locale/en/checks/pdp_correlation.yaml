title: PDP realism
name: PDP realism
raised_when: the unrealistic share exceeds the shuffled column's by the threshold
headline:
  no_protected: The usual plot of {feature} rests on unrealistic rows
  default: The usual plot of {feature} rests on unrealistic people
size:
  depends_on: >-
    {feature} goes with {partner}, so {unrealistic_share:percent0} of the rows behind its partial
    dependence plot are unrealistic ({value:points} points against chance; {interval}).
  default: >-
    Given the other features, {unrealistic_share:percent0} of the rows behind the partial
    dependence plot of {feature} are unrealistic ({value:points} points against chance; {interval}).
next_step:
  believe_ale: Read the local-effects (ALE) curve of {feature}, which stays close to the data.
  default: Do not read the plot of {feature} as its own effect.
