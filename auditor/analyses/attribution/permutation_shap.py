"""Shapley values by permutation sampling (Štrumbelj and Kononenko, 2010), from `predict` alone.

A walk goes from one row to another, a feature at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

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
    output: Output, columns: Ints, start: WalkEnds, end: WalkEnds, rng: np.random.Generator
) -> Floats:
    """Each feature's credit for each pair; a pair's credits add up to end minus start.

    The features among `columns` switch from the start's value to the end's in random order, and
    again in the reverse order. Averaging the two is exact for interactions of two features.
    """
    credits = np.zeros(start.x.shape)
    step = max(1, CELLS_PER_CALL // (calls_per_pair(len(columns)) * start.x.shape[1]))
    for first in range(0, len(credits), step):
        batch = slice(first, first + step)
        credits[batch] = _walk_batch(output, columns, start[batch], end[batch], rng)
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
    output: Output, columns: Ints, start: WalkEnds, end: WalkEnds, rng: np.random.Generator
) -> Floats:
    moves, turn = _turns(columns, start, end, rng)
    stops = np.arange(moves.shape[1] + 1)
    unknown = (stops > 0) & (stops < moves.sum(axis=1, keepdims=True))
    pair, stop = np.argwhere(unknown).T
    switched = (turn[:, np.newaxis, :] < stops[:, np.newaxis])[pair, stop]

    def changes(origin: WalkEnds, target: WalkEnds) -> Floats:
        seen = np.where(stops == 0, origin.output[:, np.newaxis], target.output[:, np.newaxis])
        if len(pair):
            between = origin.x[pair]
            np.copyto(between, target.x[pair], where=switched)
            seen[unknown] = output(between)
        return np.take_along_axis(np.diff(seen, axis=1), turn, axis=1)

    # Walking back in the same order passes the same rows as walking there in the reverse order.
    return np.where(moves, (changes(start, end) - changes(end, start)) / 2, 0)


def sampled_shap(
    predictor: Predictor, rows: WalkEnds, background: Floats, walks: int, rng: np.random.Generator
) -> tuple[Attribution, Floats]:
    """Interventional SHAP values and each feature's standard error, from `walks` pairs a row.

    `rows` come with their scores. There must be two walks or more.
    """
    people = len(rows.x)
    background = background[: max(2, people * walks // WALKS_PER_BACKGROUND_ROW)]
    size = len(background)
    person = np.repeat(np.arange(people), walks)
    rounds = np.tile(np.arange(size), (-(-len(person) // size), 1))
    partner = rng.permuted(rounds, axis=1).ravel()[: len(person)]
    starts = WalkEnds(background, predictor.predict(background).score)
    credits = walk(
        lambda x: predictor.predict(x).score, predictor.columns, starts[partner], rows[person], rng
    )
    direction = predictor.description.direction
    values, error = _without_partner_effects(direction * credits, person, partner)
    baseline = direction * float(starts.output.mean())
    return Attribution(METHOD, predictor.description.units, baseline, values), error


def _without_partner_effects(credits: Floats, person: Ints, partner: Ints) -> tuple[Floats, Floats]:
    """Least squares for credit = person's value + partner's effect, the effects summing to zero.

    Most of the noise in a few walks is the luck of the partners drawn. Other people met the same
    partners, so it can be taken out, and every row is explained against the whole background.
    """
    people, size = int(person.max()) + 1, int(partner.max()) + 1
    walks = len(person) // people
    met = np.zeros((people, size))
    np.add.at(met, (person, partner), 1)
    means = credits.reshape(people, walks, -1).mean(axis=1)
    totals = np.zeros((size, credits.shape[1]))
    np.add.at(totals, partner, credits - means[person])
    shared = met.T @ met / walks
    inverse = np.linalg.pinv(np.diag(met.sum(axis=0)) - shared, 1e-10, hermitian=True)
    effects = inverse @ totals
    values = means - met @ effects / walks
    residuals = credits - values[person] - effects[partner]
    of_a_walk = (residuals**2).sum(axis=0) / max(len(person) - people - size + 1, 1)
    # The partners' effects are estimates too, which adds to the error of a mean of walks.
    return values, np.sqrt(of_a_walk / walks * (1 + (inverse * shared).sum() / people))
