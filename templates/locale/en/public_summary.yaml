title: Public summary
about: >-
  Date of the audit: {date}. Tool: {tool}. In use since: {since}. Source and explanation of the
  data: {source}.
not_stated: not stated
assessed:
  one: "{count:whole} person was assessed."
  other: "{count:whole} people were assessed."
caption: "By {attribute}. Left out as unknown: {unknown:whole}."
heads:
  category: Category
  people: People
  selected: Selected
  selection_rate: Selection rate
  impact_ratio: Impact ratio
  scoring_rate: Scoring rate
  scoring_ratio: Scoring impact ratio
small: >-
  † Under {share:percent0} of the data: shown in full, but never the category that others are
  divided by.
excluded: >-
  ‡ Under 2% of the data, and left out of the impact ratios. The reason given: “{reasons}”
scoring: >-
  The scoring rate is the share who score better than the median ({median:number}). A score at the
  median does not count, and people of unknown category count towards the median.
