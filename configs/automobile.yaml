# A regression with strongly correlated features: what does a 1985 car cost?
#
# Data: Automobile, by Schlimmer (1987), UCI Machine Learning Repository, CC BY 4.0.
# Add a header to imports-85.data, with underscores in the names. Each `?` can stay.
#
#   auditor run configs/automobile.yaml --data automobile.csv
title: Car prices in 1985
data:
  outcome: {column: price, better: higher}    # a number takes a direction, not a label
  features:
    - engine_size
    - horsepower
    - curb_weight
    - length
    - width
    - height
    - city_mpg
    - highway_mpg
    - peak_rpm
    - body_style
    - drive_wheels
# With no `protected` block, the report only explains the model.
model: {fit: outcome}
