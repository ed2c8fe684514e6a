"""Shapley values by permutation sampling (Štrumbelj and Kononenko, 2010), from `predict` alone.

A walk goes from one row to another, a feature at a time.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from auditor.analyses.attribution.person_values import Meetings, log_odds, probability, sharpened
from auditor.arrays import Bools, Floats, Ints
from auditor.models.base import CELLS_PER_CALL, Attribution, Predictor

METHOD = "permutation sampler"

# A background row's own effect is estimated from its walks, so each needs several.
WALKS_PER_BACKGROUND_ROW = 8

Output = Callable[[Floats], Floats]


@dataclass(frozen=True)
class WalkEnds:
    """Rows, with what the model is already known to give for each."""

    x: Floats
    output: Floats

    def __getitem__(self, rows: Ints | slice) -> "WalkEnds":
        return WalkEnds(self.x[rows], self.output[rows])


def calls_per_pair(inputs: int) -> int:
    """At most this many rows are scored for one pair; fewer where its two rows agree."""
    return max(2 * (inputs - 1), 1)


def walk(
    output: Output,
    columns: Ints,
    start: WalkEnds,
    end: WalkEnds,
    rng: np.random.Generator,
    scales: Sequence[Output] = (np.asarray,),
) -> Floats:
    """Credits by scale of the output, pair and feature. A pair's add up to end minus start.

    The features among `columns` switch from the start's value to the end's in random order, and
    again in the reverse order. Averaging the two is exact for interactions of two features.
    """
    credits = np.zeros((len(scales), *start.x.shape))
    step = max(1, CELLS_PER_CALL // (calls_per_pair(len(columns)) * start.x.shape[1]))
    for first in range(0, len(start.x), step):
        batch = slice(first, first + step)
        credits[:, batch] = _walk_batch(output, columns, start[batch], end[batch], rng, scales)
    return credits


def _turns(
    columns: Ints, start: WalkEnds, end: WalkEnds, rng: np.random.Generator
) -> tuple[Bools, Ints]:
    """For each pair, the features that move, and when each takes its turn."""
    # By their bits: a blank and a code such as -999 are different NaNs, and reach a model so.
    moves = start.x.view(np.int64) != end.x.view(np.int64)
    moves &= np.isin(np.arange(moves.shape[1]), columns)
    # Features that cannot change anything take the last turns, where no model call is made.
    turn = np.where(moves, rng.random(moves.shape), 1).argsort(axis=1).argsort(axis=1)
    return moves, turn


def walk_sums(
    output: Output,
    columns: Ints,
    start: WalkEnds,
    end: WalkEnds,
    terms: tuple[Floats, Floats],
    rng: np.random.Generator,
) -> Floats:
    """`walk` where the output is a function of the sum of these terms, of starts and of ends."""
    moves, turn = _turns(columns, start, end, rng)
    steps = np.empty(turn.shape)
    np.put_along_axis(steps, turn, terms[1] - terms[0], axis=1)
    passed = np.cumsum(steps, axis=1)
    has_arrived = np.arange(1, moves.shape[1] + 1) >= moves.sum(axis=1, keepdims=True)

    def changes(origin: WalkEnds, target: WalkEnds, sums: Floats) -> Floats:
        seen = np.where(has_arrived, target.output[:, np.newaxis], output(sums))
        return np.take_along_axis(np.diff(seen, prepend=origin.output[:, np.newaxis]), turn, axis=1)

    there = changes(start, end, terms[0].sum(axis=1, keepdims=True) + passed)
    back = changes(end, start, terms[1].sum(axis=1, keepdims=True) - passed)
    return np.where(moves, (there - back) / 2, 0)


def _walk_batch(
    output: Output,
    columns: Ints,
    start: WalkEnds,
    end: WalkEnds,
    rng: np.random.Generator,
    scales: Sequence[Output],
) -> Floats:
    moves, turn = _turns(columns, start, end, rng)
    stops = np.arange(moves.shape[1] + 1)
    unknown = (stops > 0) & (stops < moves.sum(axis=1, keepdims=True))
    pair, stop = np.argwhere(unknown).T
    # Flipping the bits in which the ends differ turns either's value into the other's.
    flips = np.ascontiguousarray(start.x.view(np.int64) ^ end.x.view(np.int64))[pair]
    flips *= turn.astype(np.int32)[pair] < stop[:, np.newaxis].astype(np.int32)

    def changes(origin: WalkEnds, target: WalkEnds) -> Floats:
        seen = np.where(stops == 0, origin.output[:, np.newaxis], target.output[:, np.newaxis])
        if len(pair):
            between = np.ascontiguousarray(origin.x).view(np.int64)[pair]
            between ^= flips
            seen[unknown] = output(between.view(np.float64))
        return np.take_along_axis(np.diff([scale(seen) for scale in scales]), turn[np.newaxis], 2)

    # Walking back in the same order passes the same rows as walking there in the reverse order.
    return np.where(moves, (changes(start, end) - changes(end, start)) / 2, 0)


class Sampled(NamedTuple):
    attribution: Attribution
    error: Floats
    """Each feature's root mean squared error for one person."""
    unbiased: Floats
    """Noisier than the attribution's values for one person, and right on average over many."""


def sampled_shap(
    predictor: Predictor, rows: WalkEnds, background: Floats, walks: int, rng: np.random.Generator
) -> Sampled:
    """Interventional SHAP values from `walks` pairs a row.

    `rows` come with their scores. There must be two walks or more.
    """
    people, about = len(rows.x), predictor.description
    background = background[: max(2, people * walks // WALKS_PER_BACKGROUND_ROW)]
    person = np.repeat(np.arange(people), walks)
    partner = _partners(people, walks, len(background), rng)
    starts = WalkEnds(background, predictor.predict(background).score)
    scales = (np.asarray, log_odds) if about.units == "probability" else (np.asarray,)
    route = predictor.columns, starts[partner], rows[person]
    # A copy of the generator gives `walk_sums` the very orders that `walk` takes.
    same_orders, meetings = deepcopy(rng), Meetings(partner, walks)
    credits = walk(lambda x: predictor.predict(x).score, *route, rng, scales)
    plain = meetings.fit(credits[0])
    values, error = plain.values, plain.error
    if about.units == "probability":
        of_log_odds = meetings.fit(credits[1])
        steps = of_log_odds.values[person] + of_log_odds.effects[partner]
        expected = _credits_of_steps(steps, *route, same_orders)
        missed = meetings.fit(credits[0] - expected)
        values, error = sharpened(plain, of_log_odds, missed, starts.output, rows.output)
    baseline = about.direction * float(starts.output.mean())
    attribution = Attribution(METHOD, about.units, baseline, about.direction * values)
    return Sampled(attribution, error, about.direction * plain.values)


def _credits_of_steps(
    steps: Floats, columns: Ints, start: WalkEnds, end: WalkEnds, rng: np.random.Generator
) -> Floats:
    """In probability, if each feature added just its step to the log-odds of the pair's start."""
    terms = np.zeros(steps.shape)
    terms[:, 0] = log_odds(start.output)  # Only their sum counts.
    credits = walk_sums(probability, columns, start, end, (terms, terms + steps), rng)
    return np.where(steps == 0, 0, credits)


def _partners(people: int, walks: int, size: int, rng: np.random.Generator) -> Ints:
    """Dealt in rounds that each use every background row, so that nobody meets one twice."""
    people_a_round = -(-size // walks)
    rounds = rng.permuted(np.tile(np.arange(size), (-(-people // people_a_round), 1)), axis=1)
    return rounds[:, np.arange(people_a_round * walks) % size].ravel()[: people * walks]
