"""Whether each acceptance of a finding still holds, and whether each remedy is on time."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from difflib import get_close_matches

from auditor.checks import WORST_FIRST, Status
from auditor.config.dispositions import Disposition
from auditor.labels import label_key
from auditor.review.findings import MATERIAL, allowance, is_known
from auditor.schema.findings import Finding
from auditor.schema.report import ReportData
from auditor.schema.review import DispositionState, State
from auditor.stats.basic import Z

# The most that a ratio may fall, as a part of itself: 0.05 does not cover nobody at all.
DEEPEST_FALL = 1 / 3


def real_today() -> date:
    """No setting turns this clock back."""
    return datetime.now(UTC).date()


def today() -> date:
    """SOURCE_DATE_EPOCH can bring a date nearer, and never put it off."""
    from auditor.pipeline.provenance import now

    return max(real_today(), now().date())


def day_judged(report: ReportData) -> date:
    """For a finished report: the day of its run, or later if it shows that a date had passed."""
    lapsed = [s.until for s in report.review.dispositions if s.state in ("expired", "overdue")]
    days = [date.fromisoformat(until) + timedelta(1) for until in lapsed]
    return max([datetime.fromisoformat(report.run.time).date(), *days])


def disposition_states(
    report: ReportData, last: ReportData | None, day: date
) -> list[DispositionState]:
    by_id = {_folded(finding.id): finding for finding in report.findings}
    raised = [finding.id for finding in report.findings if finding.is_raised]
    found = []
    for decision in report.config.dispositions:
        state = _as_typed(decision)
        finding = by_id.get(_folded(decision.id))
        if finding is None:
            nearest = next(iter(get_close_matches(_folded(decision.id), raised, 1, 0.8)), None)
            found.append(replace(state, nearest=nearest))
            continue
        state = replace(state, id=finding.id, status=finding.status, value=finding.value)
        is_past = day > date.fromisoformat(state.until)
        if state.kind == "remedy":
            open_state: State = "overdue" if is_past else "planned"
            found.append(
                replace(state, state="remedied" if finding.status == "within" else open_state)
            )
            continue
        state = replace(
            state,
            limit=_limit(finding, state.accepted_value),
            first_status=decision.status or _status_when_accepted(state, finding, last),
        )
        found.append(replace(state, state=_acceptance(state, decision, finding, is_past)))
    return found


def _as_typed(decision: Disposition) -> DispositionState:
    return DispositionState(
        decision.id,
        decision.remedy or decision.reason or "",
        decision.by,
        decision.value if isinstance(decision.value, float) else None,
        str(decision.due or decision.until),
        "matches_nothing",
        kind="remedy" if decision.remedy else "acceptance",
    )


def _folded(typed_id: str) -> str:
    return ":".join(label_key(part) for part in typed_id.split(":"))


def _rests_on_status(finding: Finding) -> bool:
    """A proxy's AUC stays as it was when the model begins to lean on it."""
    return finding.check == "proxy"


def _status_when_accepted(
    state: DispositionState, finding: Finding, last: ReportData | None
) -> Status:
    """For an acceptance that does not say: what the reviews on file show that people had seen."""

    def entry(of: DispositionState) -> tuple[object, ...]:
        return of.id, of.reason, of.by, of.accepted_value, of.until

    if last:
        seen = [s.first_status for s in last.review.dispositions if entry(s) == entry(state)]
        seen += [found.status for found in last.findings if found.id == finding.id]
        if status := next(filter(None, seen), None):
            return status
    return "review" if _rests_on_status(finding) else finding.status


def _acceptance(
    state: DispositionState, decision: Disposition, finding: Finding, has_expired: bool
) -> State:
    if finding.status in ("within", "not_assessed"):
        return "not_needed"
    if has_expired:
        return "expired"
    if decision.status:
        has_risen = WORST_FIRST.index(finding.status) < WORST_FIRST.index(decision.status)
    else:
        has_risen = _rests_on_status(finding) and state.first_status != finding.status == "flagged"
    return "grown_worse" if has_risen or _is_past(finding, state) else "accepted"


def _is_past(finding: Finding, state: DispositionState) -> bool:
    if not is_known(finding):
        return f"{finding.value or 0:.4g}" != f"{state.accepted_value or 0:.4g}"
    if finding.value is None:
        # A raised ratio without a value is one that has become infinite.
        is_infinite = finding.is_raised and finding.spec.scale == "ratio"
        return is_infinite and state.accepted_value is not None
    if state.limit is None:
        return True
    return round(finding.spec.harm(finding.value) - finding.spec.harm(state.limit), 9) > 0


def _limit(finding: Finding, accepted: float | None) -> float | None:
    """The accepted value plus noise; but a small sample does not excuse any value at all."""
    if accepted is None or not is_known(finding):
        return None
    spec, room = finding.spec, allowance(finding) or abs(accepted)
    margin = min(max(Z * (finding.standard_error or 0), MATERIAL * room), room)
    is_under = finding.value is not None and finding.value < spec.parity
    direction = -1 if spec.worse == "lower" or (spec.worse == "either" and is_under) else 1
    if spec.scale == "difference":
        # People quote a gap by its size, so the sign that was typed does not count.
        return direction * (abs(accepted) + margin)
    if spec.scale == "ratio" and direction < 0:
        margin = min(margin, DEEPEST_FALL * abs(accepted))
    return accepted + direction * margin
