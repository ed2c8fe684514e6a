"""report.json with look-ups, and the choice of what a short report shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from auditor.checks import RAISED, WORST_FIRST
from auditor.labels import CROSS
from auditor.review.records import Record

MOST_ATTRIBUTES_CHARTED = 4
MOST_INTERSECTIONS = 3
MOST_GROUPS_LISTED = 16
MOST_RATIOS_CHARTED = 24

# Okabe and Ito's palette, without the yellow that is lost on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "♦"), ("v", "▼"), (">", "►"))


@dataclass(frozen=True)
class GroupStyle:
    colour: str
    marker: str
    symbol: str
    """The marker as a character, for a chart's key."""


PLAIN = GroupStyle("#555555", "o", "●")


def severity(status: str | None) -> int:
    """Lower is worse."""
    return WORST_FIRST.index(status) if status in WORST_FIRST else len(WORST_FIRST)


def worst(findings: Iterable[Record]) -> str | None:
    return min((finding["status"] for finding in findings), key=severity, default=None)


def where(records: Iterable[Record], **fields: object) -> list[Record]:
    return [r for r in records if all(r[key] == value for key, value in fields.items())]


def first(records: Iterable[Record], **fields: object) -> Record | None:
    return next(iter(where(records, **fields)), None)


class View:
    def __init__(self, report: Record) -> None:
        self.report = report
        self._names = {feature["feature"]: feature["name"] for feature in report["features"]}
        self._groups = {(g["attribute"], g["group"]): g for g in report["groups"]}
        self._by_check: dict[str, list[Record]] = defaultdict(list)
        self._by_group: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for finding in report["findings"]:
            self._by_check[finding["check"]].append(finding)
            self._by_group[finding["attribute"], finding["group"]].append(finding)
        self.has_decisions = report["basis"] != "score_median"
        self.rate, self.ratio = (
            ("selection_rate", "impact_ratio")
            if self.has_decisions
            else ("scoring_rate", "scoring_ratio")
        )

    def name(self, feature: str) -> str:
        """The plain-language name of a feature, or of a pair."""
        if feature in self._names:
            return self._names[feature]
        return CROSS.join(self._names.get(part, part) for part in feature.split(CROSS))

    def group(self, attribute: str, name: str) -> Record:
        return self._groups[attribute, name]

    def findings(self, check: str, **fields: object) -> list[Record]:
        return where(self._by_check[check], **fields)

    def raised(self, check: str, **fields: object) -> list[Record]:
        return [found for found in self.findings(check, **fields) if found["status"] in RAISED]

    def verdict(self, group: Record, check: str, measure: str | None = None) -> Record | None:
        findings = self._by_group[group["attribute"], group["group"]]
        return first(findings, check=check, measure=measure)

    def impact(self, group: Record) -> Record | None:
        return self.verdict(group, "impact_ratio", None if self.has_decisions else "scoring_rate")

    def status(self, group: Record, *checks: str) -> str | None:
        findings = self._by_group[group["attribute"], group["group"]]
        return worst(finding for finding in findings if finding["check"] in checks)

    def obstacle(self, check: str) -> str | None:
        """Why nothing at all was assessed, if so."""
        findings = self._by_check[check]
        if findings and all(finding["status"] == "not_assessed" for finding in findings):
            return findings[0]["reason"]
        return None

    def unknowns_matter(self, attribute: str) -> bool:
        """Whether those whose group is unknown could move some ratio across the threshold."""
        limit = self.report["thresholds"]["impact_ratio"]
        return any(
            group["lowest_ratio_with_unknowns"]
            < limit
            <= (group["highest_ratio_with_unknowns"] or limit)
            for group in where(self.report["groups"], attribute=attribute)
            if group["lowest_ratio_with_unknowns"] is not None
        )

    def _worst_first(self, attributes: Iterable[Record]) -> list[Record]:
        def status(summary: Record) -> int:
            return severity(worst(self.findings("impact_ratio", attribute=summary["attribute"])))

        return sorted(attributes, key=status)

    @cached_property
    def singles(self) -> list[Record]:
        return self._worst_first(a for a in self.report["attributes"] if not a["parts"])

    @cached_property
    def intersections(self) -> list[Record]:
        return self._worst_first(a for a in self.report["attributes"] if a["parts"])

    @cached_property
    def tabled(self) -> list[Record]:
        return self.singles + self.intersections[:MOST_INTERSECTIONS]

    @cached_property
    def charted(self) -> list[str]:
        return [summary["attribute"] for summary in self.singles[:MOST_ATTRIBUTES_CHARTED]]

    def groups(self, attribute: str, most: int = MOST_GROUPS_LISTED) -> list[Record]:
        """In the report's order. Of too many: reference, unknown, the worst and the largest."""
        everyone = where(self.report["groups"], attribute=attribute)
        kept = {group["group"] for group in self._by_concern(everyone)[:most]}
        return [group for group in everyone if group["group"] in kept]

    def ratios_to_chart(self) -> list[Record]:
        for most in range(MOST_GROUPS_LISTED, 2, -1):
            groups = [g for each in self.singles for g in self.groups(each["attribute"], most)]
            if len(groups) <= MOST_RATIOS_CHARTED:
                break
        return [group for group in groups if not group["is_unknown"]]

    def groups_left_out(self, attribute: str) -> int:
        return max(0, len(where(self.report["groups"], attribute=attribute)) - MOST_GROUPS_LISTED)

    def _by_concern(self, groups: Sequence[Record]) -> list[Record]:
        def concern(group: Record) -> tuple[bool, int, float, int]:
            status = self.status(group, "impact_ratio", "score_gap", "error_rate")
            is_raised = status in RAISED
            return (
                group["group"] != group["reference"] and not group["is_unknown"],
                severity(status) if is_raised else len(RAISED),
                (group[self.ratio] or 0) if is_raised else 0,
                -group["rows"],
            )

        return sorted(groups, key=concern)

    @cached_property
    def _styles(self) -> dict[tuple[str, str], GroupStyle]:
        styles = {}
        compared = (self.report["shap"] or {}).get("by_group", [])
        for summary in self.singles:
            attribute = summary["attribute"]
            known = where(self.report["groups"], attribute=attribute, is_unknown=False)
            names = [group["group"] for group in self._by_concern(known) if group["rows"]]
            if explained := first(compared, attribute=attribute):
                names = list(dict.fromkeys([names[0], explained["reference"], *names]))
            for name, colour, marker in zip(names, COLOURS, MARKERS, strict=False):
                styles[attribute, name] = GroupStyle(colour, *marker)
        return styles

    def style(self, record: Record) -> GroupStyle:
        return self._styles.get((record["attribute"], record["group"]), PLAIN)

    def coloured(self, records: Iterable[Record], attribute: str) -> list[Record]:
        """Those of the groups that have a colour of their own, which a chart can tell apart."""
        return [r for r in where(records, attribute=attribute) if self.style(r) is not PLAIN]
