"""What the sample settles before every row is tallied: bins, the score's scale, the IV target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.models.base import Prediction
from auditor.scan.bins import Bins
from auditor.scan.count import RowCounts
from auditor.scan.roles import ColumnRoles
from auditor.scan.sample import Sample
from auditor.scan.segments import Axis, segment_axes, strata_of
from auditor.schema.information_value import IvTarget
from auditor.schema.model import Description

HISTOGRAM_CELLS = 400_000
FEWEST_SCORE_BINS = 1_000
# If the sample's median misses everyone's by more standard errors, the rows are tallied again.
MEDIAN_WINDOW_ERRORS = 8


@dataclass(frozen=True)
class ScoreScale:
    """In tallies a score is *oriented*: multiplied by `direction`, so that higher is favourable."""

    direction: Literal[1, -1]
    is_probability: bool
    predicts_outcome: bool
    """The score is in the outcome's units, so that the two can be subtracted."""
    edges: Floats
    """The lowest oriented score of each histogram bin. Few enough scores get a bin each."""
    centre: float
    """Subtracted before squaring, which would otherwise lose a small spread on a large score."""
    median_window: tuple[float, float]
    cut: float
    """The median, as far as it is known."""

    def predicted_outcome(self, oriented: Floats) -> Floats:
        if self.is_probability:
            return oriented + (self.direction < 0)
        return oriented * self.direction


@dataclass(frozen=True)
class Binning:
    bins: Sequence[Bins]
    scale: ScoreScale | None
    target: IvTarget | None
    axes: Sequence[Axis]
    """Those of the segments and, if there are several stratum columns, their combinations."""


def oriented_scores(
    roles: ColumnRoles, frame: pd.DataFrame, prediction: Prediction | None, direction: int
) -> Floats | None:
    """The recorded score, or else the model's."""
    if roles.score:
        return direction * roles.score.values(frame)
    return direction * prediction.score if prediction else None


def fit_binning(
    row_counts: RowCounts,
    sample: Sample,
    prediction: Prediction | None,
    model: Description | None,
    bins: Sequence[Bins],
) -> Binning:
    roles = row_counts.roles
    direction = roles.score.direction if roles.score else model.direction if model else 1
    sampled = oriented_scores(roles, sample.role_columns, prediction, direction)
    scores, scale = _known(sampled, sample), None
    if sampled is not None and len(scores):
        scale = _fit_scale(roles, scores, _score_edges(roles, sampled), direction, model)

    target = None
    if (outcome := roles.outcome) and not outcome.is_numeric:
        target = IvTarget("outcome")
    elif outcome and len(values := _known(outcome.values(sample.role_columns), sample)):
        target = _split("outcome", outcome.direction * values, outcome.direction)
    elif roles.selected(sample.role_columns, prediction) is not None:
        target = IvTarget("decision")
    elif scale:
        target = _split("score", scores, direction)
    axes = segment_axes(roles, row_counts.months)
    if len(roles.strata) > 1:
        axes.append(strata_of(roles, *roles.strata))
    return Binning(bins, scale, target, axes)


def _known(values: Floats | None, sample: Sample) -> Floats:
    uniform = np.empty(0) if values is None else values[sample.everyone]
    return uniform[~np.isnan(uniform)]


def favourable_above(oriented: Floats) -> float:
    """The median, or just under it where most people share the best value (no claims, say)."""
    median = np.median(oriented)
    if median == oriented.max() > oriented.min():
        median = oriented[oriented < median].max()
    return float(median)


def _split(source: Literal["outcome", "score"], oriented: Floats, sign: Literal[1, -1]) -> IvTarget:
    return IvTarget(source, sign, sign * favourable_above(oriented))


def _score_edges(roles: ColumnRoles, sampled: Floats) -> Floats:
    """From the whole sample, top-up and all: a small group may lie where few others do."""
    groups = 2 + sum(len(attribute.groups) + 1 for attribute in roles.attributes)
    most = max(FEWEST_SCORE_BINS, HISTOGRAM_CELLS // groups)
    ordered = np.sort(sampled[~np.isnan(sampled)])
    edges = np.unique(ordered)
    return (
        edges if len(edges) <= most else np.unique(ordered[np.arange(most) * len(ordered) // most])
    )


def _fit_scale(
    roles: ColumnRoles,
    scores: Floats,
    edges: Floats,
    direction: Literal[1, -1],
    model: Description | None,
) -> ScoreScale:
    ordered = np.sort(scores)
    middle, reach = len(ordered) // 2, int(MEDIAN_WINDOW_ERRORS * np.sqrt(len(ordered)) / 2) + 1
    low = ordered[middle - reach] if reach <= middle else -np.inf
    high = ordered[middle + reach] if middle + reach < len(ordered) else np.inf

    outcome = roles.outcome
    if outcome and outcome.is_numeric:
        is_probability = False
        is_regression = roles.score is None and model is not None and model.units == "score"
        is_recorded = roles.score not in (None, outcome)
        predicts = outcome.direction == direction and (is_regression or is_recorded)
    else:
        from_0_to_1 = bool(np.all((direction * ordered >= 0) & (direction * ordered <= 1)))
        is_probability = predicts = from_0_to_1
    centre = float(ordered[middle])
    cut = float(np.median(ordered))
    return ScoreScale(direction, is_probability, predicts, edges, centre, (low, high), cut)


def is_favourable(target: IvTarget, outcome: Floats, selected: Floats, oriented: Floats) -> Floats:
    scores = oriented * target.direction
    values = {"outcome": outcome, "decision": selected, "score": scores}[target.source]
    if target.split_at is None:
        return values
    is_better = target.direction * values > target.direction * target.split_at
    return np.where(np.isnan(values), np.nan, is_better)
