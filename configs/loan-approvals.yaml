# `auditor demo` generates this table and model, with three planted faults:
# - postcode gives Group B away, and the model learnt to hold it against applicants;
# - income and credit_limit move together, so their partial dependence misleads;
# - reminders_sent is only known after the loan has gone well or badly: a leak.
title: Loan approvals (demonstration on invented data)
about:
  name: Loan approval model
  purpose: Approves or declines personal loans
data:
  path: applicants.csv
  outcome: {column: repaid, favourable: yes}
protected:
  ethnicity: {reference: Group A}
  sex: {}
model: {path: model.skops, threshold: 0.6}
names:
  postcode: Postcode
  purpose: Loan purpose
  income: Income
  credit_limit: Credit limit
  debt_ratio: Debt ratio
  years_employed: Years employed
  reminders_sent: Reminders sent
