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
excluded:
  no_decision:
    one: "Left out: {count:whole} person with no decision recorded."
    other: "Left out: {count:whole} people with no decision recorded."
  no_score:
    one: "Left out: {count:whole} person with no score recorded."
    other: "Left out: {count:whole} people with no score recorded."
  no_outcome:
    one: "Left out: {count:whole} person with no outcome recorded."
    other: "Left out: {count:whole} people with no outcome recorded."
  default:
    one: "Left out: {count:whole} person ({reason})."
    other: "Left out: {count:whole} people ({reason})."
unknown_matter:
  one: >-
    {attribute:brief} is unknown for {count:whole} person, enough to move a ratio across the
    threshold.
  other: >-
    {attribute:brief} is unknown for {count:whole} people, enough to move a ratio across the
    threshold.
inferred: "{attribute:brief} is inferred from probabilities, so its rates are estimates."
lopsided: >-
  Outcomes are known for {selected_share:percent0} of the selected and {rest:percent0} of the rest.
summary_incomplete: >-
  The public summary is incomplete: the config's “about” block lacks {keys:listed}.
