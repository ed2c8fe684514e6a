# `auditor demo hiring` generates this table, with two planted faults:
# - the résumé score takes 8 points off women, in Engineering alone, which the overall selection rates hide;
# - 39% of Black applicants pass the interview, and 60% of others.
title: Hiring funnel bias audit (demonstration on invented data)
profile: nyc-ll144
about:
  name: Résumé screener
  purpose: Scores résumés, and passes the best on to interview
  period: January to December 2026
  reviewer: Nobody, as this is a demonstration
  data_source: Test data, drawn at random for this demonstration, as no real applicants exist
  in_use_since: 2026-01-01
data:
  path: applicants.csv
  id: applicant_id
  score: {column: resume_score, better: higher}
  stages:
    - {column: screen, favourable: Pass}
    - {column: interview, favourable: Pass}
    - {column: offer, favourable: Yes}
  strata: [job_family]
protected:
  sex: {}
  race:
    unless: {column: hispanic, labels: Yes, group: Hispanic or Latino}
    exclude:
      Native Hawaiian or Pacific Islander: Under 2% of the data, and too few for a steady rate
report: {paper: Letter}
