# The heads of the workbook's columns, by field of report.json. A field that is not here is shown
# under its own name, with spaces: selection_rate as "Selection rate".
any:
  id: Finding id
  sentence: Finding
  impact_status: Status of the impact ratio
  selected: "{selected:capital}"
  selection_rate: Share {selected}
  group_selection_rate: Share of the group {selected}
  reference_selection_rate: Share of the reference {selected}
  reference_selected: "{selected:capital} in the reference"
  reference_rows: Rows in the reference
  reference_share: Share of the reference
  is_unknown: Group is unknown
  unknown: Group not known
  with_outcome: Outcome known
  tp: True positives
  fp: False positives
  fn: False negatives
  tn: True negatives
  tpr: True positive rate
  fpr: False positive rate
  fnr: False negative rate
  auc: AUC
  smd: Standardised mean difference
  mae: Mean absolute error
  rmse: Root mean squared error
  shortfall: Shortfall against everyone's rate
  shortfall_to_reference: Shortfall against the reference's rate
  conditional_ratio: Like-with-like ratio
  iv: Information Value
  woe: Weight of evidence
  ale: ALE
  ale_standard_error: Standard error of ALE
  p: p-value
  p_value: p-value
  p_values: Adjusted p-value
  adjusted_p: Adjusted p-value
  mean_abs: Mean absolute SHAP value
  mean_abs_score_change: Mean absolute score change
  missing_share: Share missing
  is_model_input: Model input
  is_input: Model input
  is_inferred: Inferred
  is_raised: Raised then or now
  is_confirmed: Confirmed
  chance: IV by chance
of:
  findings: {limit: Raised when}
  groups: {share: Share of everyone, difference: Difference in rates}
  iv: {survives_within_groups: Share of the IV left within groups}
  iv_bins: {label: Bin}
  shap_by_group:
    mean: Mean SHAP value
    difference: Difference from the reference
    p_value: Adjusted p-value
  adjusted:
    raw: Without controls
    value: With controls
    raw_points: Gap in the share {refused}, without controls
    points: Gap in the share {refused}, with controls
    straight: With straight controls
    curved: With curved controls
  adjusted_steps: {gap: Gap with these and the earlier controls, part: Part that they account for}
  gaps:
    total: The model's gap
    recorded: Gap in recorded decisions
    not_from_model: Not from the model
    pairs: Pairs sampled
    remainder: Left over by sampling
  gaps_by_feature:
    by_feature: Part of the gap
    by_encoding_features: Columns of the encoding
    by_encoding_part: Their joint part
    by_encoding_p_value: Its adjusted p-value
  alternatives:
    selection_rate: Share of everyone {selected}
    features: Features changed
    threshold: Cut-off
    improvement: Rise in the impact ratio
    agreement: Same decision as now
    by_lot: Drawn by lot
  proxies: {parts: AUC of each alone, p_value: Adjusted p-value}
  challenger: {difference: Challenger less current, p_value: Adjusted p-value}
  attributes: {parts: Attributes crossed}
  importance: {value: Loss when shuffled}
  pdp:
    believe: Curve to believe
    crossing_start: "Opposing effects from grid point, counted from 0"
    crossing_end: Opposing effects to grid point
    crossing_rising: Share of rows rising
    crossing_falling: Share of rows falling
    crossing_partner: Feature that decides which
  overrides: {gap: "Share {refused} at the same score, less the reference's"}
  pdp_curves:
    grid: Value
    average: Partial dependence
    average_low: Partial dependence, interval from
    average_high: Partial dependence, interval to
    realistic: Over realistic rows only
  review_dispositions: {value: Value now, limit: Worst value accepted}
codes:
  where: Does not meet data.where
  auc: AUC
  mse: Mean squared error
  pdp: PDP
  ale: ALE
  tpr_gap: Gap in true positive rates
  fpr_gap: Gap in false positive rates
  proxy_auc: Proxy AUC
