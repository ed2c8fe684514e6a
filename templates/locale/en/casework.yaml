# What `auditor pairs` and `auditor explain --refused` print, and the notes in their files.
private: "{path} is about single people: keep it apart from the report."

note:
  explained: ""
  no_threshold: The model has no threshold. These lowered its score, and may not be what decided.
  model_approves: The model did not refuse this person. Take the reasons from whoever did.
  no_reason: No input counts against this person; the baseline alone gives the result.
refused:
  total:
    one: "{count:whole} refusal was written."
    other: "{count:whole} refusals were written."
  explained: "With the model's principal reasons: {count:whole}"
  no_threshold: "With what lowered the model's score, as it has no threshold: {count:whole}"
  model_approves: "Without reasons, as the model would have approved them: {count:whole}"
  no_reason: "Without reasons, as no input counts against them: {count:whole}"

pairs:
  alike: "A selected person is like or weaker than a refused one if, on every control:"
  rule:
    higher: "{control}: lower, or at most {margin:number} higher (higher is stronger here)"
    lower: "{control}: higher, or at most {margin:number} lower (lower is stronger here)"
    curved: "{control}: within {margin:number} (neither way is always stronger)"
    unclear: "{control}: within {margin:number} (the decisions show no clear direction)"
    label: "{control}: the same"
  inferred: >-
    For {attribute}, a person counts as a member of a group whose probability is
    {likely:percent0} or more. The others are in no pair.
  group: >-
    {attribute}, {group} beside {reference}: {matched:whole} of {refused:whole} refused have a
    comparator; pairs: {pairs:whole}
  caution: A pair is a file to read, not a finding. Chance alone makes some in every group.
