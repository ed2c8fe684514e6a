"""Group fairness measures of decisions, errors and scores."""
