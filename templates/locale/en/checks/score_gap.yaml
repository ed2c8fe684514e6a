title: Score gap
name: score gap
raised_when: the mean score is worse by more than this many standard deviations
unit: "{value} SD"
conclusion: >-
  Scores differ by {attributes:listed} beyond the threshold, and by more than chance explains.
headline: "{who} gets worse scores than {reference}"
size: >-
  The means differ by {value:decimal} standard deviations ({certainty}); the threshold is
  {threshold:decimal}.
next_step: Find what drives the gap, and whether it is justified.
