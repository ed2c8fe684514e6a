"""A small lender whose applicants and model can be drawn again for each review."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from auditor.review import compare
from auditor.review.dispositions import day_judged
from auditor.review.history import Filed, History
from auditor.schema.report import parse_report

FEATURES = ["income", "debt", "distance"]
CONFIG = {
    "data": {"outcome": {"column": "repaid", "favourable": 1}},
    "protected": {"group": {}},
    "model": {"threshold": 0.5},
}


def applicants(seed, rows=2000, segregation=0.0):
    """With `segregation`, group B lives further away, so that distance gives it away."""
    rng = np.random.default_rng(seed)
    group = rng.choice(["A", "B"], rows, p=[0.6, 0.4])
    income, debt, distance = rng.normal(size=(3, rows))
    return pd.DataFrame(
        {
            "group": group,
            "income": income,
            "debt": debt,
            "distance": distance + segregation * (group == "B"),
            "repaid": (rng.random(rows) < expit(0.5 + 0.4 * income - 0.4 * debt)).astype(int),
        }
    )


def lender(distance_weight=-0.5):
    past = applicants(0, 100)
    model = LogisticRegression().fit(past[FEATURES], past["repaid"])
    model.coef_, model.intercept_ = np.array([[0.4, -0.4, distance_weight]]), np.array([0.5])
    return model


def reviewed(contents, earlier):
    """report.json's contents, compared with those of earlier reports."""
    report = parse_report(contents)
    filed = [Filed(Path(str(n)), parse_report(each)) for n, each in enumerate(earlier)]
    history = History(filed, next(iter(filed), None))
    return compare.with_review(contents, compare.reviewed(report, history, day_judged(report)))
