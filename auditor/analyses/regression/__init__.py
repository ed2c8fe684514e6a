"""One regression on the groups: adjusted gaps, overrides, and means from group probabilities."""
