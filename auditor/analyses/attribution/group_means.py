"""Each group's mean SHAP values, by the regression estimator (Särndal et al., 1992, ch. 6).

Few rows are explained, but the features of many more are known. So the part of a SHAP value that
follows from the feature's own value is averaged over many rows, and only the rest over the few.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import logit

from auditor.analyses.attribution.explained_rows import RowValues
from auditor.analyses.attribution.variance_reduction import (
    FEWEST_IN_A_BIN,
    Lines,
    slopes,
    weighted_variance,
)
from auditor.analyses.encodings import with_sums
from auditor.analyses.inputs import ModelData, ProbabilityWeights
from auditor.analyses.row_sampling import rows_in
from auditor.arrays import Floats, Ints
from auditor.scan.bins import Bins

# Nearer to 0 or 1, a probability in single precision no longer tells its log-odds.
SATURATED = 1e-7


@dataclass(frozen=True)
class Means:
    """Groups by features, and then by encodings."""

    mean: Floats
    error: Floats
    error_of_difference: Floats
    """From the reference."""
    noise: Floats
    """The variance that comes of not explaining everyone."""
    rows: Ints
    """How many of each group were explained; with probabilities, their effective number."""


@dataclass(frozen=True)
class _Measure:
    values: Floats
    """For the explained rows, as are the two below."""
    residuals: Floats
    left_out: Floats
    """The residuals as if a row had not pulled its own bin's step towards itself."""
    trend: Floats
    """For the known rows."""


def outputs(data: ModelData, units: str) -> Floats:
    """What each row's baseline and SHAP values add up to."""
    scores = data.predictor.description.direction * data.prediction.score
    return logit(np.clip(scores, SATURATED, 1 - SATURATED)) if units == "log-odds" else scores


def group_means(data: ModelData, found: RowValues) -> Iterator[tuple[Means, Means]]:
    """The signed means and the mean sizes: of everyone, then for each of `all_comparisons`."""
    known = rows_in(found.known)
    sets = [encoding.columns for encoding in data.encodings]
    measures = _measures(data, found, known, sets)
    beyond_baseline = outputs(data, found.attribution.units) - found.attribution.baseline
    beyond_baseline[found.rows] = found.attribution.values.sum(axis=1)
    lists = iter(zip(found.known, found.explained, strict=True))
    for comparison in (None, *data.all_comparisons):
        everyone = [group.rows for group in comparison.groups] if comparison else [data.everyone]
        many, few = zip(*islice(lists, len(everyone)), strict=True)
        reference = comparison.place_of_reference if comparison else 0
        if comparison and (membership := comparison.membership):
            places = [group.place for group in comparison.groups]
            # Everyone's rows are chosen without regard to their values too, so they count.
            pools = rows_in([found.known[0], *many]), rows_in([found.explained[0], *few])
            at = np.searchsorted(known, pools[0]), np.searchsorted(found.rows, pools[1])
            regressions = membership[pools[0]], membership[pools[1]]
            signed, sizes = (_regressed(m, at, regressions, places, reference) for m in measures)
            totals = membership[everyone[0]].weights[places] @ beyond_baseline[everyone[0]]
        else:
            ats = [
                (np.searchsorted(known, own), np.searchsorted(found.rows, explained), len(whole))
                for own, explained, whole in zip(many, few, everyone, strict=True)
            ]
            signed, sizes = (_averaged(measure, ats, reference) for measure in measures)
            totals = np.array([beyond_baseline[rows].mean() for rows in everyone])
        mean = _adding_up(signed, totals, data)
        yield (
            replace(signed, mean=with_sums(mean, sets)),
            replace(sizes, mean=np.maximum(sizes.mean, 0)),
        )


def _adding_up(signed: Means, totals: Floats, data: ModelData) -> Floats:
    """Every row's output is known, so what the means miss of it is their own error.

    It is shared out in proportion to their variances (Stone, Champernowne and Meade, 1942).
    """
    width = len(data.features)
    mean, shares = signed.mean[:, :width], signed.noise[:, :width]
    is_input = np.isin(np.arange(width), data.predictor.columns)
    for fallback in (signed.error[:, :width] ** 2, np.abs(mean), is_input):
        shares = np.where(shares.sum(axis=1, keepdims=True) > 0, shares, fallback)
    missed = totals - mean.sum(axis=1)
    return mean + missed[:, np.newaxis] * shares / shares.sum(axis=1, keepdims=True)


def _measures(
    data: ModelData, found: RowValues, known: Ints, sets: Sequence[Sequence[int]]
) -> list[_Measure]:
    width, fitted = len(data.features), np.searchsorted(known, found.rows)
    signed, sizes = with_sums(found.unbiased, sets), abs(with_sums(found.attribution.values, sets))
    if len(fitted) == len(known):
        nothing = np.broadcast_to(0.0, signed.shape)
        return [_Measure(each, each, each, nothing) for each in (signed, sizes)]
    x = data.x[known]
    line = Lines(data)(x)
    bin_of = [
        Bins.fit(feature, column[fitted]).assign(column)
        for feature, column in zip(data.features, np.ascontiguousarray(x.T), strict=True)
    ]
    measures = []
    for whole in (signed, sizes):
        trend, leverage = _trend(whole[:, :width], fitted, line, bin_of)
        trend[:, found.uncovered] = 0
        trend = with_sums(trend, sets)
        residuals = whole - trend[fitted]
        left_out = residuals - residuals.mean(axis=0)
        left_out[:, : leverage.shape[1]] /= 1 - leverage
        measures.append(_Measure(whole, residuals, left_out, trend))
    return measures


def _trend(
    values: Floats, fitted: Ints, line: Floats, bin_of: Sequence[Ints]
) -> tuple[Floats, Floats]:
    """A line plus a step for each bin, at every known row; and each fitted row's leverage."""
    trend = line * slopes(line[fitted], values)
    rest = values - trend[fitted]
    rest -= rest.mean(axis=0)
    leverage = np.zeros(values.shape)
    for column, bins in enumerate(bin_of):
        size = np.bincount(bins[fitted], minlength=bins.max() + 1)
        weight = np.where(size >= FEWEST_IN_A_BIN, 1 / np.maximum(size, 1), 0)
        trend[:, column] += (weight * np.bincount(bins[fitted], rest[:, column], len(size)))[bins]
        leverage[:, column] = weight[bins[fitted]]
    return trend, leverage


def _averaged(measure: _Measure, groups: Sequence[tuple[Ints, Ints, int]], reference: int) -> Means:
    """Each group comes as its known rows, its explained rows and how many the sample has."""
    means, spreads, weights = [], [], []
    for many, few, _ in groups:
        expected, values = measure.trend[many], measure.values[few]
        plain, missed = values.var(axis=0, ddof=1), measure.left_out[few].var(axis=0, ddof=1)
        of_trend = expected.var(axis=0)
        # A trend that other groups have shaped may not fit this one at all.
        helps = missed <= np.maximum(plain, of_trend / 2)
        corrected = expected.mean(axis=0) + measure.residuals[few].mean(axis=0)
        means.append(np.where(helps, corrected, values.mean(axis=0)))
        # Between people, and the part of that which the trend misses.
        spreads.append(np.where(helps, [np.maximum(plain, of_trend), missed], plain))
        weights.append([[1 / len(many)], [1 / len(few) - 1 / len(many)]])
    spread, weight = np.array(spreads), np.array(weights)
    variance = (weight * spread).sum(axis=1)
    # A small group often lacks a rare value by luck, so its spread is at least the pooled one.
    share = weight[reference, :1] / (weight[:, :1] + weight[reference, :1])
    pooled = share * spread + (1 - share) * spread[reference]
    apart = np.maximum(
        variance + variance[reference], ((weight + weight[reference]) * pooled).sum(axis=1)
    )
    of_people = spread[:, 0] / np.array([[sampled] for *_, sampled in groups])
    rows = np.array([len(few) for _, few, _ in groups])
    noise = np.maximum(variance - of_people, 0)
    return Means(np.array(means), np.sqrt(variance), np.sqrt(apart), noise, rows)


def _regressed(
    measure: _Measure,
    rows: tuple[Ints, Ints],
    regressions: tuple[ProbabilityWeights, ProbabilityWeights],
    places: list[int],
    reference: int,
) -> Means:
    """The trend is regressed on the probabilities over the known rows, the rest over the few."""
    (many, few), (wide, narrow) = rows, regressions
    mean = wide.weights[places] @ measure.trend[many]
    mean += narrow.weights[places] @ measure.residuals[few]
    own, apart = np.zeros((2, *mean.shape))
    for regression, values in ((wide, measure.trend[many]), (narrow, measure.left_out[few])):
        weights, residuals = regression.weights[places], regression.residuals(values)
        own += weighted_variance(weights, residuals)
        apart += weighted_variance(weights - weights[reference], residuals)
    people = np.maximum(narrow.effective_people[places], 2).astype(np.int64)
    return Means(mean, np.sqrt(own), np.sqrt(apart), own, people)
