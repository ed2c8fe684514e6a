"""Cross-validated AUC, as a classifier two-sample test (Lopez-Paz and Oquab, 2017).

A group is told from its reference by binned values, and scored on people that were held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from auditor.analyses.inputs import ProbabilityWeights
from auditor.arrays import Floats, Ints
from auditor.stats.basic import aucs, divide, placements

FOLDS = 5
RANK_BINS = 32
"""A number's code is its rank in this many steps; the code after the last is for missing."""


@dataclass(frozen=True)
class Separation:
    """One value for each way of coding the rows."""

    auc: Floats
    standard_error: Floats
    z: Floats
    """How many standard errors above chance, cautious enough to test with."""


@dataclass(frozen=True)
class Latent:
    """A group that is known only by probabilities. Each fold has a regression of its own."""

    folds: Sequence[ProbabilityWeights]
    place: int

    @cached_property
    def weights(self) -> Floats:
        """For each row. A fold's add up to its effective number of people."""
        weights = np.empty(sum(len(fold.probabilities) for fold in self.folds))
        for first, fold in enumerate(self.folds):
            weights[first::FOLDS] = fold.weights[self.place] * fold.effective_people[self.place]
        return weights


@dataclass(frozen=True)
class Tally:
    """One group's rows under several codings that have the same number of bins."""

    codes: Ints
    """Codings by rows. Rows are in random order, and dealt to the folds in turn."""
    counts: Floats
    """Folds by codings by bins."""
    ranked: bool
    """The bins are a number's ranks, so that neighbours are alike."""
    latent: Latent | None = None
    """Its counts are then estimates, and may be negative."""

    @classmethod
    def of(cls, codes: Ints, bins: int, latent: Latent | None, *, ranked: bool = False) -> Self:
        codings, rows = codes.shape
        first = (np.arange(rows) % FOLDS * codings + np.arange(codings)[:, None]) * bins
        weights = np.tile(latent.weights, codings) if latent else None
        counts = np.bincount((first + codes).ravel(), weights, FOLDS * codings * bins)
        return cls(codes, counts.reshape(FOLDS, codings, bins).astype(float), ranked, latent)


def bin_scores(group: Floats, reference: Floats, *, ranked: bool) -> Floats:
    """From -1, a bin of the reference's, to 1, one of the group's. Thin bins shrink towards 0."""
    sizes = group.sum(-1, keepdims=True), reference.sum(-1, keepdims=True)
    fewest = np.minimum(*sizes)
    ours, theirs = group / sizes[0], reference / sizes[1]
    if ranked:
        # The fewer the people, the further a bin borrows from its neighbours.
        steps = np.arange(RANK_BINS) / RANK_BINS
        kernel = np.eye(RANK_BINS + 1)
        kernel[:-1, :-1] = np.exp(-fewest.mean() * (steps - steps[:, None]) ** 2 / 2)
        ours, theirs = ours @ kernel, theirs @ kernel
    ours, theirs = ours.clip(0), theirs.clip(0)
    return (ours - theirs) / (ours + theirs + 2 / fewest)


def separate(group: Tally, reference: Tally, first_fold: int = 0) -> Separation:
    """The mean AUC of the folds from `first_fold` on, each ranked by what all the others show."""
    ours, theirs = group.counts[first_fold:], reference.counts[first_fold:]
    scores = bin_scores(
        group.counts.sum(0) - ours, reference.counts.sum(0) - theirs, ranked=group.ranked
    )
    return scored(group, reference, scores, first_fold)


def scored(group: Tally, reference: Tally, scores: Floats, first_fold: int = 0) -> Separation:
    """`scores` ranks the bins, for so many folds from `first_fold` on."""
    folds = range(first_fold, first_fold + len(scores))
    order = np.argsort(scores, kind="stable")
    ours, theirs = (np.take_along_axis(t.counts[folds], order, -1) for t in (group, reference))
    if group.latent is None or reference.latent is None:
        return from_counts(ours, theirs)
    beats, beaten_by = placements(theirs), 1 - placements(ours)
    variance = np.zeros(len(group.codes))
    for k, fold in enumerate(folds):
        regression = group.latent.folds[fold]
        rank = np.take_along_axis(np.argsort(order[k]), group.codes[:, fold::FOLDS], -1)
        # DeLong's variance, with each person on both sides as far as the weights say.
        influence = sum(
            regression.residuals(np.take_along_axis(placed[k], rank, -1).T).T
            * regression.weights[side.place]
            for placed, side in ((beats, group.latent), (beaten_by, reference.latent))
        )
        variance += np.square(influence).sum(axis=-1) / len(folds) ** 2
    auc = (np.vecdot(ours, beats) / ours.sum(-1)).mean(0).clip(0, 1)
    return _separation(auc, variance, variance, np.minimum(ours.sum(-1), theirs.sum(-1)))


def from_counts(ours: Floats, theirs: Floats) -> Separation:
    """From held-out counts by fold, coding and ascending score."""
    folds = len(ours)
    areas, errors = aucs(ours, theirs)
    auc, variance = areas.mean(0), (errors**2).sum(0) / folds**2
    n_ours, n_theirs = ours.sum(-1), theirs.sum(-1)
    people, both = n_ours + n_theirs, ours + theirs
    # Mann and Whitney's variance under chance, which a lucky handful of people cannot shrink.
    untied = (people**3 - np.vecdot(both * both, both)) / (people * (people - 1))
    chance = (untied / (12 * n_ours * n_theirs)).sum(0) / folds**2
    return _separation(auc, variance, chance, np.minimum(n_ours, n_theirs))


def _separation(auc: Floats, variance: Floats, chance: Floats, fewest: Floats) -> Separation:
    """`fewest` holds the people on the smaller side, by fold and coding."""
    plain_z = np.nan_to_num(divide(auc - 0.5, np.sqrt(np.maximum(variance, chance))))
    # Folds learn from each other. Near chance that doubles the variance of all five together;
    # it fades as the ranking stops depending on who was held out.
    shared = (len(fewest) - 1) / (FOLDS - 1)
    variance = variance * (1 + shared / (1 + (plain_z / 4) ** 2))
    # No overlap among n people still leaves room for 3 in n to overlap.
    floor = 0.75 / fewest.sum(0)
    return Separation(auc, np.maximum(np.sqrt(variance), floor), plain_z / np.sqrt(1 + shared))
