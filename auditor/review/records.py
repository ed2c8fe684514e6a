"""What the parts of a review need to know about the records of report.json."""

from dataclasses import fields
from typing import Any

from auditor.schema.review import Subject

Record = dict[str, Any]

RATIOS = ("impact_ratio", "conditional_impact")
OUTCOME_CHECKS = (*RATIOS, "score_gap", "error_rate", "calibration")
SIGNED = ("error_rate", "score_gap", "calibration", "shap_gap")
"""Differences between two groups, which change sign when the groups change places."""


def subject(finding: Record) -> Record:
    return {field.name: finding[field.name] for field in fields(Subject)}


def is_assessed(finding: Record | None) -> bool:
    return finding is not None and finding["status"] != "not_assessed"


def without_drift(report: Record) -> list[Record]:
    """The audit's own findings. Those of drift come from a comparison with another report."""
    return [finding for finding in report["findings"] if finding["check"] != "drift"]


def parity(finding: Record) -> float:
    """The value at which there is nothing at all to find."""
    if finding["check"] in RATIOS:
        return 1.0
    return 0.5 if finding["check"] == "proxy" and finding["measure"] != "rare_values" else 0.0


def harm(finding: Record, value: float) -> float:
    """How far a value of this finding's measure lies from parity, towards its bad side."""
    if finding["check"] == "shap_gap":
        return abs(value)
    lower_is_worse = finding["check"] in (*RATIOS, "error_rate", "score_gap")
    return (parity(finding) - value) * (1 if lower_is_worse else -1)


def allowance(finding: Record) -> float | None:
    """The distance from parity to the threshold."""
    threshold = finding["threshold"]
    return None if threshold is None else abs(threshold - parity(finding))


def accepted_until(report: Record) -> dict[str, str]:
    """By id, the findings whose acceptance holds, and its last day."""
    holding = [d for d in report["review"]["dispositions"] if d["state"] == "accepted"]
    return {d["id"]: d["until"] for d in sorted(holding, key=lambda d: d["until"])}
