"""A price's adjusted gap within one stratum or period, which the pooled gap can average away.

The pooled fit's residuals shortlist the segments, in one pass. Each of those is then regressed by
itself, so that a control may act otherwise there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from auditor.analyses.context import Context
from auditor.analyses.outcomes.segments import segment_names
from auditor.analyses.regression.adjustment import Adjustment
from auditor.analyses.regression.comparisons import groups_to_compare
from auditor.analyses.regression.fit import Regression
from auditor.analyses.regression.likeness import by_bin
from auditor.analyses.regression.segments import is_at, judged_axes, segment_key
from auditor.arrays import ALPHA, Floats
from auditor.scan.segments import Axis
from auditor.schema.findings import Details, Finding
from auditor.stats.basic import divide

MOST_REGRESSED = 12


def harmed_in_segments(
    context: Context, pooled: Adjustment, told: Sequence[Finding]
) -> Iterator[Finding]:
    """What is past the threshold beyond chance, by Bonferroni over all segments, and not `told`.

    A named reference is the yardstick, and is not judged.
    """
    axes, whole = judged_axes(context.binning.axes), pooled.regression
    names = segment_names(set(axes))
    known = {finding.group for finding in told if finding.status == pooled.rule.at_worst}
    known |= {whole.membership.attribute.reference}
    leads = [
        (promise, axis, segment_key(place), level)
        for place, axis in enumerate(axes)
        if axis.kind != "stage"
        for level, promise in enumerate(_promise(pooled, axis, segment_key(place)).tolist())
        if np.isfinite(promise)
    ]
    for _, axis, key, level in sorted(leads, key=lambda lead: -lead[0])[:MOST_REGRESSED]:
        inside = partial(is_at, key, level)
        population, rows = whole.population.where(inside), whole.rows.where(inside)
        empty = Regression(population, rows, whole.membership, whole.target, [])
        groups = groups_to_compare(context, whole.membership, empty.sizes)
        own = Adjustment(empty, pooled.controls, groups, pooled.rule, pooled.scale)
        for found in own.findings() if own.has_enough else ():
            p = (found.details.get("adjusted_p") or 0) * len(leads)
            if found.status == own.rule.at_worst and p < ALPHA and found.group not in known:
                group, other = groups.positions(found)
                details: Details = {
                    "adjusted_p": p,
                    "segment_kind": axis.kind,
                    "column": axis.column,
                    "level": axis.levels[level],
                    "rows": round(empty.sizes.rows[group]),
                    "raw": float(empty.means[group, -1] - empty.means[other, -1]),
                    "amount": (found.value or 0) / own.scale,
                }
                yield replace(found, segment=names[axis][level], details=found.details | details)


def _promise(pooled: Adjustment, axis: Axis, key: str) -> Floats:
    """By level: its worst group's gap in the residuals, in units of its error. -inf for none."""
    fit = pooled.chosen
    regression, groups = fit.regression, fit.regression.groups
    weights, totals = np.zeros((2, groups, len(axis.levels)))
    for block, z in regression.blocks():
        left = block[regression.target] - fit.fitted[groups:] @ z[groups:]
        shares, levels = z[:groups] * block.weights, block[key].astype(np.int64)
        weights += by_bin(shares, levels, len(axis.levels))
        totals += by_bin(shares * left, levels, len(axis.levels))
    means, sizes = divide(totals, weights), divide(1, weights)
    gaps = pooled.scale * (means[:, None] - means) / np.sqrt(sizes[:, None] + sizes)
    gaps[np.diag_indices(groups)] = np.nan
    return np.fmax.reduce(gaps, axis=(0, 1), initial=-np.inf)
