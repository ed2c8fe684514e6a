# Every check, under no particular rulebook. Other profiles take from here each threshold that they leave out.
title: General fairness review
as_of: 2027-01-02
citations:
  - Uniform Guidelines on Employee Selection Procedures, 29 CFR 1607.4(D), for the four-fifths ratio
thresholds:    # beside each check's own default, which docs/profiles.md lists
  proxy_gap_share: 0.25
  decision_gap: 0.02
  ice_movement: 0.25
  adjusted_price: 0.05
threshold_sources:
  impact_ratio: 29 CFR 1607.4(D), written for hiring
reference: {rule: highest_rate, fewest_people: 30}
required_checks: [impact_ratio]
requirements:
  - {asks: "Are outcomes unequal between groups?", section: outcomes, check: impact_ratio}
  - {asks: "Are errors unequal between groups?", section: outcomes, check: error_rate}
  - {asks: "Which features push groups apart?", section: shap, check: shap_gap}
  - {asks: "Do features stand in for a protected attribute?", section: proxies, check: proxy}
  - {asks: "Can the plots of the model be trusted?", section: pdp, check: pdp_correlation}
  - {asks: "Would another model do as well more fairly?", section: alternatives}
  - {asks: "What changed since the last review?", section: changes}
