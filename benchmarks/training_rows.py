"""How often a model's fit gives its training rows away, and how often it accuses other rows.

Run: python -m benchmarks.training_rows [TABLES]
"""

import sys

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from xgboost import XGBClassifier

from tests.helpers.outcomes import outcomes

MODELS = {
    "Logistic regression": LogisticRegression(),
    "Random forest, leaves of 20": RandomForestClassifier(30, min_samples_leaf=20, random_state=0),
    "Random forest, depth 6": RandomForestClassifier(30, max_depth=6, random_state=0),
    "XGBoost, depth 4": XGBClassifier(max_depth=4, learning_rate=0.1, max_bin=63, n_jobs=1),
    "XGBoost, 50 slow trees": XGBClassifier(
        n_estimators=50, max_depth=3, learning_rate=0.05, max_bin=63, n_jobs=1
    ),
    "LightGBM, 31 leaves": LGBMClassifier(max_bin=63, n_jobs=1, verbose=-1),
    "LightGBM, 8 leaves": LGBMClassifier(num_leaves=8, max_bin=63, n_jobs=1, verbose=-1),
}
FEATURES = list("abcdefgh")


def halves(seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    rng, rows = np.random.default_rng(100 + seed), (2_000, 4_000, 8_000)[seed % 3]
    t = pd.DataFrame(rng.normal(size=(2 * rows, len(FEATURES))), columns=FEATURES)
    signal = (t.a + 0.6 * t.b + 0.4 * t.c * t.d + 0.3 * t.e) * (0.8, 1, 1.4)[seed // 6 % 3]
    chance = expit(signal - 1.5 * (seed % 2))
    t = t.assign(y=rng.binomial(1, chance), group=rng.choice(list("AB"), 2 * rows))
    return t[:rows], t[rows:]


def main(tables: int) -> None:
    data = {"outcome": {"column": "y", "favourable": 1}}
    for name, model in MODELS.items():
        results = []
        for seed in range(tables):
            both = halves(seed)
            model.fit(both[0][FEATURES], both[0].y)
            areas = [roc_auc_score(t.y, model.predict_proba(t[FEATURES])[:, 1]) for t in both]
            reports = [outcomes(t, data, ["group"], model) for t in both]
            results.append(areas + [r["overall"]["fit_suggests_training"] for r in reports])
        own, other, found, accused = np.mean(results, axis=0)
        print(f"| {name} | {own:.2f}, {other:.2f} | {found:.0%} | {accused:.0%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 18)
