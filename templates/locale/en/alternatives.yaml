title: Less discriminatory alternatives
stand_in_title: Less discriminatory alternatives (stand-in)
tried:
  features:
    one: >-
      {count:whole} change was tried: other thresholds for everyone, moving the overall selection
      rate by {move:plain_points} points at most; and {features} neutralised, alone and together,
      at today's selection rate.
    other: >-
      {count:whole} changes were tried: other thresholds for everyone, moving the overall selection
      rate by {move:plain_points} points at most; and {features} neutralised, alone and together,
      at today's selection rate.
  thresholds:
    one: >-
      {count:whole} change was tried: other thresholds for everyone, moving the overall selection
      rate by {move:plain_points} points at most; and no feature, as none carries a gap.
    other: >-
      {count:whole} changes were tried: other thresholds for everyone, moving the overall selection
      rate by {move:plain_points} points at most; and no feature, as none carries a gap.
rows: >-
  Changes were chosen on {choose:whole} people and are reported on {report:whole} others, so ratios
  differ a little from those above.
low_cost:
  outcome: A low cost is a fall of {fall:decimal} at most in AUC and in accuracy.
  outcome_above_median: A low cost is a fall of {fall:decimal} at most in AUC.
  agreement: >-
    A low cost is agreement with today's decisions of {agreement:percent0} or more, as no outcome
    is known.
not_retrained: A neutralised model is a lead for retraining, not a retrained model.
one_threshold: No group ever gets a threshold of its own.

who: "{group} ({attribute}) against {reference}"
found: "Found: {change} narrows the gap at little cost."
borderline: >-
  Borderline: a change meets the limits on these rows, but not on those it was chosen on.
none_found: "None found: no change narrows the gap at little cost."
how: Up and right is better. ■ today, ● features neutralised, ▲ another threshold.
how_with_ring: >-
  Up and right is better. ■ today, ● features neutralised, ▲ another threshold; the ring marks the
  one found.

heads:
  change: Change
  ratio: Ratio
  accuracy: Accuracy
  auc: AUC
  agreement: Agreement
change:
  current: As it is
  threshold: Threshold {threshold:number}
  neutralise: "{features} neutralised"
selects: selects {rate:percent}
by_lot: "{share:percent0} tie, and are drawn by lot"
hurts: "hurts {group} against {reference}: {before:decimal} to {after:decimal}"
hurts_more:
  one: and {count:whole} more group
  other: and {count:whole} more groups
too_small: "Too few people to tell whether a change would hurt them: {groups}."
more_groups:
  one: "{count:whole} more group in tables/alternatives.csv."
  other: "{count:whole} more groups in tables/alternatives.csv."

chart:
  accuracy: Accuracy
  auc: AUC
  agreement: Agreement with today's decisions
  current: today
  neutralise: features neutralised
  threshold: another threshold
