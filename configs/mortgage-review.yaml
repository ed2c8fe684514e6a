# `auditor demo lending` generates this table and scorecard, with two planted faults:
# - underwriters deny 22% of the Black applicants whom the scorecard approves, and 3% of others;
# - through brokers, they deny a further 30% of those aged 62 and over.
# Hispanic applicants are denied more often too, but only because of lower credit scores: that gap
# should go once the controls are held equal. Sex plays no part.
title: Mortgage underwriting review (demonstration on invented data)
profile: fair-lending
about:
  name: Mortgage scorecard and underwriting
  purpose: Approves or denies home-purchase loans
data:
  path: applications.csv
  id: application_id
  where: {action: {not: [Withdrawn]}}
  decision: {column: action, favourable: Approved}
  controls: [credit_score, ltv, dti, loan_type]
  strata: [channel]
protected:
  race: {reference: White}
  sex: {reference: Male}
  age: {bins: [62], reference: under 62}
intersections: []
model: {path: scorecard.skops, favourable: repaid, threshold: 0.8}
names:
  credit_score: Credit score
  ltv: Loan-to-value ratio
  dti: Debt-to-income ratio
  loan_type: Loan type
report: {paper: Letter}
