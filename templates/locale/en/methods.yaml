title: Method and limits
headings: {inputs: Inputs, method: Method, limits: Limits, glossary: Glossary}

read:
  in_rows: "{read:whole} rows were read, and {audited:whole} audited."
  counts:
    one: >-
      {read:whole} people were read from {count:whole} row of counts, and {audited:whole} audited.
    other: >-
      {read:whole} people were read from {count:whole} rows of counts, and {audited:whole} audited.
  default: "{read:whole} people were read, and {audited:whole} audited."
roles: {outcome: the outcome, decision: the decision, score: the score}
labels:
  none_favourable: >-
    In {column} ({role}), nobody has a favourable label, and unfavourable is {unfavourable}.
  none_unfavourable: >-
    In {column} ({role}), favourable is {favourable}, and nobody has any other label.
  none_at_all: In {column} ({role}), nothing is recorded for anyone.
  default: In {column} ({role}), favourable is {favourable} and unfavourable is {unfavourable}.
not_recorded: In {column}, {labels:listed} counted as not recorded.
model:
  saved: The model is {kind} ({library}, saved with {saved_with}).
  default: The model is {kind} ({library}).
mismatch: It misses {share:percent} of the recorded scores by more than their rounding ({status}).
stand_in: >-
  The stand-in is a gradient-boosted model, fitted on {rows:whole} rows and explained only on
  others; its findings are at most “review”.
more_notes:
  one: report.json has {count:whole} more such note.
  other: report.json has {count:whole} more such notes.
versions: auditor {auditor}, Python {python}, seed {seed}.
hash: "SHA-256 of the {input}: {hash}"
inputs: {data: data, model: model, config: config}

every_row: Rates and IV count every row.
counted_rates: >-
  Rates have Wilson's interval, ratios the interval that joins two of those, and differences
  Newcombe's. Gaps are tested with the pooled z test, or Fisher's exact test in small cells.
inferred_rates: >-
  Rates and means of inferred groups are least-squares estimates with robust errors, and their
  ratios have Fieller's interval.
regression: >-
  Adjusted gaps come from a logistic regression of the decision, or least squares of a price, on the
  groups and the controls, with sandwich errors and t intervals. Splines are tried beside straight
  lines.
overrides: >-
  Overrides are judged by least squares of the recorded decision on the groups and a spline of the
  score.
means: Means and their gaps have t intervals.
means_and_auc: Means and their gaps have t intervals, and AUC has DeLong's.
holm: >-
  P-values are Holm-adjusted over all pairs of groups within an attribute and intervals are not, so
  an interval can exclude parity while the gap is not significant.
reference_tested: The reference is itself tested against any group that is far ahead of it.
rivals:
  share:
    one: >-
      Without a named reference, a group is also flagged if it falls short of any group of at
      least {count:whole} person and {share:percent0} of the data.
    other: >-
      Without a named reference, a group is also flagged if it falls short of any group of at
      least {count:whole} people and {share:percent0} of the data.
  default:
    one: >-
      Without a named reference, a group is also flagged if it falls short of any group of at
      least {count:whole} person.
    other: >-
      Without a named reference, a group is also flagged if it falls short of any group of at
      least {count:whole} people.
effective: >-
  With weights or repeated people, intervals and tests use effective sample sizes, not counts of
  rows.
segments: Within segments, p-values are Holm-adjusted over all segments and groups together.
strata: Ratios within strata are Mantel and Haenszel's.
sample: >-
  Proxies and explanations draw on a seeded sample of {rows:whole} rows, in which small groups are
  topped up.
shap: "SHAP: {method}."
shap_methods: {linear: linear, permutation sampler: permutation sampler}
shap_walks:
  one: "SHAP: {method}, {count:whole} walk a row."
  other: "SHAP: {method}, {count:whole} walks a row."
pdp: >-
  A PDP averages up to {rows:whole} rows, on a grid from the 5th to the 95th percentile, so it
  misses the tails. A row is unrealistic at a value outside the central 99% of what similar rows
  have.

statuses:
  caption: Statuses
  heads: {status: Status, meaning: Meaning}
thresholds:
  caption: Thresholds
  heads: {check: Check, raised_when: Raised when, threshold: Threshold, set_by: Set by}
  overridden: overridden in the config
  convention: this software's convention

limits:
  chance: >-
    Intervals cover chance in who appears in the table. They do not cover a table that misses
    people, or outcomes that are themselves biased.
  no_proof: >-
    A gap is not proof of discrimination, and the lack of a finding is not proof of fairness or of
    compliance.
not_assessed: "Not assessed: {checks}. {reason}"
not_assessed_for: "Not assessed: {checks}, for {subjects}. {reason}"
