title: US fair lending (ECOA and Regulation B, Fair Housing Act)
as_of: 2027-01-02
status: >-
  Second-hand reports have Regulation B's effects test removed from 2026-07-21 (91 FR 21620), with
  a challenge pending and intentional proxies still barred. HUD has proposed to drop its own effects
  rule (91 FR 1475); Fair Housing Act claims do not depend on it. The cut-offs are industry convention, not lending law.
citations:
  - 12 CFR 1002.2(z), prohibited bases
  - 12 CFR 1002.6(b), the bar on using them, and when age may be scored (read second-hand)
  - 12 CFR 1002.9(b)(2), reasons for adverse action
thresholds:
  impact_ratio: 0.8
  score_gap: 0.30
threshold_sources:
  impact_ratio: industry convention, not law
  score_gap: industry convention, not law
worst_status: {denial_ratio: flagged}
reference: {naming: required}
required_checks: [impact_ratio, protected_input, proxy]
requirements:
  - asks: No prohibited basis among the model's inputs
    citation: 12 CFR 1002.6(b)
    section: shap
    check: protected_input
  - asks: No close proxy for a prohibited basis
    section: proxies
    check: proxy
  - asks: Adverse impact ratio and marginal effect against a named reference group
    section: outcomes
    check: impact_ratio
  - asks: Denial ratio against the same reference
    section: outcomes
    check: denial_ratio
  - asks: Standardised mean difference of scores or prices
    section: outcomes
    check: score_gap
  - asks: Differences in decisions or prices, with legitimate credit factors held equal
    section: adjusted
    check: adjusted_gap
  - asks: Overrides of the model or the score, by group
    section: overrides
    check: override
  - asks: A search for a less discriminatory alternative
    section: alternatives
  - asks: The business need that a disparity serves
  - asks: Specific principal reasons for each adverse action (auditor explain --refused writes them)
    citation: 12 CFR 1002.9(b)(2)
