"""Decisions and scores against what really happened: error rates, AUC and calibration."""

from dataclasses import replace

import numpy as np

from auditor.analyses.contrasts import Estimate, mean, rate, rate_difference
from auditor.analyses.group_table import Columns
from auditor.analyses.pairwise import Pairs, Roster, Rule, from_sums, judge_groups, not_assessed
from auditor.arrays import Floats
from auditor.findings import Finding
from auditor.scan.tallies import NO, UNKNOWN, YES
from auditor.stats import ALPHA, Z, auc, divide

# Outcomes known this much more often on one side of the decision bend both error rates.
LOPSIDED = 2

ERROR_RATES = {"tpr": (YES, "no_favourable_outcomes"), "fpr": (NO, "no_unfavourable_outcomes")}


def outcome_coverage(cells: Floats) -> Floats:
    """The share with a known outcome among those refused, and among those selected."""
    by_decision = cells.sum(0)[:UNKNOWN]
    return divide(by_decision[:, :UNKNOWN].sum(1), by_decision.sum(1))


def is_one_sided(cells: Floats) -> bool:
    """With outcomes for the selected alone, every group's true positive rate would read 100%."""
    return bool((outcome_coverage(cells) == 0).any())


def is_lopsided(cells: Floats) -> bool:
    coverage = outcome_coverage(cells)
    return bool(coverage.max() > LOPSIDED * coverage.min())


def confusion_columns(cells: Floats) -> Columns:
    """From counts by group, decision and outcome."""
    (tn, fn), (fp, tp) = cells[:, :UNKNOWN, :UNKNOWN].transpose(1, 2, 0)
    columns: Columns = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    columns["precision"] = rate(cells[:, YES, :UNKNOWN])
    if not is_one_sided(cells):
        columns["accuracy"] = rate(np.column_stack([fp + fn, tp + tn]))
        for name, (outcome, _) in ERROR_RATES.items():
            columns[name] = rate(cells[:, :UNKNOWN, outcome])
    return columns


def equalised_odds(cells: Floats, roster: Roster) -> Estimate:
    """The larger of the two error-rate differences from the reference, and undefined if one is.

    Its interval joins a 97.5% interval for each.
    """
    sizes = []
    for outcome, _ in ERROR_RATES.values():
        counts = cells[:-1, :UNKNOWN, outcome]
        reference = np.broadcast_to(counts[roster.reference], counts.shape)
        value, low, high, *_ = rate_difference(counts, reference, ALPHA / 2)
        low[roster.reference] = high[roster.reference] = np.nan
        sizes.append([abs(value), np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high)])
    return Estimate(*np.max(sizes, axis=0))


def judge_error_rates(cells: Floats, roster: Roster, threshold: float) -> list[Finding]:
    if is_one_sided(cells):
        return [not_assessed("error_rate", roster.attribute, "outcomes_on_one_side")]
    findings = []
    for name, (outcome, undefined) in ERROR_RATES.items():
        pairs = Pairs(roster, from_sums(rate_difference, cells[:, :UNKNOWN, outcome]))
        findings += judge_groups(pairs, Rule("error_rate", name, threshold, undefined))
    if not is_lopsided(cells):
        return findings
    # Such outcomes squeeze every group's rates together, so closeness proves nothing.
    return [
        replace(f, status="inconclusive", reason="lopsided_outcomes") if f.status == "within" else f
        for f in findings
    ]


def auc_column(histogram: Floats) -> Estimate:
    """From counts by group, score bin and outcome. The interval is made on the logit scale."""
    area, error = np.transpose([auc(group[:, YES], group[:, NO]) for group in histogram])
    reach = np.exp(Z * divide(error, area * (1 - area)))
    return Estimate(area, area / (area + (1 - area) * reach), area / (area + (1 - area) / reach))


def regression_columns(residuals: Floats) -> Columns:
    """From sums of observed less predicted. An error is predicted less observed."""
    people, total, squares, sizes = residuals.T
    return {
        "with_outcome": people,
        "mean_error": mean(np.column_stack([people, -total, squares])),
        "mae": mean(np.column_stack([people, sizes, squares])),
        "rmse": np.sqrt(divide(squares, people)),
    }
