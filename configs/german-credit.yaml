# Good and bad credit risks among 1,000 German borrowers.
#
# Data: Statlog German Credit, by Hofmann (1994), UCI Machine Learning Repository, CC BY 4.0.
# Save german.data as a CSV with readable labels, the column names below, and a `sex` column
# derived from `personal_status`. That code is known to be wrong for some men, so use this audit
# to learn the tool and not to draw conclusions about sex.
#
#   auditor run configs/german-credit.yaml --data german.csv
title: German credit
data:
  outcome: {column: credit_risk, favourable: good}
  features:
    - checking_status
    - duration_months
    - credit_history
    - purpose
    - credit_amount
    - savings
    - employment_since
    - installment_rate
    - personal_status
    - other_debtors
    - residence_since
    - property
    - other_installment_plans
    - housing
    - existing_credits
    - job
    - dependents
    - telephone
    - foreign_worker
protected:
  sex: {reference: male}
  age: {bins: [26]}    # under 26, and 26 and over; the reference is the band with the higher rate
model: {fit: outcome}
