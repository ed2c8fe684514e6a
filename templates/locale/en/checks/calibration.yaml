title: Calibration
name: calibration
raised_when: observed less predicted rate differs between groups by more than the threshold
headline: Scores understate how well {who} does, next to {reference}
size: >-
  Set against what the scores predict, {group} does {value:plain_points} points better than
  {reference}.
small_print: Observed less predicted rate differs by {value:points} points ({certainty}).
next_step: Check how well the training data covers {group}.
