title: SHAP gap
name: SHAP gap
raised_when: a feature's mean SHAP differs by this many standard deviations of the output
unit: "{value} SD"
headline:
  negative: "{feature} pushes {who} down next to {reference}"
  default: "{feature} pushes {who} up next to {reference}"
size: >-
  Its mean push (SHAP) differs by {value:decimal} standard deviations of the output ({interval}).
next_step: Check that the feature's use is justified.
