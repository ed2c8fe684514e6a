"""Estimators, intervals and tests that several analyses share."""
