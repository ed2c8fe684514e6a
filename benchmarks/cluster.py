"""Two Dask workers on this machine against one process, with a slow model: python cluster.py"""

import json
import os
import sys
import tempfile
from pathlib import Path

import yaml
from distributed import LocalCluster
from loan_book import INPUTS, loans
from measure import AUDITOR, measure

ROWS = 1_000_000
# Plain Python, a row at a time, as a rule engine would be. It takes one core and no more.
MODEL = """\
from math import exp, log1p

def score(frame):
    rows = frame[["credit", "amount", "income", "arrears"]].itertuples(index=False)
    return [
        sum(1 / (1 + exp((660 + k - c) / 40 + log1p(a / i) + d / 2)) for k in range(-50, 50)) / 100
        for c, a, i, d in rows
    ]
"""
SETTINGS = {
    "data": {
        "path": "data.parquet",
        "features": INPUTS,
        "strata": ["purpose"],
        "weight": "amount",
        "date": "day",
        "where": {"income": {"from": 10_000}},
    },
    "protected": {"race": {"reference": "race 0"}, "sex": {"reference": "sex 0"}},
    "model": {"function": "rules:score", "better": "higher", "threshold": 0.5, "budget": 200_000},
}


def report_of(folder: Path, name: str, *options: str) -> dict[str, object]:
    out = folder / "out"
    run = [AUDITOR, "run", folder / "audit.yaml", "--out", out, "--overwrite", "--trust-model"]
    print(f"{name:12}{measure(*run, *options).seconds:6.1f} s", flush=True)
    contents = json.loads((out / "report.json").read_text())
    return contents | {"run": contents["run"]["hashes"]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        loans(ROWS).to_parquet(folder / "data.parquet", row_group_size=125_000)
        (folder / "rules.py").write_text(MODEL)
        (folder / "audit.yaml").write_text(yaml.safe_dump(SETTINGS))
        alone, before = report_of(folder, "One process"), set(os.environ)
        sys.path.append(scratch)  # The workers start with this path, and need the model.
        with LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster:
            # The cluster sets thread counts in this environment, which are not for the caller.
            for name in os.environ.keys() - before:
                del os.environ[name]
            shared = report_of(folder, "Two workers", "--scheduler", cluster.scheduler_address)
        print("The reports are", "the same." if shared == alone else "DIFFERENT.")
