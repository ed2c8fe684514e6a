"""Our sampler against shap's permutation explainer: python benchmarks/sampler.py FOLDER.

FOLDER is a workload (data.parquet and an XGBoost model.json), used through `predict` alone. Errors
are root mean squares in probability, measured against two long runs of shap's explainer.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shap
import xgboost

from auditor.analyses.attribution.permutation_shap import WalkEnds, sampled_shap
from auditor.analyses.row_sampling import draw_background
from auditor.data.features import Feature
from auditor.models.base import Model, ModelInput, Prediction, Predictor
from auditor.schema.model import Description

ROWS = 500
CHECKED_ROWS = 80
WALKS = 2, 4, 8, 16, 32, 48, 64, 100
# shap's default of 500 evaluations is eight orders and their reverses for 30 features.
ORDERS = 1, 8


class PredictOnly(Model):
    def __init__(self, function, names):
        self.function = function
        self.inputs = tuple(ModelInput(name, "number") for name in names)
        self.description = Description("function", "xgboost", "probability", 1)

    def predict(self, frame):
        return Prediction(self.function(frame.to_numpy()), None)


def timed(function, *arguments):
    start = time.process_time()
    values = function(*arguments)
    return values[:CHECKED_ROWS], (time.process_time() - start) / len(values)


def theirs(function, x, background, orders, seed):
    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainer = shap.PermutationExplainer(function, masker, seed=seed)
    return explainer(x, max_evals=orders * (2 * x.shape[1] + 1), silent=True).values


def ours(predictor, x, background, walks):
    rows = WalkEnds(x, predictor.predict(x).score)
    return sampled_shap(predictor, rows, background, walks, np.random.default_rng(0))[0].values


def compare(function, predictor, x, *, ours_from, theirs_from, truth_from, truth_orders):
    checked = x[:CHECKED_ROWS]
    one, two = (
        theirs(function, checked, background, truth_orders, seed)
        for seed, background in enumerate(truth_from, 1)
    )

    def error(values):
        # The two runs are independent, so this product is free of their own noise.
        return np.sqrt(np.mean((values - one) * (values - two)))

    runs = [timed(ours, predictor, x, ours_from, walks) for walks in WALKS]
    errors = np.minimum.accumulate([error(values) for values, _ in runs])
    seconds = np.array([each for _, each in runs])
    for walks, size, each in zip(WALKS, errors, seconds, strict=True):
        print(f"  auditor, {walks:3} walks   error {size:.4f}  {1000 * each:6.2f} ms a row")
    for orders in ORDERS:
        values, each = timed(theirs, function, checked, theirs_from, orders, 0)
        size = error(values)
        needed = np.interp(np.log(size), np.log(errors[::-1]), np.log(seconds[::-1]), left=np.nan)
        print(
            f"  shap,    {orders:3} orders  error {size:.4f}  {1000 * each:6.2f} ms a row"
            f"  ratio at equal error {each / np.exp(needed):.1f}x"
        )


def main(folder):
    booster = xgboost.Booster({"nthread": 1}, model_file=folder / "model.json")
    names = booster.feature_names
    table = pd.read_parquet(folder / "data.parquet", columns=names).to_numpy()

    def function(rows):
        return booster.inplace_predict(rows, validate_features=False).astype(float)

    predictor = Predictor(PredictOnly(function, names), [Feature(name) for name in names])
    run = partial(compare, function, predictor, table[:ROWS])
    small, pool, *large = np.split(table[ROWS : ROWS + 7_100], [100, 5_100, 6_100])
    theirs(function, small[:1], small, 1, 0)  # The first call compiles.

    print("Both sides and the truth from the same 100 background rows")
    run(ours_from=small, theirs_from=small, truth_from=(small, small), truth_orders=16)
    print("Each side from its default background; the truth from the whole population")
    own = draw_background(pool, function(pool), np.random.default_rng(0))
    run(ours_from=own, theirs_from=small, truth_from=large, truth_orders=4)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
