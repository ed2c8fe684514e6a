# Why something was not assessed, by the code that report.json gives as reason.
empty_group: Nobody in the table belongs to this group.
one_group: The table holds only one group, so there is nothing to compare it with.
nobody_selected: Nobody was selected in any group, so no ratio exists.
reference_never_selected: Nobody in the reference group was selected, so no ratio to it exists.
no_common_strata: >-
  The group shares no stratum with its reference in which anyone of the reference was selected.
no_decisions: There are no decisions; give a decision column or a threshold.
no_outcome: No outcome is recorded.
numeric_outcome: The outcome is a number, not a favourable or unfavourable label.
no_score: There is no score.
score_not_probability: The score is not a probability.
no_favourable_outcomes: The group or its reference has nobody with a favourable outcome.
no_unfavourable_outcomes: The group or its reference has nobody with an unfavourable outcome.
outcomes_on_one_side: >-
  Outcomes are known on only one side of the decision, so true and false positive rates cannot be
  known.
lopsided_outcomes: >-
  Outcomes are known far more often on one side of the decision, which can hide a difference.
too_few_scores: The group or its reference has fewer than two scores, or the scores do not vary.
too_few_outcomes: The group or its reference has fewer than two known outcomes.
inferred_groups: Groups are given as probabilities, which do not support this check.
groups_inseparable: The group probabilities vary too little to tell the groups apart.
too_many_groups: The intersection has more than 400 groups.
no_protected: The config names no protected attribute.
no_model: There is no model to explain; give one, or fit a stand-in.
no_features: The config names no features.
one_class: The target has only one class.
too_little_to_fit: There are too few rows, or too little variation in them, to fit a stand-in.
poor_stand_in: The stand-in does not reproduce what was recorded well enough to explain it.
too_few_to_explain: Explanations need 20 people in the group and in one other.
no_other_features: There is no feature other than the protected attribute itself.
no_values_to_compare: The feature does not have two values that enough people share.
too_few_rows: There are fewer than 20 rows to average over.
budget_too_small: The budget of model calls is too small for this; raise model.budget.
constant_output: The model gives everyone the same output.
no_real_model: >-
  The stand-in imitates outcomes, not a model, so it cannot tell what a real model uses.
one_value: Everyone has the same value, so there is no other to try.
no_model_decisions: The model gives scores but no decisions; set model.threshold.
nothing_flagged: No group is flagged, so there is no gap to narrow.
too_few_to_search: >-
  The search needs about 40 people in the group and in its reference, half to choose a change and
  half to test it.
no_gap_in_model: The model's own decisions do not leave this group behind.
nothing_in_common: The two reviews share no feature and no score.
kind_changed: The feature is a number in one review and a label in the other.
too_few_for_drift: Drift needs 40 people in each review.
reference_gone: The group that it was measured against can no longer be compared with it.
not_in_this_review: Its group, feature or check is not part of this review.
did_not_run: The check did not run on these inputs.
levels_too_rare: >-
  Most people are at levels too rare for a report to keep, so drift cannot be measured.
one_bin: The feature is constant, or its values are all rare, as with an identifier.
stratum_blank_by_decision: >-
  Whether a stratum is blank depends on the decision, so comparing within strata could hide a gap.
  Use a column that is filled in before the decision.
few_common_strata: Most of the group shares no stratum with its reference.
miscalibrated_alike: >-
  The score is off for everyone; at the same score, the two groups do about equally well.
blanks_beside_one_outcome: >-
  The outcome has labels of one kind only, and its blanks may be the other kind.
gap_not_from_model: Most of the gap in the recorded decisions does not come from the model.
nothing_to_change: No input is left that an alternative may use.
