title: New York DFS Circular Letter 7 (insurance underwriting and pricing)
as_of: 2027-01-02
status: >-
  Issued 2024-07-11 and current in November 2026. This profile rests on second-hand accounts of the
  letter, which give no thresholds.
citations:
  - NYDFS Insurance Circular Letter No. 7 (2024)
required_checks: [impact_ratio, proxy]
requirements:
  - asks: How far external data goes with protected status
    section: proxies
    check: proxy
  - asks: Adverse impact ratio, marginal effect and significance tests
    citation: Circular Letter 7, paragraph 18
    section: outcomes
    check: impact_ratio
  - asks: Standardised mean difference
    citation: Circular Letter 7, paragraph 18
    section: outcomes
    check: score_gap
  - asks: The drivers of a disparity
    citation: Circular Letter 7, paragraph 18
    section: causes
  - asks: Denial odds ratio, one of several measures to choose from
    citation: Circular Letter 7, paragraph 18
    section: outcomes
    check: denial_ratio
  - asks: How much of a disparity legitimate factors account for
    section: adjusted
    check: adjusted_gap
  - asks: A legitimate, lawful and fair explanation of a disproportionate adverse effect
  - asks: A search for a less discriminatory alternative
    section: alternatives
  - asks: Regular testing, drift included
    citation: Circular Letter 7, paragraphs 17 and 29
    section: changes
    check: drift
