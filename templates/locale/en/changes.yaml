title: Since the last review
first_title: This review on file

replaces: >-
  This report restates {period:brief} and replaces that of {when}, which stays on file as
  “{folder:brief}”.
not_over: "{period} had not ended when this report was made."
restated:
  outcomes: >-
    That report had outcomes for {before:whole} of {then:whole} people; this one has them for
    {after:whole} of {now:whole}.
  raised: "Raised here and not there: {ids:listed}."
  cleared: "Raised there and not here: {ids:listed}."
  checksum: The SHA-256 of its report.json begins {sha256}.
passed_over:
  another_system:
    one: >-
      {count:whole} report on file is of another system, and was not compared: {folders:listed}.
    other: >-
      {count:whole} reports on file are of other systems, and were not compared: {folders:listed}.
  overlaps:
    one: >-
      {count:whole} report on file overlaps this period, and was not compared: {folders:listed}.
    other: >-
      {count:whole} reports on file overlap this period, and were not compared: {folders:listed}.
  may_be_later:
    one: >-
      {count:whole} report on file has no period and may be of a later one, so it was not
      compared: {folders:listed}.
    other: >-
      {count:whole} reports on file have no period and may be of later ones, so they were not
      compared: {folders:listed}.

brief:
  lead: "Since the last review ({when:brief}):"
  lead_of_another: "Against another system, “{name:brief}” ({when:brief}):"
  link: Details
  nothing: No finding has changed by more than chance explains.
  named: "{check} for {who}"
  first_assessed: "{check} for {who}, which was not assessed before"
  from_to: "{check} for {who}, from {before} to {after}"
  new: {one: "{count:whole} new: {first}.", other: "{count:whole} new, above all {first}."}
  worse: {one: "{count:whole} worse: {first}.", other: "{count:whole} worse, above all {first}."}
  no_longer_assessed:
    one: "{count:whole} no longer assessed: {first}."
    other: "{count:whole} no longer assessed, above all {first}."
  resolved:
    one: "{count:whole} resolved: {first}."
    other: "{count:whole} resolved, above all {first}."
  better: {one: "{count:whole} better: {first}.", other: "{count:whole} better, above all {first}."}
  more_trends:
    one: "{count:whole} more measure has a trend for the worse."
    other: "{count:whole} more measures have a trend for the worse."
  baseline:
    one: "New or worse since the baseline ({when:brief}): {first}."
    other: >-
      Findings that are new or worse since the baseline ({when:brief}) include {first}.
  also_different: "Also different from the last review: {kinds}."
  lapsed:
    one: "{count:whole} acceptance does not hold: {ids}."
    other: "{count:whole} acceptances do not hold: {ids}."
  remedy_overdue:
    one: "{count:whole} remedy is overdue: {ids}."
    other: "{count:whole} remedies are overdue: {ids}."
  remedy_matches_nothing:
    one: "{count:whole} remedy names no finding of this report: {ids}."
    other: "{count:whole} remedies name no finding of this report: {ids}."

compared:
  one: Compared with “{title:brief}” of {when:brief} ({count:whole} person).
  other: Compared with “{title:brief}” of {when:brief} ({count:whole} people).
another_system: That is a review of another system, and no earlier review of this one.
empty_periods:
  one: "{periods:listed} had no rows to audit."
  other: "{periods:listed} had no rows to audit."
method: >-
  A change is a test of the difference, Holm-adjusted over all findings; a status can move while
  the finding stays unchanged.
same_data: Both reviews used the same data, so the tests err on the side of “unchanged”.
nothing_raised: Nothing was raised then, and nothing is now.
finding: "{check}: {who}"
other_reference: >-
  That keeps the earlier review's reference; against today's, {reference:brief}, the value is
  {value}.
now_the_reference: >-
  That keeps the earlier review's reference; elsewhere in this report {group:brief} is not measured
  against it.
heads:
  change: Change
  since_baseline: Since baseline
  finding: Finding
  then: Then
  now: Now
  status_then: Status then
  status_now: Status now
  reason: Reason
  remedy: Remedy
  by: By
  until: Until
  due: Due
  accepted_at: Accepted at
  state: State
kinds:
  new: New
  worse: Worse
  no_longer_assessed: No longer assessed
  resolved: Resolved
  better: Better
  unchanged: Unchanged
basis:
  trend: as a trend since {since:brief}
  reliance: in the model's use of it
  first_assessed: not assessed before
  not_comparable: could not be tested
more_in:
  changes:
    one: "{count:whole} more finding in tables/changes.csv."
    other: "{count:whole} more findings in tables/changes.csv."
  review_since_baseline:
    one: "{count:whole} more finding in tables/review_since_baseline.csv."
    other: "{count:whole} more findings in tables/review_since_baseline.csv."

chart:
  title:
    new: "{check}, {who}: new."
    worse: "{check}, {who}: worse."
    no_longer_assessed: "{check}, {who}: no longer assessed."
    resolved: "{check}, {who}: resolved."
    better: "{check}, {who}: better."
    unchanged: "{check}, {who}: unchanged since the last review."
    worsening: "{check}, {who}: a trend for the worse."
    improving: "{check}, {who}: a trend for the better."
  how:
    decimal: Each review's value, with its 95% interval.
    points: Each review's value in points, with its 95% interval.
    percent: Each review's value in per cent, with its 95% interval.
    number: Each review's value, with its 95% interval.
  threshold: The dashed line is the threshold.
  alt: tables/review_trends_points.csv gives every value.

slow_title: Slow change
trend:
  worsening: >-
    Over {count:whole} reviews since {since:brief}, {check} for {who}, has a trend for the worse:
    from {first} to {last}.
  improving: >-
    Over {count:whole} reviews since {since:brief}, {check} for {who}, has a trend for the better:
    from {first} to {last}.
  more:
    one: "{count:whole} more trend is in tables/review_trends.csv."
    other: "{count:whole} more trends are in tables/review_trends.csv."
  none: The test for a trend, over the last twelve reviews at most, found none that matters.
  too_few: The test for a trend needs four reviews, and was not made.
baseline:
  some: >-
    These findings have changed since the baseline, {when:brief}. The test is stricter than that
    against the last review, as every review repeats it.
  none: No raised finding is shown to have changed since the baseline, {when:brief}.

differences:
  title: What else differs
  none: >-
    No difference was found in the model, the config, the thresholds, the references or the mix of
    groups.
  heads: {kind: Kind, what: What, then: Then, now: Now}
  kinds:
    model: Model
    features: Features
    config: Config
    thresholds: Thresholds
    reference: Reference
    group_mix: Group mix
    version: Version
  in_sentence:
    model: model
    features: features
    config: config
    thresholds: thresholds
    reference: reference
    group_mix: group mix
    version: version
  share: "{attribute:brief}: share of {group:brief}"
  not_set: not set
  present: present
  absent: absent
  nothing: none
  more:
    one: "{count:whole} more difference in report.json."
    other: "{count:whole} more differences in report.json."
drift:
  largest: >-
    Drift, as the population stability index (over {limit:decimal} is raised), is largest for
    {items}.
  score: the score
  within: "{name:brief} ({value:decimal})"
  other: "{name:brief} ({value:decimal}, {status})"
  baseline: "{name:brief} ({value:decimal} since the baseline, {when:brief}; {status})"

acceptances:
  title: Accepted findings
  caption: >-
    An accepted finding stays in the report, and does not trip the gate while the acceptance holds.
    Values are as the config gives them: 0.1 stands for 10 points or 10%.
remedies:
  title: Findings to be remedied
  caption: A remedy does not lift the gate.
states:
  accepted: Holds
  expired: Expired
  grown_worse: Grown materially worse
  matches_nothing: Matches no finding
  not_needed: No longer needed
  planned: Planned
  overdue: Overdue
  remedied: Remedied
nearest: "nearest: {id}"

reasons:
  empty_period: No rows that can be audited fall in the period.
