# The glossary, in this order. A term's key is its anchor in the page: #term-KEY.
ale:
  term: "ALE:"
  means: a feature's effect, added up from small moves that stay close to the data.
auc:
  term: "AUC:"
  means: the chance that a random member of one class outranks a random member of the other.
calibration:
  term: "Calibration:"
  means: the observed rate of favourable outcomes less the predicted one.
conditional_disparity:
  term: "Conditional disparity:"
  means: >-
    a group's share of those not {selected} less its share of those {selected}, averaged over
    strata; positive is adverse.
equalised_odds:
  term: "Equalised odds:"
  means: the larger of the gaps to the reference in true and false positive rate.
false_positive_rate:
  term: "False positive rate:"
  means: the share {selected} among those whose outcome was unfavourable.
holm:
  term: "Holm's adjustment:"
  means: keeps the chance of any false alarm among many tests at 5%.
ice:
  term: "ICE:"
  means: one person's output as one feature varies.
impact_ratio:
  term: "Impact ratio:"
  means: a group's rate over its reference's.
information_value:
  term: "Information Value (IV):"
  means: how well one feature separates favourable from unfavourable.
neutralised:
  term: "Neutralised:"
  means: given the same value for everyone, without retraining.
pdp:
  term: "PDP:"
  means: the average output when every row is given one value of a feature.
precision:
  term: "Precision:"
  means: the share of those {selected} whose outcome was favourable.
proxy:
  term: "Proxy:"
  means: a feature that gives a protected group away.
sd:
  term: "SD:"
  means: standard deviation.
shap:
  term: "SHAP:"
  means: a feature's share of the distance between one output and the baseline.
true_positive_rate:
  term: "True positive rate:"
  means: the share {selected} among those whose outcome was favourable.
weight_of_evidence:
  term: "Weight of evidence:"
  means: the logarithm of a bin's share of the favourable over its share of the unfavourable.
