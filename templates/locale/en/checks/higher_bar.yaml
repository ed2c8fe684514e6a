title: How the selected did
name: outcomes of the selected
raised_when: a group's selected do better than the reference's by more than the threshold
conclusion: >-
  The outcomes of those selected differ by {attributes:listed} beyond the threshold, and by more
  than chance explains.
headline: "{who} may be held to a higher bar than {reference}"
size: >-
  Of those {selected}, {rate:percent} in {group} had a favourable outcome, against
  {reference_rate:percent} in {reference}.
small_print: >-
  Those {selected} in {group} differ from those in {reference} by {value:points} points
  ({certainty}); the threshold is {threshold:plain_points}.
remark: Groups that differ in their spread of risk can show this under one bar too.
next_step: Compare the weakest who were {selected} in each group with the strongest who were not.
reasons:
  selected_more_often: >-
    The group does better, but is also selected more often, as one bar for all would have it.
