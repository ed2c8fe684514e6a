empty_period: No rows fall in {period:brief}, so nothing was assessed.
no_protected:
  stand_in: >-
    No protected attribute was named, so this report explains the stand-in and says nothing of
    fairness.
  default: >-
    No protected attribute was named, so this report explains the model and says nothing of
    fairness.
not_assessed:
  outcome: Whether rates of a favourable outcome are unequal could not be assessed.
  score_median: Whether scoring rates are unequal could not be assessed.
  default: Whether selection rates are unequal could not be assessed.
may_reach:
  score_median: >-
    No gap in scoring rates is established beyond the threshold, but a real gap may reach it.
  default: >-
    No gap in selection rates is established beyond the threshold, but a real gap may reach it.
inconclusive:
  one: No gap in selection rates was established, but {count:whole} comparison is inconclusive.
  other: No gap in selection rates was established, but {count:whole} comparisons are inconclusive.
none_found:
  outcome: >-
    No gap beyond the threshold was found in the rates of a favourable outcome that could be
    compared.
  score_median: >-
    No gap beyond the threshold was found in the scoring rates that could be compared.
  default: No gap beyond the threshold was found in the selection rates that could be compared.
under_but_unsure: >-
  The ratio of {group:brief} is {ratio:decimal}, under the threshold, but could be chance.
to_review:
  one: "{count:whole} matter needs review."
  other: "{count:whole} matters need review."
more_to_review:
  one: "{count:whole} further matter needs review."
  other: "{count:whole} further matters need review."
