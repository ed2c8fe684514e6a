"""Fairness audits from a YAML file, a table and a model."""
