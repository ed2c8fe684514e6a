"""Trains other versions of a model: copies of the user's own estimator, or a reference learner."""
