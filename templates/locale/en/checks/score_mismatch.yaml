title: Model matches scores
name: score mismatch
raised_when: the model misses the recorded score on more than this share of rows
headline: The model does not reproduce the recorded scores
size: The model misses {value:percent} of the recorded scores by more than their rounding.
small_print: >-
  The share missed is {value:percent} ({interval}). The model's scores and the recorded ones have a
  rank correlation of {correlation:decimal}.
next_step: Confirm the model's version before relying on any explanation here.
