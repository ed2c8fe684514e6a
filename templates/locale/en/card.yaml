# card.md. Every sentence is escaped as Markdown text, so none can hold markup.
title: Fairness
disclaimer: >-
  This section gives the results of a statistical audit. It is not a statement that the system is
  fair or that it complies with any law.
headings: {scope: Scope, groups: Results by group, findings: Findings, limits: Limits}
scope:
  system: "System:"
  version: "Version:"
  purpose: "Purpose:"
  owner: "Owner:"
  period: "Period:"
  data: "Data:"
  people: "People audited:"
  protected: "Protected attributes:"
  rulebook: "Rulebook:"
  date: "Audited on:"
none: none
rate:
  score_median: The rate is the share of a group that scores better than the median.
  outcome: The rate is the share of a group with the favourable outcome.
  default: The rate is the share of a group with the favourable decision.
ratio: The ratio divides it by the reference group's; the threshold is {threshold:exact}.
by: By {attribute}
group_heads:
  group: Group
  people: People
  rate: Rate
  ratio: Ratio
  interval: 95% interval
  status: Status
error_heads: {tpr: True positive rate, fpr: False positive rate}
finding_heads:
  status: Status
  check: Check
  about: About
  value: Value
  interval: 95% interval
  threshold: Threshold
reference: "{group} (reference)"
withheld:
  one: "Withheld: {count:whole} group of fewer than {fewest:whole} people."
  other: "Withheld: {count:whole} groups of fewer than {fewest:whole} people."
counts: >-
  Flagged: {flagged}. For review: {review}. Inconclusive: {inconclusive}. Not assessed:
  {not_assessed}. Within the threshold: {within}.
changes: >-
  Since the review of {when}: {new} new, {worse} worse, {better} better, {resolved} resolved,
  {no_longer_assessed} no longer assessed.
accepted: "{status}, accepted until {until}"
measured: "{check} ({measure})"
group: "{attribute}: {group}"
compared: "{attribute}: {group} against {reference}"
unlisted:
  one: "Not listed, for space or because the groups are small: {count:whole} finding."
  other: "Not listed, for space or because the groups are small: {count:whole} findings."
status_label: "{status}:"
limits:
  scope: >-
    The results hold for the people and the period audited. Attributes that are not named above
    were not examined.
  no_causes: Findings about features describe the model, not causes in the world.
  stand_in:
    score: >-
      The model itself was not available. Findings about features rest on a stand-in fitted to the
      recorded score.
    decision: >-
      The model itself was not available. Findings about features rest on a stand-in fitted to the
      recorded decision.
    outcome: >-
      The model itself was not available. Findings about features rest on a stand-in fitted to the
      recorded outcome.
  inferred: Groups by {attribute} are inferred from probabilities, not recorded.
  not_assessed: "Not assessed, wholly or in part: {check}. {reason}"
  withheld: >-
    Figures that rest on fewer than {fewest:whole} people are withheld. Group sizes are rounded to
    {rounded_to:whole} and rates to whole per cent.
made_by: "Made by auditor {version}. SHA-256 of the full report.json:"
