title: Proxies
name: proxies
raised_when: a feature tells a group from its reference with at least this AUC
measures:
  together: all features together
  rare_values: rare values
headline:
  together: Together, the features reveal {who}
  rare_values: Rare values of {feature} give {who} away
  default: "{feature} stands in for {who}"
size:
  rare_values:
    reference: >-
      {value:percent} of the group ({interval}) hold values that {reference_share:percent} of
      {reference} do.
    default: >-
      {value:percent} of the group ({interval}) hold values that {reference_share:percent} of the
      others do.
  default: >-
    The group can be told from {reference} with AUC {value:decimal} ({interval}), where 0.5 is
    chance and 1 certainty.
remark:
  rare_values: ""
  leans:
    stand_in: The stand-in leans on it.
    default: The model leans on it.
  not_leans:
    stand_in: The stand-in was not found to lean on it.
    default: The model was not found to lean on it.
next_step:
  no_model: Check whether decisions draw on this.
  default: Record why the model needs this, or test one without it.
