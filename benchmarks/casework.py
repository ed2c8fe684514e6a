"""Time and peak memory of the files for review. `python benchmarks/casework.py`"""

import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import yaml
from lightgbm import LGBMClassifier
from measure import measure
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from auditor.demo.lending import LABELS, NUMBERS, applications

FEATURES = [*NUMBERS, *(f"x{n}" for n in range(7))]
MODELS = {
    "linear": make_pipeline(StandardScaler(), LogisticRegression()),
    "booster": LGBMClassifier(verbose=-1),
    "predict-only": make_pipeline(StandardScaler(), MLPClassifier((16,), early_stopping=True)),
}


def table_of(rows, shift):
    rng = np.random.default_rng(0)
    table = applications(rows, rng)
    table[FEATURES[3:]] = rng.normal(size=(rows, 7)).round(3)
    merit = (table.credit_score - 720) / 40 - (table.ltv - 80) / 20 - (table.dti - 36) / 10
    merit += table[FEATURES[3:]] @ np.linspace(0.7, 0, 7)
    return table.assign(approved=(rng.random(rows) < expit(merit + shift)).astype(int))


def timed(name, folder, config, *arguments):
    (folder / "audit.yaml").write_text(yaml.safe_dump(config))
    out = ["--out", folder / "out.csv", "--overwrite", "--trust-model"]
    launch = [sys.executable, "-c", "from auditor.cli import app; app()"]
    before = cpu_seconds()
    cost = measure(*launch, *arguments, folder / "audit.yaml", *out)
    cpu = cpu_seconds() - before
    print(f"{name}: {cost.seconds:.1f} s, {cpu:.1f} s of CPU, {cost.megabytes:.0f} MB")


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main(folder, wanted):
    data = {"path": "table.csv", "id": "application_id"}
    if "pairs" in wanted:
        table_of(1_000_000, 2).to_csv(folder / "table.csv", index=False)
        decided = {"decision": {"column": "approved", "favourable": 1}}
        config = {
            "data": data | decided | {"controls": NUMBERS + LABELS, "strata": ["channel"]},
            "protected": {"race": {"reference": "White"}},
        }
        timed("pairs", folder, config, "pairs")
    table = table_of(200_000, 0)
    table.to_csv(folder / "table.csv", index=False)
    for name in (name for name in MODELS if name in wanted):
        model = MODELS[name].fit(table[FEATURES][:20_000], table.approved[:20_000])
        joblib.dump(model, folder / "model.joblib")
        config = {"data": data, "model": {"path": "model.joblib", "favourable": 1}}
        timed(name, folder, config, "explain", "--refused")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or ["pairs", *MODELS])
