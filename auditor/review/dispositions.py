"""Whether each decision to accept a finding still holds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from difflib import get_close_matches

from auditor.config.dispositions import Disposition
from auditor.labels import label_key
from auditor.review.findings import allowance, is_known
from auditor.schema.findings import Finding
from auditor.schema.review import DispositionState, State
from auditor.stats.basic import Z

# The least that is material, as a part of the distance from parity to the threshold.
MATERIAL = 0.25


def disposition_states(
    decisions: Sequence[Disposition],
    findings: Sequence[Finding],
    earlier: Sequence[DispositionState],
    today: date,
) -> list[DispositionState]:
    """`earlier` are the last review's."""
    first_statuses = {
        (s.id, s.reason, s.by, s.accepted_value, s.until): s.first_status for s in earlier
    }
    by_id = {_folded(finding.id): finding for finding in findings}
    raised = [finding.id for finding in findings if finding.is_raised]
    found = []
    for decision in decisions:
        recorded = decision.reason, decision.by, decision.value, decision.until.isoformat()
        finding = by_id.get(_folded(decision.id))
        if finding is None:
            nearest = next(iter(get_close_matches(_folded(decision.id), raised, 1, 0.8)), None)
            found.append(
                DispositionState(decision.id, *recorded, "matches_nothing", nearest=nearest)
            )
            continue
        limit = _limit(finding, decision.value) if is_known(finding) else None
        state = DispositionState(
            finding.id,
            *recorded,
            _state(finding, limit, today > decision.until),
            finding.status,
            finding.value,
            limit,
            first_status=first_statuses.get((finding.id, *recorded)) or finding.status,
        )
        # A proxy's AUC stays as it was when the model begins to lean on it.
        leans_now = finding.check == "proxy" and state.first_status != finding.status == "flagged"
        is_worse = state.state == "accepted" and leans_now
        found.append(replace(state, state="grown_worse") if is_worse else state)
    return found


def _folded(typed_id: str) -> str:
    return ":".join(label_key(part) for part in typed_id.split(":"))


def _state(finding: Finding, limit: float | None, has_expired: bool) -> State:
    if finding.status in ("within", "not_assessed"):
        return "not_needed"
    if has_expired:
        return "expired"
    if finding.value is None or limit is None:
        return "accepted"
    is_worse = round(finding.spec.harm(finding.value) - finding.spec.harm(limit), 9) > 0
    return "grown_worse" if is_worse else "accepted"


def _limit(finding: Finding, accepted: float) -> float:
    """The accepted value plus noise; but a small sample does not excuse any value at all."""
    spec, room = finding.spec, allowance(finding) or abs(accepted)
    margin = min(max(Z * (finding.standard_error or 0), MATERIAL * room), room)
    is_under = finding.value is not None and finding.value < spec.parity
    direction = -1 if spec.worse == "lower" or (spec.worse == "either" and is_under) else 1
    if spec.scale == "difference":
        # People quote a gap by its size, so the sign that was typed does not count.
        return direction * (abs(accepted) + margin)
    return accepted + direction * margin
