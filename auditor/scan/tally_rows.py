"""Turns scored rows into tallies. With `data.id`, it must be given all of each person's rows."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import prod

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.models.base import Prediction
from auditor.scan.binning import Binning, ScoreScale, is_favourable, oriented_scores
from auditor.scan.groups import EVERYONE, Attribute, Inferred
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import (
    NO,
    UNKNOWN,
    YES,
    Decisions,
    GroupTallies,
    Measure,
    Memberships,
    ScoreTallies,
    Tallies,
    added,
)
from auditor.stats.effective_size import PersonSums

SELECTED, SCORE = "result:selected", "result:score"
MEMBERSHIP_ROWS = 20_000


def with_results(
    roles: ColumnRoles, binning: Binning, frame: pd.DataFrame, prediction: Prediction | None
) -> pd.DataFrame:
    """The role columns, with each row's decision and oriented score; NaN where there is none."""
    scale, selected = binning.scale, roles.selected(frame, prediction)
    scores = oriented_scores(roles, frame, prediction, scale.direction) if scale else None
    results = {SELECTED: selected, SCORE: scores}
    return frame[list(roles.role_keys)].assign(
        **{key: np.nan if values is None else values for key, values in results.items()}
    )


def _three_way(values: Floats) -> Ints:
    return np.fmin(values, UNKNOWN).astype(np.int64)


def _count(weights: Floats, indexes: Sequence[Ints], shape: tuple[int, ...]) -> Floats:
    cell = indexes[0]
    for index, size in zip(indexes[1:], shape[1:], strict=True):
        cell = cell * size
        cell += index
    return np.bincount(cell, weights, prod(shape)).astype(float, copy=False).reshape(shape)


class ScoredRows:
    """Takes what `with_results` gives."""

    def __init__(self, roles: ColumnRoles, binning: Binning, frame: pd.DataFrame) -> None:
        self.roles, self.binning, self.frame = roles, binning, frame
        is_left_out, audited = roles.is_left_out(frame), roles.audited(frame)
        is_counted = ~is_left_out | roles.publishes_small_rates
        self.read, self.heads = roles.counts(frame) * is_counted, audited * is_counted
        self.left_out = audited - self.heads
        self.each_weight = roles.weights(frame)
        self.weights = self.heads * self.each_weight
        is_shown = ~is_left_out & (audited > 0)
        self.selected, self.all_scores = frame[SELECTED].to_numpy(), frame[SCORE].to_numpy()
        self.scores = np.where(is_shown, self.all_scores, np.nan)
        self.observed = np.where(
            is_shown, roles.outcome.values(frame) if roles.outcome else np.nan, np.nan
        )
        is_numeric = roles.outcome is not None and roles.outcome.is_numeric
        self.outcome = np.full(len(frame), np.nan) if is_numeric else self.observed
        self.is_shown = is_shown

    def tally_bins(self, x: Floats) -> Tallies:
        roles, target = self.roles, self.binning.target
        if not target or not self.binning.bins:
            return Tallies()
        favourable = _three_way(is_favourable(target, self.observed, self.selected, self.scores))
        groupings = [(a, a.codes(self.frame)) for a in roles.single_attributes or [EVERYONE]]
        weights, tallies = self.weights * self.is_shown, {}
        for values, feature, bins in zip(x.T, roles.features, self.binning.bins, strict=True):
            cell = bins.assign(values).astype(np.int64, copy=False) * 3 + favourable
            for attribute, group in groupings:
                size = len(attribute.groups) + 1
                counts = _count(weights, (group, cell), (size, len(bins.labels) * 3))
                counts = counts.reshape(size, -1, 3)[..., :UNKNOWN]
                tallies[attribute.name, feature.name] = counts
            # Any attribute's groups add up to everyone, which spares a pass over the rows.
            tallies[EVERYONE.name, feature.name] = counts.sum(0, keepdims=True)
        return Tallies(bins=tallies)

    def tally_groups(self) -> Tallies:
        roles, tallier = self.roles, _GroupTallier(self)
        has_decisions = roles.basis != "score_median"
        return Tallies(
            groups={a.name: tallier.tally(a) for a in (EVERYONE, *roles.attributes)},
            memberships={a.name: self._memberships(a) for a in roles.inferred if has_decisions},
        )

    def _memberships(self, attribute: Inferred) -> Memberships:
        """Probabilities add up to 1, so these fourth moments hold all the lower ones too."""
        chances = attribute.probabilities(self.frame)
        known = ~np.isnan(chances[:, 0])
        groups = len(attribute.groups)
        moments, unknown = np.zeros((2, groups**2, groups**2)), np.zeros(2)
        for side in (NO, YES):
            unknown[side] = self.weights[~known & (self.selected == side)].sum()
            rows = np.flatnonzero(known & (self.selected == side))
            for start in range(0, len(rows), MEMBERSHIP_ROWS):
                batch = rows[start : start + MEMBERSHIP_ROWS]
                p = chances[batch] / chances[batch].sum(1, keepdims=True)
                products = (p[:, :, None] * p[:, None, :]).reshape(len(batch), -1)
                moments[side] += products.T @ (products * self.weights[batch, None])
        return Memberships(moments.reshape(2, *[groups] * 4), unknown)


class _Cells:
    """The rows, divided into groups or into groups by segment."""

    def __init__(
        self, rows: ScoredRows, person: Ints | None, cell: Ints, shape: tuple[int, ...]
    ) -> None:
        self.rows, self.cell, self.shape = rows, cell, shape
        self.unit, self.cell_of_unit = None, cell
        if person is not None:
            self.unit, pairs = pd.factorize(person * prod(shape) + cell)
            self.cell_of_unit = pairs % prod(shape)

    def total(self, terms: Floats, *by: tuple[Ints, int]) -> Floats:
        indexes, sizes = [index for index, _ in by], [size for _, size in by]
        counts = _count(terms, (self.cell, *indexes), (prod(self.shape), *sizes))
        return counts.reshape(*self.shape, *sizes)

    def decisions(self, selected: Floats) -> Decisions:
        rows, side = self.rows, (_three_way(selected), 3)
        heads = self.total(rows.read, side)[..., :UNKNOWN]
        if not rows.roles.has_design:
            return Decisions(heads, heads, None)
        weights = self.total(rows.read * rows.each_weight, side)[..., :UNKNOWN]
        return Decisions(heads, weights, self.person_sums(selected))

    def person_sums(self, values: Floats, per: Floats | None = None) -> PersonSums:
        """For the weighted mean of the values that are not NaN, or their ratio to `per`."""
        rows = people = self.rows.read * ~np.isnan(values)
        values, bottom = np.nan_to_num(values), self.rows.each_weight * (rows > 0)
        top = bottom * values
        squares = top * values
        if per is not None:
            bottom = bottom * np.nan_to_num(per)
        if self.unit is not None:
            rows, bottom, top, squares = (
                np.bincount(self.unit, terms).astype(float, copy=False)
                for terms in (rows, bottom, top, squares)
            )
            people = (rows > 0).astype(float)
        by_person = (1, bottom, top, squares, bottom**2, bottom * top, top**2)
        return PersonSums(
            *(
                _count(terms, [self.cell_of_unit], (prod(self.shape),)).reshape(self.shape)
                for terms in (rows, *(people * each for each in by_person))
            )
        )


class _GroupTallier:
    """Holds what is the same for every attribute."""

    def __init__(self, rows: ScoredRows) -> None:
        self.rows, roles, scale = rows, rows.roles, rows.binning.scale
        self.sides = ((_three_way(rows.selected), 3), (_three_way(rows.outcome), 3))
        self.scores = _ScoreTallier(rows, scale, self.sides[1]) if scale else None
        by_score = self.scores if roles.basis == "score_median" else None
        self.selected = np.where(
            rows.heads > 0, by_score.above if by_score else rows.selected, np.nan
        )
        self.is_recorded = (rows.heads > 0).astype(float)
        self.layers = {a: list(a.layers(rows.frame, self.selected)) for a in rows.binning.axes}
        self.measures = self._measures() if roles.has_design else {}
        self.person = None
        if roles.id_key:
            known, _ = pd.factorize(rows.frame[roles.id_key].to_numpy())
            self.person = np.where(known < 0, len(known) + np.arange(len(known)), known)

    def _measures(self) -> Mapping[Measure, Floats]:
        """The value whose mean each measure is; NaN for the rows that it leaves out."""
        selected, outcome = self.rows.selected, self.rows.outcome
        measures: dict[Measure, Floats] = {
            "base_rate": outcome,
            "tpr": np.where(outcome == YES, selected, np.nan),
            "fpr": np.where(outcome == NO, selected, np.nan),
            "precision": np.where(selected == YES, outcome, np.nan),
            "accuracy": 1 - abs(selected - outcome),
        }
        if self.rows.roles.outcome is None or self.rows.roles.outcome.is_numeric:
            measures = {}
        return measures | (self.scores.measures if self.scores else {})

    def tally(self, attribute: Attribute) -> GroupTallies:
        rows, group, size = self.rows, attribute.codes(self.rows.frame), len(attribute.groups) + 1
        cells = _Cells(rows, self.person, group, (size,))
        heads = cells.total(rows.heads, *self.sides)
        segments = {}
        for axis, layers in self.layers.items() if attribute is not EVERYONE else ():
            shape = (size, len(axis.levels))
            segments[axis] = reduce(
                added,
                (
                    _Cells(rows, self.person, group * shape[1] + level, shape).decisions(selected)
                    for level, selected in layers
                ),
            )
        return GroupTallies(
            heads=heads,
            cells=cells.total(rows.weights, *self.sides) if rows.roles.weight_key else heads,
            decisions=cells.decisions(self.selected),
            recorded=cells.decisions(self.is_recorded),
            left_out=cells.total(rows.left_out) if rows.roles.left_out else np.zeros(size),
            segments=segments,
            scores=self.scores.tally(cells) if self.scores else None,
            designs={name: cells.person_sums(values) for name, values in self.measures.items()},
        )


class _ScoreTallier:
    def __init__(self, rows: ScoredRows, scale: ScoreScale, outcome: tuple[Ints, int]) -> None:
        scores, self.rows, self.outcome = rows.scores, rows, outcome
        self.scored = rows.weights * ~np.isnan(scores)
        self.bins = (
            np.maximum(np.searchsorted(scale.edges, scores, "right") - 1, 0),
            len(scale.edges),
        )
        centred = np.nan_to_num(scores - scale.centre)
        self.terms = [self.scored, self.scored * centred, self.scored * centred**2]
        self.is_ranked = ~np.isnan(rows.all_scores) & (rows.heads > 0)
        self.above = np.where(self.is_ranked, rows.all_scores > scale.cut, np.nan)
        self.measures: dict[Measure, Floats] = {"score": scores - scale.centre, "above": self.above}
        # Only scores near the median need to be told apart; the rest count as above or below it.
        (low, high), ranked = scale.median_window, np.nan_to_num(rows.all_scores)
        near = np.where(ranked < low, -np.inf, np.where(ranked > high, np.inf, ranked))
        self.near, self.near_values = pd.factorize(near)
        self.residual_terms: list[Floats] = []
        self.actual_and_expected: tuple[Floats, Floats] | None = None
        if rows.roles.outcome and scale.predicts_outcome:
            self._compare_with_outcome(scale.predicted_outcome(scores), scale.is_probability)

    def _compare_with_outcome(self, predicted: Floats, is_probability: bool) -> None:
        self.measures["residual"] = residual = self.rows.observed - predicted
        both, known = self.rows.weights * ~np.isnan(residual), np.nan_to_num(residual)
        last = np.nan_to_num(predicted * (1 - predicted)) if is_probability else abs(known)
        self.residual_terms = [both, both * known, both * known**2, both * last]
        if not is_probability:
            self.actual_and_expected = predicted + residual, predicted

    def tally(self, cells: _Cells) -> ScoreTallies:
        def sums(terms: Sequence[Floats]) -> Floats:
            return np.column_stack([cells.total(each) for each in terms])

        near = cells.total(self.rows.weights * self.is_ranked, (self.near, len(self.near_values)))
        groups, codes = np.nonzero(near)
        pair = self.actual_and_expected
        return ScoreTallies(
            scored=cells.total(self.rows.heads * self.is_ranked),
            compared=cells.total(
                self.rows.heads * ~np.isnan(self.rows.scores - self.rows.observed)
            ),
            histogram=cells.total(self.scored, self.bins, self.outcome),
            sums=sums(self.terms),
            near_median=pd.Series(near[groups, codes], [groups, self.near_values[codes]]),
            residuals=sums(self.residual_terms) if self.residual_terms else None,
            actual_to_expected=cells.person_sums(*pair) if pair else None,
        )
