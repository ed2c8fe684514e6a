"""Shapley attributions: by group, of a gap, and of one decision."""
