title: Subgroups
name: subgroup
raised_when: >-
  a search of half the rows finds a ratio under the impact-ratio threshold among some of a group,
  and the other half confirms it
headline:
  not_found: No subgroup of {attribute} was found under the threshold
  inconclusive: The data cannot tell whether {who} is treated worse where {segment}
  score_median: >-
    Where {segment}, {who} scores better than the median less often than {reference}
  outcome: Where {segment}, {who} has a favourable outcome less often than {reference}
  default: Where {segment}, {who} is {selected} less often than {reference}
size:
  not_found: The search tried {tried:whole} combinations of a group with one or two conditions.
  in_rows: >-
    The subgroup has about {people:whole} rows. On rows that played no part in the search, its rate
    is {rate:percent} ({selected_people:whole} of {rows:whole}) against {reference_rate:percent}
    ({reference_selected:whole} of {reference_rows:whole}), a ratio of {value:decimal}.
  default: >-
    The subgroup has {people:whole} people. On rows that played no part in the search, its rate
    is {rate:percent} ({selected_people:whole} of {rows:whole}) against {reference_rate:percent}
    ({reference_selected:whole} of {reference_rows:whole}), a ratio of {value:decimal}.
small_print:
  segment: The subgroup's ratio is {value:decimal} ({certainty}).
conclusion: >-
  Among some people, rates differ by {attributes:listed} beyond the threshold.
next_step: Find how these people are decided on, and whether the gap is justified.
