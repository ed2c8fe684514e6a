"""Times each command, file format and kind of model: python everything.py [CASE]...

With no argument it runs all but `long_log` and `ten_million`, which need 10 GB of disk.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
import pyarrow.parquet
import skops.io
import yaml
from catboost import CatBoostClassifier
from compare import HERE
from lightgbm import LGBMClassifier
from loan_book import large_book, long_log, small_book
from measure import AUDITOR, Commands, measure
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from workload import CONFIG, FEATURES, applicants
from xgboost import XGBClassifier

SEED = 7  # not the seed that `make bench` uses
SLOW_MODEL = """\
import time

def score(frame):
    time.sleep(0.01 + 20e-6 * len(frame))
    return 1 / (1 + 2.7 ** (0.6 * frame.f0 + 0.3 * frame.f1 - 0.2 * frame.f2 * frame.f3))
"""
API = "import auditor, sys; auditor.audit(sys.argv[1])"


def workload(folder: Path, rows: int = 50_000) -> pd.DataFrame:
    subprocess.run([sys.executable, HERE / "workload.py", str(rows), folder, str(SEED)], check=True)
    return pd.read_parquet(folder / "data.parquet")


def run(folder: Path, *options: object, **settings: Any) -> list[Any]:
    config = yaml.safe_load(CONFIG)
    config["data"] |= settings.pop("data", {})
    (folder / "audit.yaml").write_text(yaml.safe_dump(config | settings))
    return [AUDITOR, "run", folder / "audit.yaml", "--out", folder / "out", "--overwrite", *options]


def commands(folder: Path) -> Commands:
    workload(folder)
    config, out = folder / "audit.yaml", folder / "out"
    yield "--help", [AUDITOR, "--help"]
    yield "schema", [AUDITOR, "schema"]
    yield "demo", [AUDITOR, "demo", "--out", folder / "demo"]
    yield "init", [AUDITOR, "init", folder / "data.parquet"]
    yield "check", [AUDITOR, "check", config]
    yield "run", run(folder)
    yield "explain", [AUDITOR, "explain", config, "--row", 1, "--out", folder / "row.svg"]
    yield "render", [AUDITOR, "render", out, "--out", folder / "again"]
    yield "card", [AUDITOR, "card", out]
    yield "verify", [AUDITOR, "verify", out]
    yield "Python: audit()", [sys.executable, "-c", API, config]
    yield (
        "Python: audit().save()",
        [sys.executable, "-c", f"{API}.save(sys.argv[2])", config, folder / "api"],
    )


def formats(folder: Path) -> Commands:
    table = workload(folder, 1_000_000)
    files = {"1,000 rows, CSV": (1_000, "csv"), "50,000 rows, CSV": (50_000, "csv")}
    files |= {
        "50,000 rows, gzipped CSV": (50_000, "csv.gz"),
        "50,000 rows, Excel": (50_000, "xlsx"),
    }
    for name, (rows, ending) in (files | {"1,000,000 rows, CSV": (1_000_000, "csv")}).items():
        path, part = folder / f"data.{ending}", table[:rows]
        (part.to_excel if ending == "xlsx" else part.to_csv)(path, index=False)
        yield name, run(folder, "--data", path)
    yield "1,000,000 rows, Parquet", run(folder)
    yield "1,000,000 rows, check", [AUDITOR, "check", folder / "audit.yaml"]


def models(folder: Path) -> Commands:
    table = workload(folder)
    x, y, rng = table[FEATURES], table["repaid"], np.random.default_rng(SEED)
    LGBMClassifier(n_estimators=200, verbose=-1).fit(x, y).booster_.save_model(folder / "model.txt")
    yield "LightGBM", run(folder, model={"path": "model.txt"})
    boosted = CatBoostClassifier(iterations=200, verbose=False, allow_writing_files=False)
    boosted.fit(x, y).save_model(folder / "model.cbm")
    yield "CatBoost", run(folder, model={"path": "model.cbm"})
    skops.io.dump(RandomForestClassifier(n_jobs=-1).fit(x, y), folder / "forest.skops")
    yield "Unpruned random forest", run(folder, model={"path": "forest.skops"})
    yield "Stand-in", run(folder, model={"fit": "outcome"}, data={"features": FEATURES})
    (folder / "slow.py").write_text(SLOW_MODEL)
    slow = {"function": "slow:score", "better": "higher", "threshold": 0.5}
    for budget in (5_000_000, 300_000):
        settings = {"model": slow | {"budget": budget}, "data": {"features": FEATURES}}
        yield f"Slow function, budget {budget:,}", run(folder, "--trust-model", **settings)

    table["race"] = np.where(
        table["race"] == "A", "A", rng.integers(39, size=len(table)).astype(str)
    )
    table["postcode"] = [f"p{code}" for code in rng.integers(5_000, size=len(table))]
    table.to_parquet(folder / "data.parquet")
    yield "40 groups", run(folder)
    steps = make_column_transformer((OneHotEncoder(), ["postcode"]), ("passthrough", FEATURES))
    pipeline = make_pipeline(steps, LogisticRegression()).fit(table[["postcode", *FEATURES]], y)
    skops.io.dump(pipeline, folder / "one_hot.skops")
    yield "40 groups, one-hot Pipeline, 5,000 levels", run(folder, model={"path": "one_hot.skops"})


def wide(folder: Path) -> Commands:
    blocks = [applicants(50_000, SEED + i)[FEATURES].add_suffix(f"_{i}") for i in range(1, 10)]
    table = pd.concat([applicants(50_000, SEED), *blocks], axis=1)
    table.to_parquet(folder / "data.parquet")
    x = table.drop(columns=["race", "sex", "repaid"])
    XGBClassifier(n_estimators=200, max_depth=6).fit(x, table["repaid"]).save_model(
        folder / "model.json"
    )
    yield "300 features", run(folder)


def ten_million(folder: Path) -> Commands:
    million = pyarrow.Table.from_pandas(workload(folder, 1_000_000))
    table = pyarrow.concat_tables([million] * 10)
    pyarrow.parquet.write_table(table, folder / "data.parquet", row_group_size=250_000)
    yield "10,000,000 rows, Parquet", run(folder, data={"id": "none"})
    pyarrow.csv.write_csv(table, folder / "data.csv")
    yield "10,000,000 rows, CSV", run(folder, "--data", folder / "data.csv", data={"id": "none"})


CASES: dict[str, Callable[[Path], Commands]] = {
    case.__name__: case
    for case in (commands, formats, models, wide, small_book, large_book, long_log, ten_million)
}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or list(CASES)[:-2]:
        with tempfile.TemporaryDirectory() as scratch:
            for label, command in CASES[chosen](Path(scratch)):
                seconds, cpu, megabytes = measure(*command)
                # Memory is sampled, which says nothing of a command that is over at once.
                memory = f"{megabytes:6,.0f} MB" if seconds > 2 else ""
                print(f"{label:48}{seconds:6.1f} s {cpu:6.1f} s of CPU {memory}", flush=True)
