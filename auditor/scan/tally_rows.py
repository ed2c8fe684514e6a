"""Turns scored rows into tallies. With `data.id`, it must be given all of each person's rows."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.models.base import Prediction
from auditor.scan.binning import Binning, ScoreScale, is_favourable, oriented_scores
from auditor.scan.cells import Cells, Design, count_cells, three_way
from auditor.scan.groups import EVERYONE, Attribute
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import (
    NO,
    UNKNOWN,
    YES,
    Decisions,
    GroupTallies,
    Measure,
    ScoreTallies,
    Tallies,
    added,
)

SELECTED, SCORE = "result:selected", "result:score"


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

    def tally_bins(self, columns: Iterable[Floats]) -> Tallies:
        roles, target = self.roles, self.binning.target
        if not target or not self.binning.bins:
            return Tallies()
        favourable = three_way(is_favourable(target, self.observed, self.selected, self.scores))
        groupings = [
            (a, a.codes(self.frame) * 3 + favourable) for a in roles.single_attributes or [EVERYONE]
        ]
        weights, tallies = self.weights * self.is_shown, {}
        for values, feature, bins in zip(columns, roles.features, self.binning.bins, strict=True):
            assigned = bins.assign(values)
            for attribute, cell in groupings:
                size = len(attribute.groups) + 1
                counts = count_cells(weights, (assigned, cell), (len(bins.labels), size * 3))
                counts = counts.reshape(-1, size, 3).swapaxes(0, 1)[..., :UNKNOWN].copy()
                tallies[attribute.name, feature.name] = counts
            # Any attribute's groups add up to everyone, which spares a pass over the rows.
            tallies[EVERYONE.name, feature.name] = counts.sum(0, keepdims=True)
        return Tallies(bins=tallies)

    def tally_groups(self) -> Tallies:
        tallier = _GroupTallier(self)
        return Tallies({a.name: tallier.tally(a) for a in (EVERYONE, *self.roles.attributes)})


class _GroupTallier:
    """Holds what is the same for every attribute."""

    def __init__(self, rows: ScoredRows) -> None:
        self.rows, roles, scale = rows, rows.roles, rows.binning.scale
        self.sides = ((three_way(rows.selected), 3), (three_way(rows.outcome), 3))
        self.scores = _ScoreTallier(rows, scale, self.sides[1]) if scale else None
        by_score = self.scores if roles.basis == "score_median" else None
        self.selected = np.where(
            rows.heads > 0, by_score.above if by_score else rows.selected, np.nan
        )
        self.design = Design(
            rows.read, rows.each_weight, _people_of(roles, rows.frame), roles.has_design
        )
        self.decisions, self.is_by_score = self.design.mean(self.selected), by_score is not None
        self.recorded = self.design.mean(np.sign(rows.heads)) if roles.has_unrecorded else None
        self.layers = {
            axis: [
                (level, self.design.mean(own))
                for level, own in axis.layers(rows.frame, self.selected)
            ]
            for axis in rows.binning.axes
        }
        measures = self._measures() if roles.has_design else {}
        self.measures = {name: self.design.mean(values) for name, values in measures.items()}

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
        cells = Cells(self.design, group, (size,))
        heads = cells.total(rows.heads, *self.sides)
        if rows.roles.has_design or self.is_by_score:
            decisions = cells.decisions(self.decisions)
        else:
            decisions = Decisions(decided := heads.sum(2)[:, :UNKNOWN], decided, None)
        segments, recorded_in = {}, {}
        for axis, layers in self.layers.items() if attribute is not EVERYONE else ():
            shape = (size, len(axis.levels))
            by_layer = (
                Cells(self.design, group * shape[1] + level, shape).decisions(own)
                for level, own in layers
            )
            segments[axis] = reduce(added, by_layer)
            if self.recorded and axis.kind != "stage":
                in_level = Cells(self.design, group * shape[1] + layers[0][0], shape)
                recorded_in[axis] = in_level.decisions(self.recorded)
        weights = cells.total(rows.weights, *self.sides) if rows.roles.weight_key else heads
        if self.recorded:
            recorded = cells.decisions(self.recorded)
        else:
            recorded = Decisions(
                np.outer(heads.sum((1, 2)), [0, 1]), np.outer(weights.sum((1, 2)), [0, 1]), None
            )
        return GroupTallies(
            heads=heads,
            cells=weights,
            decisions=decisions,
            recorded=recorded,
            recorded_in=recorded_in,
            left_out=cells.total(rows.left_out) if rows.roles.left_out else np.zeros(size),
            segments=segments,
            scores=self.scores.tally(cells) if self.scores else None,
            designs={name: cells.person_sums(mean) for name, mean in self.measures.items()},
        )


def _people_of(roles: ColumnRoles, frame: pd.DataFrame) -> Ints | None:
    """Codes from 0. A row without an id is a person of its own."""
    if roles.id_key is None:
        return None
    person, known = pd.factorize(frame[roles.id_key].to_numpy())
    person[person < 0] = len(known) + np.arange(np.count_nonzero(person < 0))
    return person


class _ScoreTallier:
    def __init__(self, rows: ScoredRows, scale: ScoreScale, outcome: tuple[Ints, int]) -> None:
        scores, self.rows, self.outcome = rows.scores, rows, outcome
        self.scored = rows.weights * ~np.isnan(scores)
        # Among so many edges, scores in order are found several times as fast.
        order, bins = np.argsort(scores), np.empty(len(scores), np.int64)
        bins[order] = np.searchsorted(scale.edges[1:], scores[order], "right")
        self.bins = bins, len(scale.edges)
        centred = np.nan_to_num(scores - scale.centre)
        self.terms = [self.scored, self.scored * centred, self.scored * centred**2]
        self.is_ranked = ~np.isnan(rows.all_scores) & (rows.heads > 0)
        self.ranked = rows.weights * self.is_ranked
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

    def tally(self, cells: Cells) -> ScoreTallies:
        def sums(terms: Sequence[Floats]) -> Floats:
            return np.column_stack([cells.total(each) for each in terms])

        near = cells.total(self.ranked, (self.near, len(self.near_values)))
        groups, codes = np.nonzero(near)
        pair = self.actual_and_expected
        return ScoreTallies(
            scored=cells.total(self.rows.heads * self.is_ranked)
            if self.rows.roles.weight_key
            else near.sum(1),
            histogram=cells.total(self.scored, self.bins, self.outcome),
            sums=sums(self.terms),
            near_median=pd.DataFrame(
                {"group": groups, "score": self.near_values[codes], "weight": near[groups, codes]}
            ),
            residuals=sums(self.residual_terms) if self.residual_terms else None,
            actual_to_expected=cells.person_sums(cells.design.mean(*pair)) if pair else None,
        )
