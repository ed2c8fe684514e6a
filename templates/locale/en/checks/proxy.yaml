title: Proxies
name: proxy
raised_when: a feature tells a group from its reference with at least this AUC
measures:
  together: all features together
  rare_values: rare values
  encoding: its columns as one
  weak: weak proxies together
# A feature can be raised short of the threshold, by its interval or by its part in a gap.
headline:
  weak: Several features, each loosely tied to {who}, together carry part of its gap
  rare_values: Rare values of {feature} give {who} away
  together:
    past: Together, the features reveal {who}
    default: Together, the features partly reveal {who}
  past:
    stand_in: "{feature} is a proxy for {who}"
    default: "{feature} stands in for {who}"
  default: "{feature} is loosely tied to {who}"
size:
  weak: >-
    Given one person from {group} and one from {reference}, the loosely tied features together tell
    which is which {value:percent0} of the time; a coin manages 50%.
  rare_values:
    reference: >-
      {value:percent} of {group} hold values of {feature} that {reference_share:percent} of
      {reference} do.
    default: >-
      {value:percent} of {group} hold values of {feature} that {reference_share:percent} of the
      others do.
  together: >-
    Given one person from {group} and one from {reference}, the features tell which is which
    {value:percent0} of the time; a coin manages 50%.
  default: >-
    Given one person from {group} and one from {reference}, {feature} tells which is which
    {value:percent0} of the time; a coin manages 50%.
remark:
  weak: ""
  rare_values: ""
  together: ""
  leans:
    stand_in: The stand-in leans on {feature}.
    default: The model leans on {feature}.
  not_leans:
    stand_in: The stand-in was not found to lean on {feature}.
    default: The model was not found to lean on {feature}.
small_print:
  rare_values: The share of {group} with those values is {value:percent} ({interval}).
  default: "{group} can be told from {reference} with AUC {value:decimal} ({interval})."
next_step:
  weak: Try dropping the features that are loosely tied to {attribute} together, not singly.
  together:
    no_model: Check whether decisions draw on the features that reveal {attribute}.
    default: Record why the model needs the features that reveal {attribute}.
  no_model: Check whether decisions draw on {feature}.
  stand_in: Check whether decisions draw on {feature}.
  default: Record why the model needs {feature}, or test one without it.
