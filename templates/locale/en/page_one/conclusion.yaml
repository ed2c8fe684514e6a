labels: {why: "Why:", decide: "To decide:"}
empty_period: No rows that can be audited fall in {period}, so nothing was assessed.
no_protected:
  no_model: No protected attribute was named, so this report says nothing of fairness.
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
only_the_reference: No group was found to fall behind its named reference beyond the threshold.
may_reach:
  outcome: >-
    A gap in rates of a favourable outcome is real, and may or may not be beyond the threshold.
  score_median: A gap in scoring rates is real, and may or may not be beyond the threshold.
  default: A gap in selection rates is real, and may or may not be beyond the threshold.
none_found:
  outcome: >-
    No gap beyond the threshold was found in the rates of a favourable outcome that could be
    compared.
  score_median: >-
    No gap beyond the threshold was found in the scoring rates that could be compared.
  default: No gap beyond the threshold was found in the selection rates that could be compared.
inconclusive:
  one: "{count:whole} comparison of rates is inconclusive, which is not a pass."
  other: "{count:whole} comparisons of rates are inconclusive, which is not a pass."
still_waiting: Too many still wait at a stage for every selection rate to be judged.
under_but_unsure:
  still_waiting: >-
    The gap for {who} looks beyond the threshold, but would not be if those who wait at a stage
    fared like the rest of their group.
  default: The gap for {who} looks beyond the threshold, but could be chance.
real_but_within: The gap for {who} is more than chance explains, but within the threshold.
further: "{who} is further behind {best:brief} than the reference is."
flagged_for: The {check} check flags {attributes:listed}.
to_review:
  one: "{count:whole} matter needs review."
  other: "{count:whole} matters need review."
more_to_review:
  one: "{count:whole} further matter needs review."
  other: "{count:whole} further matters need review."
