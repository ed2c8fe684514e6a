"""Builds the input of an analysis from a frame and a function, with no files and no scan."""

import numpy as np
import pandas as pd

from auditor.analyses.inputs import Comparison, Group, ModelData
from auditor.config.profile import Thresholds, load_profile, thresholds_in_force
from auditor.data.features import Feature, to_codes
from auditor.models.base import Model, ModelInput, Prediction, Predictor
from auditor.resources import PROFILES
from auditor.schema.model import Description

THRESHOLDS = thresholds_in_force(load_profile("default", PROFILES, "profile"), Thresholds())


class FormulaModel(Model):
    def __init__(self, formula, names, threshold=None, units="score", direction=1):
        self.formula = formula
        self.inputs = tuple(ModelInput(name, "either") for name in names)
        rule = "none" if threshold is None else "threshold"
        self.description = Description("formula", "test", units, direction, (), rule, threshold)

    def predict(self, frame):
        score = np.asarray(self.formula(frame), float)
        direction, threshold = self.description.direction, self.description.threshold
        return Prediction(
            score, None if threshold is None else direction * score >= direction * threshold
        )


def sample_data(frame, model, groups=None, *, flagged=(), outcome=None, budget=5_000_000, seed=0):
    """`groups` maps an attribute to each row's label; the first label in order is the reference."""
    groups = groups or {}
    columns = {
        name: column if pd.api.types.is_numeric_dtype(column) else column.astype("category")
        for name, column in frame.items()
    }
    features = [
        Feature(
            name,
            tuple(column.cat.categories) if column.dtype == "category" else None,
            name if name in groups else None,
        )
        for name, column in columns.items()
    ]
    x = np.column_stack([to_codes(column) for column in columns.values()])
    everyone = np.random.default_rng(seed).permutation(len(x))
    comparisons = []
    for attribute, labels in groups.items():
        shuffled = np.asarray(labels)[everyone]
        members = [
            Group(attribute, name, len(rows), rows, "flagged" if name in flagged else "within")
            for name in sorted(map(str, set(shuffled)))
            for rows in [everyone[shuffled == name]]
        ]
        comparisons.append(Comparison(attribute, members, members[0]))
    predictor = Predictor(model, features)
    outcome = None if outcome is None else np.asarray(outcome, float)
    return ModelData(
        features=features,
        x=x,
        everyone=everyone,
        comparisons=comparisons,
        outcome=outcome,
        outcome_is_numeric=outcome is not None and len(np.unique(outcome[~np.isnan(outcome)])) > 2,
        recorded_decision=None,
        thresholds=THRESHOLDS,
        seed=seed,
        predictor=predictor,
        prediction=predictor.predict(x),
        budget=budget,
    )


def inferred_groups(rng, rows, shares=(0.6, 0.25, 0.15)):
    """Calibrated probabilities, about as telling as BISG's, and the true group drawn from them."""
    probabilities = rng.dirichlet(0.7 * np.array(shares), rows)
    return probabilities, (rng.random((rows, 1)) > probabilities.cumsum(1)).sum(1)
