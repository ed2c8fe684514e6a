"""Shapley decomposition of a disparity (Shapley, 1953; Lundberg and Lee, 2017).

The gap between a group and its reference is split among the features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.attribution import shap_by_group
from auditor.analyses.attribution.additive import quickest
from auditor.analyses.attribution.pair_walks import (
    MOST_PAIRS,
    Sets,
    Walker,
    Walks,
    output_of,
    sides_of,
)
from auditor.analyses.attribution.permutation_shap import calls_per_pair
from auditor.analyses.attribution.variance_reduction import Lines, weighted_variance
from auditor.analyses.budget import GAPS_SHARE
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Comparison, Group, ModelData, Reliance, Reliances
from auditor.analyses.sample_data import explainable
from auditor.arrays import Floats
from auditor.checks import RAISED
from auditor.schema.attribution import Gap, GapsPart, JointPart, ShapResult
from auditor.schema.base import Interval
from auditor.stats.basic import ALPHA, holm, normal_interval, student_p, student_reach
from auditor.stats.two_groups import mean_difference, no_and_yes, rate_difference

# Every gap gets its part of this many model rows, and at least this many pairs.
FIRST_CALLS = 200_000
FIRST_PAIRS = 400
# Likewise for intersections, which may take up to this share of what gaps may spend.
CROSSED_CALLS = 60_000
CROSSED_PAIRS = 150
CROSSED_SHARE = 0.2
FEWEST_PAIRS = 20
# Half the width of an interval: a point of the selection rate, or as much of a score's spread.
RATE_PRECISION = 0.01
SCORE_PRECISION_IN_SD = 0.02


@dataclass(frozen=True)
class Traced:
    """A gap with the walks behind it, from which any set of features' part can be read."""

    data: ModelData
    gap: Gap
    walks: Walks

    def parts(self, sets: Sets) -> list[JointPart]:
        """Each feature's part, then each set's."""
        data, gap, pairs = self.data, self.gap, self.walks.pairs
        credit, variance, _ = self.walks.estimate(sets)
        if gap.units == "selection_rate":
            # Few decisions turn on a minor feature. That none did proves nothing of the next.
            variance[data.predictor.columns] += 1 / pairs**2
        error, freedom = np.sqrt(variance), min(pairs, gap.rows, gap.reference_rows) - 1
        p = holm(np.where((credit == 0) & (error == 0), np.nan, student_p(credit, error, freedom)))
        figures = np.column_stack([credit, student_reach(error, freedom), np.fmin(p, 1)]).tolist()
        made_of = [*([k] for k in range(len(data.features))), *sets]
        return [
            JointPart(
                tuple(data.features[k].name for k in own), part, (part - half, part + half), q
            )
            for own, (part, half, q) in zip(made_of, figures, strict=True)
        ]


def run(context: Context) -> Result[GapsPart]:
    return Result(GapsPart(gaps=[each.gap for each in traced(context)]))


@once("Tracing gaps to features")
def traced(context: Context) -> list[Traced]:
    model = explainable(context).data
    return trace(model) if model else []


def reliances_of(context: Context) -> Reliances | None:
    """None without a model."""
    model, shap = explainable(context).data, shap_by_group.run(context).part.shap
    return reliances(shap, run(context).part.gaps, model) if model and shap else None


def measure(data: ModelData) -> list[Gap]:
    return [each.gap for each in trace(data)]


def trace(data: ModelData) -> list[Traced]:
    if not data.all_comparisons:
        return []
    walker = Walker(data, Lines(data), quickest(data), output_of(data, data.prediction))
    singles = [t for c in (*data.comparisons, *data.inferred) for t in _untraced(walker, c)]
    crossed = [each for comparison in data.crossed for each in _untraced(walker, comparison)]
    cost = calls_per_pair(len(data.predictor.columns))
    allowed = int(GAPS_SHARE * data.budget) // cost
    if crossed:
        share = int(CROSSED_SHARE * allowed)
        allowed -= _walk_all(crossed, CROSSED_CALLS // cost, CROSSED_PAIRS, share, share)
    if singles:
        # Half is left for the raised gaps.
        share = allowed // 2 if any(each.gap.raised for each in singles) else allowed
        allowed -= _walk_all(singles, FIRST_CALLS // cost, FIRST_PAIRS, share, allowed)
        _walk_further([t.walks for t in singles if t.gap.raised and t.walks.pairs], walker, allowed)
    return [replace(each, gap=_split(each)) for each in singles + crossed]


def _walk_all(gaps: Sequence[Traced], usual: int, least: int, share: int, allowed: int) -> int:
    """Equal numbers of pairs, raised gaps first if not all can be split. Returns their sum."""
    wanted = np.clip(usual // len(gaps), least, MOST_PAIRS // 2)
    pairs = int(np.clip(share // len(gaps), FEWEST_PAIRS, wanted))
    urgent = sorted(gaps, key=lambda each: (not each.gap.raised, -abs(each.gap.total)))
    for each in urgent[: allowed // pairs]:
        each.walks.add(pairs)
    return sum(each.walks.pairs for each in gaps)


def _walk_further(raised: Sequence[Walks], walker: Walker, allowed: int) -> None:
    precision = RATE_PRECISION
    if walker.data.prediction.decision is None:
        precision = SCORE_PRECISION_IN_SD * walker.outputs.std() or np.inf
    sets = [encoding.columns for encoding in walker.data.encodings]
    wanted = [walks.pairs_wanted(precision, sets) for walks in raised]
    affordable = min(1, allowed / max(sum(wanted), 1))
    for walks, pairs in zip(raised, wanted, strict=True):
        if (more := int(pairs * affordable)) >= FEWEST_PAIRS:
            walks.add(more)


def _untraced(walker: Walker, comparison: Comparison) -> Iterator[Traced]:
    data, reference = walker.data, comparison.reference
    sides = list(sides_of(data, comparison, walker.lines))
    start, is_rate = sides[comparison.place_of_reference], data.prediction.decision is not None
    for group, end in zip(comparison.groups, sides, strict=True):
        if group is reference:
            continue
        total, interval = _difference(comparison, group, walker.outputs, is_rate=is_rate)
        recorded = None
        if (decisions := data.recorded_decision) is not None:
            recorded, _ = _difference(comparison, group, decisions.astype(float), is_rate=True)
        raised = group.status in RAISED or (reference.status in RAISED and total > 0)
        gap = Gap(
            attribute=group.attribute,
            group=group.name,
            reference=reference.name,
            units="selection_rate" if is_rate else "score",
            raised=raised or (group.is_raised and interval[1] < 0),
            rows=end.people,
            reference_rows=start.people,
            total=total,
            total_interval=interval,
            recorded=recorded,
            not_from_model=recorded - total if recorded is not None and is_rate else None,
        )
        yield Traced(data, gap, Walks(walker, group, end, start))


def _difference(
    comparison: Comparison, group: Group, values: Floats, *, is_rate: bool
) -> tuple[float, Interval]:
    """The group's mean less its reference's."""
    reference = comparison.reference
    own, other = values[group.rows], values[reference.rows]
    if comparison.membership:
        membership = comparison.membership[group.rows]
        weights = membership.weights[group.place] - membership.weights[reference.place]
        error = float(np.sqrt(weighted_variance(weights, membership.residuals(own))))
        return float(weights @ own), normal_interval(weights @ own, error)
    if is_rate:
        contrast = rate_difference(no_and_yes(own), no_and_yes(other))
    else:
        centred = own - other.mean(), other - other.mean()
        contrast = mean_difference(*(np.array([[len(s), s.sum(), s @ s]]) for s in centred))
    return float(own.mean() - other.mean()), (float(contrast.low[0]), float(contrast.high[0]))


def _split(each: Traced) -> Gap:
    if not each.walks.pairs:
        return replace(each.gap, reason="budget_too_small")
    encodings, width = each.data.encodings, len(each.data.features)
    parts = each.parts([encoding.columns for encoding in encodings])
    alone = {one.features[0]: one for one in sorted(parts[:width], key=lambda p: -abs(p.part))}
    return replace(
        each.gap,
        pairs=each.walks.pairs,
        by_feature={name: one.part for name, one in alone.items()},
        intervals={name: one.interval for name, one in alone.items()},
        p_values={name: one.p_value for name, one in alone.items()},
        remainder=each.gap.total - sum(one.part for one in alone.values()),
        by_encoding={e.name: joint for e, joint in zip(encodings, parts[width:], strict=True)},
    )


def reliances(shap: ShapResult, gaps: Sequence[Gap], data: ModelData) -> Reliances:
    """The model leans on a feature whose SHAP gap or part of the decision gap is large and real.

    A key is absent where neither could be measured.
    """
    large = data.thresholds["shap_gap"] * (shap.output_sd or np.inf)
    leans = {
        (record.attribute, record.group, record.feature): bool(
            abs(record.difference) >= large and record.p_value < ALPHA
        )
        for record in shap.by_group + shap.by_encoding
        if record.difference is not None and record.p_value is not None
    }
    shares = {}
    flagged = {g.key for c in data.all_comparisons for g in c.groups if g.status == "flagged"}
    for gap in gaps:
        behind = gap.group if gap.total < 0 else gap.reference
        enough = data.thresholds["decision_gap"] if gap.units == "selection_rate" else large
        parts = [(name, part, gap.p_values[name]) for name, part in gap.by_feature.items()]
        parts += [(name, joint.part, joint.p_value) for name, joint in gap.by_encoding.items()]
        for feature, credit, p in parts:
            key = (gap.attribute, gap.group, feature)
            significant = p < ALPHA
            leans[key] = leans.get(key, False) or bool(significant and abs(credit) >= enough)
            if significant and gap.is_real and (gap.attribute, behind) in flagged:
                shares[key] = credit / gap.total
    return {key: Reliance(leaning, shares.get(key)) for key, leaning in leans.items()}
