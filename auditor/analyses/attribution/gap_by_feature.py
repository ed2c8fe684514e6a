"""Splits the gap between a group and its reference among the features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditor.analyses.attribution import shap_by_group
from auditor.analyses.attribution.permutation_shap import Ends, calls_per_pair, walk
from auditor.analyses.attribution.variance_reduction import Lines, slopes
from auditor.analyses.budget import GAPS_SHARE
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import Comparison, Group, ModelData, Reliance, Reliances
from auditor.analyses.row_sampling import spread_over
from auditor.analyses.sample_data import explainable
from auditor.arrays import Floats, Ints, generator
from auditor.checks import RAISED
from auditor.models.base import Prediction
from auditor.schema.attribution import Gap, GapsPart, ShapResult
from auditor.stats.basic import ALPHA, Z, divide, holm, student_interval, student_p
from auditor.stats.two_groups import mean_difference, no_and_yes, rate_difference

# Every gap gets its part of this many model rows, and at least this many pairs.
FIRST_CALLS = 200_000
FIRST_PAIRS = 400
FEWEST_PAIRS = 20
MOST_PAIRS = 10_000
# Half the width of an interval: a point of the selection rate, or as much of a score's spread.
RATE_PRECISION = 0.01
SCORE_PRECISION_IN_SD = 0.02
# Noise half as large as what the number of people leaves open widens an interval by an eighth.
NOISE_BESIDE_PEOPLE = 0.5


class _Side:
    """One group's rows with their outputs, and what is known of their features without a model."""

    def __init__(self, data: ModelData, group: Group, outputs: Floats, lines: Lines) -> None:
        self.rows = group.rows
        self.scores = data.prediction.score[group.rows]
        self.outputs = outputs[group.rows]
        values = lines(data.x[group.rows])
        self.mean, self.variance = values.mean(axis=0), values.var(axis=0, ddof=1)


class _Walks:
    """The pairs walked so far from a reference to a group."""

    def __init__(
        self, data: ModelData, group: Group, end: _Side, start: _Side, lines: Lines
    ) -> None:
        self.data, self.end, self.start, self.lines = data, end, start, lines
        self.rng = generator(data.seed, "gap", group.attribute, group.name)
        self.starts = self.ends = np.empty(0, np.int64)
        self.credits = np.empty((0, len(data.features)))

    def add(self, pairs: int) -> None:
        data = self.data

        def draw(side: _Side) -> tuple[Ints, Ends]:
            places = spread_over(side.scores, pairs, self.rng)
            return side.rows[places], Ends(data.x[side.rows[places]], side.outputs[places])

        (starts, start), (ends, end) = draw(self.start), draw(self.end)
        credits = walk(
            lambda x: _output(data, data.predictor.predict(x)),
            data.predictor.columns,
            start,
            end,
            self.rng,
        )
        self.starts, self.ends = np.append(self.starts, starts), np.append(self.ends, ends)
        self.credits = np.vstack([self.credits, credits])

    def estimate(self) -> tuple[Floats, Floats, Floats]:
        """Each feature's credit, its variance, and the variance of what one pair adds."""
        pairs = len(self.credits)
        at_end = self.lines(self.data.x[self.ends]) - self.end.mean
        at_start = self.lines(self.data.x[self.starts]) - self.start.mean
        # The pairs differ in a feature by a little more or less than the whole groups do.
        excess = at_end - at_start
        slope = slopes(excess, self.credits)
        corrected = self.credits - slope * excess
        residuals = (corrected - corrected.mean(axis=0)) / np.sqrt(pairs * (pairs - 2))
        of_pairs = (residuals**2).sum(axis=0)
        # Pairs that share a person are alike, so errors are clustered by the person on each side.
        of_people = np.zeros(len(slope))
        clustered = -of_pairs
        for side, rows, line in (
            (self.end, self.ends, slope * at_end),
            (self.start, self.starts, -slope * at_start),
        ):
            order = np.argsort(rows)
            firsts = np.unique(rows[order], return_index=True)[1]
            sums = np.add.reduceat(residuals[order], firsts)
            clustered += (sums**2).sum(axis=0) * len(sums) / (len(sums) - 1)
            of_people += (slope**2 * side.variance + 2 * (residuals * line).sum(0)) / len(side.rows)
        variance = np.maximum(clustered + of_people, of_pairs)
        # A small group often lacks a rare value by luck, so its spread is at least the pooled one.
        small, large = sorted((self.end, self.start), key=lambda side: len(side.rows))
        lacking = (large.variance - small.variance) * (1 / len(small.rows) - 1 / len(large.rows))
        variance += slope**2 * np.maximum(lacking, 0)
        # The slope is uncertain too, which matters where few pairs span the feature's range.
        variance += of_pairs * np.nan_to_num(divide(excess.mean(axis=0) ** 2, excess.var(axis=0)))
        return corrected.mean(axis=0), variance, of_pairs * pairs

    def pairs_wanted(self, precision: float) -> int:
        """How many more would make every interval that narrow, or as narrow as people allow."""
        pairs = len(self.credits)
        _, variance, of_a_pair = self.estimate()
        of_people = variance - of_a_pair / pairs
        noise = np.maximum((precision / Z) ** 2 - of_people, NOISE_BESIDE_PEOPLE**2 * of_people)
        return int(np.clip((of_a_pair / noise).max(), pairs, MOST_PAIRS)) - pairs


@once("Tracing gaps to features")
def run(context: Context) -> Result[GapsPart]:
    model = explainable(context).data
    return Result(GapsPart(gaps=measure(model) if model else []))


def reliances_of(context: Context) -> Reliances | None:
    """None without a model."""
    model, shap = explainable(context).data, shap_by_group.run(context).part.shap
    return reliances(shap, run(context).part.gaps, model) if model and shap else None


def measure(data: ModelData) -> list[Gap]:
    outputs = _output(data, data.prediction)
    lines = Lines(data)
    gaps, walks = [], []
    for comparison in data.comparisons:
        start = _Side(data, comparison.reference, outputs, lines)
        for group in comparison.others:
            gaps.append(_unsplit(data, comparison, group, outputs))
            walks.append(_Walks(data, group, _Side(data, group, outputs, lines), start, lines))
    if not gaps:
        return []

    cost = calls_per_pair(len(data.predictor.columns))
    allowed = int(GAPS_SHARE * data.budget) // cost
    first = _first_pairs(gaps, FIRST_CALLS // cost, allowed)
    for sampled, pairs in zip(walks, first, strict=True):
        if pairs:
            sampled.add(pairs)
    is_rate = data.prediction.decision is not None
    precision = RATE_PRECISION if is_rate else SCORE_PRECISION_IN_SD * outputs.std() or np.inf
    wanted = [
        sampled.pairs_wanted(precision) if gap.raised and pairs else 0
        for gap, sampled, pairs in zip(gaps, walks, first, strict=True)
    ]
    affordable = min(1, (allowed - sum(first)) / max(sum(wanted), 1))
    for sampled, pairs in zip(walks, wanted, strict=True):
        if (more := int(pairs * affordable)) >= FEWEST_PAIRS:
            sampled.add(more)
    return [_split(data, gap, sampled) for gap, sampled in zip(gaps, walks, strict=True)]


def _output(data: ModelData, prediction: Prediction) -> Floats:
    if prediction.decision is None:
        return data.predictor.description.direction * prediction.score
    return prediction.decision.astype(float)


def _first_pairs(gaps: Sequence[Gap], usual: int, allowed: int) -> list[int]:
    """Equal numbers, leaving half for raised gaps; those come first if not all can be split."""
    share = allowed // 2 if any(gap.raised for gap in gaps) else allowed
    wanted = np.clip(usual // len(gaps), FIRST_PAIRS, MOST_PAIRS // 2)
    each = int(np.clip(share // len(gaps), FEWEST_PAIRS, wanted))
    urgent = sorted(range(len(gaps)), key=lambda i: (not gaps[i].raised, -abs(gaps[i].total)))
    return [each * (i in urgent[: allowed // each]) for i in range(len(gaps))]


def _unsplit(data: ModelData, comparison: Comparison, group: Group, outputs: Floats) -> Gap:
    reference = comparison.reference
    own, other = outputs[group.rows], outputs[reference.rows]
    total = float(own.mean() - other.mean())
    is_rate = data.prediction.decision is not None
    if is_rate:
        contrast = rate_difference(no_and_yes(own), no_and_yes(other))
    else:
        centred = own - other.mean(), other - other.mean()
        contrast = mean_difference(*(np.array([[len(s), s.sum(), s @ s]]) for s in centred))
    recorded = None
    if (decisions := data.recorded_decision) is not None:
        recorded = float(decisions[group.rows].mean() - decisions[reference.rows].mean())
    return Gap(
        attribute=group.attribute,
        group=group.name,
        reference=reference.name,
        units="selection_rate" if is_rate else "score",
        raised=group.status in RAISED or (reference.status in RAISED and total > 0),
        rows=len(own),
        reference_rows=len(other),
        total=total,
        total_interval=(float(contrast.low[0]), float(contrast.high[0])),
        recorded=recorded,
        not_from_model=recorded - total if recorded is not None and is_rate else None,
    )


def _split(data: ModelData, gap: Gap, walks: _Walks) -> Gap:
    pairs = len(walks.credits)
    if not pairs:
        return replace(gap, reason="budget_too_small")
    credit, variance, _ = walks.estimate()
    fewest = min(pairs, gap.rows, gap.reference_rows)
    if gap.units == "selection_rate":
        # Few decisions turn on a minor feature. That none of these did proves nothing of the next.
        variance[data.predictor.columns] += 1 / pairs**2
    error = np.sqrt(variance)
    p = holm(np.where((credit == 0) & (error == 0), np.nan, student_p(credit, error, fewest - 1)))
    names = {int(j): data.features[j].name for j in np.argsort(-np.abs(credit), kind="stable")}
    return replace(
        gap,
        pairs=pairs,
        by_feature={name: float(credit[j]) for j, name in names.items()},
        intervals={n: student_interval(credit[j], error[j], fewest - 1) for j, n in names.items()},
        p_values={name: float(np.fmin(p[j], 1)) for j, name in names.items()},
        remainder=float(gap.total - credit.sum()),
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
        for record in shap.by_group
        if record.difference is not None and record.p_value is not None
    }
    shares = {}
    flagged = {group.key for group in data.groups if group.status == "flagged"}
    for gap in gaps:
        behind = gap.group if gap.total < 0 else gap.reference
        is_real = not gap.total_interval[0] <= 0 <= gap.total_interval[1]
        enough = data.thresholds["decision_gap"] if gap.units == "selection_rate" else large
        for feature, credit in gap.by_feature.items():
            key = (gap.attribute, gap.group, feature)
            significant = gap.p_values[feature] < ALPHA
            leans[key] = leans.get(key, False) or bool(significant and abs(credit) >= enough)
            if significant and is_real and (gap.attribute, behind) in flagged:
                shares[key] = credit / gap.total
    return {key: Reliance(leaning, shares.get(key)) for key, leaning in leans.items()}
