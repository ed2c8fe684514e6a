title: Proxies
meaning: >-
  A proxy is a feature that gives a group away. Its strength is the AUC for telling the group from
  its reference, on people held out from the fitting: 0.50 is chance and 1 is certainty.
raised: From {limit:decimal} it is raised.
flagged: From {limit:decimal} it is raised, and flagged if the model also leans on it.
weaker: >-
  A weaker one is up for review if its interval reaches that, or if it carries {share:percent0} of a
  flagged gap.
weak: Proxies that are too weak to be raised alone, and carry part of a gap together.
iv_kept: >-
  “IV kept” is the share of its predictive value that is left within groups; the rest merely tells
  the groups apart.

heading: For {attribute}
none: No feature is shown to be a proxy for {attribute}.
how: For the group that each reveals best, against {reference}. The dashed line is the threshold.
heads:
  feature: Feature
  leans: Leans on it
  iv_kept: IV kept
  status: Status
  group: Group
  values: Values
  features: Features
  of_gap: Share of the gap
  auc: AUC together
  own: Of the group
  others: Of others
missing: "{feature} missing"
leans: "yes"
no_evidence: no evidence
remainder: >-
  Without {removed:listed}, the other features tell {group} from {reference} with AUC {auc:decimal}
  (95% interval {interval:span}).
rare:
  inferred: Rare values were not looked for by {attribute}, as that needs labels.
  caption: Values that give a group away, which AUC can miss.
  all_others: all others
  more_features:
    one: "{count:whole} more feature in report.json."
    other: "{count:whole} more features in report.json."
more_attributes:
  one: "{count:whole} more attribute in tables/proxies.csv."
  other: "{count:whole} more attributes in tables/proxies.csv."

chart:
  together: All together
  remainder: All but the worst
  auc: Held-out AUC
