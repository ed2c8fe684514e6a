"""For the parts of the report that still read report.json as plain values."""

from typing import Any

Record = dict[str, Any]

RATIOS = ("impact_ratio", "conditional_impact")
OUTCOME_CHECKS = (*RATIOS, "score_gap", "error_rate", "calibration")
SIGNED = ("error_rate", "score_gap", "calibration", "shap_gap")


def accepted_until(report: Record) -> dict[str, str]:
    holding = [d for d in report["review"]["dispositions"] if d["state"] == "accepted"]
    return {d["id"]: d["until"] for d in sorted(holding, key=lambda d: d["until"])}
