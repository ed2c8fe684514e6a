"""Whether each decision to accept a finding still holds."""

from collections.abc import Sequence
from datetime import date, datetime
from difflib import get_close_matches

from auditor.checks import RAISED
from auditor.labels import label_key
from auditor.review.records import RATIOS, SIGNED, Record, allowance, harm
from auditor.schema.review import DispositionState, State
from auditor.stats.basic import Z

# The least that is material, as a part of the distance from parity to the threshold.
MATERIAL = 0.25


def disposition_states(report: Record, earlier: Sequence[Record]) -> list[DispositionState]:
    """`earlier` are the last review's standings."""
    first_statuses = {
        (s["id"], s["reason"], s["by"], s["accepted_value"], s["until"]): s.get("first_status")
        for s in earlier
    }
    today = datetime.fromisoformat(report["run"]["time"]).date()
    findings = {_folded(finding["id"]): finding for finding in report["findings"]}
    raised = [finding["id"] for finding in findings.values() if finding["status"] in RAISED]
    found = []
    for decision in report["config"].get("dispositions") or []:
        recorded = decision["reason"], decision["by"], decision["value"], decision["until"]
        finding = findings.get(_folded(decision["id"]))
        if finding is None:
            nearest = next(iter(get_close_matches(_folded(decision["id"]), raised, 1, 0.8)), None)
            found.append(
                DispositionState(decision["id"], *recorded, "matches_nothing", nearest=nearest)
            )
            continue
        limit = _limit(finding, decision["value"])
        state = _state(finding, limit, today > date.fromisoformat(decision["until"]))
        status = finding["status"]
        first = first_statuses.get((finding["id"], *recorded)) or status
        # A proxy's AUC stays as it was when the model begins to lean on it.
        if state == "accepted" and finding["check"] == "proxy" and first != status == "flagged":
            state = "grown_worse"
        found.append(
            DispositionState(
                finding["id"], *recorded, state, status, finding["value"], limit, None, first
            )
        )
    return found


def _folded(typed_id: str) -> str:
    return ":".join(label_key(part) for part in typed_id.split(":"))


def _state(finding: Record, limit: float, has_expired: bool) -> State:
    if finding["status"] in ("within", "not_assessed"):
        return "not_needed"
    if has_expired:
        return "expired"
    value = finding["value"]
    is_worse = value is not None and round(harm(finding, value) - harm(finding, limit), 9) > 0
    return "grown_worse" if is_worse else "accepted"


def _limit(finding: Record, accepted: float) -> float:
    """The accepted value plus noise; but a small sample does not excuse any value at all."""
    room = allowance(finding) or abs(accepted)
    margin = min(max(Z * (finding["standard_error"] or 0), MATERIAL * room), room)
    if finding["check"] in RATIOS:
        return accepted - margin
    if finding["check"] not in SIGNED:
        return accepted + margin
    # People quote a gap by its size, so the sign that was typed does not count.
    is_downward = harm(finding, 1) < 0 or (
        finding["check"] == "shap_gap" and (finding["value"] or 0) < 0
    )
    return (abs(accepted) + margin) * (-1 if is_downward else 1)
