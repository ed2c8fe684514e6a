"""Invented applications, laid out like the public HMDA register from 2018 on."""

import numpy as np
import pandas as pd

RACES = {"White": 5, "Black or African American": 3, "Asian": 21, "Race Not Available": 6}
SEXES = {"Male": 1, "Female": 2, "Joint": 1, "Sex Not Available": 3}
ETHNICITIES = {"Not Hispanic or Latino": 2, "Hispanic or Latino": 11, "Free Form Text Only": 3}
AGES = ["<25", "25-34", "35-44", "45-54", "55-64", "65-74", ">74", "8888"]
DEBT_RATIOS = ["<20%", "20%-<30%", "30%-<36%", *map(str, range(36, 50)), "50%-60%", ">60%", "NA"]


def register(rows=3_000):
    """Black applicants are denied more often, and withdraw more often too."""
    rng = np.random.default_rng(0)

    def pick(choices, p=None):
        return rng.choice(list(choices), rows, p=p)

    def where(condition, marker, values):
        return np.where(condition, marker, np.asarray(values).astype(str))

    race, sex = pick(RACES, [0.5, 0.25, 0.1, 0.15]), pick(SEXES)
    ethnicity, age = pick(ETHNICITIES, [0.7, 0.25, 0.05]), pick(AGES)
    is_black = race == "Black or African American"
    action = np.where(rng.random(rows) < np.where(is_black, 0.5, 0.2), 3, pick([1, 1, 1, 2]))
    action = np.where(rng.random(rows) < np.where(is_black, 0.3, 0.1), pick(range(4, 9)), action)
    exempt, no_loan = rng.random(rows) < 0.05, action != 1
    amounts = rng.integers(5, 90, rows) * 10_000 + 5_000
    return pd.DataFrame(
        {
            "activity_year": 2023,
            "lei": pick(f"5493000EXAMPLE{n:06}" for n in range(40)),
            "derived_msa-md": pick([31080, 99999]),
            "state_code": pick(["CA", "NA"], [0.99, 0.01]),
            "county_code": pick(["06037", "06059", "NA"]),
            "census_tract": pick(f"06037{n:06}" for n in range(300)),
            "conforming_loan_limit": pick(["C", "NC", "U", "NA"]),
            "derived_ethnicity": ethnicity,
            "derived_race": race,
            "derived_sex": sex,
            "action_taken": action,
            "purchaser_type": np.where(no_loan, 0, pick([0, 1, 3, 71])),
            "loan_type": pick([1, 2, 3]),
            "loan_purpose": pick([1, 2, 31, 32]),
            "open-end_line_of_credit": np.where(exempt, 1111, pick([1, 2])),
            "loan_amount": amounts.astype(float),
            "loan_to_value_ratio": where(exempt, "Exempt", rng.uniform(30, 100, rows).round(3)),
            "interest_rate": where(exempt, "Exempt", where(no_loan, "NA", pick([6.125, 7.0]))),
            "loan_term": where(exempt, "Exempt", pick([180, 360])),
            "property_value": where(exempt, "Exempt", where(action == 4, "NA", amounts + 50_000)),
            "total_units": pick(["1", "2", "5-24", ">149"], [0.9, 0.08, 0.015, 0.005]),
            "income": where(age == "8888", "NA", pick([*range(20, 300), 1111])),
            "debt_to_income_ratio": where(exempt, "Exempt", pick(DEBT_RATIOS)),
            "applicant_ethnicity-1": [ETHNICITIES[label] for label in ethnicity],
            "applicant_race-1": [RACES[label] for label in race],
            "applicant_race-2": "",
            "co-applicant_race-1": pick([5, 8]),
            "applicant_race_observed": pick([1, 2, 3]),
            "applicant_sex": [SEXES[label] for label in sex],
            "co-applicant_sex": pick([1, 2, 5]),
            "applicant_age": age,
            "co-applicant_age": pick([*AGES, "9999"]),
            "applicant_age_above_62": where(
                age == "8888", "NA", np.where(np.isin(age, ["65-74", ">74"]), "Yes", "No")
            ),
            "denial_reason-1": np.where(exempt, 1111, np.where(action == 3, pick([1, 3]), 10)),
            "tract_minority_population_percent": rng.uniform(0, 60, rows).round(2) + 30 * is_black,
            "tract_median_age_of_housing_units": rng.integers(5, 80, rows),
        }
    )
