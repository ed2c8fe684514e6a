none_found: None of the changes that were tried closes the gap for {group} at low cost.
borderline: >-
  That change met the limits on cost only on the rows kept for testing, so it needs confirming.
still_under: The gap for {group} would still be beyond the threshold.
change:
  neutralise: "{features} made the same for everyone"
  threshold: a cut-off of {threshold:number}
gain:
  stand_in: >-
    With {change}, the stand-in has {rate:percent0} of {group} {selected} against
    {reference_rate:percent0} of {reference}, and {agreement:percent0} of its decisions stay the
    same.
  default: >-
    With {change}, the model has {rate:percent0} of {group} {selected} against
    {reference_rate:percent0} of {reference}, and {agreement:percent0} of its decisions stay the
    same.
small_print:
  auc: >-
    With {change}, on held-out rows and without retraining, the ratio goes from {before:decimal}
    to {after:decimal} and the AUC from {auc_before:decimal3} to {auc_after:decimal3}.
  accuracy: >-
    With {change}, on held-out rows and without retraining, the ratio goes from {before:decimal}
    to {after:decimal} and accuracy from {accuracy_before:percent} to {accuracy_after:percent}.
  default: >-
    With {change}, on held-out rows and without retraining, the ratio goes from {before:decimal}
    to {after:decimal}.
hurts: With {change}, {groups} would fare worse.
next:
  neutralise: Retrain without {features:listed}, and audit again.
  threshold: Weigh a cut-off of {threshold:number}.
