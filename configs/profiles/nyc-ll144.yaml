title: New York City Local Law 144 (automated employment decision tools)
as_of: 2027-01-02
status: >-
  Enforced since 2023-07-05. The rule sets no pass mark. It needs an independent auditor, and
  running this software does not make anyone independent.
citations:
  - 6 RCNY 5-300 to 5-304
reference: {rule: highest_rate, naming: refused, fewest_people: 1, smallest_share: 0}
allows_exclusions: true
publishes_small_groups: true
allows_inferred_groups: false
required_checks: [impact_ratio]
required_tables: [intersections, scoring_rate, public_summary]
requirements:
  - asks: Selection or scoring rates and impact ratios by sex, by race or ethnicity, and by their crossing
    citation: 6 RCNY 5-301
    section: outcomes
    check: impact_ratio
    attributes: [sex, race]
  - asks: The number of people left out because their category is unknown
    citation: 6 RCNY 5-301
    section: public_summary
  - asks: The count, the rate and the reason for any category that is excluded as under 2% of the data
    citation: 6 RCNY 5-301(d)
    section: public_summary
  - asks: A public summary with the audit date, the data's source, and each category's count, rate and ratio
    citation: 6 RCNY 5-303
    section: public_summary
    attributes: [sex, race]
  - asks: Historical data, or the reason for test data and how it was made
    citation: 6 RCNY 5-302
  - asks: An audit no more than one year old
    citation: 6 RCNY 5-301
  - asks: An independent auditor
    citation: 6 RCNY 5-300
  - asks: Notice to candidates ten business days ahead
    citation: 6 RCNY 5-304
