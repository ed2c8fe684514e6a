"""Exact collinearity and parity (XOR) between inputs, which a regression on ranks cannot see."""

from collections.abc import Sequence

import numpy as np

from auditor.arrays import Floats
from auditor.data.features import Feature

# What rounding may leave over from an exact relation, as a part of the column's spread.
LEFT_OVER = 0.01
LEAST_KNOWN = 0.9
MOST_SIGNS, SCREENED_ROWS = 100, 600
LEAST_CORRELATION = 0.5


def exact_relations(features: Sequence[Feature], x: Floats) -> dict[int, list[int]]:
    """Each number that is a weighted sum or a product of others, with those, closest first.

    By the variance inflation factor: the inverse of the correlation matrix holds the regression
    of every column on the rest.
    """
    numbers = np.flatnonzero([feature.levels is None for feature in features])
    found: dict[int, list[int]] = {}
    with np.errstate(divide="ignore", invalid="ignore"):
        forms = np.log(x[:, numbers]), x[:, numbers]
    for form in forms:
        usable = np.isfinite(form).mean(0) >= LEAST_KNOWN
        values = form[:, usable][np.isfinite(form[:, usable]).all(1)]
        if len(values) < 2 * usable.sum() + 20:
            continue
        varies = np.ptp(values, axis=0) > 0
        columns, values = numbers[usable][varies], values[:, varies]
        if len(columns) < 2:
            continue
        values = values / np.abs(values).max(0)
        values = (values - values.mean(0)) / values.std(0)
        precision = np.linalg.inv(values.T @ values / len(values) + 1e-10 * np.eye(len(columns)))
        left_over = precision.diagonal() ** -0.5
        for k in np.flatnonzero(left_over < LEFT_OVER):
            # Two columns that share one huge outlier are not thereby the same.
            distances = np.abs(values[:, k] - np.median(values[:, k]))
            if left_over[k] < LEFT_OVER * np.median(distances[distances > 0]):
                weights = np.abs(precision[k] / precision[k, k]) * (np.arange(len(columns)) != k)
                order = np.argsort(-weights, kind="stable")
                found[int(columns[k])] = columns[order[weights[order] > LEFT_OVER]].tolist()
    return found


def parity_terms(features: Sequence[Feature], x: Floats) -> dict[tuple[int, int], Floats]:
    """The product of each two columns' signs that goes with some flag, as it does in an XOR."""
    head = x[:SCREENED_ROWS]
    ordered = np.sort(np.nan_to_num(head, nan=np.inf), axis=0)
    is_flag = (ordered[1:] != ordered[:-1]).sum(0) <= 1 + np.isnan(head).any(0)
    if not is_flag.any():
        return {}
    signs = np.column_stack([_signs(f, column) for f, column in zip(features, x.T, strict=True)])
    is_mixed = np.abs(signs.mean(0)) < 0.95
    columns = np.argsort(~is_flag, kind="stable")
    columns = columns[is_mixed[columns]][:MOST_SIGNS]
    scaled = (signs - signs.mean(0))[:SCREENED_ROWS, columns] / signs[:, columns].std(0)
    terms = {}
    for k in np.flatnonzero(is_flag[columns]):
        links = np.triu(np.abs((scaled * scaled[:, [k]]).T @ scaled) / len(scaled), 1)
        links[k] = links[:, k] = 0
        if links.max() >= LEAST_CORRELATION:
            a, b = columns[list(np.unravel_index(links.argmax(), links.shape))].tolist()
            terms[a, b] = signs[:, a] * signs[:, b]
    return terms


def _signs(feature: Feature, values: Floats) -> Floats:
    """A label is split into its commonest level and the rest, and a number at its median."""
    known = values[~np.isnan(values)]
    if not len(known):
        return np.ones(len(values))
    if feature.levels is not None:
        return np.where(values == np.bincount(known.astype(np.int64)).argmax(), 1.0, -1.0)
    middle = np.quantile(known, 0.5, method="lower")
    return np.where(values > middle if middle < known.max() else values == middle, 1.0, -1.0)
