title: Uniform Guidelines on Employee Selection Procedures (four-fifths rule)
as_of: 2027-01-02
status: >-
  The EEOC has listed a final rescission of the Guidelines' interpretive parts (RIN 3046-AB43) and
  a proposed one of their recordkeeping (RIN 3046-AB45); the outcome was not known on the as-of
  date. Claims under Title VII do not depend on it.
citations:
  - 29 CFR 1607.4, text of 2026-08-15
thresholds:
  impact_ratio: 0.8
threshold_sources:
  impact_ratio: 29 CFR 1607.4(D)
# Common practice, not the text: a group under 2% of applicants is not the reference.
reference: {rule: highest_rate, naming: refused, fewest_people: 30, smallest_share: 0.02}
required_checks: [impact_ratio]
requirements:
  - asks: Each group's selection rate against the highest group's, by sex and by race or ethnic group
    citation: 29 CFR 1607.4(B), (D)
    section: outcomes
    check: impact_ratio
    attributes: [sex, race]
  - asks: Whether a gap is statistically and practically significant, above all with small numbers
    citation: 29 CFR 1607.4(D)
    section: outcomes
    check: impact_ratio
  - asks: Where the whole process shows impact, a test of each of its parts
    citation: 29 CFR 1607.4(C)
    section: outcomes
    check: segment_impact
    needs_stages: true
  - asks: Where numbers are thin, evidence from a longer period
    citation: 29 CFR 1607.4(D)
