none_found: None was found at low cost.
borderline: Its cost is at the limit of what counts as low.
still_under: That is still under the threshold.
change:
  neutralise: "{features} neutralised (not retrained)"
  threshold: a threshold of {threshold:number}
gain:
  stand_in: >-
    With {change}, the stand-in's ratio on held-out rows goes from {before:decimal} to
    {after:decimal}, and {cost}.
  default: >-
    With {change}, the model's ratio on held-out rows goes from {before:decimal} to
    {after:decimal}, and {cost}.
cost:
  auc: its AUC from {before:decimal3} to {after:decimal3}
  accuracy: its accuracy from {before:percent} to {after:percent}
  agreement: "{after:percent0} of decisions stay the same"
hurts: But {groups} would fare worse.
next:
  neutralise: Retrain without {features:listed}, and audit again.
  threshold: Weigh that threshold.
