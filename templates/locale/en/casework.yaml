# What `auditor pairs` and `auditor explain --refused` print, and the notes in their files.
private: "{path} is about single people: keep it apart from the report."

note:
  explained: ""
  no_threshold: The model has no threshold. These lowered its score, and may not be what decided.
  model_approves: The model did not refuse this person. Take the reasons from whoever did.
  ranked_high: >-
    The model has no threshold, but scores this person among those whom it would select at today's
    rate. Take the reasons from whoever refused.
  from_the_selected: >-
    Nothing is below everyone's average, so these are measured from the average of those selected.
  no_reason: No input counts against this person; the baseline alone gives the result.
refused:
  total:
    one: "{count:whole} refusal was written."
    other: "{count:whole} refusals were written."
  explained: "With the model's principal reasons: {count:whole}"
  no_threshold: "With what lowered the model's score, as it has no threshold: {count:whole}"
  model_approves: "Without reasons, as the model would have approved them: {count:whole}"
  ranked_high: "Without reasons, as the model scores them among the selected: {count:whole}"
  from_the_selected: "With reasons measured from the average of those selected: {count:whole}"
  no_reason: "Without reasons, as no input counts against them: {count:whole}"

pairs:
  alike: "A selected person is like or weaker than a refused one if, on every control:"
  rule:
    label: "{control}: the same"
    neither:
      margin: "{control}: within {margin:number} (neither way is always stronger)"
      default: "{control}: the same (neither way is always stronger)"
    higher:
      margin: "{control}: lower, or at most {margin:number} higher"
      default: "{control}: the same or lower"
    lower:
      margin: "{control}: higher, or at most {margin:number} lower"
      default: "{control}: the same or higher"
  unsure: "{rule} (the decisions leave its direction in doubt)"
  own_attribute: except in the pairs by {attribute}
  inferred: >-
    For {attribute}, a person counts as a member of a group whose probability is
    {likely:percent0} or more. The others are in no pair.
  group: >-
    {attribute}, {group} beside {reference}: {matched:whole} of {refused:whole} refused have a
    comparator; pairs: {pairs:whole}
  few: Most have no comparator. Fewer controls, or a larger --tolerance, would find more.
  caution: A pair is a file to read, not a finding. Chance alone makes some in every group.
