"""Invented lending data and a model with three known faults, to show what an audit finds.

- `postcode` gives Group B away, and the model learnt to hold it against applicants.
- `income` and `credit_limit` move together, so their partial dependence misleads.
- `reminders_sent` is only known after the loan has gone well or badly: a leak.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import skops.io
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from auditor.arrays import Floats
from auditor.errors import InputError

TRAINING_ROWS, AUDIT_ROWS = 6_000, 12_000
REDLINED, ELSEWHERE = ["E1", "E2", "E3"], ["N1", "N2", "S1", "S2", "W1", "W2"]
LABELS = ["postcode", "purpose"]
NUMBERS = ["income", "credit_limit", "debt_ratio", "years_employed", "reminders_sent"]

CONFIG = """\
title: Loan approvals (demonstration on invented data)
about:
  name: Loan approval model
  purpose: Approves or declines personal loans
data:
  path: applicants.csv
  outcome: {column: repaid, favourable: yes}
protected:
  ethnicity: {reference: Group A}
  sex: {}
model: {path: model.skops, threshold: 0.6}
names:
  postcode: Postcode
  purpose: Loan purpose
  income: Income
  credit_limit: Credit limit
  debt_ratio: Debt ratio
  years_employed: Years employed
  reminders_sent: Reminders sent
"""


def applicants(rows: int, postcode_penalty: float, rng: np.random.Generator) -> pd.DataFrame:
    ethnicity = rng.choice(["Group A", "Group B", "Group C"], rows, p=[0.65, 0.25, 0.10])
    redlined = rng.random(rows) < np.where(ethnicity == "Group B", 0.85, 0.08)
    means, debt = rng.normal(size=rows), rng.beta(2, 4, rows)
    years = rng.poisson(6, rows)
    merit: Floats = 0.9 + 0.55 * means - 2.8 * (debt - 1 / 3) + 0.1 * (years - 6)
    repaid = rng.random(rows) < expit(merit - postcode_penalty * redlined)
    return pd.DataFrame(
        {
            "ethnicity": ethnicity,
            "sex": rng.choice(["Female", "Male"], rows),
            "postcode": np.where(redlined, rng.choice(REDLINED, rows), rng.choice(ELSEWHERE, rows)),
            "purpose": rng.choice(["car", "education", "home", "other"], rows),
            "income": np.round(42_000 * np.exp(0.35 * means), -2),
            "credit_limit": np.round(8_000 * np.exp(0.35 * means + rng.normal(0, 0.1, rows)), -1),
            "debt_ratio": debt.round(3),
            "years_employed": years,
            "reminders_sent": rng.poisson(np.where(repaid, 0.7, 1.7)),
            "repaid": np.where(repaid, "yes", "no"),
        }
    )


def write_inputs(folder: Path) -> Path:
    """Writes the table, the model and the config, and returns the config's path."""
    config = folder / "audit.yaml"
    if folder.exists():
        raise InputError(f"{folder} already exists. Choose another folder with --out.")
    rng = np.random.default_rng(0)
    # The past was far harder on three postcodes than today's outcomes bear out.
    past = applicants(TRAINING_ROWS, postcode_penalty=1.3, rng=rng)
    model = make_pipeline(
        make_column_transformer(
            (OneHotEncoder(sparse_output=False), LABELS), ("passthrough", NUMBERS)
        ),
        GradientBoostingClassifier(max_depth=2, min_samples_leaf=100, random_state=0),
    ).fit(past[LABELS + NUMBERS], past["repaid"])
    folder.mkdir(parents=True)
    skops.io.dump(model, folder / "model.skops")
    present = applicants(AUDIT_ROWS, postcode_penalty=0.3, rng=rng)
    present.to_csv(folder / "applicants.csv", index=False)
    config.write_text(CONFIG, encoding="utf-8")
    return config
