"""Whether a model, or a recorded rule, uses a protected attribute directly."""
