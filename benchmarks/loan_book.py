"""The cases of everything.py that need an untidy table: labels, blanks, dates and long tails."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from measure import AUDITOR, Commands
from xgboost import XGBClassifier

RATIOS = [f"ratio_{k}" for k in range(13)]
INPUTS = ["income", "amount", "credit", "months_in_job", "arrears", "purpose", "region", *RATIOS]
REPAID = {"column": "repaid", "favourable": 1}
SYSTEMS = 50
PYTHON = "import auditor, sys; auditor.audit(sys.argv[1]).save(sys.argv[2], overwrite=True)"


def loans(rows: int, seed: int = 11) -> pd.DataFrame:
    rng = np.random.default_rng(seed)

    def labels(stem: str, levels: int) -> pd.Categorical:
        shares = 1 / np.arange(3, levels + 3)
        codes = rng.choice(levels, rows, p=shares / shares.sum())
        return pd.Categorical.from_codes(codes, [f"{stem} {k}" for k in range(levels)])

    race, means = labels("race", 6), rng.normal(size=rows)
    means -= 0.4 * (race.codes == 1)
    table = pd.DataFrame(
        {
            "loan": rng.permutation(rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(730, size=rows), "D"),
            "race": race,
            "sex": labels("sex", 2),
            "branch": labels("branch", 200),
            "purpose": labels("purpose", 8),
            "region": labels("region", 30),
            "income": np.exp(10.5 + 0.4 * means + 0.4 * rng.normal(size=rows)).round(-2),
            "amount": np.exp(rng.normal(9.5, 0.8, rows)).round(-2),
            "credit": (680 + 40 * means + 40 * rng.normal(size=rows)).astype(int),
            "months_in_job": np.where(rng.random(rows) < 0.1, np.nan, rng.geometric(0.02, rows)),
            "arrears": rng.poisson(0.3, rows),
            **{name: (0.3 * means + rng.gamma(2, size=rows)).round(2) for name in RATIOS},
        }
    )
    merit = (table.credit - 660) / 40 - table.amount / table.income - 0.5 * table.arrears + 1
    table["approved"] = (merit + rng.logistic(size=rows) > 0).astype(int)
    table["repaid"] = (merit + rng.logistic(size=rows) > 0).astype(int)
    return table


def book(folder: Path, rows: int) -> pd.DataFrame:
    train, table = loans(30_000, seed=12), loans(rows)
    model = XGBClassifier(n_estimators=150, max_depth=5, enable_categorical=True)
    model.fit(train[INPUTS], train.approved).save_model(folder / "model.json")
    table.to_parquet(folder / "data.parquet", row_group_size=250_000)
    return table


def config(folder: Path, **data: Any) -> Path:
    decision = {"column": "approved", "favourable": 1}
    settings = {
        "data": {"path": "data.parquet", "decision": decision, **data},
        "protected": {"race": {"reference": "race 0"}, "sex": {"reference": "sex 0"}},
        "model": {"path": "model.json"},
    }
    (folder / "audit.yaml").write_text(yaml.safe_dump(settings))
    return folder / "audit.yaml"


def _cases(folder: Path, rows: int) -> Commands:
    table, out = book(folder, rows), ["--out", folder / "out", "--overwrite"]
    sheet = ["--out", folder / "cases.csv", "--overwrite"]
    yield "run", [AUDITOR, "run", config(folder), *out]
    yield "200 segments", [AUDITOR, "run", config(folder, strata=["branch"]), *out]
    yield "20 controls", [AUDITOR, "run", config(folder, controls=INPUTS), *out]
    yield "pairs", [AUDITOR, "pairs", config(folder, controls=INPUTS[:6]), *sheet]
    yield "explain --refused", [AUDITOR, "explain", config(folder), "--refused", *sheet]
    yield "alternatives", [AUDITOR, "alternatives", config(folder, outcome=REPAID), *out]
    both = config(folder, strata=["branch"], controls=INPUTS)
    yield "Python: segments and controls", [sys.executable, "-c", PYTHON, both, folder / "out"]
    for ending in ("xlsx", "docx"):
        again = ["--format", ending, "--out", folder / ending]
        yield f"render that as {ending}", [AUDITOR, "render", folder / "out", *again]

    table[["loan", "race", "sex"]].sample(frac=1).to_parquet(folder / "people.parquet")
    table.drop(columns=["race", "sex"]).to_parquet(folder / "data.parquet", row_group_size=250_000)
    joined = config(folder, join={"path": "people.parquet", "on": "loan"})
    yield "a join", [AUDITOR, "run", joined, *out]


def small_book(folder: Path) -> Commands:
    yield from ((f"20,000 loans: {name}", each) for name, each in _cases(folder, 20_000))
    for system in range(SYSTEMS):
        shutil.copytree(folder / "out", folder / "systems" / str(system) / "review")
    yield (
        f"overview of {SYSTEMS} systems",
        [AUDITOR, "overview", folder / "systems", "--out", folder / "overview"],
    )


def large_book(folder: Path) -> Commands:
    yield from ((f"1,000,000 loans: {name}", each) for name, each in _cases(folder, 1_000_000))


def long_log(folder: Path) -> Commands:
    million, run = book(folder, 1_000_000), [AUDITOR, "run", "--out", folder / "out", "--overwrite"]
    people = million[["loan", "race", "sex"]]

    def write(name: str, parts: Iterator[pd.DataFrame], **options: Any) -> None:
        (folder / name).mkdir()
        for k, part in enumerate(parts):
            where = folder / name if options else folder / name / f"{k}.parquet"
            part.to_parquet(where, index=False, row_group_size=250_000, **options)

    write("repeats", (loans(len(people), k).assign(**people) for k in range(5)))
    yield "1,000,000 people, five rows each", [*run, config(folder, path="repeats", id="loan")]

    def ten() -> Iterator[pd.DataFrame]:
        for k in range(10):
            part = loans(len(people), k)
            yield part.assign(loan=part.loan * 10 + k, month=part.day.dt.to_period("M").astype(str))

    write("log", ten(), partition_cols=["month"])
    monthly = config(folder, path="log", date="day")
    yield "One month of a log of 10,000,000", [*run, monthly, "--period", "2025-03"]
    keyed = pd.read_parquet(folder / "log", columns=list(people)).sample(frac=1)
    keyed.to_parquet(folder / "people.parquet", index=False)
    join = {"path": "people.parquet", "on": "loan", "columns": ["race", "sex"]}
    yield "A join of 10,000,000", [*run, config(folder, path="log", join=join)]
