"""CPU time with many features, and of `partial_dependence`: python many_features.py"""

import resource
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression
from workload import FEATURES, applicants
from xgboost import XGBClassifier

import auditor

rng = np.random.default_rng(7)


def cpu(call: Callable[[], object], rounds: int = 3) -> float:
    """The least, which leaves out imports."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def labels(features: int = 1_500, rows: int = 1_000) -> None:
    x = pd.DataFrame(rng.choice(list("abcdefghijkl"), (rows, features))).add_prefix("f")
    table = x.assign(group=rng.choice(["A", "B"], rows), hired=rng.integers(2, size=rows))
    data = {"decision": {"column": "hired", "favourable": 1}, "features": list(x)}
    seconds = cpu(partial(auditor.audit, {"data": data, "protected": ["group"]}, data=table), 1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"{features:,} features of twelve levels: {seconds:.1f} s, {megabytes:,.0f} MB")


def numbers(features: int, rows: int = 3_000) -> float:
    x = pd.DataFrame(rng.normal(size=(rows, features))).add_prefix("f")
    group = rng.choice(["A", "B"], rows)
    x["f0"] += group == "B"
    merit = x @ rng.normal(size=features) / features**0.5 - x["f0"]
    table = x.assign(group=group, repaid=(merit + rng.logistic(size=rows) > 0).astype(int))
    config = {"data": {"outcome": {"column": "repaid", "favourable": 1}}, "protected": ["group"]}
    model = LogisticRegression().fit(x, table["repaid"])
    return cpu(partial(auditor.audit, config, data=table, model=model))


def dependence(model: XGBClassifier | LogisticRegression) -> None:
    table = applicants(50_000, seed=7)
    x = table[FEATURES]
    model.fit(x, table["repaid"])
    curves = auditor.partial_dependence(model, x).data.pdp

    def by_brute_force() -> None:
        for curve in curves:
            grid = {curve.feature: np.array(curve.grid, float)}
            options = {"custom_values": grid, "method": "brute", "kind": "both"}
            partial_dependence(model, x[: curve.rows], [curve.feature], **options)

    ours, theirs = cpu(partial(auditor.partial_dependence, model, x)), cpu(by_brute_force)
    name = type(model).__name__
    print(f"{name}: scikit-learn {theirs:.2f} s, auditor {ours:.2f} s: {theirs / ours:.1f}×")


if __name__ == "__main__":
    labels()
    few, many = numbers(30), numbers(300)
    print(f"30 features {few:.2f} s, 300 features {many:.2f} s: {many / few:.1f} times as long")
    dependence(XGBClassifier(n_estimators=200, max_depth=6))
    dependence(LogisticRegression())
