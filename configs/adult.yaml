# Who earns over $50,000 in the 1994 US census?
#
# Data: Adult, by Becker and Kohavi (1996), UCI Machine Learning Repository, CC BY 4.0.
# Join adult.data and adult.test into one CSV, drop the dot after the test part's labels, and add
# a header with the names below plus fnlwgt, education, race, sex and income.
#
#   auditor run configs/adult.yaml --data adult.csv
title: Income over $50,000 in the 1994 US census
data:
  outcome: {column: income, favourable: ">50K"}    # quoted, as > means something in YAML
  missing: ["?"]
  # The model is given neither race nor sex. The audit shows which features give them away.
  features:
    - age
    - workclass
    - education_num
    - marital_status
    - occupation
    - relationship
    - capital_gain
    - capital_loss
    - hours_per_week
    - native_country
protected:
  sex: {reference: Male}
  race: {reference: White}
model: {fit: outcome}    # no model comes with the data, so a stand-in is fitted and explained
