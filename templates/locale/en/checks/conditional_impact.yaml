title: Like with like
name: like with like
raised_when: the ratio within strata is under the impact-ratio threshold
conclusion:
  outcome: >-
    Rates of a favourable outcome, like for like, differ by {attributes:listed} beyond the
    threshold, and by more than chance explains.
  default: >-
    Selection rates, like for like, differ by {attributes:listed} beyond the threshold, and by
    more than chance explains.
headline:
  outcome: Like for like, {who} has a favourable outcome less often than {reference}
  score_median: Like for like, {who} scores better than the median less often than {reference}
  default: Like for like, {who} is selected less often than {reference}
size: >-
  Within strata the ratio is {value:decimal} ({certainty}); the raw ratio is {raw_ratio:decimal}.
next_step: Look at the strata that carry the gap.
