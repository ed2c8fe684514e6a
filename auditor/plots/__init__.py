"""Each chart is a function from the report to a Drawing. Titles and keys are in the templates."""
