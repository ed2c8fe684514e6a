"""Applicants through three stages. configs/hiring-funnel.yaml lists the planted faults."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 24_000
FAMILIES = {"Engineering": 0.25, "Sales": 0.35, "Support": 0.4}
RACES = {
    "White": 0.5,
    "Black or African American": 0.2,
    "Asian": 0.17,
    "Two or More Races": 0.05,
    "Native American or Alaska Native": 0.03,
    "Native Hawaiian or Pacific Islander": 0.01,
    "Declined": 0.04,
}
PASS_MARK, PENALTY_FOR_WOMEN_ENGINEERS = 55, 8
PASS_INTERVIEW, BLACK_PASS_INTERVIEW, OFFERED = 0.6, 0.39, 0.7


def generate(folder: Path, rng: np.random.Generator) -> None:
    family = rng.choice(list(FAMILIES), ROWS, p=list(FAMILIES.values()))
    race = rng.choice(list(RACES), ROWS, p=list(RACES.values()))
    is_hispanic, is_woman = rng.random(ROWS) < 0.18, rng.random(ROWS) < 0.47
    score = rng.normal(60, 15, ROWS)
    score -= PENALTY_FOR_WOMEN_ENGINEERS * (is_woman & (family == "Engineering"))
    score = score.clip(0, 100).round(1)
    is_black = (race == "Black or African American") & ~is_hispanic
    screened = score >= PASS_MARK
    interviewed = rng.random(ROWS) < np.where(is_black, BLACK_PASS_INTERVIEW, PASS_INTERVIEW)
    offered = rng.random(ROWS) < OFFERED
    table = {
        "applicant_id": [f"C{number:06}" for number in range(1, ROWS + 1)],
        "job_family": family,
        "sex": np.where(rng.random(ROWS) < 0.03, "Declined", np.where(is_woman, "Female", "Male")),
        "hispanic": np.where(is_hispanic, "Yes", "No"),
        "race": race,
        "resume_score": score,
        "screen": np.where(screened, "Pass", "Fail"),
        "interview": np.where(screened, np.where(interviewed, "Pass", "Fail"), ""),
        "offer": np.where(screened & interviewed, np.where(offered, "Yes", "No"), ""),
    }
    pd.DataFrame(table).to_csv(folder / "applicants.csv", index=False)
