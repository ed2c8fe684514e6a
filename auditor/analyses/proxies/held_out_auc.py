"""Telling a group from its reference by binned values, scored on people that were held out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.stats.basic import aucs, divide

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
class Tally:
    """One group's rows under several codings that have the same number of bins."""

    codes: Ints
    """Codings by rows. Rows are in random order, and dealt to the folds in turn."""
    counts: Floats
    """Folds by codings by bins."""
    ranked: bool
    """The bins are a number's ranks, so that neighbours are alike."""

    @classmethod
    def of(cls, codes: Ints, bins: int, *, ranked: bool = False) -> Self:
        codings, rows = codes.shape
        first = (np.arange(rows) % FOLDS * codings + np.arange(codings)[:, None]) * bins
        counts = np.bincount((first + codes).ravel(), minlength=FOLDS * codings * bins)
        return cls(codes, counts.reshape(FOLDS, codings, bins).astype(float), ranked)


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
    return (ours - theirs) / (ours + theirs + 2 / fewest)


def separate(group: Tally, reference: Tally, first_fold: int = 0) -> Separation:
    """The mean AUC of the folds from `first_fold` on, each ranked by what all the others show."""
    ours, theirs = group.counts[first_fold:], reference.counts[first_fold:]
    scores = bin_scores(
        group.counts.sum(0) - ours, reference.counts.sum(0) - theirs, ranked=group.ranked
    )
    order = np.argsort(scores, kind="stable")
    return from_counts(np.take_along_axis(ours, order, -1), np.take_along_axis(theirs, order, -1))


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
    plain_z = np.nan_to_num(divide(auc - 0.5, np.sqrt(np.maximum(variance, chance))))
    # Folds learn from each other. Near chance that doubles the variance of all five together;
    # it fades as the ranking stops depending on who was held out.
    shared = (folds - 1) / (FOLDS - 1)
    variance *= 1 + shared / (1 + (plain_z / 4) ** 2)
    # No overlap among n people still leaves room for 3 in n to overlap.
    floor = 0.75 / np.minimum(n_ours, n_theirs).sum(0)
    return Separation(auc, np.maximum(np.sqrt(variance), floor), plain_z / np.sqrt(1 + shared))
