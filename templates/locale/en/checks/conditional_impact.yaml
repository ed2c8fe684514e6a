title: Like with like
name: like with like
raised_when: the ratio within strata is under the impact-ratio threshold
headline:
  outcome: Like for like, {who} has a favourable outcome less often than {reference}
  score_median: Like for like, {who} scores better than the median less often than {reference}
  default: Like for like, {who} is {selected} less often than {reference}
conclusion: >-
  Like for like, rates differ by {attributes:listed} beyond the threshold, and by more than chance
  explains.
size: >-
  Among people with the same {strata:listed}, the rate of {group} is {value:percent0} of the rate
  of {reference}.
small_print: >-
  Within strata of {strata:listed}, the ratio of {group} to {reference} is {value:decimal}
  ({certainty}); the raw ratio is {raw_ratio:decimal}.
next_step: Look at the strata that carry the gap.
