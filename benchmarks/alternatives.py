"""Measures the search for alternatives: python benchmarks/alternatives.py PART DATA_FOLDER

fairlearn   the penalised frontier beside Fairlearn's ExponentiatedGradient
errors      how often a search recommends anything where there is no gap to close
by-hand     whether retraining as recommended gives a ratio within the quoted interval
seeds       what five seeds recommend on Adult

DATA_FOLDER holds adult.csv and german.csv, as configs/ describes them, and the UCI bank.csv.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from auditor.analyses.alternatives import penalty
from auditor.analyses.alternatives.paired import CandidateDecisions
from auditor.analyses.alternatives.plan import FULL, plan_rows
from auditor.analyses.alternatives.rows import Pair, rows_of
from auditor.analyses.alternatives.training import Recipe, Trainer
from auditor.models.retraining.learners import OwnLearner
from auditor.pipeline.candidates import open_candidates
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.scan import scan_sample
from auditor.pipeline.stages import Stages
from auditor.schema.information_value import IvTarget

CONFIGS = Path(__file__).parents[1] / "configs"
CONFIG = {
    "data": {"outcome": {"column": "y", "favourable": 1}, "id": "none"},
    "protected": {"g": {"reference": "A"}},
}
PAIR = Pair("g", "B", "A")


@dataclass(frozen=True)
class World:
    """Tables of inputs, with `g` (B is behind A) and the outcome `y`."""

    name: str
    training: pd.DataFrame
    audited: pd.DataFrame

    @property
    def inputs(self) -> list[str]:
        return [name for name in self.training if name not in ("g", "y")]


def split(name: str, x: pd.DataFrame, is_b: Any, y: Any, training: int, seed: int = 0) -> World:
    labels = {column: "category" for column in x if not pd.api.types.is_numeric_dtype(x[column])}
    table = x.astype(labels).assign(g=np.where(is_b, "B", "A"), y=np.asarray(y, int))
    table = table.sample(frac=1, random_state=seed).reset_index(drop=True)
    return World(name, table[:training], table[training:].reset_index(drop=True))


def features_of(config: str) -> list[str]:
    return yaml.safe_load((CONFIGS / config).read_text())["data"]["features"]


def adult(folder: Path) -> World:
    t = pd.read_csv(folder / "adult.csv")
    return split(
        "Adult", t[features_of("adult.yaml")], t.sex == "Female", t.income == ">50K", 30_000
    )


def german(folder: Path, seed: int = 0) -> World:
    t = pd.read_csv(folder / "german.csv")
    x = t[features_of("german-credit.yaml")]
    return split("German credit", x, t.age < 26, t.credit_risk == "good", 500, seed)


def bank(folder: Path) -> World:
    t = pd.read_csv(folder / "bank.csv", sep=";")
    x = t.drop(columns=["y", "marital"])
    return split("Bank marketing", x, t.marital == "married", t.y == "yes", 2_500)


def generated(seed: int, rows: int, shift: float, weight: float = 0.25) -> World:
    """B is `shift` lower in two twins, and a fifth of that lower in four weak proxies."""
    rng = np.random.default_rng(seed)
    is_b = rng.random(rows) < 0.3
    x = pd.DataFrame(rng.normal(size=(rows, 8))).add_prefix("x")
    x["x0"] -= shift * is_b
    x["x1"] = x.x0 + 0.3 * x.x1
    x[["x2", "x3", "x4", "x5"]] -= shift / 5 * is_b[:, None]
    merit = weight * x.x0 + 0.1 * (x.x2 + x.x3 + x.x4 + x.x5) + 1.5 * x.x6 + 1.5 * np.sin(x.x7)
    return split("Generated", x, is_b, rng.random(rows) < expit(merit), rows // 2)


def ratio(selected: Any, table: pd.DataFrame) -> float:
    is_b = (table.g == "B").to_numpy()
    return float(selected[is_b].mean() / selected[~is_b].mean())


def top(scores: Any, share: float) -> Any:
    return scores >= np.quantile(scores, 1 - share)


def booster() -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(random_state=0)


def fitted(learner: Any, world: World, inputs: list[str] | None = None) -> Any:
    return learner.fit(world.training[inputs or world.inputs], world.training.y)


def search(world: World, model: Any, *, full: bool, table: bool = True, seed: int = 0) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        world.training.to_parquet(path := Path(folder, "training.parquet"))
        config = CONFIG | {"seed": seed, "model": {"training": path} if table else {}}
        inputs = prepare(config, data=world.audited, model=model)
        with scanned(inputs, Stages()) as context:
            return open_candidates(inputs, full_search=full).results(context)[0].part


def six_points(world: World, model: Any) -> tuple[Any, Any, Any, float]:
    """As `auditor alternatives` trains them: the audited rows, their two scores, and the time."""
    training, audited = (
        rows_of(scan_sample(prepare(CONFIG, data=table, model=model)), IvTarget("outcome"))
        for table in (world.training, world.audited)
    )
    own = prepare(CONFIG, data=world.audited, model=model).model
    assert own
    start = time.process_time()
    plan = plan_rows(audited, training, [PAIR], FULL, len(training), seed=0)
    trainer = Trainer(OwnLearner(own, audited.features, 0), plan, plan.fitting.good, FULL.trees)
    base, shift = trainer.train([Recipe(), Recipe(shift_for=PAIR)], map).values()
    goals = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
    for _, found in penalty.strengths(
        plan.choosing, base.choosing, shift.choosing[None], [PAIR], goals
    ):
        CandidateDecisions.at_todays_rate(plan.reporting, base.plus(shift, found[0]).reporting)
    return plan.reporting, base.reporting, shift.reporting, time.process_time() - start


def beside_fairlearn(folder: Path) -> Iterator[str]:
    """Both are read at Fairlearn's ratio and selection rate on the audited rows. Its decisions are
    random, so its figures are their expectations."""
    from fairlearn.reductions import DemographicParity, ExponentiatedGradient

    yield "| Data | Bound | Ratio | Selected | Its loss | Ours | Its fit | Our six points |"
    for world in adult(folder), bank(folder), generated(0, 40_000, 2.0, weight=0.7):
        model, x, y = fitted(booster(), world), world.audited[world.inputs], world.audited.y
        accuracy = (model.predict(x) == y).mean()
        rows, base, shift, seconds = six_points(world, model)
        for bound in 0.7, 0.8, 0.95:
            start = time.process_time()
            theirs = ExponentiatedGradient(booster(), DemographicParity(ratio_bound=bound))
            training = world.training
            theirs.fit(training[world.inputs], training.y, sensitive_features=training.g)
            took = time.process_time() - start
            chance = theirs._pmf_predict(x)[:, 1]
            reached, rate = ratio(chance, world.audited), chance.mean()
            lost = accuracy - np.where(y == 1, chance, 1 - chance).mean()
            for strength in np.arange(0, 1, 0.0002):
                scores = base + strength * shift
                ours = CandidateDecisions(rows, scores, top(scores, rate))
                if ours.ratio(PAIR).value >= reached:
                    break
            yield (
                f"| {world.name} | {bound} | {reached:.2f} | {rate:.1%} | {100 * lost:.2f} | "
                f"{100 * (accuracy - ours.accuracy.value):.2f} | {took:.1f} s | {seconds:.1f} s |"
            )


def error_rates(_: Path, tables: int = 200) -> Iterator[str]:
    """The groups are alike. Small tables raise a gap by chance most often."""
    yield "| Audited rows | Tables | Searched | Recommended |"
    for rows in 300, 1_000:
        searched = advised = 0
        for seed in range(tables):
            world = generated(seed, 2 * rows, shift=0)
            found = search(world, fitted(LogisticRegression(), world), full=True, table=False)
            searched += bool(found.alternatives)
            advised += any(each.recommended for each in found.alternatives)
        yield f"| {rows:,} | {tables} | {searched} | {advised} |"


def by_hand(folder: Path) -> Iterator[str]:
    """Every retrained candidate is checked where none is recommended, so that each line counts."""
    yield "| Data | Search | Trained on | Searches | Recommended, within | Others, within |"
    cases = [
        ([adult(folder)], False, True),
        ([adult(folder)], False, False),
        ([german(folder, seed) for seed in range(6)], False, False),
        ([german(folder, seed) for seed in range(2)], True, True),
        ([generated(seed, 16_000, 2.0) for seed in range(10)], False, True),
        ([generated(seed, 16_000, 2.0) for seed in range(10)], False, False),
    ]
    for worlds, full, table in cases:
        inside: dict[bool, list[bool]] = {True: [], False: []}
        for world in worlds:
            model = fitted(booster(), world)
            rate = model.predict(world.audited[world.inputs]).mean()
            for each in search(world, model, full=full, table=table).alternatives:
                if each.change == "retrain" and not each.settings:
                    kept = [name for name in world.inputs if name not in each.features]
                    scores = fitted(booster(), world, kept).decision_function(world.audited[kept])
                    low, high = each.impact_ratio_interval
                    inside[each.recommended].append(
                        low <= ratio(top(scores, rate), world.audited) <= high
                    )
        counts = " | ".join(f"{sum(inside[key])} of {len(inside[key])}" for key in (True, False))
        kind, source = "full" if full else "quick", "its table" if table else "audited rows"
        yield f"| {worlds[0].name} | {kind} | {source} | {len(worlds)} | {counts} |"


def five_seeds(folder: Path) -> Iterator[str]:
    world = adult(folder)
    model = fitted(booster(), world)
    for full, seed in [*((False, seed) for seed in range(5)), *((True, seed) for seed in range(5))]:
        found = search(world, model, full=full, seed=seed)
        ended = found.alternative_search
        quoted = [
            (a.features, a.recommended) for a in found.alternatives if a.chosen or a.nearest_miss
        ]
        kind = "full" if full else "quick"
        yield f"{kind} {seed}: {ended.searches[0].result}, {quoted}, {ended.price}"


PARTS = {
    "fairlearn": beside_fairlearn,
    "errors": error_rates,
    "by-hand": by_hand,
    "seeds": five_seeds,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in PARTS[sys.argv[1]](Path(sys.argv[2])):
        print(line, flush=True)
