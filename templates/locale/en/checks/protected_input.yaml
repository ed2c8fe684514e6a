title: Direct use
name: direct use
raised_when: the model's output depends on a protected attribute
headline:
  stand_in: The stand-in uses {attribute} directly
  default: The model uses {attribute} directly
size:
  share_of_decisions: >-
    Changing only {input} changes {value:percent} of decisions and {scores_changed:percent} of
    scores.
  default: Changing only {input} changes {value:percent} of scores.
small_print: The share that changes with {input} is {value:percent} ({interval}).
next_step: Remove {input} from the inputs, or record the legal basis for it.
