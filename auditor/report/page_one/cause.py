"""Why a group is behind: the feature that carries most of its gap."""

from dataclasses import dataclass, replace

from auditor.checks import RAISED
from auditor.plots.style import AboutGroup
from auditor.report.finding_text import FindingText, audit_cases
from auditor.report.index import ReportIndex
from auditor.schema.attribution import ENCODING, Gap
from auditor.schema.findings import Finding
from auditor.schema.information_value import FeatureIv
from auditor.schema.proxies import Proxy
from auditor.wording import Beside, brief

MOST = 0.5
CLOSE = 0.7
FAR_OUTWEIGHS = 4
SAME_TO_THE_READER = 0.0005


@dataclass(frozen=True)
class Cause:
    """The feature that carries most of a group's gap, and what else is known of it."""

    gap: Gap
    feature: str
    proxy: Finding | None
    iv: FeatureIv | None
    is_set: bool = False
    """`feature` is then a phrase, and `gap` has only its part."""

    @property
    def is_most(self) -> bool:
        return self.gap.by_feature[self.feature] / self.gap.total > MOST

    @property
    def is_all(self) -> bool:
        """Parts can pull both ways, so one may exceed the whole."""
        leeway = 0 if self.gap.units == "score" else SAME_TO_THE_READER
        return abs(self.gap.by_feature[self.feature]) >= abs(self.gap.total) - leeway

    @property
    def has_rival(self) -> bool:
        """Another feature's part may be as large, so that the lead could be luck."""
        if self.is_set or self.is_most:
            return False
        shares = {
            f: [end / self.gap.total for end in ends] for f, ends in self.gap.intervals.items()
        }
        least = min(shares.pop(self.feature))
        return any(min(ends) > 0 and max(ends) >= least for ends in shares.values())

    def opening(self, name: str) -> str:
        """Its name at the start of a sentence."""
        return name[:1].upper() + name[1:] if self.is_set else name


def cause_of(index: ReportIndex, gap: Gap | None) -> Cause | None:
    """None unless one feature's part has the gap's sign beyond doubt.

    An encoding counts as one feature, and so do weak proxies that together far outweigh any other.
    """
    if gap is None:
        return None
    gap = gap.read_as_one()
    raised = {
        (finding.feature, finding.measure): finding
        for finding in index.raised("proxy", gap.attribute)
        if finding.group == gap.group
    }
    sure = (f for f in gap.by_feature if all(end * gap.total > 0 for end in gap.intervals[f]))
    feature = next(sure, None)
    weak = weak_proxies(index, gap) if (None, "weak") in raised else None
    largest = max((abs(end) for ends in gap.intervals.values() for end in ends), default=0)
    if weak and weak.carries and abs(weak.carries.part) > FAR_OUTWEIGHS * largest:
        name = index.say("page_one.cause.weak_set", count=len(weak.features))
        as_one = replace(gap, by_feature={name: weak.carries.part})
        return Cause(as_one, name, raised[None, "weak"], None, is_set=True)
    if feature is None:
        return None
    iv = next((each for each in index.data.iv if each.feature == feature), None)
    return Cause(gap, feature, raised.get((feature, None)) or raised.get((feature, ENCODING)), iv)


def weak_proxies(index: ReportIndex, about: AboutGroup) -> Proxy | None:
    weak = (proxy for proxy in index.data.proxies if proxy.kind == "weak")
    return next((p for p in weak if (p.attribute, p.group) == (about.attribute, about.group)), None)


def _is_close(proxy: Finding | None) -> bool:
    """By the usual threshold, as the words must stay true under a lower one."""
    return bool(proxy and (proxy.value or 0) >= CLOSE)


@dataclass(frozen=True)
class WorstStage:
    name: str
    sentence: str


def worst_stage(index: ReportIndex, lead: Finding) -> WorstStage | None:
    """Of a process in stages, the one that holds the group back most, if it is raised."""
    if name := lead.details.get("stage"):
        return WorstStage(name, FindingText(index, lead).optional("why"))
    stages = [r for r in index.data.segments if (r.kind, r.attribute) == ("stage", lead.attribute)]
    own = (row for row in stages if row.group == lead.group and row.impact_ratio is not None)
    worst = min(own, key=lambda row: row.impact_ratio or 0, default=None)
    if worst is None or worst.status not in RAISED:
        return None
    [reference] = (r for r in stages if (r.segment, r.group) == (worst.segment, worst.reference))
    sentence = index.say(
        "page_one.cause.stage",
        group=brief(worst.group),
        reference=brief(reference.group),
        stage=brief(worst.level),
        rate=worst.selection_rate,
        reference_rate=reference.selection_rate,
    )
    return WorstStage(worst.level, sentence)


def is_mostly_outside(gap: Gap | None) -> bool:
    """Whether most of the group's gap in the recorded decisions is not the model's."""
    if gap is None or gap.recorded is None or gap.not_from_model is None:
        return False
    return gap.not_from_model < gap.recorded * MOST < 0


def outside_sentence(index: ReportIndex, gap: Gap) -> str:
    recorded = -(gap.recorded or 0)
    sentence = index.say.variant(
        "page_one.cause.outside",
        audit_cases(index),
        group=gap.group,
        reference=gap.reference,
        recorded=recorded,
        outside=min(recorded, -(gap.not_from_model or 0)),
    )
    own, theirs = (index.rate(index.group(gap.attribute, g)) for g in (gap.group, gap.reference))
    if own is None or theirs is None or abs(theirs - own - recorded) < SAME_TO_THE_READER:
        return sentence
    return f"{sentence} {index.say('page_one.cause.on_a_sample', whole=theirs - own)}"


def cause_in_brief(
    index: ReportIndex, lead: Finding, cause: Cause | None, *, is_outside: bool, is_direct: bool
) -> str:
    """One sentence, for the conclusion."""
    if not (cause or is_outside or is_direct) and (stage := worst_stage(index, lead)):
        return stage.sentence
    holds = {"outside": is_outside, "direct": is_direct}
    names = {"attribute": lead.attribute, "group": lead.group}
    if cause:
        holds["all"] = cause.is_all and not index.data.stand_in
        holds["most"] = cause.is_most
        holds["spread"] = cause.has_rival
        holds["part"] = True
        holds["closely"] = _is_close(cause.proxy)
        names |= _names(index, cause) | {"feature": brief(index.name(cause.feature))}
    cases = audit_cases(index) | {case for case, is_so in holds.items() if is_so}
    return index.say.variant("page_one.cause.in_brief", cases, **names)


def to_justify(index: ReportIndex, cause: Cause) -> str:
    """What a next step asks about: no one feature, where which one leads could be luck."""
    if cause.has_rival:
        return index.say("page_one.cause.each_feature", group=brief(cause.gap.group))
    return index.name(cause.feature)


def cause_sentences(index: ReportIndex, cause: Cause) -> list[str]:
    say, gap, names = index.say, cause.gap, _names(index, cause)
    part, total = abs(cause.gap.by_feature[cause.feature]), abs(gap.total)
    cases = {gap.units, "all" * cause.is_all, "stand_in" if index.data.stand_in else ""}
    figures = {"part": part, "total": total, "share": part / total}
    said = [say.variant("page_one.cause.part", cases, **names, **figures)]
    if cause.proxy:
        said.append(
            say.variant("page_one.cause.tied", ["closely"] * _is_close(cause.proxy), **names)
        )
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
    return {
        k: brief(name)
        for k, name in {**names, "feature": cause.opening(index.name(cause.feature))}.items()
    }


def _against_the_outcome(index: ReportIndex, cause: Cause) -> FeatureIv | None:
    """Against decisions or scores, a high value would only repeat that the feature drives them."""
    target = index.data.iv_target
    return cause.iv if target and target.source == "outcome" else None
