"""Permutation sampling of Shapley values (Štrumbelj and Kononenko, 2010), between two groups.

Walks go from a reference's rows to a group's, and give each feature's mean credit with its
variance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from auditor.analyses.attribution.additive import Additive
from auditor.analyses.attribution.permutation_shap import WalkEnds, walk, walk_sums
from auditor.analyses.attribution.variance_reduction import Lines, slopes, weighted_variance
from auditor.analyses.encodings import with_sums
from auditor.analyses.inputs import Comparison, Group, ModelData
from auditor.analyses.row_sampling import by_score, spread_by_weight, spread_over
from auditor.arrays import Floats, Ints, generator
from auditor.models.base import Prediction, Predictor
from auditor.stats.basic import Z, divide
from auditor.threads import on_threads

MOST_PAIRS = 10_000
ROWS_FOR_JOINT_SPREAD = 2_000
CELLS_A_BLOCK = 2**16
# A slope that is fitted only where a holder happened to be walked would lose all the others.
FEWEST_HOLDERS_EXPECTED = 5
# Noise half as large as what the number of people leaves open widens an interval by an eighth.
NOISE_BESIDE_PEOPLE = 0.5

Sets = Sequence[Sequence[int]]


def output_of(data: ModelData, prediction: Prediction) -> Floats:
    if prediction.decision is None:
        return data.predictor.description.direction * prediction.score
    return prediction.decision.astype(float)


@dataclass(frozen=True)
class Side:
    """One group's rows, and what is known of their features without a model."""

    rows: Ints
    weights: Floats | None
    """With probabilities, those of the regression. Both sides then have the same rows."""
    people: int
    mean: Floats
    variance: Floats
    holders: Floats
    """The share of draws that differ from each feature's usual value."""
    deviations: Floats
    """From the group's mean, for the first rows; with probabilities, for all of them."""
    scores: Floats

    @cached_property
    def _by_score(self) -> Ints:
        return by_score(self.scores)

    def draw(self, size: int, rng: np.random.Generator) -> Ints:
        """Places among its rows, spread over their scores."""
        if self.weights is None:
            return spread_over(self._by_score, size, rng)
        return spread_by_weight(self.scores, self.weights, size, rng)

    def signs(self, places: Ints) -> Floats:
        """Rows are drawn by the size of their weights. This is what then makes a mean of them."""
        assert self.weights is not None
        return np.sign(self.weights[places]) * np.abs(self.weights).sum()


def sides_of(data: ModelData, comparison: Comparison, lines: Lines) -> Iterator[Side]:
    if comparison.membership is None:
        yield from (_side_of(data, group.rows, lines) for group in comparison.groups)
        return
    rows = comparison.reference.rows
    membership, values = comparison.membership[rows], lines(data.x[rows])
    residuals = membership.residuals(values)
    for group in comparison.groups:
        weights, people = membership.weights[group.place], membership.effective_people[group.place]
        holders = np.abs(weights) @ (values != 0) / np.abs(weights).sum()
        yield Side(
            rows,
            weights,
            int(people),
            mean=weights @ values,
            variance=residuals.var(0),
            holders=holders,
            deviations=residuals,
            scores=data.prediction.score[rows],
        )


def _side_of(data: ModelData, rows: Ints, lines: Lines) -> Side:
    """In blocks that stay in the processor's cache, summed about the first rows' mean."""
    first = lines(data.x[rows[:ROWS_FOR_JOINT_SPREAD]])
    centre, people = first.mean(axis=0), len(rows)

    def sums(block: Ints) -> Floats:
        values = lines(data.x[block])
        holders = np.count_nonzero(values, axis=0)
        values -= centre
        return np.array([values.sum(axis=0), np.einsum("rf,rf->f", values, values), holders])

    blocks = np.array_split(rows, ceil(people * len(centre) / CELLS_A_BLOCK))
    excess, squares, holders = np.sum(list(on_threads(sums, blocks)), axis=0) / people
    mean, variance = centre + excess, np.maximum(squares - excess**2, 0) * people / (people - 1)
    scores = data.prediction.score[rows]
    return Side(rows, None, people, mean, variance, holders, first - mean, scores)


@dataclass(frozen=True)
class Walker:
    data: ModelData
    lines: Lines
    predictor: Predictor
    outputs: Floats

    def credits(self, starts: Ints, ends: Ints, rng: np.random.Generator) -> Floats:
        data, form = self.data, self.predictor
        start, end = (WalkEnds(data.x[rows], self.outputs[rows]) for rows in (starts, ends))
        route = data.predictor.columns, start, end
        if isinstance(form, Additive):
            terms = form.terms(start.x), form.terms(end.x)
            return walk_sums(lambda s: output_of(data, form.from_sums(s)), *route, terms, rng)
        return walk(lambda x: output_of(data, data.predictor.predict(x)), *route, rng)[0]


class Walks:
    """The pairs walked so far from a reference to a group."""

    def __init__(self, walker: Walker, group: Group, end: Side, start: Side) -> None:
        self._walker, self.end, self.start = walker, end, start
        self._rng = generator(walker.data.seed, "gap", group.attribute, group.name)
        self._starts = self._ends = np.empty(0, np.int64)
        self._credits = np.empty((0, len(walker.data.features)))

    @property
    def pairs(self) -> int:
        return len(self._credits)

    def add(self, pairs: int) -> None:
        starts, ends = (side.draw(pairs, self._rng) for side in (self.start, self.end))
        credits = self._walker.credits(self.start.rows[starts], self.end.rows[ends], self._rng)
        self._starts, self._ends = np.append(self._starts, starts), np.append(self._ends, ends)
        self._credits = np.vstack([self._credits, credits])

    def estimate(self, sets: Sets = ()) -> tuple[Floats, Floats, Floats]:
        """For each feature, then each set: its credit, the variance, and that of one pair."""
        pairs, drawn = self.pairs, ((self.end, self._ends), (self.start, self._starts))
        at_end, at_start = (
            self._walker.lines(self._walker.data.x[side.rows[places]]) - side.mean
            for side, places in drawn
        )
        # The pairs differ in a feature by a little more or less than the whole groups do.
        excess = at_end - at_start
        is_common = pairs * (self.end.holders + self.start.holders) >= FEWEST_HOLDERS_EXPECTED
        slope = slopes(excess, self._credits) * (is_common | self._has_met_everyone)
        corrected = with_sums(self._credits - slope * excess, sets)
        if self.end.weights is not None:
            signs = self.end.signs(self._ends) * self.start.signs(self._starts)
            middle = corrected.mean(axis=0)
            corrected = middle + signs[:, np.newaxis] * (corrected - middle)
        residuals = (corrected - corrected.mean(axis=0)) / np.sqrt(pairs * (pairs - 2))
        of_pairs = (residuals**2).sum(axis=0)
        # Pairs that share a person are alike, so errors are clustered by the person on each side.
        clustered = sum(_clustered(residuals, places) for _, places in drawn) - of_pairs
        of_people, lacking = self._of_people(slope, sets, residuals, (at_end, -at_start))
        variance = np.maximum(clustered + of_people, of_pairs) + lacking
        # The slope is uncertain too, which matters where few pairs span the feature's range.
        stray = np.nan_to_num(divide(excess.mean(axis=0) ** 2, excess.var(axis=0)))
        variance += with_sums(of_pairs[: len(slope)] * stray, sets)
        return corrected.mean(axis=0), variance, of_pairs * pairs

    @property
    def _has_met_everyone(self) -> bool:
        return self.end.weights is None and self.pairs >= max(self.end.people, self.start.people)

    def _of_people(
        self, slope: Floats, sets: Sets, residuals: Floats, deviations: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        """The variance that the lines take from who is in the data, and what to add for luck."""
        end, start = self.end, self.start
        if end.weights is not None and start.weights is not None:
            contrast, lines = end.weights - start.weights, with_sums(slope * end.deviations, sets)
            shared = sum(
                (residuals * contrast[places, np.newaxis] * lines[places]).sum(axis=0)
                for places in (self._ends, self._starts)
            )
            return weighted_variance(contrast, lines) + 2 * shared, np.zeros(lines.shape[1])
        spreads, variance = [], np.zeros(residuals.shape[1])
        for side, deviation in zip((end, start), deviations, strict=True):
            joint = [(side.deviations[:, own] @ slope[own]).var(ddof=1) for own in map(list, sets)]
            spreads.append(np.append(slope**2 * side.variance, joint))
            shared = (residuals * with_sums(slope * deviation, sets)).sum(axis=0)
            variance += (spreads[-1] + 2 * shared) / side.people
        # A small group often lacks a rare value by luck, so its spread is at least the pooled one.
        lacking = (spreads[1] - spreads[0]) * (1 / end.people - 1 / start.people)
        return variance, np.maximum(lacking, 0)

    def pairs_wanted(self, precision: float, sets: Sets) -> int:
        """How many more would make every interval that narrow, or as narrow as people allow."""
        _, variance, of_a_pair = self.estimate(sets)
        of_people = variance - of_a_pair / self.pairs
        noise = np.maximum((precision / Z) ** 2 - of_people, NOISE_BESIDE_PEOPLE**2 * of_people)
        return int(np.clip((of_a_pair / noise).max(), self.pairs, MOST_PAIRS)) - self.pairs


def _clustered(residuals: Floats, people: Ints) -> Floats:
    order = np.argsort(people)
    sums = np.add.reduceat(residuals[order], np.unique(people[order], return_index=True)[1])
    return (sums**2).sum(axis=0) * len(sums) / (len(sums) - 1)
