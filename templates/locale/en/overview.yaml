title: Overview of fairness reviews
as_of: As of {today}
totals:
  one: >-
    {count:whole} system. With a flagged finding: {flagged:whole}. With one that is new or worse:
    {new:whole}. Late for review: {late:whole}.
  other: >-
    {count:whole} systems. With a flagged finding: {flagged:whole}. With one that is new or worse:
    {new:whole}. Late for review: {late:whole}.
fault: "A report could not be read, and is left out. {why}"
late:
  title: Late and missing reviews
  late: The latest review is that of {latest}, and the next was due by {due}.
  empty: "{latest} had no rows to audit."
  missing: There is no review of {periods:listed}.
  none: No review is late, among the systems whose schedule is known.
deadlines:
  title: Acceptances and remedies that run out
  expired: The acceptance has expired
  expiring: The acceptance expires soon
  overdue: The remedy is overdue
  due: The remedy is due soon
  none: None has run out, and none does within {days:whole} days.
systems: Systems, the worst first
heads:
  system: System
  finding: Finding
  state: State
  day: Last day
  by: By
  period: Latest period
  worst: Worst findings
  new: Since the review before
  trend: Trend
results_of: No rows to audit. The results are those of {period}.
reviews: {one: "{count:whole} review", other: "{count:whole} reviews"}
next_due: Next due by {due}
no_schedule: Schedule not known
more: {one: "{count:whole} more raised finding.", other: "{count:whole} more raised findings."}
first_review: No earlier review is on file.
direction:
  worsening: For the worse
  improving: For the better
  none: None found
  untested: Too few reviews to test
limits: >-
  A system's status is the worst of its assessed findings. Its report says what was not assessed.
  Acceptances and remedies are those of its latest review, judged by today's date.
