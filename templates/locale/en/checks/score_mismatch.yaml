title: Model matches scores
name: model matches scores
raised_when: the model misses the recorded score on more than this share of rows
headline: The model does not reproduce the recorded scores
size: >-
  It misses {value:percent} of them ({interval}) by more than their rounding. The two orderings
  correlate at {correlation:decimal}.
next_step: Confirm the model's version before relying on any explanation here.
