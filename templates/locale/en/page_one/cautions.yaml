fidelity: {r2: "held-out R² {value:decimal}", auc: "held-out AUC {value:decimal}"}
stand_in:
  no_model:
    score: >-
      Explanations are of a stand-in fitted to the recorded score ({fidelity}), which is too poor
      to use.
    decision: >-
      Explanations are of a stand-in fitted to the recorded decision ({fidelity}), which is too
      poor to use.
    outcome: >-
      Explanations are of a stand-in fitted to the recorded outcome ({fidelity}), which is too
      poor to use.
  score: >-
    Explanations are of a stand-in fitted to the recorded score ({fidelity}), not of a model in
    use.
  decision: >-
    Explanations are of a stand-in fitted to the recorded decision ({fidelity}), not of a model in
    use.
  outcome: >-
    Explanations are of a stand-in fitted to the recorded outcome ({fidelity}), not of a model in
    use.
nearly_perfect: >-
  The scores are nearly perfect (AUC {auc:decimal3}). If the model was trained on these rows, gaps
  in errors are hidden.
worse_than_chance: >-
  The scores rank people worse than chance (AUC {auc:decimal}): the favourable label or direction
  may be reversed.
fits_as_if_trained: >-
  The model fits these rows as it would those that it was trained on, so no error rate is passed.
in_no_result:
  one: >-
    {count:whole} row of a group of under {fewest:whole} people is counted but is in no result,
    since a total would give its own away.
  other: >-
    {count:whole} rows of groups of under {fewest:whole} people are counted but are in no result,
    since a total would give theirs away.
rounded: >-
  Some results by {attributes:listed} are moved towards the average by up to {fewest:whole} people,
  so that no subtraction gives away those of a very small group.
rate_required: >-
  The rulebook requires the rates of groups of under {fewest:whole} people, so single people's
  results can follow from this report.
idle_inputs: >-
  The model is given {features:listed}, which changed no score that was tried; that may be a fault
  in production.
draws_lots: The model draws its decisions at random, so its probabilities were audited.
unknown_matter:
  one: >-
    For {count:whole} person, {attribute:brief} is unknown; in the most extreme case, that would
    move the gap for {groups} across the threshold.
  other: >-
    For {count:whole} people, {attribute:brief} is unknown; in the most extreme case, that would
    move the gap for {groups} across the threshold.
inferred: Rates by {attribute:brief} are estimates, as it is inferred from probabilities.
lopsided: >-
  Outcomes are known for {selected_share:percent0} of those {selected} and {rest:percent0} of the
  rest.
summary_incomplete: >-
  The public summary is incomplete: the config's “about” block lacks {keys:listed}.
blank_scores: >-
  {group:brief} and {reference:brief} differ much in how often the score or price is blank, so no
  gap in it between them is passed.
