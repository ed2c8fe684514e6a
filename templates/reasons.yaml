# Why something was not assessed, by the code that report.json gives as `reason`.
