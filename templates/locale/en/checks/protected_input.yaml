title: Direct use
name: direct use
raised_when: >-
  the model's output depends on a protected attribute or, where that is allowed, marks a protected
  group down for it
measures:
  marked_down: marked down
headline:
  marked_down:
    stand_in: The stand-in marks {who} down for {input}, next to {reference}
    default: The model marks {who} down for {input}, next to {reference}
  spells_out:
    stand_in: The stand-in uses {input}, which spells out {attribute}
    default: The model uses {input}, which spells out {attribute}
  stand_in: The stand-in uses {attribute} directly
  default: The model uses {attribute} directly
size:
  marked_down: >-
    {input} is an allowed input, but {value:percent} of {group} would score better if only their
    {attribute} were that of {reference}.
  share_of_decisions: >-
    Changing only {input} changes {value:percent} of decisions and {scores_changed:percent} of
    scores.
  default: Changing only {input} changes {value:percent} of scores.
small_print:
  marked_down: The share of {group} marked down for {input} is {value:percent} ({interval}).
  default: The share that changes with {input} is {value:percent} ({interval}).
next_step:
  marked_down: Give {group} no less credit for {input} than any other group gets.
  default: Remove {input} from the inputs, or record the legal basis for it.
