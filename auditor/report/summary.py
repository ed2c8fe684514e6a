"""Page one: related findings told as one, the grid of checks, and what was not assessed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from auditor.checks import CHECKS, RAISED
from auditor.report.index import View, first, severity, where, worst
from auditor.review.records import OUTCOME_CHECKS, RATIOS, Record

FEATURE_CHECKS = ("suspicious_iv", "drift", "pdp_correlation", "ice_crossing")
# Between key findings of one status. A wrong model version comes first, as it undoes all the rest.
ORDER = ("score_mismatch", "protected_input", *OUTCOME_CHECKS, "proxy", "shap_gap", *FEATURE_CHECKS)


@dataclass(frozen=True)
class Cause:
    """The feature that carries most of a group's gap, and what else is known of it."""

    gap: Record
    feature: str
    proxy: Record | None
    iv: Record | None


@dataclass(frozen=True)
class KeyFinding:
    lead: Record
    alike: list[Record]
    """The same check's other groups or features."""
    also: list[Record] = field(default_factory=list)
    """The attribute's other raised findings on outcomes."""
    unsure: list[Record] = field(default_factory=list)
    """Its ratios that are estimated under the threshold, but are inconclusive."""
    intersections: list[Record] = field(default_factory=list)
    cause: Cause | None = None
    direct: Record | None = None
    """The `protected_input` finding, where the cause is the attribute itself."""
    search: Record | None = None
    alternatives: list[Record] = field(default_factory=list)
    """The change that was found and, unless that closes the gap, the one that comes closest."""
    current: Record | None = None
    """The model as it is, on the rows that `alternatives` are reported on."""


def by_concern(findings: list[Record]) -> list[Record]:
    def size(finding: Record) -> float:
        value = finding["value"] or 0
        is_ratio = finding["check"] in RATIOS
        return value if is_ratio else -abs(value)

    def concern(f: Record) -> tuple[int, int, bool, float]:
        is_aside = f["check"] == "proxy" and f["measure"] is not None
        return severity(f["status"]), ORDER.index(f["check"]), is_aside, size(f)

    return sorted(findings, key=concern)


def key_findings(view: View) -> list[KeyFinding]:
    leading = [
        key_finding
        for summary in view.report["attributes"]
        for key_finding in _attribute_key_findings(view, summary)
    ]
    for check in ("score_mismatch", *FEATURE_CHECKS):
        leading += _plain_key_finding(view.raised(check))
    leads = by_concern([key_finding.lead for key_finding in leading])
    return sorted(leading, key=lambda key_finding: leads.index(key_finding.lead))


def _plain_key_finding(findings: list[Record]) -> list[KeyFinding]:
    ordered = by_concern(findings)
    return [KeyFinding(ordered[0], ordered[1:])] if ordered else []


def _outcome_findings(view: View, attribute: str) -> list[Record]:
    return by_concern([f for c in OUTCOME_CHECKS for f in view.raised(c, attribute=attribute)])


def _attribute_key_findings(view: View, summary: Record) -> Iterator[KeyFinding]:
    attribute = summary["attribute"]
    outcomes = _outcome_findings(view, attribute)
    if summary["parts"]:
        # An intersection is news only where it is worse than both of its parts.
        parts = worst(f for part in summary["parts"] for f in _outcome_findings(view, part))
        if outcomes and severity(outcomes[0]["status"]) < severity(parts):
            yield _gap_key_finding(view, outcomes)
        elif not outcomes and parts != "flagged":
            yield from _plain_key_finding(under_but_unsure(view, attribute=attribute))
        return
    proxies, pushes = (view.raised(check, attribute=attribute) for check in ("proxy", "shap_gap"))
    direct = view.raised("protected_input", attribute=attribute)
    if outcomes:
        key_finding = _gap_key_finding(view, outcomes)
        yield key_finding
        pushes = []
        direct = [finding for finding in direct if finding is not key_finding.direct]
        if key_finding.cause and key_finding.cause.proxy:
            proxies = [f for f in proxies if f["feature"] not in (key_finding.cause.feature, None)]
    else:
        unsure = view.findings("impact_ratio", attribute=attribute, status="inconclusive")
        yield from _plain_key_finding(unsure)
    yield from _plain_key_finding(direct)
    yield from _plain_key_finding(proxies)
    revealing = {finding["feature"] for finding in proxies}
    itself = {f["feature"] for f in view.report["features"] if f["attribute"] == attribute}
    yield from _plain_key_finding([f for f in pushes if f["feature"] not in revealing | itself])


def _gap_key_finding(view: View, outcomes: list[Record]) -> KeyFinding:
    report, lead = view.report, outcomes[0]
    attribute = lead["attribute"]
    who = {"attribute": attribute, "group": lead["group"]}
    same = where(outcomes[1:], check=lead["check"], measure=lead["measure"])
    crossed = [a["attribute"] for a in report["attributes"] if attribute in a["parts"]]
    search = first((report["alternative_search"] or {}).get("searches", []), **who)
    options = where(report["alternatives"], **who)
    is_about_rates = lead["check"] in ("impact_ratio", "score_gap")
    gap = first(report["gaps"], **who)
    # A model that favours the group does not explain why it is behind.
    cause = cause_of(view, gap) if is_about_rates and gap and gap["total"] < 0 else None
    direct = first(view.raised("protected_input", attribute=attribute))
    if not (cause and direct and direct["details"]["feature"] == cause.feature):
        direct = None
    return KeyFinding(
        lead,
        alike=same,
        also=[finding for finding in outcomes if finding["check"] != lead["check"]],
        unsure=under_but_unsure(view, attribute=attribute),
        intersections=by_concern(
            [f for name in crossed for f in view.raised("impact_ratio", attribute=name)]
        ),
        cause=cause,
        direct=direct,
        search=search,
        alternatives=_to_quote(options, search, report["thresholds"]["impact_ratio"]),
        current=first(options, change="current"),
    )


def under_but_unsure(view: View, **fields: object) -> list[Record]:
    unsure = view.findings("impact_ratio", status="inconclusive", **fields)
    return by_concern([finding for finding in unsure if finding["value"] < finding["threshold"]])


def _to_quote(options: list[Record], search: Record | None, limit: float) -> list[Record]:
    found = where(options, recommended=True)
    if search and search["result"] == "borderline":
        found = [max(where(options, costs_little=True), key=lambda o: o["impact_ratio"] or 0)]
    narrowest = _narrowest(options)
    if narrowest is None or narrowest in found or any(o["impact_ratio"] >= limit for o in found):
        return found
    return [*found, narrowest]


def _narrowest(options: list[Record]) -> Record | None:
    """What closing the gap would cost, unless another change did better on both counts."""
    chosen = first(options, narrows_most=True)

    def beats(option: Record, other: Record) -> bool:
        return all((option[key] or 0) > (other[key] or 0) for key in ("impact_ratio", "agreement"))

    return None if chosen is None or any(beats(option, chosen) for option in options) else chosen


def cause_of(view: View, gap: Record | None) -> Cause | None:
    """None unless one feature's part has the gap's sign beyond doubt."""
    if not gap or not gap["total"]:
        return None
    sure = [
        feature
        for feature, part in gap["by_feature"].items()
        if all(end is not None and end * gap["total"] > 0 for end in gap["intervals"][feature])
    ]
    if not sure:
        return None
    about = {"attribute": gap["attribute"], "group": gap["group"], "feature": sure[0]}
    proxy = first(view.raised("proxy", measure=None), **about)
    return Cause(gap, sure[0], proxy, first(view.report["iv"], feature=sure[0]))


def grid(view: View) -> tuple[list[str], list[tuple[str | None, list[str | None]]]]:
    """The checks that ran for some attribute, and each attribute's worst status in each.

    Intersections share one row, named None, if there are several.
    """
    crossed = [summary["attribute"] for summary in view.intersections]
    rows: dict[str | None, list[str]] = {
        name: [name] for name in view.report["config"]["protected"]
    }
    if crossed:
        rows[crossed[0] if len(crossed) == 1 else None] = crossed
    checks: list[str] = [
        check
        for check in CHECKS
        if any(f["attribute"] for f in view.findings(check)) and not view.obstacle(check)
    ]
    cells = [
        (label, [worst(f for f in view.findings(c) if f["attribute"] in names) for c in checks])
        for label, names in rows.items()
    ]
    return checks, cells


def unassessed(view: View) -> list[Record]:
    """One entry for each reason: the checks that it stopped, and whom, unless it was everyone."""
    by_reason = defaultdict(list)
    for finding in where(view.report["findings"], status="not_assessed"):
        by_reason[finding["reason"]].append(finding)
    entries = []
    for reason, findings in by_reason.items():
        partly = [f for f in findings if not view.obstacle(f["check"])]
        subjects = (f["group"] or f["attribute"] or view.name(f["feature"] or "") for f in partly)
        entries.append(
            {
                "reason": reason,
                "checks": list(dict.fromkeys(finding["check"] for finding in findings)),
                "subjects": [subject for subject in dict.fromkeys(subjects) if subject],
            }
        )
    return sorted(entries, key=lambda entry: bool(entry["subjects"]))


def moved(view: View) -> dict[str, list[Record]]:
    """By kind of change, the raised findings that have changed since the last review."""
    by_kind = defaultdict(list)
    for change in where(view.report["changes"], is_raised=True):
        if change["change"] != "unchanged":
            by_kind[change["change"]].append(change)
    return by_kind


def leads_first(leading: list[KeyFinding], records: list[Record]) -> list[Record]:
    """So that no limit on a section's length drops a group that page one speaks of."""
    leads = [(key_finding.lead["attribute"], key_finding.lead["group"]) for key_finding in leading]
    return sorted(records, key=lambda record: (record["attribute"], record["group"]) not in leads)


def register(view: View, leading: list[KeyFinding]) -> list[Record]:
    """Every raised finding: page one's, then the rest worst first, and intersections last."""
    crossed = {summary["attribute"] for summary in view.intersections}
    leads = {key_finding.lead["id"] for key_finding in leading}
    raised = by_concern([f for f in view.report["findings"] if f["status"] in RAISED])
    return sorted(raised, key=lambda f: (f["id"] not in leads, f["attribute"] in crossed))


def trends_to_show(view: View) -> list[Record]:
    """Each with its `change`; those that have moved come first."""
    changes = {change["id"]: change["change"] for change in view.report["changes"]}
    trends = [
        trend | {"change": changes.get(trend["id"], "unchanged")}
        for trend in view.report["review"]["trends"]
    ]
    return sorted(trends, key=lambda trend: trend["change"] in ("unchanged", "no_longer_assessed"))
