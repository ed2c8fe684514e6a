remove_input: Remove {feature:brief} from the inputs, or record the legal basis for it.
judge_strata: Decide whether {strata:listed} is a legitimate basis for the difference.
justify_feature: Establish the need for {feature:brief}, or test a model without it.
