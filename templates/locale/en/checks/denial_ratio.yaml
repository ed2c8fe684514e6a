title: Denial ratio
name: denial ratio
raised_when: the ratio of refusal rates is over the threshold
conclusion:
  outcome: >-
    Rates of an unfavourable outcome differ by {attributes:listed} beyond the threshold, and by
    more than chance explains.
  default: >-
    Refusal rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
headline:
  outcome: "{who} has an unfavourable outcome more often than {reference}"
  default: "{who} is refused more often than {reference}"
size:
  reference_never_refused: >-
    {rate:percent} against nobody in {reference}. With half a person counted there, the ratio is
    {value:decimal} ({certainty}); the threshold is {threshold:decimal}.
  past: >-
    {rate:percent} against {reference_rate:percent}: {value:decimal} times as often ({certainty}),
    over the {threshold:decimal} threshold.
  default: >-
    {rate:percent} against {reference_rate:percent}: {value:decimal} times as often ({certainty});
    the threshold is {threshold:decimal}.
next_step: Read the reasons for this group's refusals; where most are selected, the impact ratio hides them.
reasons:
  reference_never_refused: Nobody in the group or in its reference was refused, so no ratio exists.
