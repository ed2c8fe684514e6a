"""Permutation sampling of Shapley values (Štrumbelj and Kononenko, 2014), one person at a time.

Everybody takes the same walks, each from one background row in one order and its reverse: common
random numbers. So a person's values depend on their own row, and not on who else is explained.
"""

import numpy as np

from auditor.analyses.attribution.permutation_shap import METHOD
from auditor.arrays import Floats, Ints
from auditor.models.base import CELLS_PER_CALL, Attribution, Predictor

FEWEST_WALKS = 8
# Walks are doubled until no standard error is over this share of the person's largest value.
PRECISION = 0.1
PEOPLE_TO_CALIBRATE = 24


class SharedWalks:
    def __init__(
        self,
        predictor: Predictor,
        background: Floats,
        typical: Floats,
        rng: np.random.Generator,
    ) -> None:
        """`typical` rows are like those that will be explained."""
        self._predictor, self._starts = predictor, background
        self._direction = predictor.description.direction
        self._start_outputs = self._output(background)
        inputs = np.arange(len(predictor.columns))
        self._turns = rng.permuted(np.tile(inputs, (len(background), 1)), axis=1)
        self.size = len(background)
        # Most of a walk's noise is the luck of its background row, which is alike for everyone.
        typical = typical[:PEOPLE_TO_CALIBRATE]
        usual = self._credits(typical, self._output(typical), np.arange(self.size)).mean(axis=0)
        self._luck = usual - usual.mean(axis=0)

    def explain(self, x: Floats, scores: Floats, walks: int) -> tuple[Attribution, Floats]:
        """From at least so many walks a row; with a standard error for every value."""
        values, errors = np.zeros(x.shape), np.zeros(x.shape)
        columns, outputs = self._predictor.columns, self._direction * scores
        sums, squares = np.zeros((2, len(x), len(columns)))
        unsure, taken, walks = np.arange(len(x)), 0, min(max(walks, FEWEST_WALKS), self.size)
        while len(unsure) and taken < walks:
            chosen = np.arange(taken, walks)
            step = max(1, CELLS_PER_CALL // (len(chosen) * len(columns)))
            for rows in np.split(unsure, range(step, len(unsure), step)):
                credits = self._credits(x[rows], outputs[rows], chosen) - self._luck[chosen]
                sums[rows] += credits.sum(axis=1)
                squares[rows] += (credits**2).sum(axis=1)
            mean = sums[unsure] / walks
            error = np.sqrt((squares[unsure] / walks - mean**2).clip(0) / max(walks - 1, 1))
            values[np.ix_(unsure, columns)], errors[np.ix_(unsure, columns)] = mean, error
            unsure = unsure[error.max(axis=1) > PRECISION * np.abs(mean).max(axis=1)]
            taken, walks = walks, min(2 * walks, self.size)
        units, baseline = self._predictor.description.units, float(self._start_outputs.mean())
        return Attribution(METHOD, units, baseline, values), errors

    def _output(self, x: Floats) -> Floats:
        return self._direction * self._predictor.predict(x).score

    def _credits(self, x: Floats, outputs: Floats, walks: Ints) -> Floats:
        """By person, walk and input. A walk's credits add up to its end less its start."""
        inputs = self._turns.shape[1]
        person, walk = np.repeat(np.arange(len(x)), len(walks)), np.tile(walks, len(x))
        step = max(1, CELLS_PER_CALL // (2 * inputs * x.shape[1]))
        batches = (slice(first, first + step) for first in range(0, len(person), step))
        credits = [self._walked(x[person[b]], outputs[person[b]], walk[b]) for b in batches]
        return np.concatenate(credits).reshape(len(x), len(walks), inputs)

    def _walked(self, ends: Floats, end_outputs: Floats, walk: Ints) -> Floats:
        starts, turns, inputs = self._starts[walk], self._turns[walk], self._turns.shape[1]
        turn_of_column = np.zeros(ends.shape, np.int32)
        turn_of_column[:, self._predictor.columns] = turns
        switched = turn_of_column[:, np.newaxis] < np.arange(1, inputs)[:, np.newaxis]

        def changes(origin: Floats, target: Floats, first: Floats, last: Floats) -> Floats:
            between = np.where(switched, target[:, np.newaxis], origin[:, np.newaxis])
            seen = self._output(between.reshape(-1, ends.shape[1])) if inputs > 1 else np.empty(0)
            path = np.column_stack([first, seen.reshape(len(walk), inputs - 1), last])
            return np.take_along_axis(np.diff(path, axis=1), turns, axis=1)

        there = changes(starts, ends, self._start_outputs[walk], end_outputs)
        return (there - changes(ends, starts, end_outputs, self._start_outputs[walk])) / 2
