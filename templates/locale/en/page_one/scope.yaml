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
rulebook: "{title}."
rulebook_overridden:
  one: "{title}, with {count:whole} threshold overridden."
  other: "{title}, with {count:whole} thresholds overridden."

# What counts as favourable.
selected:
  decision:
    labelled: Selected means that the column “{column:brief}” is {favourable:quoted}.
    default: Nobody has a favourable label in the column “{column:brief}”, so nobody is selected.
  outcome:
    labelled: >-
      There are no decisions, so rates count outcomes: favourable means that the column
      “{column:brief}” is {favourable:quoted}.
    default: >-
      There are no decisions, so rates count outcomes, and nobody has a favourable label in the
      column “{column:brief}”.
  score_threshold:
    higher: Selected means that the column “{column:brief}” is {threshold:exact} or higher.
    default: Selected means that the column “{column:brief}” is {threshold:exact} or lower.
  model:
    by_threshold:
      probability:
        labelled:
          higher: >-
            Selected means that the model's probability of {favourable:quoted} is
            {threshold:exact} or higher.
          default: >-
            Selected means that the model's probability of {favourable:quoted} is
            {threshold:exact} or lower.
        higher: >-
          Selected means that the model's probability of a favourable result is {threshold:exact}
          or higher.
        default: Selected means that the model's probability is {threshold:exact} or lower.
      higher: Selected means that the model's score is {threshold:exact} or higher.
      default: Selected means that the model's score is {threshold:exact} or lower.
    has_cut:
      labelled: >-
        Selected means that the model predicts {favourable:quoted}, by its own rule (a cut at
        {threshold:number}).
      default: >-
        Selected means that the model predicts the favourable class, by its own rule (a cut at
        {threshold:number}).
    labelled: Selected means that the model predicts {favourable:quoted}, by its own rule.
    default: Selected means that the model predicts the favourable class, by its own rule.
  no_protected: ""
  recorded:
    higher: There are no decisions, so rates count who is above the median {column:brief}.
    default: There are no decisions, so rates count who is below the median {column:brief}.
  higher: There are no decisions, so rates count who is above the median score.
  default: There are no decisions, so rates count who is below the median score.
