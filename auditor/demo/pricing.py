"""Car loans and their rates. configs/pricing-review.yaml lists the planted faults."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 15_000
RACES = {"White": 0.62, "Black": 0.14, "Hispanic": 0.16, "Asian": 0.08}
BLACK_CREDIT_SHORTFALL = 35
# In percentage points.
HISPANIC_MARKUP, WOMENS_MARKUP = 0.25, 0.10


def generate(folder: Path, rng: np.random.Generator) -> None:
    race = rng.choice(list(RACES), ROWS, p=list(RACES.values()))
    sex = rng.choice(["Female", "Male"], ROWS, p=[0.45, 0.55])
    credit = rng.normal(715, 55, ROWS) - BLACK_CREDIT_SHORTFALL * (race == "Black")
    credit = credit.clip(500, 850).astype(int)
    ltv = rng.normal(92, 14, ROWS).clip(40, 135).round(1)
    months = rng.choice([48, 60, 72], ROWS, p=[0.2, 0.45, 0.35])
    vehicle = rng.choice(["New", "Used"], ROWS, p=[0.4, 0.6])
    rate_sheet = 6 - (credit - 715) / 70 + (ltv - 92) / 60 + (months - 60) / 40
    rate_sheet += 0.6 * (vehicle == "Used")
    markup = rng.gamma(4, 0.2, ROWS)
    markup += HISPANIC_MARKUP * (race == "Hispanic") + WOMENS_MARKUP * (sex == "Female")
    table = {
        "loan_id": [f"L{number:06}" for number in range(1, ROWS + 1)],
        "race": race,
        "sex": sex,
        "credit_score": credit,
        "ltv": ltv,
        "term_months": months,
        "vehicle": vehicle,
        "apr": (rate_sheet + markup).round(2),
    }
    pd.DataFrame(table).to_csv(folder / "loans.csv", index=False)
