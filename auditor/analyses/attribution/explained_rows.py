"""Whose SHAP values are computed, and by which method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditor.analyses.attribution.permutation_shap import WalkEnds, calls_per_pair, sampled_shap
from auditor.analyses.attribution.variance_reduction import Lines
from auditor.analyses.budget import SHAP_SHARE
from auditor.analyses.inputs import ModelData
from auditor.analyses.row_sampling import draw_background, leading_rows, rows_in
from auditor.arrays import Floats, Ints, generator
from auditor.models.base import Attribution

ROWS_OF_EVERYONE = 400
ROWS_A_GROUP = 150
ROWS_OF_ALL_GROUPS = 2_000
ROWS_A_CROSSED_GROUP = 40
FEWEST_ROWS = 10
KNOWN_ROWS_A_GROUP = 5_000
# What exact values may cost before no more than the usual rows get them.
MOST_EXACT_CELLS = 4_000_000
MOST_TREE_STEPS = 80_000_000
WALKS_A_ROW = 8
WALKS_IN_ALL = 4_000
FEWEST_WALKS = 2
# A feature is rare if fewer of the explained rows are expected to differ from its usual value.
RARE_UNDER = 8
HOLDERS_A_FEATURE = 3
MOST_HOLDERS = 900


@dataclass(frozen=True)
class RowValues:
    """`known` and `explained` hold everyone's rows, then each group's of `all_comparisons`."""

    rows: Ints
    """Ascending rows of the sample. They are no uniform sample; `explained[0]` is one."""
    attribution: Attribution
    """For each of `rows`."""
    error: Floats
    """Each feature's standard error for one row; zero for an exact method."""
    unbiased: Floats
    """The values that signed means are taken of."""
    walks: int | None
    known: Sequence[Ints]
    explained: Sequence[Ints]
    """The first so many of `known`."""
    uncovered: Ints
    """Rare features for whose holders there was no room."""


def explain_rows(data: ModelData) -> RowValues | None:
    """None if the budget is too small."""
    wanted = _wanted(data, KNOWN_ROWS_A_GROUP)
    return _exactly(data, wanted) or _by_sampling(data, wanted)


def _wanted(data: ModelData, most: int) -> list[tuple[Ints, int]]:
    groups = sum(len(each.groups) for each in (*data.comparisons, *data.inferred))
    usual = min(ROWS_A_GROUP, ROWS_OF_ALL_GROUPS // max(groups, 1))
    return [(data.everyone[:most], ROWS_OF_EVERYONE)] + [
        (group.rows[:most], ROWS_A_CROSSED_GROUP if comparison.parts else usual)
        for comparison in data.all_comparisons
        for group in comparison.groups
    ]


def _exactly(data: ModelData, wanted: Sequence[tuple[Ints, int]]) -> RowValues | None:
    background = data.x[wanted[0][0]]
    probe = data.predictor.exact_shap(background[:FEWEST_ROWS], background)
    if probe is None:
        return None
    usual = leading_rows(wanted, FEWEST_ROWS, len(data.x))
    assert usual is not None
    explained, affordable = usual, _affordable_rows(probe)
    if affordable > len(rows_in(usual)):
        wanted = _wanted(data, len(data.x)) if affordable >= len(data.x) else wanted
        # Everyone if there is room, and otherwise in the usual proportions.
        times = len(data.x) if affordable >= len(data.x) else affordable // ROWS_A_GROUP
        more = [(rows, size * times) for rows, size in wanted]
        extended = leading_rows(more, FEWEST_ROWS, affordable) or usual
        explained = [max(both, key=len) for both in zip(usual, extended, strict=True)]
    known = [rows for rows, _ in wanted]
    rows, uncovered = _with_holders(data, known, explained, MOST_HOLDERS)
    exact = data.predictor.exact_shap(data.x[rows], background)
    if exact is None:
        return None
    no_error = np.zeros(len(data.features))
    return RowValues(rows, exact, no_error, exact.values, None, known, explained, uncovered)


def _count(lists: Sequence[Ints]) -> int:
    return len(rows_in(lists))


def _affordable_rows(probe: Attribution) -> int:
    by_time = int(MOST_TREE_STEPS / max(probe.steps_a_row, 1))
    return min(by_time, MOST_EXACT_CELLS // probe.values.shape[1])


def _by_sampling(data: ModelData, wanted: Sequence[tuple[Ints, int]]) -> RowValues | None:
    known, scores = [rows for rows, _ in wanted], data.prediction.score
    rng = generator(data.seed, "shap")
    background = draw_background(data.x[known[0]], scores[known[0]], rng)
    allowed = int(SHAP_SHARE * data.budget) - len(background)
    pairs = allowed // calls_per_pair(len(data.predictor.columns))
    # More people with fewer walks each give better means than the other way round.
    explained = leading_rows(wanted, FEWEST_ROWS, pairs // FEWEST_WALKS)
    if explained is None:
        return None
    room = min(MOST_HOLDERS, pairs // FEWEST_WALKS - _count(explained))
    rows, uncovered = _with_holders(data, known, explained, room)
    walks = min(pairs // len(rows), max(WALKS_A_ROW, WALKS_IN_ALL // len(rows)))
    people = WalkEnds(data.x[rows], scores[rows])
    sampled = sampled_shap(data.predictor, people, background, walks, rng)
    return RowValues(rows, *sampled, walks, known, explained, uncovered)


def _with_holders(
    data: ModelData, known: Sequence[Ints], explained: Sequence[Ints], room: int
) -> tuple[Ints, Ints]:
    """The rows to explain, with a few who hold each rare feature; and the features left over.

    A trend that is fitted only where a holder happened to be explained would lose all the others.
    """
    many, few = rows_in(known), rows_in(explained)
    if len(few) == len(many):
        return few, np.empty(0, np.int64)
    holds = Lines(data)(data.x[many]) != 0
    counts = holds.sum(axis=0)
    is_rare = (counts > 0) & (counts * len(few) < RARE_UNDER * len(many))
    rare = np.intersect1d(np.flatnonzero(is_rare), data.predictor.columns)
    rare = rare[np.argsort(-counts[rare], kind="stable")]
    covered, uncovered = np.split(rare, [room // HOLDERS_A_FEATURE])
    return rows_in([few, *(many[holds[:, k]][:HOLDERS_A_FEATURE] for k in covered)]), uncovered
