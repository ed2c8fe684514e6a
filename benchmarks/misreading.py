"""How often the trees' cover gives a misread table away, and how often it refuses a sound one.

    python benchmarks/misreading.py [MODELS]

Each model is trained on its own made-up table, with its own size, depth, sampling and weights, and
is then shown new rows: from the same people, or after every column has drifted.
"""

import sys
from collections import Counter, defaultdict

import lightgbm
import numpy as np
import xgboost
from scipy.special import expit

from auditor.errors import InputError
from auditor.models.adapters import lightgbm as lightgbm_support
from auditor.models.adapters import xgboost as xgboost_support
from auditor.models.adapters.base import Unstored

NUMBERS, FLAGS, COUNTS = 4, 4, 2


def people(rng, rows, rates, drift):
    """Means move by about `drift` standard deviations, and rates by twice that in log-odds."""
    rates = expit(rates + 2 * drift * rng.normal(size=len(rates)))
    numbers = rng.normal(drift * rng.normal(size=NUMBERS), 1, (rows, NUMBERS))
    numbers[:, 1] = np.exp(numbers[:, 1])
    flags = rng.random((rows, FLAGS)) < rates[:FLAGS]
    counts = rng.poisson(3 * rates[FLAGS:-1], (rows, COUNTS))
    return np.column_stack([numbers, flags, counts]), rng.random(rows) < 0.6 * rates[-1]


def trained(rng, library, x, y, offset=None):
    options = {
        "n_estimators": 25,
        "max_depth": int(rng.integers(2, 7)),
        "learning_rate": rng.choice([0.05, 0.1, 0.3]),
        "subsample": rng.choice([1, 1, 0.7]),
        "colsample_bytree": rng.choice([1, 0.7]),
        "n_jobs": 1,
    }
    weights = rng.gamma(4, 0.25, len(y)) if rng.random() < 0.25 else None
    if library == "XGBoost":
        model = xgboost.XGBClassifier(**options).fit(
            x, y, sample_weight=weights, base_margin=offset
        )
        return model.get_booster(), xgboost_support
    model = lightgbm.LGBMClassifier(verbose=-1, subsample_freq=1, **options)
    return model.fit(x, y, sample_weight=weights, init_score=offset).booster_, lightgbm_support


def refuses(model, support, x):
    try:
        adapter = support.adapter_for(model, None)
        adapter.fed(support.columns_of(model, ""), Unstored(), "", named=False)[0].check_reading(x)
    except InputError as error:
        return next(key for key in ("missing", "offset", "features") if f".{key}" in str(error))
    return None


def changed(model, support, x, right):
    """The share of decisions that the misreading changes."""
    adapter = support.adapter_for(model, None)
    return np.mean((adapter.scores(x)[:, 1] > 0.5) != (adapter.scores(right)[:, 1] > 0.5))


def with_gaps(x, gaps, code):
    x = x.copy()
    x[gaps, 1] = code
    return x


def trial(seed):
    """For each kind of table: the key that its refusal asked about, if there was one."""
    rng = np.random.default_rng(seed)
    library, rates = ("XGBoost", "LightGBM")[seed % 2], rng.normal(size=FLAGS + COUNTS + 1)
    x, gaps = people(rng, rng.choice([1000, 5000]), rates, 0)
    margin = (x - x.mean(0)) / x.std(0) @ rng.normal(0, 0.6, x.shape[1]) + rng.normal() * gaps
    offset = rng.normal(-1, 0.5, len(x))
    y, later = (rng.random(len(x)) < expit(margin + added) for added in (0, offset))
    order = np.arange(x.shape[1])
    swap = rng.choice(order, 2, replace=False)
    order[swap] = swap[::-1]

    def sparse(rows):
        return np.where(rows == 0, np.nan, rows)

    whole, blank = trained(rng, library, x, y), trained(rng, library, with_gaps(x, gaps, np.nan), y)
    coded = trained(rng, library, with_gaps(x, gaps, -999), y)
    zeros = trained(rng, "XGBoost", sparse(x), y)
    yield "misread: an offset", refuses(*trained(rng, library, x, later, offset), x)
    for name, drift in ("same people", 0), ("drift 0.5", 0.5), ("drift 1", 1):
        new, gaps = people(rng, rng.choice([300, 3000]), rates, drift)
        as_blank, as_code = with_gaps(new, gaps, np.nan), with_gaps(new, gaps, -999)
        for model, rows in (whole, new), (blank, as_blank), (blank, new), (coded, as_code):
            yield f"sound, {name}", refuses(*model, rows)
        for fault, model, rows, right in (
            ("a code", blank, as_code, as_blank),
            ("sparse", zeros, new, sparse(new)),
            ("two columns swapped", whole, new[:, order], new),
            ("columns shuffled", whole, new[:, rng.permutation(order)], new),
        ):
            if changed(*model, rows, right) >= 0.01:
                yield f"misread: {fault}, {name}", refuses(*model, rows)


if __name__ == "__main__":
    results = defaultdict(list)
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 100):
        for kind, refused in trial(seed):
            results[kind].append(refused)
    for kind, refused in sorted(results.items()):
        asked = Counter(filter(None, refused))
        print(f"{kind:45} refused {asked.total():4} of {len(refused):<4} {dict(asked)}")
