title: Leakage
name: leakage
raised_when: a feature's Information Value is over the threshold
in_brief: possible leakage ({features})
headline:
  of_decision: "{feature} predicts the decision suspiciously well"
  of_score: "{feature} predicts the score suspiciously well"
  default: "{feature} predicts the outcome suspiciously well"
size: >-
  The Information Value of {feature} is {value:decimal} ({interval}); over {threshold:decimal} is
  suspect, and chance gives {chance:decimal}.
next_step: "Check for leakage or overfitting: is {feature} known before the decision?"
