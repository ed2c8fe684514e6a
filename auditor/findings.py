"""A finding is data: which check, about whom, how large and how sure. Templates word it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from auditor.labels import label_key

SCHEMA_VERSION = 1
"""Of report.json."""

Status = Literal["flagged", "review", "inconclusive", "not_assessed", "within"]
Check = Literal[
    "impact_ratio",
    "conditional_impact",
    "error_rate",
    "score_gap",
    "calibration",
    "protected_input",
    "proxy",
    "shap_gap",
    "score_mismatch",
    "suspicious_iv",
    "pdp_correlation",
    "ice_crossing",
    "drift",
]
Interval = tuple[float, float]

WORST_FIRST: tuple[Status, ...] = get_args(Status)
CHECKS: tuple[Check, ...] = get_args(Check)
RAISED: tuple[Status, ...] = ("flagged", "review")


@dataclass(frozen=True)
class Finding:
    """One judgement. Every item that a check looked at has one, so a pass is recorded too."""

    id: str = field(init=False)
    check: Check
    status: Status
    attribute: str | None = None
    group: str | None = None
    feature: str | None = None
    measure: str | None = None
    """Which of a check's measures this is, where it has several (`tpr`, `fpr`)."""
    reference: str | None = None
    value: float | None = None
    interval: Interval | None = None
    standard_error: float | None = None
    """Of `value`; a later review tests the change with it."""
    threshold: float | None = None
    reason: str | None = None
    """Why it is `not_assessed`, as a code; templates/reasons.yaml has the sentence."""
    details: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        about = (self.attribute, self.group, self.feature, self.measure)
        object.__setattr__(self, "id", finding_id(self.check, *about))


def finding_id(
    check: Check,
    attribute: str | None = None,
    group: str | None = None,
    feature: str | None = None,
    measure: str | None = None,
) -> str:
    """Without the reference and with labels folded, so that it outlives a change to either."""
    parts = (check, attribute, group, feature, measure)
    return ":".join(label_key(part) for part in parts if part is not None)


def not_assessed(
    check: Check,
    attribute: str | None,
    reason: str,
    *,
    feature: str | None = None,
    measure: str | None = None,
) -> Finding:
    return Finding(
        check, "not_assessed", attribute, feature=feature, measure=measure, reason=reason
    )


def verdict(*, past: bool, clear: bool, significant: bool, at_worst: Status = "flagged") -> Status:
    """The status table.

    `past`: the value is on the bad side of the threshold. `clear`: its whole interval is on the
    good side. `significant`: the gap is real, in the adverse direction.
    """
    if clear and not past:
        return "within"
    if not significant:
        return "inconclusive"
    return at_worst if past else "review"
