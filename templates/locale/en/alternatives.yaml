title: Less discriminatory alternatives
stand_in_title: Less discriminatory alternatives (stand-in)
tried:
  one: "{count:whole} change was tried."
  other: "{count:whole} changes were tried."
source:
  training_table: "{rows:whole} rows of the training table"
  audited_rows: "{rows:whole} of the audited rows"
learner:
  own: >-
    Copies of the model's own {estimator} were trained on {source}, and set to select as many
    people as today.
  reference: >-
    The model cannot be copied, so a reference learner ({estimator}) was trained on {source}, set
    to select as many people as today, and compared with itself on every input. The real model may
    respond otherwise.
  stand_in: >-
    A reference learner ({estimator}) was trained on {source}, and set to select as many people as
    the stand-in. Its results are no advice about a real model.
training_is_audited: The training table holds the audited rows, so it was not used.
imitates: With too few outcomes to learn from, the candidates imitate today's decisions.
rows: >-
  Changes were chosen on {choose:whole} rows and are reported on {report:whole} others, so ratios
  may differ from the whole table's.
cross_fitted: >-
  Changes were chosen by cross-fitting on {choose:whole} rows and are reported on {report:whole}
  others, so ratios may differ from the whole table's.
own_decisions: All figures are of a model's own decisions, and not of those that were recorded.
kept: "The config keeps {features} in every candidate."
blind: >-
  No change gives a group a threshold of its own, or decides on a protected attribute that the
  config does not keep.
one_threshold: No group ever gets a threshold of its own.
no_penalty:
  no_groups_in_training: No penalty was tried, as the training table does not tell the groups apart.
  no_effect: A penalty on the gap was tried, and could not narrow it.
low_cost:
  outcome: >-
    A low cost is a fall of at most {accuracy:plain_points} points in accuracy and {auc:decimal3}
    in AUC.
  outcome_above_median: >-
    A low cost is a fall of at most {auc:decimal3} in AUC, for an outcome better than the median.
  approved_only: >-
    Nearly all the rows with an outcome were approved. They cannot show what selecting other people
    would cost, so no change is recommended.
  agreement: >-
    There are too few outcomes to measure a cost on, so no change is recommended. Agreement with
    today's decisions is no measure of cost.
conditions: >-
  It is measured against the baseline, which was trained alike, or else against today's model. A
  change is recommended only if, on both sets of rows, it costs little, raises the ratio by
  {improvement:decimal} or more, and takes no other group further under the threshold.
earlier:
  features:
    one: >-
      {count:whole} change was tried, among other thresholds and {features} neutralised. A
      neutralised model is a lead for retraining, not a retrained model.
    other: >-
      {count:whole} changes were tried: other thresholds, and {features} neutralised. A
      neutralised model is a lead for retraining, not a retrained model.
  thresholds:
    one: "{count:whole} other threshold was tried."
    other: "{count:whole} other thresholds were tried."
  low_cost: >-
    No outcome was known, and agreement with today's decisions of {agreement:percent0} or more was
    taken for a low cost.

model:
  stand_in: the stand-in
  reference: a reference learner
  default: the model
phrase:
  without: "{model} retrained without {features}"
  unchanged: "{model} retrained on the same inputs"
  simpler: "{model} retrained at {settings}"
  simpler_without: "{model} retrained at {settings} and without {features}"
  penalty: "{model} trained under a penalty that uses {attributes}"
  threshold: "{model} at a cut-off of {threshold:number}"
  neutralise: "{features} made the same for everyone in {model}"

who: "{group} ({attribute}) against {reference}"
result:
  found: "Found: {change} narrows the gap at little cost."
  borderline: "Borderline: a change meets the limits on one set of rows, but not on both."
  none_found: "None found: no change that was tried narrows the gap enough at little cost."
  none_without_penalty: >-
    None found: without a penalty, no change that was tried narrows the gap enough at little cost.
  cost_unknown: No change is recommended, as the cost of none can be measured.
price:
  accuracy: >-
    A ratio of {limit:decimal} for {groups} would cost about {accuracy:plain_points} points of
    accuracy and {auc:decimal3} of AUC, with a penalty that uses {attributes} in training.
  auc: >-
    A ratio of {limit:decimal} for {groups} would cost about {auc:decimal3} of AUC, with a penalty
    that uses {attributes} in training.
  nothing: >-
    A ratio of {limit:decimal} for {groups} was reached at no measured cost in accuracy, with a
    penalty that uses {attributes} in training.
  agreement: >-
    A ratio of {limit:decimal} for {groups} would change about {changed:percent0} of decisions,
    with a penalty that uses {attributes} in training.
  out_of_reach: >-
    Even a penalty that uses {attributes} in training took the lowest ratio of {groups} only to
    {ratio:decimal}.
penalty:
  title: With a penalty on the gap
  what: >-
    The models below were trained with a penalty on the gap. They use {attributes} in training,
    though not when they decide, and may lean on proxies to favour a group, which some laws forbid.
    Their curve estimates the best that any model on these inputs could do.
  leans_on: "The lift for {group} comes through {shares:listed}."
  share: "{feature} ({share:percent0})"
  allowed: The profile lets such a model be recommended.
  barred: The profile does not let such a model be recommended.

heads:
  change: Change
  verdict: Verdict
  ratio: Ratio
  ratio_of: "Ratio, {group:brief}"
  accuracy: Accuracy
  auc: AUC
  agreement: Agreement
change:
  current: As it is
  baseline: Retrained with every input
  unchanged: Retrained with every input
  without: Retrained without {features}
  simpler: Retrained at {settings}
  simpler_without: Retrained at {settings}, without {features}
  penalty: Penalty aimed at {goal:exact}
  threshold: Threshold {threshold:number}
  neutralise: "{features} neutralised"
numbered: "{number:whole}. {name}"
setting: "{name}={value:exact}"
verdict:
  current: Today's model
  baseline: The baseline
  recommended: Recommended
  recommended_for: Recommended for {groups:listed}
  "no": "No: {reasons}"
  unconfirmed: "Chosen for {group}, but on these rows {reasons}"
  missed: "Meets the limits here, but on the choosing rows it failed on {limits:listed}"
  second_best: Meets the limits, but another change was preferred
objection:
  too_little_gain: it narrows the gap by less than {improvement:decimal}
  gain_may_be_chance: its gain could be chance
  costs_accuracy: it costs {lost_accuracy:plain_points} points of accuracy
  costs_auc: it costs {lost_auc:decimal3} of AUC
  cost_unknown: its cost cannot be measured
  weaker_than_today: retraining alone gains nearly as much, and predicts worse than today's model
  adds_nothing: retraining alone gains nearly as much
  falls_short: retraining alone leaves the ratio under the threshold
  moves_the_rate: it moves the selection rate by over {move:plain_points} points
  hurts_others: it takes {groups} further under the threshold
  penalty_not_allowed: the profile bars a penalty
missed:
  too_little_gain: its gain
  costs_accuracy: accuracy
  costs_auc: AUC
  cost_unknown: cost
  weaker_than_today: its gain over the baseline
  adds_nothing: its gain over plain retraining
  falls_short: the threshold
  moves_the_rate: the selection rate
  hurts_others: harm to another group
  penalty_not_allowed: its penalty
selects: selects {rate:percent}
by_lot: "{share:percent0} tie, and are drawn by lot"
hurts: "hurts {group} against {reference}: {before:decimal} to {after:decimal}"
helps: "helps {group} against {reference}: {before:decimal} to {after:decimal}"
more_others:
  one: and {count:whole} more group
  other: and {count:whole} more groups
too_small: "Too few people to tell whether a change would hurt them: {groups}."
more_groups:
  one: "{count:whole} more group in tables/alternatives.csv."
  other: "{count:whole} more groups in tables/alternatives.csv."
untrained:
  one: The learner refused {count:whole} more candidate, which report.json lists.
  other: The learner refused {count:whole} more candidates, which report.json lists.
full_search: >-
  This was a quick search, on a sample. The command "auditor alternatives" tries more, and saves
  the models worth having.
saved:
  caption: Saved models
  heads: {file: File, group: Group, threshold: Threshold, ratio: Ratio when audited}
  how: >-
    A saved model's ratio when audited is on all the sampled rows, including any that it was
    trained on. Where the config sets model.threshold, replace that with the threshold given.

chart:
  title:
    accuracy: Accuracy against the ratio for {groups}.
    auc: AUC against the ratio for {groups}.
    agreement: Agreement with today's decisions against the ratio for {groups}.
  how: "Up and right is better: {marks}."
  lowest: Each change is at the lowest of these groups' ratios.
  mark: "{shape} {meaning}"
  ring: A ring marks what is recommended.
  accuracy: Accuracy
  auc: AUC
  agreement: Agreement with today's decisions
  current: today
  retrain: retrained
  penalty: with a penalty
  neutralise: features neutralised
  threshold: another threshold
