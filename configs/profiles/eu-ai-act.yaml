title: EU AI Act (Regulation 2024/1689), high-risk systems
as_of: 2027-01-02
status: >-
  Duties for Annex III systems start on 2027-12-02 (Article 113, as amended by Regulation 2026/1744).
  The Act names no metric and no threshold.
citations:
  - Regulation (EU) 2024/1689, Articles 4a, 10 and 13 and Annex IV, text of 2026-07-27
required_checks: [impact_ratio, error_rate]
requirements:
  - asks: An examination of the data for bias
    citation: Article 10(2)(f)
    section: proxies
    check: proxy
  - asks: Steps to detect, prevent and reduce bias
    citation: Article 10(2)(g)
    section: alternatives
  - asks: Accuracy, and performance for particular groups
    citation: Article 13(3)(b); Annex IV 3
    section: outcomes
    check: error_rate
  - asks: Metrics for discriminatory impact
    citation: Annex IV 2(g)
    section: outcomes
    check: impact_ratio
  - asks: Test procedures, and why the metrics fit
    citation: Annex IV 2(g), 4
    section: methods
  - asks: A dated and signed test report
    citation: Annex IV 2(g)
    section: sign_off
  - asks: Feedback loops, where outputs shape later inputs
    citation: Article 10(2)(f)
  - asks: The conditions for using sensitive data in bias work
    citation: Article 4a
