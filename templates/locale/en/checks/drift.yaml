title: Drift
name: drift
raised_when: the population stability index is over the threshold
measures:
  (score): score
headline:
  baseline:
    feature: "{feature} has shifted since the baseline, {baseline}"
    default: The score has shifted since the baseline, {baseline}
  feature: "{feature} has shifted since the last review"
  default: The score has shifted since the last review
size: Its population stability index is {value:decimal}; the threshold is {threshold:decimal}.
next_step: Check that the model still suits today's population.
