"""Counts and sums over every row, which add up across partitions."""

from collections.abc import Sequence
from functools import partial, reduce
from math import prod
from typing import Any, Literal

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.data.dataset import Partition
from auditor.models.base import Prediction, Predictor
from auditor.scan.binning import Binning, ScoreScale, is_favourable, oriented_scores
from auditor.scan.bins import Bins
from auditor.scan.count import Mapper
from auditor.scan.groups import EVERYONE, Attribute, Crossed, Inferred
from auditor.scan.roles import ColumnRoles
from auditor.scan.sample import Sample

NO, YES, UNKNOWN = 0, 1, 2

TallyKind = Literal[
    "cells",  # group, decision, outcome: NO, YES or UNKNOWN
    "strata",  # group, stratum, decision: NO or YES
    "histogram",  # group, score bin, outcome
    "scores",  # group; people, sum, sum of squares (of oriented score less ScoreScale.centre)
    # group; people, then of observed less predicted: sum, sum of squares, and sum of sizes or,
    # for probabilities, the sum of squares that they lead one to expect
    "residuals",
    "near_median",  # a Series of people by group and oriented score
    "bins",  # group, bin, target: NO or YES; one for each feature
    "memberships",  # decision; products of four group probabilities; for an inferred attribute
    "no_memberships",  # decision; people without probabilities
]
Tallies = dict[tuple[TallyKind, str] | tuple[TallyKind, str, str], Any]
"""By kind and attribute (and feature). The last group is the unknown; "" is everyone."""

MEMBERSHIP_ROWS = 20_000


def take_tallies(
    roles: ColumnRoles,
    binning: Binning,
    predictor: Predictor | None,
    partitions: Sequence[Partition],
    sample: Sample,
    sample_prediction: Prediction | None,
    mapper: Mapper,
) -> Tallies:
    if sample.is_whole_table:
        return _tally(roles, binning, sample.role_columns, sample.x, sample_prediction)
    return reduce(_add, mapper(partial(_score_and_tally, roles, binning, predictor), partitions))


def _add(first: Tallies, second: Tallies) -> Tallies:
    total = first | second
    for key in first.keys() & second.keys():
        if isinstance(first[key], pd.Series):
            total[key] = first[key].add(second[key], fill_value=0)
        else:
            total[key] = first[key] + second[key]
    return total


def _score_and_tally(
    roles: ColumnRoles, binning: Binning, predictor: Predictor | None, partition: Partition
) -> Tallies:
    frame = partition.read(roles.keys)
    audited = roles.weights(frame) > 0
    if not audited.any():
        return {}
    frame = frame if audited.all() else frame[audited]
    x = roles.matrix(frame)
    needs_model = roles.score is None or roles.basis == "model"
    prediction = predictor.predict(x) if predictor and needs_model else None
    return _tally(roles, binning, frame, x, prediction)


def _tally(
    roles: ColumnRoles,
    binning: Binning,
    frame: pd.DataFrame,
    x: Floats,
    prediction: Prediction | None,
) -> Tallies:
    people = roles.weights(frame)
    selected = roles.selected(frame, prediction)
    observed = roles.outcome.values(frame) if roles.outcome else None
    is_binary = roles.outcome is not None and not roles.outcome.is_numeric
    decision = _three_way(selected, len(frame))
    outcome = _three_way(observed if is_binary else None, len(frame))
    scale = binning.scale
    scores = oriented_scores(roles, frame, prediction, scale.direction) if scale else None
    groupings = [(a, a.codes(frame)) for a in (EVERYONE, *roles.attributes)]

    tallies: Tallies = {}
    for attribute, group in groupings:
        size = len(attribute.groups) + 1
        tallies["cells", attribute.name] = _count(people, (group, decision, outcome), (size, 3, 3))
        if roles.strata and selected is not None:
            shape = (size, prod(roles.strata_shape), 2)
            indexes = (group, roles.stratum(frame), decision)
            tallies["strata", attribute.name] = _count(people, indexes, shape)
    if scale and scores is not None:
        tallies |= _tally_scores(scale, scores, observed, outcome, people, groupings)
    if (target := binning.target) and binning.bins:
        favourable = _three_way(is_favourable(target, observed, selected, scores), len(frame))
        for column, (feature, bins) in enumerate(zip(roles.features, binning.bins, strict=True)):
            tallies |= _tally_bins(feature.name, bins, x[:, column], favourable, people, groupings)
    if selected is not None:
        for inferred in roles.inferred:
            tallies |= _tally_memberships(inferred, frame, decision, people)
    return tallies


def _three_way(values: Floats | None, rows: int) -> Ints:
    if values is None:
        return np.full(rows, UNKNOWN)
    return np.nan_to_num(values, nan=UNKNOWN).astype(np.int64)


def _count(people: Floats, indexes: Sequence[Ints], shape: tuple[int, ...]) -> Floats:
    cell = indexes[0]
    for index, size in zip(indexes[1:], shape[1:], strict=True):
        cell = cell * size
        cell += index
    return np.bincount(cell, people, prod(shape)).astype(float, copy=False).reshape(shape)


def _tally_scores(
    scale: ScoreScale,
    scores: Floats,
    observed: Floats | None,
    outcome: Ints,
    people: Floats,
    groupings: Sequence[tuple[Attribute, Ints]],
) -> Tallies:
    scored = people * ~np.isnan(scores)
    score_bin = np.maximum(np.searchsorted(scale.edges, scores, "right") - 1, 0)
    centred = np.nan_to_num(scores - scale.centre)
    sums: dict[TallyKind, list[Floats]] = {
        "scores": [scored, scored * centred, scored * centred**2]
    }
    if observed is not None and scale.predicts_outcome:
        predicted = scale.predicted_outcome(scores)
        both = people * ~np.isnan(observed - predicted)
        residual = np.nan_to_num(observed - predicted)
        sums["residuals"] = [both, both * residual, both * residual**2]
        if scale.is_probability:
            expected_square = np.nan_to_num(predicted * (1 - predicted))
            sums["residuals"].append(both * expected_square)
        else:
            sums["residuals"].append(both * abs(residual))
    # Only scores near the median need to be told apart; the rest count as above or below it.
    low, high = scale.median_window
    near = np.where(scores < low, -np.inf, np.where(scores > high, np.inf, np.nan_to_num(scores)))
    near_code, near_values = pd.factorize(near)

    tallies: Tallies = {}
    for attribute, group in groupings:
        name, size = attribute.name, len(attribute.groups) + 1
        shape = (size, len(scale.edges), 3)
        tallies["histogram", name] = _count(scored, (group, score_bin, outcome), shape)
        near_counts = _count(scored, (group, near_code), (size, len(near_values)))
        groups, codes = np.nonzero(near_counts)
        tallies["near_median", name] = pd.Series(
            near_counts[groups, codes], [groups, near_values[codes]]
        )
        for kind, terms in sums.items():
            tallies[kind, name] = np.column_stack([_count(t, [group], (size,)) for t in terms])
    return tallies


def _tally_bins(
    feature: str,
    bins: Bins,
    values: Floats,
    favourable: Ints,
    people: Floats,
    groupings: Sequence[tuple[Attribute, Ints]],
) -> Tallies:
    cell = bins.assign(values) * 3 + favourable
    everyone, *others = groupings
    singles = [each for each in others if not isinstance(each[0], Crossed)]
    tallies: Tallies = {}
    for attribute, group in singles or [everyone]:
        size = len(attribute.groups) + 1
        counts = _count(people, (group, cell), (size, len(bins.labels) * 3))
        tallies["bins", attribute.name, feature] = counts.reshape(size, -1, 3)[..., :UNKNOWN]
    # Any attribute's groups add up to everyone, which spares a pass over the rows.
    whole = next(iter(tallies.values())).sum(0, keepdims=True)
    return tallies | {("bins", EVERYONE.name, feature): whole}


def _tally_memberships(
    attribute: Inferred, frame: pd.DataFrame, decision: Ints, people: Floats
) -> Tallies:
    """Probabilities add up to 1, so these fourth moments hold all the lower ones too."""
    chances = attribute.probabilities(frame)
    known = ~np.isnan(chances[:, 0])
    groups = len(attribute.groups)
    moments = np.zeros((2, groups**2, groups**2))
    for side in (NO, YES):
        rows = np.flatnonzero(known & (decision == side))
        for start in range(0, len(rows), MEMBERSHIP_ROWS):
            batch = rows[start : start + MEMBERSHIP_ROWS]
            p = chances[batch] / chances[batch].sum(1, keepdims=True)
            products = (p[:, :, None] * p[:, None, :]).reshape(len(batch), -1)
            moments[side] += products.T @ (products * people[batch, None])
    return {
        ("memberships", attribute.name): moments.reshape(2, *[groups] * 4),
        ("no_memberships", attribute.name): _count(people * ~known, [decision], (2,)),
    }
