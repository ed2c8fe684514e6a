title: Score gap
name: score gap
raised_when: the mean score is worse by more than this many standard deviations
unit: "{value} SD"
headline: "{who} gets worse scores than {reference}"
conclusion: >-
  Scores differ by {attributes:listed} beyond the threshold, and by more than chance explains.
size: >-
  The average score is {mean:number} for {group} and {reference_mean:number} for {reference}.
small_print: >-
  The means of {group} and {reference} differ by {value:decimal} standard deviations ({certainty});
  the threshold is {threshold:decimal}.
next_step: Find what drives the gap, and decide whether it is justified.
reasons:
  scores_lacking: >-
    The score or price is blank far more often in one of the two groups, so those who have one may
    not be alike.
