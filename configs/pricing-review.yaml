# `auditor demo pricing` generates this table, with two planted faults:
# - dealers add 25 basis points more to the rates of Hispanic borrowers;
# - and 10 basis points more to those of women.
# Black borrowers pay more too, but only because of lower credit scores: that gap should go once
# the controls are held equal.
title: Car loan pricing review (demonstration on invented data)
profile: fair-lending
about:
  name: Rate sheet and dealer markup
  purpose: Sets the annual percentage rate of car loans
data:
  path: loans.csv
  id: loan_id
  score: {column: apr, better: lower, unit: "%", tolerance: 0.05}
  controls: [credit_score, ltv, term_months, vehicle]
protected:
  race: {reference: White}
  sex: {reference: Male}
intersections: []
names:
  credit_score: Credit score
  ltv: Loan-to-value ratio
  term_months: Term in months
  vehicle: New or used
report: {paper: Letter}
