title: What the rulebook asks
as_of: "{title}, as of {date}."
sources: "Sources: {citations}."
no_advice: This is not legal advice.
heads: {asks: It asks, source: Source, answered: Answered in}
not_covered: Not covered by this report
not_assessed: Not assessed. {reason}
not_searched: Not searched. {reason}
no_stages: "Not answered: the config names no stages."
attributes: {sex: sex, race: race or ethnicity, age: age}
unaudited:
  one: "Not answered: {attributes:listed} was not audited."
  other: "Not answered: {attributes:listed} were not audited."
left_out: Left out by the config; see report.json
silent:
  changes: "Not assessed: no earlier report was given."
  alternatives: "Not searched: there is no model to change."
  causes: No raised gap could be traced to features.
  default: Not assessed on these inputs.
