title: SHAP gap
name: SHAP gap
raised_when: a feature's mean SHAP differs by this many standard deviations of the output
measures:
  encoding: its columns as one
unit: "{value} SD"
headline:
  negative: "{feature} pushes {who} down next to {reference}"
  default: "{feature} pushes {who} up next to {reference}"
size:
  negative: >-
    On average, {feature} makes the scores of {group} worse than those of {reference}, by
    {magnitude:percent0} of the usual spread of scores.
  default: >-
    On average, {feature} makes the scores of {group} better than those of {reference}, by
    {magnitude:percent0} of the usual spread of scores.
small_print: >-
  The mean SHAP value of {feature} differs by {value:decimal} standard deviations of the output
  ({interval}).
next_step: Check that the use of {feature} is justified.
