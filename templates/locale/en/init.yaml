# The comments in the starter config that `auditor init` prints.
heading: A starter config with only what is sure. Fill in the blanks, then run `auditor check`.
title: Fairness audit
about:
  heading: for the public summary
  name: fill in the tool's name
  data_source: fill in where the data comes from, and whether it is historical or test data
  in_use_since: fill in the day on which the tool was first used
  reviewer: fill in the independent auditor
path: relative to this file
where: Rows without a decision are left out, or they would count as refusals.
choose:
  any: >-
    No column is surely the one to audit. If yours holds what you decided about people (approved,
    hired), name it here. If it holds what happened to them (repaid, reoffended, income), change
    `decision` to `outcome`. For a number, use `score` in place of this block, and for several
    decisions in turn, `stages`.
  rates: >-
    No column is surely the one to audit. Name the one that says whom the tool selected. If the
    tool gives scores, use `score` without a threshold in place of this block.
decision: what you decided about each person
outcome: what really happened, whatever was decided
score: a recorded score
fill_column: fill in the column
fill_favourable: fill in the label that is good for the person
fill_favourable_from: "fill in the label that is good for the person: {labels}"
maybe_results: "Columns that may be a decision or an outcome (take your choice out of `features`):"
maybe_scores: "Columns that may be a score: {columns}"
more_candidates: "Also: {columns}"
values:
  number: numbers
  date: dates
  many: many labels
  some_rare:
    one: "{labels}, and {count:whole} rare label"
    other: "{labels}, and {count:whole} rare labels"
  all_rare: {one: "{count:whole} rare label", other: "{count:whole} rare labels"}
count: each row stands for this many people
maybe_count: if each row stands for this many people
date: ages are taken on this day
missing: values that stand for a blank
model_inputs: The features are the model's own inputs.
features: keep those that were known when the decision was made
features_in_order: "the model does not name its columns: list exactly those, in its order"
categorical: codes and ranges, which are not amounts
left_out:
  identifiers: "Left out as names or identifiers: {columns}"
  repeats: "Left out as other forms of a protected attribute: {columns}"
  results: "Left out, as they may be or follow from the result; add any that is not: {columns}"
  weights: "Left out as survey weights, which `data.weight` can apply: {columns}"
  odd: >-
    Left out for cells that cannot be read with the rest (add one, and `auditor check` names the
    cell): {columns}
  empty: "Left out as empty: {columns}"
  register: >-
    Left out, as most follow from the decision, name a place or repeat another column: {columns}
protected: recognised by their names; add any that are missing
no_protected: "none was recognised; add each as `COLUMN: {{}}`"
groups: "groups: {groups}"
fill_as_of: fill in the day on which ages are taken, as YYYY-MM-DD, or set `data.date`
fill_reference: fill in the group that the others are compared with
maybe_protected: "Columns that may be protected too:"
needs_sex: "the rulebook needs sex: put its column's name here"
needs_race: "the rulebook needs race or ethnicity: put its column's name here"
race_and_ethnicity: >-
  The rulebook's categories hold race and ethnicity in one column, with Hispanic or Latino people
  of any race as one group. These two columns are audited apart.
model_favourable: the model's own favourable class, if it differs from the column's label
fill_better: "fill in the direction that is good for the person: higher or lower"
model_cut_off: the cut-off, if the score decides
model_threshold: "default: the model's own rule"
stand_in: "a stand-in; with the real model, write {{path: model.skops}}"
no_model: "or a stand-in, such as {{fit: decision}}"
profile: "`auditor init --profile NAME` writes a starter for another rulebook"
hmda:
  heading: >-
    The table is laid out like the HMDA register, and its codes are read as the CFPB publishes
    them. The reference groups are the customary ones.
  where: >-
    Only applications that were approved or denied. Left out: 4 withdrawn, 5 closed as incomplete,
    6 purchased loans, and preapproval requests (7 denied, 8 approved).
  favourable: 1 is originated, 2 approved but not accepted, 3 denied
