"""Permutation importance (Breiman, 2001): what the model loses when a feature is shuffled."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from auditor.analyses.attribution.additive import Additive
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, ModelData
from auditor.arrays import Bools, Floats, Ints, generator
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.models.base import CELLS_PER_CALL, Predictor
from auditor.schema.effects import PermutationImportance
from auditor.stats.basic import counts_by_rank, normal_interval, placements


def swapped(
    predictor: Predictor, x: Floats, donors: Floats, choices: Sequence[Sequence[int]]
) -> Floats:
    """Choices by rows: the output for `x` with each choice of columns taken from `donors`."""
    taken = np.zeros((len(choices), x.shape[1]), bool)
    for choice, columns in zip(taken, choices, strict=True):
        choice[list(columns)] = True
    if isinstance(predictor, Additive):
        terms = predictor.terms(x)
        return predictor.from_sums(terms.sum(1) + taken @ (predictor.terms(donors) - terms).T).score
    outputs = np.empty((len(x), len(choices)))
    step = max(1, CELLS_PER_CALL // taken.size)
    for first in range(0, len(x), step):
        rows = slice(first, first + step)
        mixed = np.where(taken, donors[rows, None], x[rows, None]).reshape(-1, x.shape[1])
        outputs[rows] = predictor.predict(mixed).score.reshape(-1, len(choices))
    return outputs.T


def permutation_importance(data: ModelData, calls: dict[int, int]) -> list[PermutationImportance]:
    """Largest first. `calls` gives the rows for each column; too few outcomes leave it out."""
    if data.outcome is None:
        return []
    known = data.everyone[np.isfinite(data.outcome[data.everyone])]
    found: list[PermutationImportance] = []
    for count in set(calls.values()):
        rows = known[:count]
        outcome = data.outcome[rows]
        fewest = min(np.sum(outcome == 1), np.sum(outcome != 1))
        if len(rows) >= FEWEST_TO_EXPLAIN and (
            data.outcome_is_numeric or fewest >= FEWEST_PEOPLE_NAMED
        ):
            found += _importances(data, [k for k in calls if calls[k] == count], rows, outcome)
    return sorted(found, key=lambda importance: (-importance.value, importance.feature))


def _importances(
    data: ModelData, columns: list[int], rows: Ints, outcome: Floats
) -> Iterator[PermutationImportance]:
    x, before = data.x[rows], data.prediction.score[rows]
    donors = x[generator(data.seed, "importance").permutation(len(rows))]
    shuffled = swapped(data.predictor, x, donors, [[column] for column in columns])
    metric: Literal["auc", "mse"] = "mse" if data.outcome_is_numeric else "auc"
    sign, good = data.predictor.description.direction, outcome == 1
    for column, after in zip(columns, shuffled, strict=True):
        if metric == "mse":
            losses = [(after - outcome) ** 2 - (before - outcome) ** 2]
        else:
            loss = _ranked_right(sign * before, good) - _ranked_right(sign * after, good)
            losses = [loss[good], loss[~good]]
        value = float(losses[0].mean())
        error = float(np.sqrt(sum(part.var(ddof=1) / len(part) for part in losses)))
        name = data.features[column].name
        yield PermutationImportance(
            name, metric, value, normal_interval(value, error), error, len(rows)
        )


def _ranked_right(scores: Floats, good: Bools) -> Floats:
    """Each row's share of the other class that it is on the right side of, as DeLong has it."""
    counts, rank = counts_by_rank(good, scores)
    below_good, below_bad = placements(counts)[:, rank]
    return np.where(good, below_bad, 1 - below_good)
