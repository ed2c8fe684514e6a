# A status is a word and a shape; colour only reinforces them.
flagged:
  word: Flagged
  name: flagged
  shape: ■
  means: >-
    The gap is statistically significant and its estimate is past the threshold. The true value may
    still lie on either side.
review:
  word: Review
  name: review
  shape: ▲
  means: >-
    A real gap whose interval reaches the threshold, or a warning that needs a person's judgement.
inconclusive:
  word: Inconclusive
  name: inconclusive
  shape: ◊
  means: The data cannot tell. This is not a pass.
not_assessed:
  word: Not assessed
  name: not assessed
  shape: –
  means: The inputs do not support the check. This is not a pass.
within:
  word: Within
  name: within
  shape: ○
  means: The whole 95% interval lies on the good side of the threshold.
