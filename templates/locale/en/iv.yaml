title: Information Value
meaning:
  outcome:
    whole: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      outcomes.
    above: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      outcomes, where favourable is above {split:number}.
    below: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      outcomes, where favourable is below {split:number}.
  decision:
    whole: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      decisions.
  score:
    whole: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      scores.
    above: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      scores, where favourable is above {split:number}.
    below: >-
      Information Value (IV) is how well one feature alone separates favourable from unfavourable
      scores, where favourable is below {split:number}.
bands: >-
  Under {not_useful:exact} it is not useful; to {weak:exact} weak; to {medium:exact} medium; to
  {strong:exact} strong; above that suspicious, so check for leakage or overfitting.
band:
  not_useful: not useful
  weak: weak
  medium: medium
  strong: strong
  suspicious: suspicious
  by_chance: as by chance

ranking:
  suspicious:
    one: "{features:listed} is suspiciously strong."
    other: "{features:listed} are suspiciously strong."
  strongest: "{feature} says most, and no feature is shown to be suspicious."
  how: >-
    Lines are 95% intervals. The grey part of a bar is what chance alone gives; the dashed line is
    the threshold.
  alt: The evidence table gives the values.
more_features:
  one: IV within groups for {count:whole} more feature is in report.json, under iv.
  other: IV within groups for {count:whole} more features is in report.json, under iv.
more_groups:
  one: IV within {count:whole} more group is in report.json, under iv.
  other: IV within {count:whole} more groups is in report.json, under iv.

bins:
  how:
    no_protected: >-
      Weight of evidence is positive where a bin holds more than its share of the favourable.
      Figures on the right count rows; * marks a bin with one class only, which is smoothed.
    default: >-
      Weight of evidence is positive where a bin holds more than its share of the favourable.
      Figures on the right count people; * marks a bin with one class only, which is smoothed.
  best: "{feature}: “{bin}” does best."
  all: IV {iv:decimal3}.
  largest: IV {iv:decimal3}. The {shown:whole} largest of {bins:whole} bins.

within_groups: >-
  IV within each group of {attribute}. A value in brackets is less than twice what chance gives.
heads:
  feature: Feature
  everyone: Everyone
  survives: Survives within groups

chart:
  information_value: Information Value
  weight_of_evidence: Weight of evidence
  chance: What chance alone gives
