part:
  score:
    all:
      stand_in: >-
        {feature} accounts for all of the gap of {total:number} in the stand-in's scores
        between {group} and {reference}.
      default: >-
        {feature} accounts for all of the gap of {total:number} in the model's scores
        between {group} and {reference}.
    stand_in: >-
      {feature} accounts for {share:percent0} of the gap of {total:number} in the stand-in's scores
      between {group} and {reference}.
    default: >-
      {feature} accounts for {share:percent0} of the gap of {total:number} in the model's scores
      between {group} and {reference}.
  all:
    stand_in: >-
      {feature} accounts for all of the {total:plain_points} points by which the stand-in puts
      {group} behind {reference}.
    default: >-
      {feature} accounts for all of the {total:plain_points} points by which the model puts
      {group} behind {reference}.
  stand_in: >-
    {feature} accounts for {part:plain_points} of the {total:plain_points} points by which the
    stand-in puts {group} behind {reference}.
  default: >-
    {feature} accounts for {part:plain_points} of the {total:plain_points} points by which the
    model puts {group} behind {reference}.
tied:
  closely: "{feature} is closely tied to {attribute}."
  default: "{feature} is loosely tied to {attribute}."
# By the band of its Information Value.
worth:
  chance: Alone, {feature} says nothing clear about the outcome.
  not useful: Alone, {feature} says next to nothing about the outcome.
  weak: Alone, {feature} says little about the outcome.
  medium: Alone, {feature} says something about the outcome.
  default: Alone, {feature} says a lot about the outcome.
auc: "{feature} tells {group} from {reference} with AUC {auc:decimal}, where 0.5 is chance."
iv: "{feature} has an Information Value of {iv:decimal}."
on_a_sample: That is on a sample; over all rows the gap is {whole:plain_points} points.
outside:
  stand_in: >-
    The features do not account for most of the gap: the recorded decisions put {group}
    {recorded:plain_points} points behind {reference}, and the stand-in does not account for
    {outside:plain_points} of them.
  default: >-
    Most of the gap does not come from the model: the recorded decisions put {group}
    {recorded:plain_points} points behind {reference}, and {outside:plain_points} of them arise
    where those decisions depart from the model's.

# For the conclusion.
in_brief:
  outside:
    stand_in: The features do not account for most of the gap for {group}.
    default: Most of the gap for {group} arises where decisions depart from the model's.
  direct:
    stand_in: In the stand-in, the largest part of the gap for {group} is {attribute} itself.
    default: The model uses {attribute} itself, which is the largest part of its gap for {group}.
  all:
    closely: >-
      The model's gap for {group} comes from {feature}, which is closely tied to {attribute}.
    default: The model's gap for {group} comes from {feature}.
  most:
    stand_in:
      closely: >-
        In the stand-in, most of the gap for {group} comes from {feature}, which is closely tied
        to {attribute}.
      default: In the stand-in, most of the gap for {group} comes from {feature}.
    closely: >-
      Most of the model's gap for {group} comes from {feature}, which is closely tied to
      {attribute}.
    default: Most of the model's gap for {group} comes from {feature}.
  spread:
    stand_in: >-
      In the stand-in, the gap for {group} is spread over several features, such as {feature}; none
      is clearly the largest.
    default: >-
      The model's gap for {group} is spread over several features, such as {feature}; none is
      clearly the largest.
  part:
    stand_in: >-
      In the stand-in, no one feature was found to make most of the gap for {group}; the largest
      clear part comes from {feature}.
    default: >-
      No one feature was found to make most of the model's gap for {group}; the largest clear part
      comes from {feature}.
  no_model: Without a model to explain, the audit cannot say what causes the result for {group}.
  default: The audit did not trace the result for {group} to a feature.
weak_set: a set of {count:whole} weak proxies
stage: >-
  The stage that holds {group} back most is “{stage}”, which {rate:percent0} of those who reach it
  pass, against {reference_rate:percent0} of {reference}.
each_feature: each feature behind the gap for {group}
