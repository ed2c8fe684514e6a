none_found:
  default: None of the changes that were tried narrows the gap for {group} enough at low cost.
  barred: >-
    Short of a penalty, which the profile bars, no change that was tried narrows the gap for
    {group} enough at low cost.
  borderline: >-
    No change narrowed the gap for {group} enough at low cost on both sets of rows that it was
    tried on.
cost_unknown:
  agreement: With too few outcomes to measure a change's cost on, none is recommended.
  approved_only: >-
    Outcomes are known for hardly anyone who was not {selected}, so a change's cost is unknown and
    none is recommended.
gain: >-
  With {change}, {rate:percent0} of {group} are {selected} against {reference_rate:percent0} of
  {reference}, and {agreement:percent0} of decisions stay the same.
retraining_alone: >-
  Some or all of the gain for {group} comes from retraining itself: on the same rows with every
  input, it gives {rate:percent0} against {reference_rate:percent0}.
not_recommended: That change is not recommended, as {reason}.
still_under: The gap for {group} would still be beyond the threshold.
hurts: With {change}, {groups} would fare worse.
leans_on: The penalised model favours {group} through {features}, which some laws forbid.
yardstick:
  today:
    stand_in: for the stand-in as it is
    default: today
  baseline:
    default: when retrained unchanged (ratio {ratio:decimal})
small_print:
  accuracy: >-
    With {change}, the ratio on held-out rows goes from {before:decimal} to {after:decimal}
    ({interval:span}); AUC is {auc_before:decimal3} {yardstick} and {auc_after:decimal3} after,
    and accuracy {accuracy_before:percent} and {accuracy_after:percent}.
  auc: >-
    With {change}, the ratio on held-out rows goes from {before:decimal} to {after:decimal}
    ({interval:span}); AUC is {auc_before:decimal3} {yardstick} and {auc_after:decimal3} after.
  default: >-
    With {change}, the ratio on held-out rows goes from {before:decimal} to {after:decimal}
    ({interval:span}).
  not_retrained_auc: >-
    With {change}, on held-out rows and without retraining, the ratio goes from {before:decimal}
    to {after:decimal} and the AUC from {auc_before:decimal3} to {auc_after:decimal3}.
  not_retrained: >-
    With {change}, on held-out rows and without retraining, the ratio goes from {before:decimal}
    to {after:decimal}.
searched:
  quick:
    one: "A quick search tried {count:whole} change: {kinds:listed}."
    other: "A quick search tried {count:whole} changes: {kinds:listed}."
  full:
    one: "The full search tried {count:whole} change: {kinds:listed}."
    other: "The full search tried {count:whole} changes: {kinds:listed}."
kinds:
  threshold: other cut-offs
  dropped: dropping inputs
  simpler: simpler settings
  penalty: a penalty on the gap
  retrained: retraining
reference_learner: As the model cannot be copied, a reference learner was trained in its place.
own_decisions: These are a model's own decisions, not the recorded ones.
stand_in: Changes to a stand-in are no advice about a real model.
rows:
  training_table: the training table
  audited_rows: the audited rows
next:
  without: Retrain without {features}, select as many people as today, and audit again.
  unchanged: Retrain on {rows}, select as many people as today, and audit again.
  simpler: Retrain at {settings}, select as many people as today, and audit again.
  simpler_without: >-
    Retrain at {settings} and without {features}, select as many people as today, and audit again.
  penalty: Ask counsel whether {attributes} may be used in training, and weigh the penalised model.
  threshold: Weigh a cut-off of {threshold:number}.
  neutralise: Test a model retrained without {features}.
