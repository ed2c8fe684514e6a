title: Impact ratio in a segment
name: impact ratio in a segment
raised_when: the ratio in one stratum, stage or period is under the impact-ratio threshold
measures:
  scoring_rate: scoring rate
conclusion: >-
  In part of the data, rates differ by {attributes:listed} beyond the threshold, and by more than
  chance explains.
headline:
  segment_kind_stage: "{who} passes the stage “{level}” less often than {reference}"
  segment_kind_period:
    scoring_rate: In {level}, {who} scores better than the median less often than {reference}
    outcome: In {level}, {who} has a favourable outcome less often than {reference}
    default: In {level}, {who} is {selected} less often than {reference}
  scoring_rate: >-
    Where {column} is {level}, {who} scores better than the median less often than {reference}
  outcome: Where {column} is {level}, {who} has a favourable outcome less often than {reference}
  default: Where {column} is {level}, {who} is {selected} less often than {reference}
in_people:
  segment_kind_stage: >-
    {who} passes the stage “{level}” less often than {reference}: {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
  segment_kind_period: >-
    In {level}, {who} is behind {reference}: {rate:percent0} against {reference_rate:percent0}, a
    shortfall of {shortfall}.
  default: >-
    Where {column} is {level}, {who} is behind {reference}: {rate:percent0} against
    {reference_rate:percent0}, a shortfall of {shortfall}.
size:
  estimated: >-
    In {segment}, the estimated rate is {rate:percent} for {group} and {reference_rate:percent} for
    {reference}.
  segment_kind_stage: >-
    {rate:percent} of the {rows:whole} in {group} who reach “{level}” pass it, against
    {reference_rate:percent} of the {reference_rows:whole} in {reference}.
  scoring_rate: >-
    In {segment}, {rate:percent} of the {rows:whole} in {group} score better than the median,
    against {reference_rate:percent} of the {reference_rows:whole} in {reference}.
  outcome: >-
    In {segment}, {rate:percent} of the {rows:whole} in {group} have a favourable outcome, against
    {reference_rate:percent} of the {reference_rows:whole} in {reference}.
  default: >-
    In {segment}, {rate:percent} of the {rows:whole} in {group} are {selected}, against
    {reference_rate:percent} of the {reference_rows:whole} in {reference}.
small_print:
  past: >-
    In {segment}, {group} has a ratio of {value:decimal} to {reference} ({certainty}), under the
    {threshold:decimal} threshold.
  default: >-
    In {segment}, {group} has a ratio of {value:decimal} to {reference} ({certainty}); the threshold
    is {threshold:decimal}.
why:
  stage: >-
    Where {column} is {level}, the stage that holds {group} back most is “{stage}”, which
    {stage_rate:percent0} of those who reach it pass, against {stage_reference_rate:percent0} of
    {stage_reference}.
remark:
  reason: "{reason}"
next_step:
  stage: >-
    Review what the stage “{stage}” asks of people where {column} is {level}, and whether that is
    needed.
  segment_kind_stage: Review what the stage “{level}” asks of people, and whether that is needed.
  segment_kind_period: Find what changed in {level}.
  default: Find how decisions are made where {column} is {level}, and whether the gap is justified.
reasons:
  chosen_by_group: >-
    If who is in this segment depends on their group, and not just on where they live, its ratio is
    under the threshold.
  harm_in_segment: The pooled figure is clear of the threshold, but one segment shows a gap.
  segments_disagree: The gap differs between segments, so one pooled ratio does not describe them.
