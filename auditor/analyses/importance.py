"""Permutation importance: how much worse the model does once a feature is shuffled."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from auditor.analyses.study import FEWEST_TO_EXPLAIN, ModelStudy
from auditor.arrays import Bools, Floats, Ints, generator
from auditor.findings import Interval
from auditor.inputs.models.interface import Predictor
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.stats import normal_interval, placements


@dataclass(frozen=True)
class Importance:
    feature: str
    metric: Literal["auc", "mse"]
    value: float
    """The fall in AUC, or the rise in mean squared error."""
    interval: Interval
    standard_error: float
    rows: int


def swapped(predictor: Predictor, x: Floats, donors: Floats, columns: list[int]) -> Floats:
    """The output for `x` with these columns taken from `donors`."""
    mixed = x.copy()
    mixed[:, columns] = donors[:, columns]
    return predictor.predict(mixed).score


def permutation_importance(study: ModelStudy, calls: dict[int, int]) -> list[Importance]:
    """Largest first. `calls` gives the rows for each column; too few outcomes leave it out."""
    if study.outcome is None:
        return []
    known = study.everyone[np.isfinite(study.outcome[study.everyone])]
    found = []
    for column, count in calls.items():
        rows = known[:count]
        outcome = study.outcome[rows]
        fewest = min(np.sum(outcome == 1), np.sum(outcome != 1))
        if len(rows) >= FEWEST_TO_EXPLAIN and (
            study.outcome_is_numeric or fewest >= FEWEST_PEOPLE_NAMED
        ):
            found.append(_importance(study, column, rows, outcome))
    return sorted(found, key=lambda importance: -importance.value)


def _importance(study: ModelStudy, column: int, rows: Ints, outcome: Floats) -> Importance:
    name = study.features[column].name
    x, before = study.x[rows], study.prediction.score[rows]
    donor = generator(study.seed, "importance", name).permutation(len(rows))
    after = swapped(study.predictor, x, x[donor], [column])
    if study.outcome_is_numeric:
        losses = [(after - outcome) ** 2 - (before - outcome) ** 2]
    else:
        sign, good = study.predictor.description.direction, outcome == 1
        loss = _ranked_right(sign * before, good) - _ranked_right(sign * after, good)
        losses = [loss[good], loss[~good]]
    value = float(losses[0].mean())
    error = float(np.sqrt(sum(part.var(ddof=1) / len(part) for part in losses)))
    metric: Literal["auc", "mse"] = "mse" if study.outcome_is_numeric else "auc"
    return Importance(name, metric, value, normal_interval(value, error), error, len(rows))


def _ranked_right(scores: Floats, good: Bools) -> Floats:
    """Each row's share of the other class that it is on the right side of, as DeLong has it."""
    rank = np.unique(scores, return_inverse=True)[1]
    below_good, below_bad = (placements(np.bincount(rank, side))[rank] for side in (good, ~good))
    return np.where(good, below_bad, 1 - below_good)
