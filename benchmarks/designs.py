"""CPU time and peak memory of the outcome tests with repeated people, and with many segments.

python -m benchmarks.designs people | segments | plain
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import auditor

PIECE = 250_000
CASES = {
    "plain": (5_000_000, {"id": "none"}),
    "people": (5_000_000, {"id": "who", "weight": "w"}),
    "segments": (1_000_000, {"id": "none", "strata": ["site"]}),
}


def write(folder: Path, rows: int) -> None:
    """A million people, each of whom comes back every million rows."""
    rng = np.random.default_rng(0)
    for start in range(0, rows, PIECE):
        who = np.arange(start, start + PIECE) % 1_000_000
        table = pd.DataFrame({"who": who, "race": who % 7 % 4, "sex": who // 7 % 2})
        table["site"], table["w"] = rng.integers(200, size=PIECE), rng.lognormal(0, 0.5, PIECE)
        table["score"] = rng.random(PIECE)
        table["y"] = (rng.random(PIECE) < table["score"]).astype(int)
        table.to_parquet(folder / f"{start:08}.parquet")


def main(case: str) -> None:
    rows, design = CASES[case]
    data = {
        "score": {"column": "score", "better": "higher", "threshold": 0.5},
        "outcome": {"column": "y", "favourable": 1},
    }
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), rows)
        started = time.process_time()
        report = auditor.audit({"data": data | design, "protected": ["race", "sex"]}, data=folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{case}: {time.process_time() - started:.1f} s, {peak:.0f} MB")
    print(report.contents["run"]["durations"])


if __name__ == "__main__":
    main(sys.argv[1])
