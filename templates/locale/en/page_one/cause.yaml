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
