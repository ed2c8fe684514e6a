"""SHAP, gaps and proxies from group probabilities, against the truth that labels would give.

python benchmarks/inferred_explanations.py [TABLES]
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import norm

from auditor.analyses.attribution import gap_by_feature, shap_by_group
from auditor.analyses.proxies import detection
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages

ROWS, SHIFT = 5_000, 0.6
CONFIG = {
    "data": {"features": ["tied", "free"]},
    "protected": {"race": {"probabilities": {"A": "a", "B": "b", "C": "c"}, "reference": "A"}},
    "model": {"better": "higher", "threshold": 0},
}
# B is behind in `tied` alone, and the model adds the two features.
TRUTH = {
    "SHAP gap": -SHIFT,
    "part of the gap": norm.cdf(-SHIFT / np.sqrt(2)) - 0.5,
    "AUC": norm.cdf(SHIFT / np.sqrt(2)),
}


def estimates(seed):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(0.7 * np.array([0.6, 0.25, 0.15]), ROWS)
    true = (rng.random((ROWS, 1)) > chances.cumsum(1)).sum(1)
    table = pd.DataFrame(chances, columns=list("abc"))
    table["tied"], table["free"] = rng.normal(-SHIFT * (true == 1)), rng.normal(size=ROWS)
    inputs = prepare(CONFIG | {"seed": seed}, data=table, model=lambda x: x.tied + x.free)
    with scanned(inputs, Stages()) as context:
        shap = shap_by_group.run(context).part.shap.by_group
        gap = gap_by_feature.run(context).part.gaps[0]
        proxies = detection.run(context).part.proxies
    for feature in ("tied", "free"):
        [mean] = [r for r in shap if (r.group, r.feature) == ("B", feature)]
        [proxy] = [p for p in proxies if (p.group, p.kind, *p.features) == ("B", "single", feature)]
        for measure, value, (low, high) in (
            ("SHAP gap", mean.difference, mean.difference_interval),
            ("part of the gap", gap.by_feature[feature], gap.intervals[feature]),
            ("AUC", proxy.auc, proxy.interval),
        ):
            truth = TRUTH[measure] if feature == "tied" else 0.5 * (measure == "AUC")
            yield feature, measure, truth, value, low <= truth <= high


if __name__ == "__main__":
    tables = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    found = [row for seed in range(tables) for row in estimates(seed)]
    frame = pd.DataFrame(found, columns=["feature", "measure", "truth", "mean", "covered"])
    print(frame.groupby(["feature", "measure"]).mean().round(3))
