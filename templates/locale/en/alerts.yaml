# What a run prints, and its summaries for other programs.
counts: >-
  {flagged:whole} flagged, {review:whole} review, {inconclusive:whole} inconclusive,
  {not_assessed:whole} not assessed, {within:whole} within.
empty: No rows that can be audited fall in {period}, so nothing was assessed.
gate_line: "Gate: {line}"
paste: >-
  # To accept a finding, paste its entry into the config and fill in the blanks.
paste_remedy: "# For a remedy, which does not lift the gate, give id, remedy, by and due."
headline:
  tripped: >-
    {system}, {when}: the gate has tripped at “{level}”, with {flagged:whole} flagged and
    {review:whole} for review.
  not_tripped: >-
    {system}, {when}: {flagged:whole} flagged and {review:whole} for review; the gate at
    “{level}” has not tripped.
  none: "{system}, {when}: {flagged:whole} flagged and {review:whole} for review."
states:
  accepted: Accepted until {until}.
  expired: Its acceptance ended on {until}.
  grown_worse: It has grown worse than what was accepted.
  matches_nothing: Its entry matches no finding.
  not_needed: Its acceptance is no longer needed.
  planned: A remedy is due by {until}.
  overdue: Its remedy is overdue since {until}.
  remedied: It has been remedied.
heads: {status: Status, finding: Finding, value: Value, id: Id, note: Note}
whole_report: The whole report is in {folder}.
