title: Error rates
name: error rates
raised_when: a true or false positive rate is lower by more than the threshold
measures:
  tpr: true positive rate
  fpr: false positive rate
conclusion: >-
  Error rates differ by {attributes:listed} beyond the threshold, and by more than chance explains.
headline:
  tpr: "{who} has a lower true positive rate than {reference}"
  default: "{who} has a lower false positive rate than {reference}"
size:
  tpr: >-
    Of those whose outcome was favourable, {rate:percent} were selected, against
    {reference_rate:percent}: {value:points} points ({certainty}).
  default: >-
    Of those whose outcome was unfavourable, {rate:percent} were selected, against
    {reference_rate:percent}: {value:points} points ({certainty}).
remark:
  reason: >-
    Outcomes are known far more often on one side of the decision in one of the two groups, which
    alone can open such a gap.
next_step: Check whether features and labels mean the same in both groups.
