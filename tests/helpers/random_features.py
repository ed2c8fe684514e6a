"""Features whose dependence is known, for the tests of proxies and effects."""

import numpy as np
import pandas as pd


def independent_features(rng, rows):
    return pd.DataFrame(
        {
            "normal": rng.normal(size=rows),
            "skewed": rng.lognormal(0, 1.5, rows),
            "mostly_zero": np.where(rng.random(rows) < 0.9, 0, rng.lognormal(size=rows)),
            "rare_flag": (rng.random(rows) < 0.03).astype(float),
            "label": rng.choice(list("abcdef"), rows, p=[0.4, 0.3, 0.15, 0.1, 0.03, 0.02]),
            "count": rng.poisson(3, rows).astype(float),
        }
    )


def two_gaussians(rng, rows, correlation):
    covariance = [[1, correlation], [correlation, 1]]
    return pd.DataFrame(rng.multivariate_normal([0, 0], covariance, rows), columns=["a", "b"])
