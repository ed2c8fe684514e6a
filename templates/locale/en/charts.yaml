# Words that the charts of several sections share.
headline: "{headline}."
threshold: Threshold
interval: 95% interval
impact_ratio: Impact ratio
other_features:
  one: "{count:whole} other feature"
  other: "{count:whole} other features"
