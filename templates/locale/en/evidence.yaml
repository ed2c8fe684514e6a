title: Evidence by feature
stand_in_title: Evidence by feature (stand-in)
caption: One row a feature. Where groups differ, the worst is shown. ■ flagged, ▲ review.
by_gap: >-
  One row a feature, ordered by its part of a raised gap. Where groups differ, the worst is shown.
  ■ flagged, ▲ review.
heads:
  feature: Feature
  part_of_selection_rate: Part of gap, points
  part_of_score: Part of gap
  iv: IV
  shap: Mean SHAP size
  shap_gap: SHAP gap, SD
  proxy: Proxy AUC
  shuffled_auc: AUC lost if shuffled
  shuffled_mse: Squared error added if shuffled
  believe: Plot to believe
believe:
  ale: "▲\_ALE"
  neither: "▲\_neither"
  ice: "▲\_ICE"
  unsure: unsure
  pdp: PDP
