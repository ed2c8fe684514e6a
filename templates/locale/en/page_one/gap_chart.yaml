rates:
  tpr: "{selected:capital} among those with a favourable outcome, by {attribute}."
  fpr: "{selected:capital} among those with an unfavourable outcome, by {attribute}."
  scoring_rate: Share with a score better than the median, by {attribute}.
  outcome: Share with a favourable outcome, by {attribute}.
  default: Share {selected}, by {attribute}.
rates_how: The dashed line is the threshold.
values: "{check}, by {attribute}."
values_how: Lines are 95% intervals; the dashed line is the threshold.
left_out:
  one: "{count:whole} more is not drawn."
  other: "{count:whole} more are not drawn."
row: "{label}: {value}."
