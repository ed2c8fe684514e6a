# What `auditor explain` prints.
score:
  labelled: "Score: {score:number} (the probability of {favourable:either})"
  probability: "Score: {score:number} (the probability of a favourable result)"
  default: "Score: {score:number}"
decision:
  none: "Decision: none, as there is no threshold"
  favourable:
    has_threshold: "Decision: favourable (threshold {threshold:number})"
    default: "Decision: favourable"
  has_threshold: "Decision: unfavourable (threshold {threshold:number})"
  default: "Decision: unfavourable"
recorded_otherwise: >-
  The table records the opposite, so these reasons do not explain what was decided.
refused_otherwise: >-
  The table records the opposite: a refusal, which did not come from the model. What follows is why
  the model approved. Take the reasons for the refusal from whoever made it.
reasons_heading: "Principal reasons ({units}; positive is favourable):"
missing: missing
reason: "{place}. {feature} = {value}: {contribution}"
estimated_reason: "{place}. {feature} = {value}: {contribution} (standard error {error:number})"
no_reason: No feature pushes this way; the baseline alone gives the decision.
picture: "Waterfall: {path}"
