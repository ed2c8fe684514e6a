"""What is new, worse, better or resolved: a test of each difference, never a flip of status."""

import math
from dataclasses import dataclass, replace

import numpy as np

from auditor.checks import CHECKS, RAISED, Status
from auditor.review.findings import MATERIAL, allowance, is_assessed, is_known, subject
from auditor.review.same_reference import Measurement, Readings, on_even_scale
from auditor.schema.findings import Finding, finding_id
from auditor.schema.review import Change, ChangeBasis, ChangeKind, Subject
from auditor.stats.basic import ALPHA, holm, normal_p

ORDER: tuple[ChangeKind, ...] = (
    "new",
    "worse",
    "no_longer_assessed",
    "resolved",
    "better",
    "unchanged",
)
# Every review is set against the same baseline, so each test has to be strict for a year of
# them, with the trend tests, to raise a false alarm in under one series in twenty.
BASELINE_ALPHA = 0.001


@dataclass(frozen=True)
class _Pair:
    finding: Finding
    """The one whose reference both readings are against."""
    before: Measurement | None
    after: Measurement | None
    previous_status: Status | None
    status: Status | None

    @property
    def is_raised(self) -> bool:
        return self.status in RAISED or self.previous_status in RAISED

    @property
    def p(self) -> float:
        before, after = self.before, self.after
        if not before or not after or before.standard_error is None or after.standard_error is None:
            return math.nan
        if not is_known(self.finding):
            return math.nan
        difference = after.value - before.value
        if (before.is_ceiling and difference < 0) or (after.is_ceiling and difference > 0):
            return 1.0
        errors = before.standard_error, after.standard_error
        was, now = (on_even_scale(reading, self.finding.spec) for reading in (before, after))
        if was and now:
            difference, errors = now[0] - was[0], (was[1], now[1])
        return float(normal_p(difference, math.hypot(*errors)))


def changes_between(old: Readings, new: Readings, alpha: float = ALPHA) -> list[Change]:
    """The most pressing first. Findings on features that nobody needs to look at are left out."""
    pairs = [_pair(key, old, new) for key in new.findings | old.findings]
    p_values = np.array([pair.p for pair in pairs])
    # A second view of the same rates is no further hypothesis.
    is_view = np.array([_viewed(pair.finding) is not None for pair in pairs], bool)
    adjusted = holm(np.where(is_view, np.nan, p_values))
    tests = max(1, np.count_nonzero(~np.isnan(adjusted)))
    adjusted = np.where(is_view, np.minimum(1, p_values * tests), adjusted)
    judged = {
        pair.finding.id: _judged(pair, float(p), float(adjusted_p), alpha, new)
        for pair, p, adjusted_p in zip(pairs, p_values, adjusted, strict=True)
    }
    listed = [
        _with_reliance(change, judged)
        for change in judged.values()
        if _is_listed(change, old, new) and not _is_told_twice(change, judged)
    ]
    return most_pressing_first(listed)


def changes_since_baseline(baseline: Readings, new: Readings) -> list[Change]:
    """In a large sample no two months are alike, so a change also has to be material."""

    def is_slight(change: Change) -> bool:
        if change.change not in ("worse", "better") or change.basis != "test":
            return False
        finding = new.findings.get(change.id) or baseline.findings[change.id]
        if change.value is None or change.previous_value is None:
            return False
        return abs(change.value - change.previous_value) < MATERIAL * (allowance(finding) or 0)

    changes = changes_between(baseline, new, BASELINE_ALPHA)
    return most_pressing_first(
        [replace(c, change="unchanged") if is_slight(c) else c for c in changes]
    )


def most_pressing_first(changes: list[Change]) -> list[Change]:
    return sorted(
        changes,
        key=lambda change: (
            ORDER.index(change.change),
            not change.is_raised,
            change.basis == "first_assessed",
        ),
    )


def _pair(key: str, old: Readings, new: Readings) -> _Pair:
    """On the reference of the finding that is raised; of today's, if both are or neither is."""
    sides = [side.findings[key] for side in (new, old) if key in side.findings]
    raised = [finding for finding in sides if finding.is_raised]
    pairs = []
    for finding in raised or [*filter(is_assessed, sides)] or sides:
        before, after = old.read(finding), new.read(finding)
        statuses = old.status(finding, before), new.status(finding, after)
        pairs.append(_Pair(finding, before, after, *statuses))
        if before and after:
            return pairs[-1]
    return pairs[0]


def _judged(pair: _Pair, p: float, adjusted_p: float, alpha: float, new: Readings) -> Change:
    kind, basis = _kind(pair, adjusted_p, alpha)
    before, after = (
        None if reading is None or reading.is_ceiling else reading
        for reading in (pair.before, pair.after)
    )
    return Change(
        **subject(pair.finding),
        change=kind,
        basis=basis,
        is_raised=pair.is_raised,
        status=pair.status,
        previous_status=pair.previous_status,
        value=after.value if after else None,
        interval=after.interval if after else None,
        previous_value=before.value if before else None,
        previous_interval=before.interval if before else None,
        p=p,
        adjusted_p=adjusted_p,
        reason=_why_not_assessed(pair, new) if kind == "no_longer_assessed" else None,
    )


def _kind(pair: _Pair, adjusted_p: float, alpha: float) -> tuple[ChangeKind, ChangeBasis]:
    finding, before, after = pair.finding, pair.before, pair.after
    was_raised, is_raised = pair.previous_status in RAISED, pair.status in RAISED
    if pair.status in (None, "not_assessed"):
        return "no_longer_assessed", "not_comparable"
    if pair.previous_status in (None, "not_assessed"):
        return "new" if is_raised else "unchanged", "first_assessed"
    statuses = {pair.previous_status, pair.status}
    is_fact = is_known(finding) and finding.spec.threshold is None
    if is_fact and statuses == {"flagged", "within"}:
        return "new" if is_raised else "resolved", "fact"
    if not before or not after or math.isnan(adjusted_p):
        # A gap to a group that has gone is not closed, and one to a group that has come is news.
        if finding.reference and was_raised and not is_raised and not after:
            return "no_longer_assessed", "not_comparable"
        if is_raised and not was_raised and not before:
            return "new", "first_assessed"
        return "unchanged", "not_comparable"
    if adjusted_p >= alpha:
        return "unchanged", "test"
    spec = finding.spec
    was, now = before.value - spec.parity, after.value - spec.parity
    if not pair.is_raised:
        further = abs(now) > abs(was)
        return "worse" if further else "better", "test"
    if spec.worse == "either" and is_raised and was * now < 0:
        return "new", "test"
    if spec.harm(after.value) > spec.harm(before.value):
        return "new" if is_raised and not was_raised else "worse", "test"
    return "resolved" if was_raised and pair.status == "within" else "better", "test"


def _why_not_assessed(pair: _Pair, new: Readings) -> str:
    """The reason that this review gives for the finding, its attribute or its whole check."""
    finding = pair.finding
    check, attribute = finding.check, finding.attribute
    wider = (
        finding_id(check, attribute, measure=finding.measure, segment=finding.segment),
        finding_id(check, attribute, segment=finding.segment),
        finding_id(check, attribute, measure=finding.measure),
        finding_id(check, attribute),
        finding_id(check),
    )
    for key in (finding.id, *wider):
        if (found := new.findings.get(key)) and found.reason and not is_assessed(found):
            return found.reason
    return "reference_gone" if finding.id in new.findings else "not_in_this_review"


def _is_listed(change: Change, old: Readings, new: Readings) -> bool:
    was, now = old.findings.get(change.id), new.findings.get(change.id)
    if any(finding and finding.is_raised for finding in (was, now)):
        return True
    if not change.is_known or change.spec.scope != "outcome" or not is_assessed(was):
        return False
    return change.change == "no_longer_assessed" or change.basis == "test"


def _viewed(about: Finding | Subject) -> str | None:
    """The id of the finding whose rates this one shows from the other side."""
    check = CHECKS[about.check].view_of if about.check in CHECKS else None
    return check and finding_id(check, about.attribute, about.group, segment=about.segment)


def _is_told_twice(change: Change, judged: dict[str, Change]) -> bool:
    if (key := _viewed(change)) is None:
        return False
    first = judged.get(key)
    if first is None or not first.is_raised:
        return not change.is_raised
    return change.change in (first.change, "unchanged") or change.basis != "test"


def _with_reliance(change: Change, judged: dict[str, Change]) -> Change:
    """A proxy is as bad as the use that the model makes of it."""
    statuses = change.previous_status, change.status
    if change.check != "proxy" or change.change != "unchanged" or change.measure is not None:
        return change
    leaning = finding_id("shap_gap", change.attribute, change.group, change.feature)
    moved = judged[leaning].change if leaning in judged else None
    if statuses == ("review", "flagged") and moved in ("new", "worse"):
        return replace(change, change="worse", basis="reliance")
    if statuses == ("flagged", "review") and moved in ("resolved", "better"):
        return replace(change, change="better", basis="reliance")
    return change
