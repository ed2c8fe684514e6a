title: SHAP by group
heading:
  no_protected:
    stand_in: SHAP (stand-in)
    default: SHAP
  stand_in: SHAP by group (stand-in)
  default: SHAP by group
meaning: >-
  A SHAP value is how far one feature moves one row's output from the baseline, which is
  {baseline:number} ({units}) for all groups alike.
positive: Positive is favourable.
negated: Positive is favourable, so the score is negated.
coverage:
  stand_in: >-
    The values cover {rows:whole} sampled rows and add up to the stand-in's own output. They
    describe the stand-in, not causes in the world.
  default: >-
    The values cover {rows:whole} sampled rows and add up to the model's own output. They describe
    the model, not causes in the world.
units:
  log_odds: log-odds
  probability: probability
  score: score

flip:
  caption:
    stand_in: >-
      Flip test: the stand-in uses {feature}. Each person was scored again with only that changed.
    default: >-
      Flip test: the model uses {feature}. Each person was scored again with only that changed.
  everyone: Everyone
  heads:
    group: Group
    people: People tried
    scores: Scores that change
    decisions: Decisions that change
    mean_change: Mean change in score

beeswarm:
  title:
    stand_in: "{feature} moves the stand-in most."
    default: "{feature} moves the model most."
  how: >-
    Each dot is a row. Blue is a low value of the feature and red a high one; grey is a category or
    a missing value.
  alt: The evidence table gives each feature's mean size.

by: By {attribute}
groups:
  alike: No feature is shown to push these groups apart.
  how: >-
    Means with 95% intervals. The signed mean shows which way a group is pushed; the size alone can
    hide that.
  alt: report.json gives every value.
waterfalls:
  title: "{group} ends lowest."
  how: >-
    From the common baseline, each feature's mean push leads to the mean output of the group's
    sampled rows ({units}).

chart:
  value: SHAP value ({units}); right is favourable
  low: A low value
  high: A high value
  no_number: A category or a missing value
  signed_mean: Signed mean ({units})
  mean_size: Mean size ({units})
  group_less_baseline: Group mean less baseline
  person_less_baseline: This person less the baseline
  output: Model output ({units}); right is favourable
