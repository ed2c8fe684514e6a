title: Raised findings
caption: >-
  Page one's findings come first. A check's name links to the evidence. The small print is the id by
  which a finding is accepted.
heads: {status: Status, check: Check, about: About, value: Value, threshold: Threshold}
accepted: accepted
filters:
  status: Status
  attribute: Attribute
  check: Check
  any: any
  found: "{shown} of {count:whole} shown."
more_matters: Matters that page one does not tell in full
none: >-
  No finding is flagged or up for review. Inconclusive and unassessed checks are not passes;
  tables/findings.csv lists them all.
appendix:
  title: "Appendix: the other raised findings"
  caption: With those that follow the contents, these are all the flagged and review findings.
  link: the appendix
  more:
    one: "{count:whole} more finding is in {link}."
    other: "{count:whole} more findings are in {link}."

# The names and figures that the sentences under checks/ take as arguments.
who: "{group} ({attribute})"
in_segment: "{about}, in {segment}"
at_stage: "{about}, at the stage “{segment}”"
headline_in_segment: "{headline}, in {segment}"
against: "{about}, against {reference}"
the_score: The score
the_audit: The audit as a whole
interval: 95% interval {span}
no_interval: no interval
tested: "{interval}; adjusted {p:p_value}"
points: "{value} points"
limit:
  under: under {limit}
  under_minus: under −{limit}
  over: over {limit}
  either: ±{limit}

# For a check that a later release made, and this one does not know.
unknown_check:
  headline: The check “{check}” gave this result for {about}
  size: >-
    Its value is {value:number} ({interval}); the threshold is {threshold:number}.
  next_step: Open the report with the release of auditor that wrote it, which can say more.
