judge_strata: Decide whether {strata:listed} is a legitimate basis for the difference.
justify_feature:
  stand_in: Find out whether the real decisions draw on {feature}, and whether they need to.
  several: Establish the need for {feature}, or test a model without them.
  default: Establish the need for {feature}, or test a model without it.
outside_the_model:
  stand_in: Find out what else, beyond these features, the decisions on {group} draw on.
  default: Find out who departs from the model's decisions for {group}, and why.
review_stage: Find out who decides the stage “{stage}”, and read the reasons that they record.
not_together: >-
  Choose one of these changes: each is recommended by itself, and not together with the other.
