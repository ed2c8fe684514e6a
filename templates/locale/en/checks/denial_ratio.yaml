title: Denial ratio
name: denial ratio
raised_when: the ratio of refusal rates is over the threshold
conclusion:
  segment: >-
    In part of the data, unfavourable results differ by {attributes:listed} beyond the threshold,
    and by more than chance explains.
  outcome: >-
    Rates of an unfavourable outcome differ by {attributes:listed} beyond the threshold, and by
    more than chance explains.
  default: >-
    Refusal rates differ by {attributes:listed} beyond the threshold, and by more than chance
    explains.
headline:
  outcome: "{who} has an unfavourable outcome more often than {reference}"
  default: "{who} is {refused} more often than {reference}"
in_people:
  segment: >-
    In {segment}, {who} has an unfavourable result more often than {reference}: {rate:percent}
    against {reference_rate:percent}.
  outcome: >-
    {who} has an unfavourable outcome more often than {reference}: {rate:percent} against
    {reference_rate:percent}.
  default: >-
    {who} is {refused} more often than {reference}: {rate:percent} against {reference_rate:percent}.
size:
  segment: >-
    In {segment}, {rate:percent} of the {rows:whole} in {group} have an unfavourable result, against
    {reference_rate:percent} of the {reference_rows:whole} in {reference}.
  outcome: >-
    {rate:percent} of {group} have an unfavourable outcome, against {reference_rate:percent} of
    {reference}.
  default: >-
    {rate:percent} of {group} are {refused}, against {reference_rate:percent} of {reference}.
small_print:
  segment: >-
    In {segment}, {group} has a denial ratio of {value:decimal} to {reference} ({certainty}), over
    the {threshold:decimal} threshold.
  reference_never_refused: >-
    With half a person counted for {reference}, {group} has a denial ratio of {value:decimal}
    ({certainty}); the threshold is {threshold:decimal}.
  past: >-
    {group} has a denial ratio of {value:decimal} to {reference} ({certainty}), over the
    {threshold:decimal} threshold.
  default: >-
    {group} has a denial ratio of {value:decimal} to {reference} ({certainty}); the threshold is
    {threshold:decimal}.
next_step: Compare the reasons for this group's refusals with those of its reference.
reasons:
  reference_never_refused: Nobody in the group or in its reference was refused, so no ratio exists.
