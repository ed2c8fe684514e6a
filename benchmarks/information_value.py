"""`auditor.information_value` against optbinning at the same bins: python information_value.py"""

import time
from statistics import median

import numpy as np
from optbinning import BinningProcess
from workload import FEATURES, applicants

import auditor

ROWS, ROUNDS = 1_000_000, 5

table = applicants(ROWS, seed=7)
x, y = table[FEATURES], table["repaid"]
found = {each.feature: each for each in auditor.information_value(x, y).data.iv}
at_the_same_bins = {
    name: {
        "user_splits": (edges := [float(each.label.split()[0]) for each in own.bins[1:]]),
        "user_splits_fixed": [True] * len(edges),
        "monotonic_trend": None,
    }
    for name, own in found.items()
}
sides = {
    "optbinning": lambda: (
        BinningProcess(FEATURES, binning_fit_params=at_the_same_bins).fit(x, y).summary()
    ),
    "auditor": lambda: auditor.information_value(x, y),
}
theirs = sides["optbinning"]().set_index("name")["iv"].astype(float)
np.testing.assert_allclose(theirs[list(found)], [each.iv for each in found.values()], rtol=1e-6)

runs: dict[str, list[tuple[float, float]]] = {side: [] for side in sides}
for _ in range(ROUNDS):
    for side, call in sides.items():
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        runs[side].append((time.perf_counter() - wall, time.process_time() - cpu))
for place, clock in enumerate(("wall", "CPU")):
    slow, quick = (median(run[place] for run in runs[side]) for side in sides)
    print(f"{clock:5} optbinning {slow:.2f} s, auditor {quick:.2f} s: {slow / quick:.1f}× as fast")
