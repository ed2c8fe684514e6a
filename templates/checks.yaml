# Each check's title, the section with its evidence, how its value is shown, and what it raises.
impact_ratio:
  title: Impact ratio
  section: outcomes
  style: decimal
  raised_when: the ratio of selection rates is under the threshold
conditional_impact:
  title: Like with like
  section: outcomes
  style: decimal
  raised_when: the ratio within strata is under the impact-ratio threshold
error_rate:
  title: Error rates
  section: outcomes
  style: points
  raised_when: a true or false positive rate is lower by more than the threshold
score_gap:
  title: Score gap
  section: outcomes
  style: decimal
  raised_when: the mean score is worse by more than this many standard deviations
calibration:
  title: Calibration
  section: outcomes
  style: points
  raised_when: observed less predicted rate differs between groups by more than the threshold
protected_input:
  title: Direct use
  section: shap
  style: percent
  raised_when: the model's output depends on a protected attribute
proxy:
  title: Proxies
  section: proxies
  style: decimal
  raised_when: a feature tells a group from its reference with at least this AUC
shap_gap:
  title: SHAP gap
  section: shap
  style: decimal
  raised_when: a feature's mean SHAP differs by this many standard deviations of the output
score_mismatch:
  title: Model matches scores
  section: methods
  style: percent
  raised_when: the model misses the recorded score on more than this share of rows
suspicious_iv:
  title: Leakage
  section: iv
  style: decimal
  raised_when: a feature's Information Value is over the threshold
pdp_correlation:
  title: PDP realism
  section: pdp
  style: points
  raised_when: the unrealistic share exceeds the shuffled column's by the threshold
ice_crossing:
  title: Opposing effects
  section: pdp
  style: percent
  raised_when: this share of people rise and as many fall
drift:
  title: Drift
  section: changes
  style: decimal
  raised_when: the population stability index is over the threshold
