title: Public summary
document:
  title: Summary of bias audit results
  law: New York City Local Law 144 of 2021 (6 RCNY 5-300 to 5-304)
  who: Who was assessed
  exclusions: Categories excluded from the impact ratios
  method: How to read the tables
  contents: Tables
facts:
  tool: Tool
  date: Date of the audit
  repeat_by: To be repeated by
  since: In use since (distribution date)
  auditor: Audit conducted by
  source: Source and explanation of the data
  period: Period of the data
not_stated: not stated

assessed:
  one: "{count:whole} person was assessed."
  other: "{count:whole} people were assessed."
applications: >-
  {count:whole} applications were assessed. A person who applied more than once is counted each
  time.
unknown: "Of unknown {attribute}, and so in no category of that table: {count:whole}."
excluded: >-
  {group} is under 2% of the data. Its counts and rates are shown, but no impact ratio. The reason
  given: “{reason}”.
none_excluded: No category was excluded.

method:
  scoring: >-
    The scoring rate is the share of a category whose score is better than the median. A score at
    the median does not count. Every table uses the median of all who have a score, including those
    of unknown category.
  selection: The selection rate is the share of a category who were selected.
  ratio: >-
    The impact ratio is a category's rate divided by the highest rate in its table, passing over
    excluded categories. The law sets no pass mark. Among few people, chance alone can move a ratio
    far from 1. A dash means that there was nobody to count, or no rate above zero to divide by.
  unless: >-
    Whoever has {labels:quoted} in the column “{column}” counts as {group}, whatever their
    {attribute}. The other categories hold everyone else.
  without_result: People for whom no result is recorded are counted apart, and are in no rate.
  unweighted: Everyone counts once. The table's weights are not used.
  small: A category under {share:percent0} of the data is never the one that others are divided by.
  too_many_levels: The column “{column}” has too many values for each to have its own tables.

everyone: All applicants
stratum: "{column:capital} “{level}”"
heading:
  scoring: "{who}: scoring rates"
  stage: "{who}: selection rates at the stage “{stage}”"
  funnel: "{who}: selection rates over all stages"
  default: "{who}: selection rates"
scoring: The median score of all applicants is {median:exact}.
first_stage: Selected means passing “{stage}”, the first stage.
later_stage: Selected means passing “{stage}”. Only those who passed the stage before are counted.
caption: "By {attribute}. Left out as unknown: {unknown:whole}."
no_ratio: excluded
heads:
  category: Category
  people: People
  selection_count: Selected
  scoring_count: Better than the median
  selection_rate: Selection rate
  scoring_rate: Scoring rate
  impact_ratio: Impact ratio
  without_result: Others, with no result

# In the report only.
own_document: >-
  These are the totals of the document to publish, public-summary.html and public-summary.pdf in
  this report's folder. It adds any job families and stages, and has none of this report's findings.
few:
  one: >-
    One of its rates rests on fewer than 5 people, whose results it may give away. The rule asks for
    the rate of every category, so take advice before publishing.
  other: >-
    {count:whole} of its rates rest on fewer than 5 people, whose results they may give away. The
    rule asks for the rate of every category, so take advice before publishing.
undecided:
  one: Its scoring rates count one more person than the rest of this report does.
  other: >-
    Its scoring rates count everyone who has a score, which is {count:whole} more people than the
    rest of this report does, so the two can differ.
