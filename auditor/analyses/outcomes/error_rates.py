"""Equalised odds (Hardt, Price and Srebro, 2016), AUC and calibration, by group.

Decisions and scores are set against what really happened.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from auditor.analyses.outcomes.compare_groups import (
    GroupSet,
    Pairs,
    Standards,
    from_sums,
    judge_groups,
    not_within,
)
from auditor.analyses.outcomes.group_table import Columns
from auditor.analyses.outcomes.scores import bins_at
from auditor.arrays import Bools, Floats
from auditor.scan.binning import ScoreScale
from auditor.scan.tallies import NO, UNKNOWN, YES, GroupTallies
from auditor.schema.findings import Finding, not_assessed
from auditor.stats.basic import ALPHA, Z, aucs, divide
from auditor.stats.calibration import calibration_slope
from auditor.stats.two_groups import Estimate, mean, mean_difference, rate, rate_difference

# Outcomes known this much more often on one side of the decision bend both error rates.
LOPSIDED = 2
# A model's squared error, as a share of what its own probabilities lead one to expect, under which
# the rows look like those it was trained on: if the config is silent, and if it says otherwise.
TRAINING_ERROR = {False: 0.8, True: 0.5}
# If the config is silent, a milder share will do beside a steep calibration slope that is so many
# standard errors above 1. A shrunk model can show the slope alone on any rows.
MILD_TRAINING_ERROR = 0.9
TRAINING_SLOPE = 1.3
SLOPE_ERRORS = 3
NEAR_PERFECT_AUC = 0.99
DEEP_TREE_AUC = 0.85
FEWEST_TO_JUDGE_FIT = 100
SCORE_BANDS = np.linspace(0, 0.95, 20)

ErrorRate = Literal["tpr", "fpr"]
ERROR_RATES: Mapping[ErrorRate, tuple[int, str]] = {
    "tpr": (YES, "no_favourable_outcomes"),
    "fpr": (NO, "no_unfavourable_outcomes"),
}


def outcome_coverage(cells: Floats) -> Floats:
    """From counts by (..., decision, outcome): each decision's share with a known outcome."""
    decided = cells[..., :UNKNOWN, :]
    return divide(decided[..., :UNKNOWN].sum(-1), decided.sum(-1))


def is_one_sided(cells: Floats) -> Bools:
    """With outcomes for the selected alone, a true positive rate would read 100%."""
    coverage = outcome_coverage(cells)
    return (coverage.min(-1) == 0) & (coverage.max(-1) > 0)


def is_lopsided(cells: Floats) -> Bools:
    coverage = outcome_coverage(cells)
    return coverage.max(-1) > LOPSIDED * coverage.min(-1)


def _two_sided(cells: Floats) -> Floats:
    """Counts by group, decision and known outcome; none where they would give false rates."""
    unusable = is_one_sided(cells) | is_one_sided(cells.sum(0))
    return cells[:, :UNKNOWN, :UNKNOWN] * ~unusable[:, None, None]


def _selected_by_outcome(tally: GroupTallies, measure: ErrorRate) -> Floats:
    """Effective counts by group and decision, among those with the measure's outcome."""
    return tally.effective(measure, _two_sided(tally.cells)[..., ERROR_RATES[measure][0]])


def outcomes_of_selected(tally: GroupTallies) -> Floats:
    return tally.effective("precision", tally.cells[:, YES, :UNKNOWN])


def confusion_counts(tally: GroupTallies) -> Columns:
    (tn, fn), (fp, tp) = tally.heads[:, :UNKNOWN, :UNKNOWN].transpose(1, 2, 0)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def error_columns(tally: GroupTallies) -> Columns:
    usable = _two_sided(tally.cells)
    right, wrong = usable.trace(axis1=1, axis2=2), usable[:, ::-1].trace(axis1=1, axis2=2)
    return {
        **{name: rate(_selected_by_outcome(tally, name)) for name in ERROR_RATES},
        "fnr": rate(_selected_by_outcome(tally, "tpr")[:, ::-1]),
        "precision": rate(outcomes_of_selected(tally)),
        "accuracy": rate(tally.effective("accuracy", np.column_stack([wrong, right]))),
    }


def equalised_odds(tally: GroupTallies, group_set: GroupSet) -> Estimate:
    """The larger of the two error-rate differences from the reference, and undefined if one is.

    Its interval joins a 97.5% interval for each.
    """
    sizes = []
    for name in ERROR_RATES:
        counts = _selected_by_outcome(tally, name)[:-1]
        reference = np.broadcast_to(counts[group_set.reference], counts.shape)
        value, low, high, *_ = rate_difference(counts, reference, ALPHA / 2)
        low[group_set.reference] = high[group_set.reference] = np.nan
        sizes.append([abs(value), np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high)])
    return Estimate(*np.max(sizes, axis=0))


def judge_error_rates(
    tally: GroupTallies, group_set: GroupSet, standards: Standards
) -> list[Finding]:
    if is_one_sided(tally.cells.sum(0)):
        return [not_assessed("error_rate", group_set.attribute, "outcomes_on_one_side")]
    findings = []
    for name, (_, undefined) in ERROR_RATES.items():
        counts = _selected_by_outcome(tally, name)
        pairs = Pairs(group_set.able_to_measure(counts.sum(1)), from_sums(rate_difference, counts))
        findings += judge_groups(pairs, standards.rule("error_rate", undefined, name))
    return [_allowing_for_coverage(finding, tally.cells, group_set) for finding in findings]


def _allowing_for_coverage(finding: Finding, cells: Floats, group_set: GroupSet) -> Finding:
    pair = cells[group_set.positions(finding)]
    if is_one_sided(pair).any():
        return replace(finding, reason="outcomes_on_one_side")
    # Such outcomes squeeze two groups' rates together, or push one group's away from the other's.
    lopsided = is_lopsided(pair)
    if lopsided.sum() == 1 and finding.status == "flagged":
        return replace(finding, status="review", reason="lopsided_outcomes")
    return not_within(finding, "lopsided_outcomes") if lopsided.any() else finding


def judge_calibration(
    residuals: Floats, histogram: Floats, group_set: GroupSet, standards: Standards
) -> list[Finding]:
    """From sums of observed less predicted. Doing better than predicted is being scored too low."""
    people, total, squares, expected_squares = residuals.T
    # A few people who all did as predicted are luck, and no proof of calibration.
    squares = np.maximum(squares, expected_squares + np.nan_to_num(divide(total**2, people)))
    sums = np.column_stack([people, total, squares])
    pairs = Pairs(group_set.able_to_measure(people), from_sums(mean_difference, sums))
    rule = standards.rule("calibration", "too_few_outcomes")
    return [
        replace(finding, status="inconclusive", reason="miscalibrated_alike")
        if finding.is_raised and _alike_at_one_score(finding, histogram, group_set)
        else finding
        for finding in judge_groups(pairs, rule)
    ]


def _alike_at_one_score(finding: Finding, histogram: Floats, group_set: GroupSet) -> bool:
    """A score that is off for everyone, such as a percentile, opens a gap between any groups."""
    assert finding.value
    known = histogram[group_set.positions(finding)][..., :UNKNOWN]
    bands = np.add.reduceat(known, np.unique(bins_at(known.sum((0, 2)), SCORE_BANDS)), axis=1)
    people = bands.sum(2)
    weights = np.nan_to_num(divide(people.prod(0), people.sum(0)))
    rates = np.nan_to_num(divide(bands[..., YES], people))
    return bool(divide(weights @ (rates[0] - rates[1]), weights.sum()) < finding.value / 2)


def fit_suggests_training(everyone: GroupTallies, scale: ScoreScale, is_held_out: bool) -> bool:
    """Whether everyone's outcomes are predicted almost perfectly, or far better than the model
    itself expects: the comparison of Spiegelhalter's (1986) test, and the calibration slope."""
    scores = everyone.scores
    assert scores
    known = scores.histogram[0, :, :UNKNOWN]
    if known.sum() < FEWEST_TO_JUDGE_FIT:
        return False
    area, _ = aucs(known[:, YES], known[:, NO])
    if area >= NEAR_PERFECT_AUC or scores.residuals is None:
        return bool(area >= NEAR_PERFECT_AUC)
    _, _, squares, expected = scores.residuals[0]
    # A single tree's probabilities are its training rows' own rates, so the two agree exactly.
    if area >= DEEP_TREE_AUC and np.isclose(squares, expected, rtol=1e-6):
        return True
    if scale.is_probability and not is_held_out and squares < MILD_TRAINING_ERROR * expected:
        counts = everyone.effective("base_rate", scores.histogram)[0, :, :UNKNOWN]
        predicted = scale.predicted_outcome(scale.edges)
        slope, error = calibration_slope(predicted, counts[:, YES], counts.sum(1))
        if slope > TRAINING_SLOPE and slope > 1 + SLOPE_ERRORS * error:
            return True
    # The squared error's variance is at most its expected value.
    is_clear = expected - squares > Z * np.sqrt(expected)
    return bool(is_clear and squares < TRAINING_ERROR[is_held_out] * expected)


def auc_column(histogram: Floats) -> Estimate:
    """From counts by group, score bin and outcome. The interval is made on the logit scale."""
    area, error = aucs(histogram[..., YES], histogram[..., NO])
    reach = np.exp(Z * divide(error, area * (1 - area)))
    return Estimate(area, area / (area + (1 - area) * reach), area / (area + (1 - area) / reach))


def regression_columns(residuals: Floats) -> Columns:
    """From sums of observed less predicted. An error is predicted less observed."""
    people, total, squares, sizes = residuals.T
    return {
        "mean_error": mean(np.column_stack([people, -total, squares])),
        "mae": mean(np.column_stack([people, sizes, squares])),
        "rmse": np.sqrt(divide(squares, people)),
    }
