"""Personal loans and a boosted model. configs/loan-approvals.yaml lists the planted faults."""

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

TRAINING_ROWS, AUDIT_ROWS = 6_000, 12_000
REDLINED, ELSEWHERE = ["E1", "E2", "E3"], ["N1", "N2", "S1", "S2", "W1", "W2"]
LABELS = ["postcode", "purpose"]
NUMBERS = ["income", "credit_limit", "debt_ratio", "years_employed", "reminders_sent"]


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


def generate(folder: Path, rng: np.random.Generator) -> None:
    # The past was far harder on three postcodes than today's outcomes bear out.
    past = applicants(TRAINING_ROWS, postcode_penalty=1.3, rng=rng)
    model = make_pipeline(
        make_column_transformer(
            (OneHotEncoder(sparse_output=False), LABELS), ("passthrough", NUMBERS)
        ),
        GradientBoostingClassifier(max_depth=2, min_samples_leaf=100, random_state=0),
    ).fit(past[LABELS + NUMBERS], past["repaid"])
    skops.io.dump(model, folder / "model.skops")
    present = applicants(AUDIT_ROWS, postcode_penalty=0.3, rng=rng)
    present.to_csv(folder / "applicants.csv", index=False)
