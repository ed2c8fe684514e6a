# How this language counts, writes numbers and makes lists.
# The rule is gettext's: it gives the place, from 0, of the form that goes with the count n.
plural_rule: n != 1
plural_forms: one other
decimal_mark: "."
thousands_mark: ","
span: "{low} to {high}"
open_span: "{low} or more"
comma: "{first}, {second}"
and: "{first} and {second}"
or: "{first} or {second}"
more: "{count:whole} more"
quoted: “{label}”
unknown_code: This release has no wording for “{code}”.
direction: ltr
bands:
  lowest: under {high}
  between: "{low} to under {high}"
  highest: "{low} and over"
  missing: (missing)
  other: (other)
