title: Impact ratio
name: impact ratio
raised_when: the ratio of selection rates is under the threshold
measures:
  scoring_rate: scoring rate
conclusion:
  outcome: >-
    Rates of a favourable outcome differ by {attributes:listed} beyond the threshold, and by more
    than chance explains.
  score_median: >-
    Scoring rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
  default: >-
    Selection rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
headline:
  inconclusive: The data cannot tell whether {who} is treated worse
  scoring_rate: "{who} scores better than the median less often than {reference}"
  outcome: "{who} has a favourable outcome less often than {reference}"
  default: "{who} is selected less often than {reference}"
size:
  estimated:
    past: >-
      An estimated {rate:percent} against an estimated {reference_rate:percent}: a ratio of
      {value:decimal} ({certainty}), under the {threshold:decimal} threshold.
    default: >-
      An estimated {rate:percent} against an estimated {reference_rate:percent}: a ratio of
      {value:decimal} ({certainty}), with an interval that reaches the {threshold:decimal}
      threshold.
  past: >-
    {rate:percent} ({selected_people:whole} of {people:whole}) against {reference_rate:percent}
    ({reference_selected:whole} of {reference_people:whole}): a ratio of {value:decimal}
    ({certainty}), under the {threshold:decimal} threshold.
  default: >-
    {rate:percent} ({selected_people:whole} of {people:whole}) against {reference_rate:percent}
    ({reference_selected:whole} of {reference_people:whole}): a ratio of {value:decimal}
    ({certainty}), with an interval that reaches the {threshold:decimal} threshold.
remark:
  inconclusive:
    more_rows: >-
      At these rates, about {more_rows:roughly} more rows ({more_in_group:roughly} in this group)
      would settle it.
    reason: "{reason}"
    default: At these rates, no realistic number of rows would settle it.
next_step:
  inconclusive: Audit a longer period.
  default: Find what drives the gap, and whether it is justified.
