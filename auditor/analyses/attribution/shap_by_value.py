"""SHAP against a feature's own value (a dependence plot), in bins that hold nobody's own row."""

from collections.abc import Sequence

import numpy as np

from auditor.arrays import Floats, Ints
from auditor.data.features import Feature, label_of
from auditor.schema.shap_by_value import ShapByValue
from auditor.stats.ranks import commonest, decimals_for, rounded_to

MOST_BINS = 10
MOST_LEVELS = 12
FEWEST_IN_A_BIN = 10


def shap_by_value(features: Sequence[Feature], x: Floats, values: Floats) -> list[ShapByValue]:
    """From some rows and their SHAP values. A feature with fewer than two bins is left out."""
    curves = (_binned(feature, x[:, j], values[:, j]) for j, feature in enumerate(features))
    return [curve for curve in curves if curve]


def _binned(feature: Feature, x: Floats, values: Floats) -> ShapByValue | None:
    if feature.levels is None:
        bins = _by_rank(x)
    else:
        codes, _ = commonest(x, MOST_LEVELS, FEWEST_IN_A_BIN)
        bins = [np.flatnonzero(x == code) for code in codes]
    if len(bins) < 2:
        return None
    step, missing = (np.ptp(values) or 1) / 100, np.isnan(x)
    quartiles = [np.sort(values[rows])[[len(rows) // 4, -1 - len(rows) // 4]] for rows in bins]
    low, high = rounded_to(np.transpose(quartiles), step)
    return ShapByValue(
        feature.name,
        [label_of(feature, x[rows[0]]) for rows in bins] if feature.levels else _centres(x, bins),
        rows=np.array([len(rows) for rows in bins]),
        mean=rounded_to(np.array([values[rows].mean() for rows in bins]), step),
        low=low,
        high=high,
        missing_mean=float(rounded_to(values[missing].mean(), step))
        if missing.sum() >= FEWEST_IN_A_BIN
        else None,
    )


def _by_rank(x: Floats) -> list[Ints]:
    """The rows of each bin. Bins are of like size, but those who share a value share a bin."""
    order = np.argsort(x, kind="stable")
    order = order[np.isfinite(x[order])]
    changes, cuts = np.flatnonzero(np.diff(x[order])) + 1, [0]
    size = FEWEST_IN_A_BIN if len(changes) < MOST_BINS else len(order) // MOST_BINS
    while (at := np.searchsorted(changes, cuts[-1] + max(size, FEWEST_IN_A_BIN))) < len(changes):
        if len(order) - changes[at] < FEWEST_IN_A_BIN:
            break
        cuts.append(int(changes[at]))
    return np.split(order, cuts[1:])


def _centres(x: Floats, bins: list[Ints]) -> list[float]:
    """A value that a whole bin shares is given as it is."""
    means = np.array([x[rows].mean() for rows in bins])
    decimals = decimals_for(np.diff(means).min() / 2)
    return [
        float(round(mean, decimals) if np.ptp(x[rows]) else x[rows[0]])
        for mean, rows in zip(means, bins, strict=True)
    ]
