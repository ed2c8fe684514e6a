"""Why a group is behind: the feature that carries most of its gap."""

from dataclasses import dataclass

from auditor.report.finding_text import FindingText, audit_cases
from auditor.report.index import ReportIndex
from auditor.schema.attribution import Gap
from auditor.schema.findings import Finding
from auditor.schema.information_value import FeatureIv
from auditor.wording import Beside, brief

MOST = 0.5


@dataclass(frozen=True)
class Cause:
    """The feature that carries most of a group's gap, and what else is known of it."""

    gap: Gap
    feature: str
    proxy: Finding | None
    iv: FeatureIv | None


def cause_of(index: ReportIndex, gap: Gap | None) -> Cause | None:
    """None unless one feature's part has the gap's sign beyond doubt."""
    if gap is None:
        return None
    sure = (f for f in gap.by_feature if all(end * gap.total > 0 for end in gap.intervals[f]))
    if (feature := next(sure, None)) is None:
        return None
    proxies = (
        finding
        for finding in index.raised("proxy", gap.attribute)
        if (finding.group, finding.feature, finding.measure) == (gap.group, feature, None)
    )
    iv = next((each for each in index.data.iv if each.feature == feature), None)
    return Cause(gap, feature, next(proxies, None), iv)


def is_mostly_outside(gap: Gap | None) -> bool:
    """Whether most of the group's gap in the recorded decisions is not the model's."""
    if gap is None or gap.recorded is None or gap.not_from_model is None:
        return False
    return gap.not_from_model < gap.recorded * MOST < 0


def outside_sentence(index: ReportIndex, gap: Gap) -> str:
    recorded = -(gap.recorded or 0)
    return index.say.variant(
        "page_one.cause.outside",
        audit_cases(index),
        group=gap.group,
        reference=gap.reference,
        recorded=recorded,
        outside=min(recorded, -(gap.not_from_model or 0)),
    )


def cause_in_brief(
    index: ReportIndex, lead: Finding, cause: Cause | None, *, is_outside: bool, is_direct: bool
) -> str:
    """One sentence, for the conclusion."""
    holds = {"outside": is_outside, "direct": is_direct}
    names = {"attribute": lead.attribute, "group": lead.group}
    if cause:
        holds["most"] = cause.gap.by_feature[cause.feature] / cause.gap.total > MOST
        holds["part"] = True
        holds["closely"] = bool(cause.proxy and FindingText(index, cause.proxy).is_past)
        names |= _names(index, cause)
    cases = audit_cases(index) | {case for case, is_so in holds.items() if is_so}
    return index.say.variant("page_one.cause.in_brief", cases, **names)


def cause_sentences(index: ReportIndex, cause: Cause) -> list[str]:
    say, gap, names = index.say, cause.gap, _names(index, cause)
    part, total = abs(cause.gap.by_feature[cause.feature]), abs(gap.total)
    # Parts can pull both ways, so one may exceed the whole.
    cases = {gap.units, "all" if part >= total else "", "stand_in" if index.data.stand_in else ""}
    figures = {"part": part, "total": total, "share": part / total}
    said = [say.variant("page_one.cause.part", cases, **names, **figures)]
    if cause.proxy:
        is_close = FindingText(index, cause.proxy).is_past
        said.append(say.variant("page_one.cause.tied", ["closely"] * is_close, **names))
    if iv := _against_the_outcome(index, cause):
        band = iv.band if iv.beyond_chance else "chance"
        said.append(say.variant("page_one.cause.worth", [band], **names))
    return said


def cause_small_print(index: ReportIndex, cause: Cause) -> list[str]:
    said, names = [], _names(index, cause)
    if proxy := cause.proxy:
        names["reference"] = brief(proxy.reference or "")
        said.append(
            index.say("page_one.cause.auc", **names, auc=Beside(proxy.value, proxy.threshold))
        )
    if iv := _against_the_outcome(index, cause):
        said.append(index.say("page_one.cause.iv", **names, iv=iv.iv))
    return said


def _names(index: ReportIndex, cause: Cause) -> dict[str, str]:
    gap = cause.gap
    names = {"attribute": gap.attribute, "group": gap.group, "reference": gap.reference}
    return {k: brief(name) for k, name in {**names, "feature": index.name(cause.feature)}.items()}


def _against_the_outcome(index: ReportIndex, cause: Cause) -> FeatureIv | None:
    """Against decisions or scores, a high value would only repeat that the feature drives them."""
    target = index.data.iv_target
    return cause.iv if target and target.source == "outcome" else None
