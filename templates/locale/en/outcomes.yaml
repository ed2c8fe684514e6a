title: Outcomes by group
introduction: >-
  Overall, that holds for {rate:percent} of {units}. Each group's rate is divided by its
  reference's; a ratio under {limit:decimal} is past the threshold. Small figures are 95% intervals.
units: {rows: rows, people: people}
by: By {attribute}

ratios:
  short:
    one: "{groups:listed} falls short."
    other: "{groups:listed} fall short."
  not_assessed: No ratio could be judged.
  inconclusive: The data cannot settle every ratio.
  within: No group here falls short.
  how: Each mark is a group's ratio, with its 95% interval. The dashed line is the threshold.
  alt: The tables below give every value.

against:
  named: Against {reference}, as the config names.
  by_rule: Against {reference}, by the rulebook's rule.
  another: "against {reference}: {value}"
heads:
  group: Group
  status: Status
  people: People
  rows: Rows
  selected: "{selected:capital}"
  favourable: Favourable
  above_median: Better than median
  ratio: Ratio
  denial_ratio: Denial ratio
  denial_odds: Odds ratio
  weighted_ratio: Weighted ratio
  difference: Difference, points
  shortfall: Shortfall to overall rate
  raw_ratio: Raw ratio
  within_strata: Within strata
  disparity: Conditional disparity, points
  shared_strata: In shared strata
reference: reference
people: {one: "{count:whole} person", other: "{count:whole} people"}
disclosure: {withheld: withheld, rounded: rounded}
excluded: "{group} is left out of the ratios. The reason given: “{reason}”"
no_pass: "No pass for {groups}. {reason}"
mistakes:
  fnr: >-
    Not {selected} although “{column}” is {labels:quoted} (the false negative rate): {rates}.
  fpr: >-
    {selected:capital} although “{column}” is {labels:quoted} (the false positive rate): {rates}.
  rate: "{group} {rate:decimal}%"
not_compared: not compared
needs_rows: needs {rows:roughly} more rows
more_groups:
  one: "{count:whole} more group in tables/groups.csv."
  other: "{count:whole} more groups in tables/groups.csv."
more_intersections:
  one: "{count:whole} more intersection in tables/groups.csv."
  other: "{count:whole} more intersections in tables/groups.csv."
inferred: >-
  People have probabilities, not labels, so every figure here is an estimate, by regression on them.
  It assumes that they are calibrated, and that within a group they say nothing more about a
  person's result. Weighting by them pulls groups together, so the weighted ratio is shown and not
  judged.
unknowns:
  one: >-
    {attribute} is unknown for {count:whole} person ({share:percent}). Were it known, the ratio
    could lie anywhere {bounds}.
  other: >-
    {attribute} is unknown for {count:whole} {units} ({share:percent}). Were it known, the ratio
    could lie anywhere {bounds}.
bounds: from {bounds:span} for {group}

strata:
  caption: Like with like, within {strata:listed}.
  disagrees: >-
    For {group} the two disagree: the raw ratio is {raw:decimal}, and within strata it is
    {within:decimal}. The groups are spread differently over the strata. Whether the strata justify
    that is a matter for judgement.
  reverses: >-
    For {group} the two disagree: the raw ratio is {raw:decimal}, and within strata it is
    {within:decimal}, so the estimate reverses. The groups are spread differently over the strata.
    Whether the strata justify that is a matter for judgement.

errors:
  all: Errors and scores. Positive means favourable. ■ flagged, ▲ review, ◊ inconclusive.
  raised: >-
    Errors and scores, where one is raised. Positive means favourable. ■ flagged, ▲ review,
    ◊ inconclusive.
  known: Outcomes are in for {known:whole} of {people:whole} {units} ({share:percent0}).
measures:
  tpr: True positive rate
  fpr: False positive rate
  equalised_odds: Equalised odds
  precision: Precision
  accuracy: Accuracy
  auc: AUC
  calibration: Calibration, points
  scoring_rate: Scoring rate
  scoring_ratio: Scoring ratio
  mean_score: Mean score
  smd: Score gap, SD
  mean_error: Mean error
  mae: Mean absolute error
  actual_to_expected: Actual over expected

cut_off:
  matters: Another cut-off would move a ratio across the threshold.
  depends: Were decisions a cut-off on the score, its place would decide whether a ratio passes.
  does_not_matter: No cut-off moves a ratio across the threshold.
  how: The ratio to {reference} at each common cut-off.
  how_with_today: The ratio to {reference} at each common cut-off; the upright line is today's.
calibration:
  raised: A score does not mean the same in every group.
  not_assessed: How outcomes follow the score in each group.
  inconclusive: Calibration is inconclusive for some group.
  within: Calibration is alike across groups.
  how: Where curves coincide, people with one score did equally well.
scores:
  raised: Scores differ between groups.
  inconclusive: Too few scores to judge every group.
  within: Mean scores are within the threshold.
  how: The median, the middle half and the middle 90% of each group.

footnotes:
  denials: >-
    The denial ratio divides the shares not {selected}, and is past its threshold over
    {limit:decimal}; the odds ratio divides the odds of not being {selected}.
  weighted: Rates, means and ratios are weighted by “{column}”; counts are not.
  people: The {rows:whole} rows are those of {people:whole} people.
  effective: Intervals allow for that, which leaves the worth of {rows:roughly} independent rows.
  withheld: >-
    Results are withheld for fewer than 5 people, and for small groups from which theirs would
    follow by subtraction.
  rounded: >-
    Results marked as rounded are taken to the nearest 5 people's worth, so that no withheld one
    follows by subtraction.
  rate_required: >-
    The rulebook requires the rate of every group, so it is shown for groups of fewer than 5 too,
    and single people's results can follow from it.
  left_out:
    one: >-
      {count:whole} row in a group of under 5 people is in no result, since any total would give it
      away.
    other: >-
      {count:whole} rows in groups of under 5 people are in no result, since any total would give
      them away.
  shortfall_weighted: Shortfall is the weighted gap to the overall rate, times the group's rows.
  shortfall: Shortfall is how many more people the group would have at the overall rate.
  more_rows: >-
    “Needs … more rows” is how far the table must grow, all groups alike, to settle a result at
    today's rates.
  outcomes: Error measures rest on the {people:whole} {units} whose outcome is known.
  some_outcomes: >-
    Error measures rest on the {people:whole} {units} whose outcome is known: {share:percent0}
    of those {selected} and {rest:percent0} of the rest.

chart:
  group: "{attribute}: {group}"
  ratio_to_reference: Ratio to the reference group
  share_selected: Share of everyone {selected}
  score: Score
  favourable_outcomes: Favourable outcomes

reasons:
  withheld: Results are withheld, since those of fewer than 5 people would follow from them.
  excluded: The config leaves this group, which is under 2% of the data, out of the ratios.
  training_rows: The model was trained on these rows, which hides differences in its errors.
  fit_suggests_training: >-
    The model fits these rows as it would those that it was trained on, which hides differences in
    its errors.
