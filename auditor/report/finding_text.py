"""A finding in words, from its check's file under locale/LANGUAGE/checks/."""

from collections.abc import Mapping
from functools import cached_property
from typing import Protocol

from auditor.checks import CHECKS, Style
from auditor.report.check_facts import FACTS, Facts
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.schema.findings import Finding
from auditor.wording import Beside, Catalogue, brief


class HasSubject(Protocol):
    """What a finding, a change or a trend is about."""

    @property
    def check(self) -> str: ...
    @property
    def attribute(self) -> str | None: ...
    @property
    def group(self) -> str | None: ...
    @property
    def feature(self) -> str | None: ...
    @property
    def measure(self) -> str | None: ...


def title(say: Catalogue, check: str) -> str:
    return say(f"checks.{check}.title") if check in CHECKS else check


def check_name(say: Catalogue, check: str) -> str:
    """As it is written inside a sentence."""
    key = f"checks.{check}.name"
    return say(key) if say.has(key) else title(say, check)


def style_of(subject: HasSubject) -> Style:
    spec = CHECKS.get(subject.check)
    return spec.of_measure(subject.measure).style if spec else "decimal"


def measure_name(say: Catalogue, subject: HasSubject) -> str | None:
    key = f"checks.{subject.check}.measures.{subject.measure}"
    return say(key) if say.has(key) else subject.measure


def about(index: ReportIndex, subject: HasSubject) -> str:
    """Feature, group, measure and segment, as far as it has them. No label is cut."""
    say, who = index.say, subject.attribute
    if subject.group is not None:
        who = say("findings.who", group=subject.group, attribute=subject.attribute)
    feature = index.name(subject.feature) if subject.feature else None
    if not (who or feature):
        is_audit = subject.check not in CHECKS or CHECKS[subject.check].scope == "audit"
        text = say("findings.the_audit" if is_audit else "findings.the_score")
    else:
        text = say.commas(filter(None, [feature, who, measure_name(say, subject)]))
    segment = getattr(subject, "segment", None)
    is_stage = isinstance(subject, Finding) and subject.details.get("segment_kind") == "stage"
    key = "findings.at_stage" if is_stage else "findings.in_segment"
    return say(key, about=text, segment=segment) if segment else text


def with_unit(say: Catalogue, subject: HasSubject, figure: str) -> str:
    key = f"checks.{subject.check}.unit"
    if say.has(key):
        return say(key, value=figure)
    return say("findings.points", value=figure) if style_of(subject) == "points" else figure


def audit_cases(index: ReportIndex) -> set[str]:
    """The variants that any sentence of this report may have."""
    data = index.data
    holds = {
        "stand_in": data.stand_in is not None,
        "no_model": data.explained_model is None,
        "no_protected": not data.config.protected,
        "in_rows": not data.config.protected or data.overall.has_repeats,
    }
    return {data.basis, *(case for case, is_so in holds.items() if is_so)}


class FindingText:
    """docs/report.md lists the arguments and the variants that a check's sentences may use."""

    def __init__(self, index: ReportIndex, finding: Finding) -> None:
        self.index, self.finding, self._say = index, finding, index.say
        self.is_known = finding.check in CHECKS
        self.style = style_of(finding)

    @property
    def title(self) -> str:
        return title(self._say, self.finding.check)

    @property
    def about(self) -> str:
        return about(self.index, self.finding)

    @property
    def headline(self) -> str:
        """It names the segment, whether or not the check's wording thought of one."""
        headline, segment = self._required("headline"), self.finding.segment
        key = self._say.choose(f"{self._prefix}.headline", self._cases) or ""
        if segment and not self._say.arguments_of(key) & {"segment", "level", "about"}:
            return self._say("findings.headline_in_segment", headline=headline, segment=segment)
        return headline

    @property
    def sentence(self) -> str:
        return self._say("page_one.key_finding.sentence", headline=self.headline)

    @property
    def who(self) -> str:
        return str(self._arguments["who"])

    @property
    def size(self) -> str:
        return self._required("size")

    @property
    def next_step(self) -> str:
        return self._required("next_step")

    def optional(self, part: str, **more: object) -> str:
        """Empty where the check has no such sentence, or no variant of it applies."""
        key = self._say.choose(f"{self._prefix}.{part}", self._cases)
        return self._say(key, **{**self._arguments, **more}) if key else ""

    @property
    def value(self) -> str:
        figure = self._say.format(self.style, Beside(self.finding.value, self.finding.threshold))
        return with_unit(self._say, self.finding, figure)

    @property
    def span(self) -> str:
        return self._say.span(self.finding.interval, self.style)

    @property
    def interval(self) -> str:
        span = self.span
        return (
            self._say("findings.interval", span=span) if span else self._say("findings.no_interval")
        )

    @property
    def threshold(self) -> str:
        style = "plain_points" if self.style == "points" else self.style
        return with_unit(self._say, self.finding, self._say.format(style, self.finding.threshold))

    @property
    def limit(self) -> str:
        """The threshold, and on which side of it a value is raised."""
        if not self.is_known or self.finding.threshold is None:
            return self.threshold
        spec = self.finding.spec
        side = {"lower": "under", "higher": "over", "either": "either"}[spec.worse]
        if spec.scale == "difference" and spec.worse == "lower":
            side = "under_minus"
        return self._say(f"findings.limit.{side}", limit=self.threshold)

    @property
    def is_past(self) -> bool:
        """Whether the estimate itself is on the bad side of the threshold."""
        finding = self.finding
        if not self.is_known or finding.value is None or finding.threshold is None:
            return False
        return finding.spec.harm(finding.value) > abs(finding.threshold - finding.spec.parity)

    @property
    def _prefix(self) -> str:
        return f"checks.{self.finding.check}" if self.is_known else "findings.unknown_check"

    def _required(self, part: str) -> str:
        return self._say.variant(f"{self._prefix}.{part}", self._cases, **self._arguments)

    @cached_property
    def _facts(self) -> Facts:
        facts = FACTS.get(self.finding.check)
        return facts(self.index, self.finding) if facts else Facts()

    @cached_property
    def _cases(self) -> set[str]:
        finding = self.finding
        holds: dict[str, object] = {
            "past": self.is_past,
            "negative": (finding.value or 0) < 0,
            "feature": finding.feature,
            "group": finding.group,
            "reference": finding.reference,
            "segment": finding.segment,
            "reason": finding.reason,
            "names_refusal": own_words(self.index.data, self._say).names_refusal,
        }
        for name, detail in finding.details.items():
            holds.setdefault(name, detail)
            if isinstance(detail, str):
                holds[f"{name}_{detail}"] = True
            holds[f"not_{name}"] = detail is False
        own = {finding.status, finding.measure or "", *self._facts.cases}
        return audit_cases(self.index) | own | {case for case, is_so in holds.items() if is_so}

    @cached_property
    def _arguments(self) -> Mapping[str, object]:
        finding, say = self.finding, self._say
        labels = {
            **finding.details,
            "attribute": finding.attribute,
            "group": finding.group,
            "reference": finding.reference,
            "segment": finding.segment,
            "feature": finding.feature and self.index.name(finding.feature),
            "measure": measure_name(say, finding),
        }
        named = {k: brief(v) if isinstance(v, str) else v for k, v in labels.items()}
        certainty, p = self.interval, finding.details.get("adjusted_p")
        if p is not None:
            certainty = say("findings.tested", interval=certainty, p=p)
        return {
            **named,
            **own_words(self.index.data, say).arguments,
            "check": finding.check,
            "who": say("findings.who", **named) if finding.group else named["attribute"],
            "about": self.about,
            "value": Beside(finding.value, finding.threshold),
            "magnitude": Beside(finding.value and abs(finding.value), finding.threshold),
            "threshold": finding.threshold,
            "interval": self.interval,
            "certainty": certainty,
            "reason": finding.reason and say.reason(finding.reason),
            **self._facts.arguments,
        }
