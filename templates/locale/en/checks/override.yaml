title: Overrides
name: overrides
raised_when: >-
  among people whom the model or the score treats alike, recorded decisions are worse for a group
  by more than this
measures:
  high_side: of those who passed
  low_side: of those who failed
  same_score: at the same score
headline:
  low_side: Among those who fail {source}, {who} is {selected} anyway less often than {reference}
  same_score: Among those with the same score, {who} is {refused} more often than {reference}
  default: Among those who pass {source}, {who} is {refused} anyway more often than {reference}
in_people:
  low_side: >-
    Among those who fail {source}, {who} is {selected} anyway less often than {reference}:
    {rate:percent0} against {reference_rate:percent0}.
  same_score: >-
    Among those with the same score, {who} is {refused} more often than {reference}, by
    {value:plain_points} points.
  default: >-
    Among those who pass {source}, {who} is {refused} anyway more often than {reference}:
    {rate:percent0} against {reference_rate:percent0}.
# For the box, where overrides of those who passed are raised and overrides make most of a gap.
why: >-
  Most of the gap does not come from {source} but from overrides. Of those in {group} who pass it,
  {rate:percent0} are {refused} anyway, against {reference_rate:percent0} in {reference}.
why_overall: >-
  Overall, most of this group's gap comes from overrides. Of those who pass {source},
  {rate:percent0} are {refused} anyway, against {reference_rate:percent0} in {reference}.
conclusion: >-
  Overrides differ by {attributes:listed} beyond the threshold, and by more than chance explains.
size:
  sampled: >-
    At the same score, {group} is {value:plain_points} points behind {reference}, in a sample of
    the rows.
  default: >-
    At the same score, {group} is {value:plain_points} points behind {reference}, a shortfall of
    {shortfall}.
small_print: >-
  Overrides put {group} {value:plain_points} points behind {reference} ({certainty}); the threshold
  is {threshold:plain_points} points.
next_step:
  same_score: Find out what else than the score the decisions draw on, and whether that is needed.
  default: Find out who departs from {source}, and read the reasons that they record.
reasons:
  no_common_scores: The group and its reference have hardly any scores in common.
