"""report.json with look-ups, and the choice of what a short report shows."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from auditor.checks import RAISED, WORST_FIRST, Status
from auditor.plots.style import (
    AboutGroup,
    ChartStyle,
    group_styles,
    name_of,
)
from auditor.schema.findings import Finding
from auditor.schema.outcomes import AttributeSummary, GroupRow, Measures
from auditor.schema.report import ReportData
from auditor.wording import Catalogue
from auditor.wording.text import mention

MOST_ATTRIBUTES_CHARTED = 4
MOST_INTERSECTIONS = 3
MOST_GROUPS_LISTED = 16


def severity(status: str | None) -> int:
    """Lower is worse."""
    return WORST_FIRST.index(status) if status in WORST_FIRST else len(WORST_FIRST)


class ReportIndex:
    def __init__(self, data: ReportData, say: Catalogue, *, marks_mentions: bool = False) -> None:
        self.data, self.say = data, say
        marked = enumerate(data.features if marks_mentions else ())
        self._mentions = {each.feature: mention(each.name, place) for place, each in marked}
        self.has_decisions = data.basis != "score_median"
        self._groups = {(row.attribute, row.group): row for row in data.groups}
        self._by_check: dict[str, list[Finding]] = defaultdict(list)
        self._by_group: dict[tuple[str | None, str | None], list[Finding]] = defaultdict(list)
        for finding in data.findings:
            self._by_check[finding.check].append(finding)
            self._by_group[finding.attribute, finding.group].append(finding)

    def name(self, feature: str) -> str:
        """The plain-language name of a feature, or of a pair. A page links it to the feature's."""
        return name_of(feature, self._mentions or self.style.names)

    def group(self, attribute: str | None, name: str | None) -> GroupRow:
        return self._groups[attribute or "", name or ""]

    def rate(self, row: Measures) -> float | None:
        return row.selection_rate if self.has_decisions else row.scoring_rate

    def ratio(self, row: Measures) -> float | None:
        return row.impact_ratio if self.has_decisions else row.scoring_ratio

    def findings(
        self, check: str, attribute: str | None = None, status: Status | None = None
    ) -> list[Finding]:
        return [
            finding
            for finding in self._by_check[check]
            if attribute in (None, finding.attribute) and status in (None, finding.status)
        ]

    def raised(self, check: str, attribute: str | None = None) -> list[Finding]:
        return [finding for finding in self.findings(check, attribute) if finding.is_raised]

    def verdict(self, about: AboutGroup, check: str, measure: str | None = None) -> Finding | None:
        findings = (f for f in self._by_group[about.attribute, about.group] if not f.segment)
        return next((f for f in findings if f.check == check and f.measure == measure), None)

    def impact(self, about: AboutGroup) -> Finding | None:
        return self.verdict(about, "impact_ratio", None if self.has_decisions else "scoring_rate")

    def status(self, about: AboutGroup, *checks: str) -> Status | None:
        findings = self._by_group[about.attribute, about.group]
        return worst_status(finding for finding in findings if finding.check in checks)

    def obstacle(self, check: str) -> str | None:
        """Why nothing at all was assessed, if so."""
        findings = self._by_check[check]
        if findings and all(finding.status == "not_assessed" for finding in findings):
            return findings[0].reason
        return None

    def swayed_by_unknowns(self, attribute: str) -> list[str]:
        """The groups whose ratio those of unknown group could move across the threshold."""
        limit = self.data.thresholds["impact_ratio"]
        return [
            row.group
            for row in self.all_groups(attribute)
            if row.lowest_ratio_with_unknowns is not None
            and row.lowest_ratio_with_unknowns < limit <= (row.highest_ratio_with_unknowns or limit)
        ]

    def _worst_first(self, attributes: Iterable[AttributeSummary]) -> list[AttributeSummary]:
        def status(summary: AttributeSummary) -> int:
            return severity(worst_status(self.findings("impact_ratio", summary.attribute)))

        return sorted(attributes, key=status)

    @cached_property
    def singles(self) -> list[AttributeSummary]:
        return self._worst_first(a for a in self.data.attributes if not a.parts)

    @cached_property
    def intersections(self) -> list[AttributeSummary]:
        return self._worst_first(a for a in self.data.attributes if a.parts)

    @cached_property
    def tabled(self) -> list[AttributeSummary]:
        return self.singles + self.intersections[:MOST_INTERSECTIONS]

    @cached_property
    def charted(self) -> list[str]:
        return [summary.attribute for summary in self.singles[:MOST_ATTRIBUTES_CHARTED]]

    def all_groups(self, attribute: str) -> list[GroupRow]:
        return [row for row in self.data.groups if row.attribute == attribute]

    def groups(self, attribute: str, most: int = MOST_GROUPS_LISTED) -> list[GroupRow]:
        """In the report's order. Of too many: reference, unknown, the worst and the largest."""
        everyone = self.all_groups(attribute)
        kept = {row.group for row in sorted(everyone, key=self._concern)[:most]}
        return [row for row in everyone if row.group in kept]

    def groups_left_out(self, attribute: str) -> int:
        return max(0, len(self.all_groups(attribute)) - MOST_GROUPS_LISTED)

    def _concern(self, row: GroupRow) -> tuple[bool, int, float, int]:
        status = self.status(row, "impact_ratio", "score_gap", "error_rate")
        return (
            row.group != row.reference and not row.is_unknown,
            min(severity(status), len(RAISED)),
            (self.ratio(row) or 0) if status in RAISED else 0,
            -row.rows,
        )

    def _groups_to_colour(self, attribute: str) -> list[str]:
        """The references of the outcomes and of the explanations, and then the worst."""
        known = (row for row in self.all_groups(attribute) if row.rows and not row.is_unknown)
        names = [row.group for row in sorted(known, key=self._concern)]
        compared = self.data.shap.by_group if self.data.shap else []
        explained = [each.reference for each in compared if each.attribute == attribute]
        return list(dict.fromkeys([*names[:1], *explained[:1], *names]))

    @cached_property
    def style(self) -> ChartStyle:
        names = {feature.feature: feature.name for feature in self.data.features}
        groups = {a.attribute: self._groups_to_colour(a.attribute) for a in self.singles}
        dates = {feature.feature for feature in self.data.features if feature.kind == "date"}
        return ChartStyle(self.say, names, group_styles(groups), dates)


def worst_status(findings: Iterable[Finding]) -> Status | None:
    return min((finding.status for finding in findings), key=severity, default=None)
