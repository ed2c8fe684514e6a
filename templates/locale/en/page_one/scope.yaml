kind:
  no_protected: Model explanation
  default: Fairness audit
audited: "Audited:"
rulebook_label: "Rulebook:"
library: a model built with {library}.
system: "{system}."
versioned: "{name:brief} {version:brief}"
rows:
  one: "{count:whole} row."
  other: "{count:whole} rows."
people:
  one: "{count:whole} person, by {attributes:listed}."
  other: "{count:whole} people, by {attributes:listed}."
rows_by:
  one: "{count:whole} row, by {attributes:listed}."
  other: "{count:whole} rows, by {attributes:listed}."
repeated:
  one: The rows are of {count:whole} person.
  other: The rows are of {count:whole} people.
weighted: Rates are weighted by “{column}”.
stages: "{selected:capital} means passing every stage: {stages}."
training:
  held_out: The rows are declared as held out from the model's training.
  trained_on: The model was trained on these rows.
  undeclared: The rows are not declared as held out from the model's training.
rulebook: "{title}."
rulebook_overridden:
  one: "{title}, with {count:whole} threshold overridden."
  other: "{title}, with {count:whole} thresholds overridden."

unfavourable: In “{column}”, each of {labels} counts as unfavourable.
scores:
  confirmed:
    one: The model reproduces the {count:whole} recorded score that was compared.
    other: The model reproduces the {count:whole} recorded scores that were compared.
  contradicted: The model does not reproduce the recorded scores.
  not_recorded: The model's scores were not confirmed against recorded ones.
assumes: "Every figure from the model assumes what the model does not record: {assumed:listed}."
assumed:
  order: that the features are listed in the order of training
  missing: that no number stands for missing
  offset: that training had no offset

# What counts as favourable.
selected:
  decision:
    labelled: >-
      {selected:capital} means that the column “{column}” is {favourable:quoted}.
    default: Nobody has a favourable label in the column “{column}”, so none is {selected}.
  outcome:
    labelled: >-
      There are no decisions, so rates count outcomes: favourable means that the column
      “{column}” is {favourable:quoted}.
    default: >-
      There are no decisions, so rates count outcomes, and nobody has a favourable label in the
      column “{column}”.
  score_threshold:
    higher: >-
      {selected:capital} means that the column “{column}” is {threshold:exact} or higher.
    default: >-
      {selected:capital} means that the column “{column}” is {threshold:exact} or lower.
  model:
    by_threshold:
      probability:
        labelled:
          higher: >-
            {selected:capital} means that the model's probability of {favourable:quoted} is
            {threshold:exact} or higher.
          default: >-
            {selected:capital} means that the model's probability of {favourable:quoted} is
            {threshold:exact} or lower.
        higher: >-
          {selected:capital} means that the model's probability of a favourable result is
          {threshold:exact} or higher.
        default: >-
          {selected:capital} means that the model's probability is {threshold:exact} or lower.
      higher: >-
        {selected:capital} means that the model's score is {threshold:exact} or higher.
      default: >-
        {selected:capital} means that the model's score is {threshold:exact} or lower.
    has_cut:
      labelled: >-
        {selected:capital} means that the model predicts {favourable:quoted}, by its own rule (a cut
        at {threshold:number}).
      default: >-
        {selected:capital} means that the model predicts the favourable class, by its own rule (a
        cut at {threshold:number}).
    labelled: >-
      {selected:capital} means that the model predicts {favourable:quoted}, by its own rule.
    default: >-
      {selected:capital} means that the model predicts the favourable class, by its own rule.
  no_protected: ""
  recorded:
    higher: There are no decisions, so rates count who is above the median {column}.
    default: There are no decisions, so rates count who is below the median {column}.
  higher: There are no decisions, so rates count who is above the median score.
  default: There are no decisions, so rates count who is below the median score.
controls: "The adjusted gaps hold these controls equal: {controls}."
