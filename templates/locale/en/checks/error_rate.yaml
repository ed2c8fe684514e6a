title: Error rates
name: error rates
raised_when: a true or false positive rate is lower by more than the threshold
measures:
  tpr: true positive rate
  fpr: false positive rate
headline:
  tpr: >-
    Among people whose outcome was favourable, {who} is {selected} less often than {reference}
  default: >-
    Among people whose outcome was unfavourable, {who} is {selected} less often than {reference}
conclusion: >-
  Error rates differ by {attributes:listed} beyond the threshold, and by more than chance explains.
size:
  tpr: >-
    Of those whose outcome was favourable, {rate:percent} of {group} are {selected}, against
    {reference_rate:percent} of {reference}: {magnitude:plain_points} points apart, a shortfall of
    {shortfall}.
  default: >-
    Of those whose outcome was unfavourable, {rate:percent} of {group} are {selected}, against
    {reference_rate:percent} of {reference}: {magnitude:plain_points} points apart, a shortfall of
    {shortfall}.
remark:
  reason: >-
    Outcomes are known far more often on one side of the decision for {group} or for {reference},
    which alone can open such a gap.
small_print: >-
  The {measure} of {group} less that of {reference} is {value:points} points ({certainty}).
next_step: Check whether features and labels mean the same in both groups.
