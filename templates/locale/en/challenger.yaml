title: The challenger
what: A second model ({kind}) scored the same {rows:whole} rows as the current one.
threshold: It decides at a threshold of {threshold:number}.
added: It also takes {features}.
removed: It does without {features}.
checksum: Its checksum begins {sha256}.
brief:
  worsened: On the same rows, the challenger is worse than the current model in {figures}.
  improved: On the same rows, the challenger is better than the current model in {figures}.
  neither: >-
    On the same rows, no measure of the challenger is better or worse than the current model's by
    more than chance could explain.
  protected: "The challenger takes a protected attribute as an input: {features:listed}."
  of_everyone: "{measure} ({current} to {challenger})"
  of_group: "{measure} for {group} ({current} to {challenger})"
in_a_sentence:
  selection_rate: the selection rate
  accuracy: accuracy
  auc: AUC
  impact_ratio: the impact ratio
  impact_ratio_at_same_rate: the impact ratio at today's selection rate
  score_gap: the score gap
  tpr_gap: the gap in true positive rates
  fpr_gap: the gap in false positive rates
  proxy_auc: how far its inputs reveal the group
caption: Paired tests
heads:
  measure: Measure
  who: Of
  change: Change
  current: Current
  challenger: Challenger
  difference: Difference
measure:
  selection_rate: Selection rate
  accuracy: Accuracy
  auc: AUC
  impact_ratio: Impact ratio
  impact_ratio_at_same_rate: Impact ratio at today's rate
  score_gap: Score gap, in standard deviations
  tpr_gap: True positive rate gap, in points
  fpr_gap: False positive rate gap, in points
  proxy_auc: Inputs reveal the group (AUC)
change:
  worsened: Worse
  improved: Better
  changed: Differs
  unchanged: Within chance
  not_assessed: Not assessed
everyone: Everyone
group: "{group} ({attribute})"
swaps:
  caption: Who changes decision
  heads:
    who: Group
    rows: Rows
    gain: Newly selected
    lose: No longer selected
    net: Net, in points
how: >-
  Both models' own decisions are compared, whatever the table records. A gap is better when it is
  nearer to parity. Intervals are 95%, and each measure's tests are Holm-adjusted over its groups.
approved_only: >-
  Nearly all the rows with an outcome were approved, so accuracy, AUC and error rates are of
  approved people only.
too_small: "Too few people to compare: {groups}."
more:
  one: "{count:whole} more row in tables/challenger.csv."
  other: "{count:whole} more rows in tables/challenger.csv."
