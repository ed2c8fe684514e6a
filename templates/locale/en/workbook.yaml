# report.xlsx. The heads of its columns are in columns.yaml.
contents: The other sheets
points: points
is_so: "Yes"
is_not_so: "No"
pair: "{name}: {value}"
interval:
  low: "{of}, interval from"
  high: "{of}, interval to"
not_raised:
  inconclusive: The data cannot tell. This is not a pass.
  not_assessed: The inputs do not support the check. This is not a pass.
  within: The check raised nothing.

# In the workbook's order. A name has at most 31 letters. A table that is not here comes last.
sheets:
  findings: {name: Findings, title: "Every judgement, worst first"}
  changes: {name: Changes, title: Each finding against the last review}
  review_dispositions: {name: Acceptances, title: Accepted findings and planned remedies}
  groups: {name: Groups, title: "How each group fares, against its reference"}
  overall: {name: Everyone, title: The same measures for everyone together}
  segments: {name: Segments, title: "Each group within each stratum, stage or period"}
  strata: {name: Strata, title: Each group's rate in the largest strata}
  subgroups: {name: Subgroups, title: Subgroups that the search put forward}
  subgroups_conditions: {name: Subgroup conditions, title: What defines those subgroups}
  public_summary_categories: {name: Public summary, title: The categories of the public summary}
  adjusted: {name: Adjusted gaps, title: Gaps with the controls held equal}
  adjusted_steps: {name: Adjustment steps, title: From each raw gap to the adjusted one}
  adjusted_models: {name: Regressions, title: The regressions behind the adjusted gaps}
  controls: {name: Controls, title: The factors that were held equal}
  control_proxies: {name: Controls as proxies, title: How well a control tells groups apart}
  overrides: {name: Overrides, title: Recorded decisions that depart from the model's}
  override_splits: {name: Override gaps, title: Where each gap in refusal rates arises}
  gaps: {name: Gaps, title: "Each gap that was explained: the group less its reference"}
  gaps_by_feature: {name: Gaps by feature, title: Each feature's part of each gap}
  refusal_reasons: {name: Refusal reasons, title: The first reasons for each group's refusals}
  alternatives: {name: Alternatives, title: "The changes that were tried, and what each did"}
  alternatives_hurts: {name: Alternatives that hurt, title: Groups that a change would hurt}
  alternatives_helps: {name: Alternatives that help, title: Other groups that a change would help}
  alternative_search_untrained: {name: Not trained, title: Candidates that the learner refused}
  alternative_search_searches: {name: Alternative searches, title: How each search ended}
  challenger: {name: Challenger, title: The challenger against the current model}
  challenge_swaps: {name: Challenger swaps, title: Who would get another decision}
  flips: {name: Direct use, title: Whether the model uses a protected attribute}
  flips_by_group: {name: Direct use by group, title: What changes when only the attribute does}
  proxies: {name: Proxies, title: How well features tell a group from its reference}
  rare_values: {name: Rare values, title: Features with values that mark one group}
  rare_values_values: {name: Rare values listed, title: The commonest of those values}
  iv: {name: Information Value, title: Each feature's Information Value}
  iv_bins: {name: Weight of evidence, title: Each feature's bins and their weight of evidence}
  iv_by_group: {name: IV by group, title: Information Value within each group}
  shap_importance: {name: SHAP, title: Each feature's mean absolute SHAP value}
  shap_by_group: {name: SHAP by group, title: Each feature's SHAP values in each group}
  shap_encoding_importance: {name: SHAP of encodings, title: SHAP with an encoding read as one}
  shap_by_encoding: {name: Encodings by group, title: Each encoding's SHAP values in each group}
  shap_outputs: {name: SHAP outputs, title: Each group's mean output}
  importance: {name: Permutation importance, title: What is lost when a feature is shuffled}
  pdp: {name: PDP checks, title: How far each partial dependence plot can be believed}
  pdp_curves: {name: PDP curves, title: Partial dependence and ALE at each value}
  review_since_baseline: {name: Since the baseline, title: Each finding against the baseline}
  review_trends: {name: Trends, title: Each finding over all the reviews}
  review_trends_points: {name: Trend points, title: Each finding's value in each review}
  review_differences: {name: Differences, title: What else differs from the last review}
  review_earlier: {name: Earlier reviews, title: The reviews that this one is compared with}
  review_passed_over: {name: Reports passed over, title: Reports that were not compared with}
  attributes: {name: Attributes, title: The protected attributes and their references}
  features: {name: Features, title: The features that were examined}
  rows_excluded: {name: Rows left out, title: "Rows that were not audited, and why"}
  notes: {name: Notes, title: "What was merged, skipped or assumed"}
