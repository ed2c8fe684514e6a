"""The population stability index (PSI) between the distributions that two reports keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chndtr, chndtrinc

from auditor.arrays import Floats
from auditor.checks import CHECKS
from auditor.labels import label_key
from auditor.schema.distributions import Distribution
from auditor.schema.findings import Finding, not_assessed
from auditor.stats.basic import ALPHA, Z, holm

SCORE = "(score)"
"""The `measure` of the score's finding; in brackets, as a feature may be called `score`."""

MOST_BINS = 10
FEWEST_A_BIN = 20
FEWEST_A_LEVEL = 10
# Drift is significant once it is proven to exceed this part of the threshold: 0.1 of 0.25, which
# by convention is no shift at all. A test against zero would raise one small sample in twenty.
NEGLIGIBLE = 0.4
# Past this, the non-central chi-square is as good as normal, and slow to invert.
LARGEST_INVERTED = 10_000


@dataclass(frozen=True)
class _Shift:
    psi: float
    bins: int
    scale: float
    """PSI divided by this is chi-square, with the true PSI divided by it as non-centrality."""

    def p(self, null: float) -> float:
        return float(1 - chndtr(self.psi / self.scale, max(self.bins - 1, 1), null / self.scale))

    @property
    def standard_error(self) -> float:
        return float(np.sqrt(4 * self.psi * self.scale + 2 * (self.bins - 1) * self.scale**2))

    def bound(self, tail: float) -> float:
        statistic, freedom = self.psi / self.scale, max(self.bins - 1, 1)
        if statistic > LARGEST_INVERTED:
            return self.psi + float(np.sign(0.5 - tail)) * Z * self.standard_error
        if chndtr(statistic, freedom, 0) <= tail:
            return 0.0
        return float(chndtrinc(statistic, freedom, tail)) * self.scale


def drift_findings(
    old: Sequence[Distribution], new: Sequence[Distribution], threshold: float
) -> list[Finding]:
    """One for the score and for each feature that both reports have."""
    earlier = {_name(kept): kept for kept in old}
    shared = [(earlier[_name(d)], d) for d in new if _name(d) in earlier]
    if not shared:
        return [not_assessed("drift", None, "nothing_in_common")]
    shifts = [_shift(before, after) for before, after in shared]
    p = holm([np.nan if isinstance(s, str) else s.p(NEGLIGIBLE * threshold) for s in shifts])
    return [
        _finding(after.feature, shift, float(adjusted), threshold)
        for (_, after), shift, adjusted in zip(shared, shifts, p, strict=True)
    ]


def drift_since_either(recent: list[Finding], slow: list[Finding], baseline: str) -> list[Finding]:
    """The drift since the last review, unless only that since the baseline is raised."""
    found = {finding.id: finding for finding in recent}
    for finding in slow:
        if finding.is_raised and not (finding.id in found and found[finding.id].is_raised):
            found[finding.id] = replace(finding, details=finding.details | {"baseline": baseline})
    return list(found.values())


def _name(distribution: Distribution) -> str | None:
    return None if distribution.feature is None else label_key(distribution.feature)


def _finding(feature: str | None, shift: _Shift | str, p: float, threshold: float) -> Finding:
    measure = SCORE if feature is None else None
    if isinstance(shift, str):
        return not_assessed("drift", None, shift, feature=feature, measure=measure)
    low, high = shift.bound(1 - ALPHA / 2), max(shift.bound(ALPHA / 2), shift.psi)
    past = shift.psi > threshold
    return Finding(
        "drift",
        CHECKS["drift"].verdict(past=past, clear=high <= threshold, significant=past and p < ALPHA),
        feature=feature,
        measure=measure,
        value=shift.psi,
        interval=(low, high),
        standard_error=shift.standard_error,
        threshold=threshold,
        details={"chance": (shift.bins - 1) * shift.scale, "bins": shift.bins, "adjusted_p": p},
    )


def _shift(old: Distribution, new: Distribution) -> _Shift | str:
    """Or the reason that there is none."""
    if old.kind != new.kind:
        return "kind_changed"
    fewest = min(old.people, new.people)
    if fewest < 2 * FEWEST_A_BIN:
        return "too_few_for_drift"
    if old.kind == "label" and all(map(_is_mostly_unlisted, (old, new))):
        return "levels_too_rare"
    known = _by_range(old, new) if old.kind == "number" else _by_level(old, new)
    shares = np.column_stack([known, [side.missing / side.people for side in (old, new)]])
    shares = shares[:, shares.max(0) > 1e-9]
    # Half a person of the smaller sample, on both sides, so that sizes alone make no difference.
    shares += 0.5 / fewest * (shares.min(0) < 0.5 / fewest)
    before, after = shares / shares.sum(1, keepdims=True)
    psi = float((after - before) @ np.log(after / before))
    return _Shift(psi, len(before), 1 / old.people + 1 / new.people)


def _is_mostly_unlisted(side: Distribution) -> bool:
    return 2 * sum(side.counts) < side.people - side.missing


def _steps(side: Distribution) -> tuple[Floats, Floats]:
    """The share of known values under each edge, and the share up to and including it."""
    known = max(side.people - side.missing, 1)
    below = np.array(side.below, float)
    return below / known, (below + side.tied) / known


def _by_range(old: Distribution, new: Distribution) -> Floats:
    """Shares of people in the earlier report's deciles, or fewer bins where people are few."""
    known = np.array([side.people - side.missing for side in (old, new)])
    present = (known / [old.people, new.people])[:, None]
    if not old.edges or not new.edges:
        return present
    # A cut lies just under an edge or just over it, so that a common value can be a bin alone.
    before = np.column_stack(_steps(old)).ravel()
    after = np.column_stack([_share_up_to(new, old.edges, over) for over in (0, 1)]).ravel()
    # Past its outermost edges a report does not say where its people are: assume no drift there.
    under, up_to = _steps(new)
    edges = np.repeat(old.edges, 2)
    after = np.where(edges < new.edges[0], np.minimum(before, under[0]), after)
    after = np.where(edges > new.edges[-1], np.maximum(before, up_to[-1]), after)
    bins = int(np.clip(known.min() // FEWEST_A_BIN, 2, MOST_BINS))
    cuts = set(np.abs(before - np.arange(1, bins)[:, None] / bins).argmin(1).tolist())
    for edge in np.flatnonzero(np.diff(before)[::2] >= 1 / bins):
        cuts |= {2 * edge, 2 * edge + 1}
    cumulative = np.array([before, after])[:, sorted(cuts)]
    return np.diff(cumulative, prepend=0, append=1) * present


def _share_up_to(side: Distribution, points: list[float], inclusive: int) -> Floats:
    """Exact on the report's own edges, and a straight line between them."""
    edges, (under, up_to) = np.array(side.edges), _steps(side)
    right = np.searchsorted(edges, points).clip(max=len(edges) - 1)
    left = (right - 1).clip(min=0)
    width = edges[right] - edges[left]
    along = np.divide(points - edges[left], width, out=np.zeros(len(points)), where=width > 0)
    between = up_to[left] + along * (under[right] - up_to[left])
    return np.where(edges[right] == points, (up_to if inclusive else under)[right], between)


def _by_level(old: Distribution, new: Distribution) -> Floats:
    """Shares of people at each level, with the rare ones pooled."""
    listed: list[dict[str, int]] = [{}, {}]
    for counts, side in zip(listed, (old, new), strict=True):
        for level, count in zip(side.levels, side.counts, strict=True):
            counts[label_key(level)] = counts.get(label_key(level), 0) + count
    levels = sorted(listed[0] | listed[1])
    people = np.array([[old.people], [new.people]], float)
    recorded = np.array([[counts.get(level, 0) for level in levels] for counts in listed]) / people
    present = 1 - np.array([[old.missing], [new.missing]]) / people
    # A level that one report leaves out may still have a few people there: assume no drift in that.
    most = np.array([[old.unlisted_at_most], [new.unlisted_at_most]]) / people
    hidden = np.where(recorded == 0, np.minimum(recorded[::-1], most), 0)
    room = (present - recorded.sum(1, keepdims=True)).clip(min=0)
    hidden *= np.minimum(1, room / np.maximum(hidden.sum(1, keepdims=True), 1e-12))
    shares = recorded + hidden
    rest = (present - shares.sum(1, keepdims=True)).clip(min=0)
    expected = shares.mean(0) * people.min()
    is_rare = expected < FEWEST_A_LEVEL
    # Alphabetical neighbours, such as postcodes, share a bin: a single pool would hide all drift.
    pools = (np.cumsum(expected[is_rare]) // FEWEST_A_BIN).astype(np.int64)
    pooled = [np.bincount(pools, side[is_rare]) for side in shares]
    return np.column_stack([shares[:, ~is_rare], pooled, rest])
