"""Mortgage applications and a scorecard. configs/mortgage-review.yaml lists the planted faults."""

from pathlib import Path

import numpy as np
import pandas as pd
import skops.io
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

TRAINING_ROWS, AUDIT_ROWS = 8_000, 16_000
THRESHOLD = 0.8
NUMBERS, LABELS = ["credit_score", "ltv", "dti"], ["loan_type"]
RACES = {"White": 0.62, "Black": 0.14, "Hispanic": 0.15, "Asian": 0.09}
CREDIT_SHORTFALL = {"Black": 8, "Hispanic": 32}
USUAL_VETO, VETO_OF_BLACK, VETO_OF_OLDER_BY_BROKERS, EXCEPTION = 0.03, 0.22, 0.3, 0.05


def applications(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    race = pd.Series(rng.choice(list(RACES), rows, p=list(RACES.values())))
    credit = rng.normal(725, 50, rows) - race.map(CREDIT_SHORTFALL).fillna(0)
    return pd.DataFrame(
        {
            "application_id": [f"A{number:06}" for number in range(1, rows + 1)],
            "race": race,
            "sex": rng.choice(["Female", "Male"], rows, p=[0.42, 0.58]),
            "age": rng.triangular(21, 38, 85, rows).astype(int),
            "channel": rng.choice(["Branch", "Online", "Broker"], rows, p=[0.45, 0.35, 0.2]),
            "loan_type": rng.choice(["Conventional", "FHA", "VA"], rows, p=[0.7, 0.2, 0.1]),
            "credit_score": credit.clip(500, 850).astype(int),
            "ltv": (100 - rng.gamma(3, 7, rows)).clip(20).round(1),
            "dti": rng.normal(36, 8, rows).clip(10, 65).round(1),
        }
    )


def generate(folder: Path, rng: np.random.Generator) -> None:
    past = applications(TRAINING_ROWS, rng)
    merit = 2.5 + (past.credit_score - 720) / 60 - (past.ltv - 80) / 30 - (past.dti - 36) / 16
    repaid = rng.random(len(past)) < expit(merit - 0.3 * (past.loan_type == "FHA"))
    model = make_pipeline(
        make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), LABELS)),
        LogisticRegression(),
    ).fit(past[NUMBERS + LABELS], np.where(repaid, "repaid", "defaulted"))
    skops.io.dump(model, folder / "scorecard.skops")

    table = applications(AUDIT_ROWS, rng)
    passes = model.predict_proba(table[NUMBERS + LABELS])[:, 1] >= THRESHOLD
    veto = np.where(table.race == "Black", VETO_OF_BLACK, USUAL_VETO)
    veto += VETO_OF_OLDER_BY_BROKERS * ((table.age >= 62) & (table.channel == "Broker"))
    approved = rng.random(AUDIT_ROWS) < np.where(passes, 1 - veto, EXCEPTION)
    table["action"] = np.where(approved, "Approved", "Denied")
    table.loc[rng.random(AUDIT_ROWS) < 0.06, "action"] = "Withdrawn"
    table.loc[rng.random(AUDIT_ROWS) < 0.03, "race"] = "Not provided"
    table.to_csv(folder / "applications.csv", index=False)
