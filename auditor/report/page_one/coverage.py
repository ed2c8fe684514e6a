"""What was examined, as a grid of attributes and checks, and what was not."""

from collections import defaultdict
from dataclasses import dataclass

from auditor.checks import CHECKS, Status
from auditor.report.finding_text import title
from auditor.report.index import ReportIndex, worst_status
from auditor.schema.findings import Finding

MOST_REASONS = 4
MOST_CHECKS_IN_WORDS = 9
MOST_FULL_SIZE_HEADS = 12
FEWEST_TO_COUNT_IN_GRID = 30


@dataclass(frozen=True)
class Grid:
    checks: list[str]
    """The titles of those that ran for some attribute."""
    rows: list[tuple[str, list[Status | None]]]
    """Each attribute's worst status in each."""

    @property
    def is_compact(self) -> bool:
        """With no room for words, cells hold shapes, and the caption has their key."""
        return len(self.checks) > MOST_CHECKS_IN_WORDS

    @property
    def is_crowded(self) -> bool:
        return len(self.checks) > MOST_FULL_SIZE_HEADS


@dataclass(frozen=True)
class Unassessed:
    """The checks that one reason stopped, and for whom, unless it was for everyone."""

    reason: str
    checks: list[str]
    subjects: list[str]


@dataclass(frozen=True)
class Coverage:
    grid: Grid
    inconclusive: int
    not_examined: list[str]
    unassessed: list[tuple[str, str]]
    """Which checks, and why."""
    has_more: bool


def coverage(index: ReportIndex) -> Coverage:
    say, missed = index.say, unassessed(index)
    named = [
        say(
            "page_one.coverage.checks_for" if entry.subjects else "page_one.coverage.checks",
            checks=say.listed(entry.checks, 5),
            subjects=say.listed(entry.subjects, 2),
        )
        for entry in missed[:MOST_REASONS]
    ]
    return Coverage(
        _grid(index),
        sum(finding.status == "inconclusive" for finding in index.data.findings),
        _not_examined(index),
        [(checks, entry.reason) for checks, entry in zip(named, missed, strict=False)],
        len(missed) > MOST_REASONS,
    )


def _all_checks(index: ReportIndex) -> list[str]:
    return list(dict.fromkeys([*CHECKS, *(finding.check for finding in index.data.findings)]))


def _grid(index: ReportIndex) -> Grid:
    """Intersections share one row."""
    rows = [(name, [name]) for name in index.data.config.protected]
    if crossed := [summary.attribute for summary in index.intersections]:
        together = index.say("page_one.coverage.intersections")
        rows.append((crossed[0] if len(crossed) == 1 else together, crossed))
    checks = [
        check
        for check in _all_checks(index)
        if any(f.attribute for f in index.findings(check)) and not index.obstacle(check)
    ]

    tiny = {(g.attribute, g.group) for g in index.data.groups if g.rows < FEWEST_TO_COUNT_IN_GRID}

    def cell(check: str, names: list[str]) -> Status | None:
        own = [f for f in index.findings(check) if f.attribute in names]
        # A handful of people, who are named below the grid, do not hide how the rest fare.
        rest = (f for f in own if f.status != "not_assessed" or (f.attribute, f.group) not in tiny)
        return worst_status(rest) or worst_status(own)

    return Grid(
        [title(index.say, check) for check in checks],
        [(label, [cell(check, names) for check in checks]) for label, names in rows],
    )


def _not_examined(index: ReportIndex) -> list[str]:
    """What no finding speaks of."""
    data, say, said = index.data, index.say, []
    if data.rows.audited and (attributes := list(data.config.protected)):
        named = say.listed(attributes, len(attributes))
        said.append(say("page_one.coverage.other_attributes", attributes=named))
        if not (data.config.data.strata or data.controls):
            said.append(say("page_one.coverage.no_strata"))
    return said


def unassessed(index: ReportIndex) -> list[Unassessed]:
    by_reason: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in index.data.findings:
        if finding.status == "not_assessed":
            by_reason[finding.reason].append(finding)
    stopped = {check for check in _all_checks(index) if index.obstacle(check)}
    entries = []
    for reason, findings in by_reason.items():
        partly = (f for f in findings if f.check not in stopped)
        subjects = (f.group or f.attribute or index.name(f.feature or "") for f in partly)
        checks = dict.fromkeys(title(index.say, finding.check) for finding in findings)
        named = [subject for subject in dict.fromkeys(subjects) if subject]
        entries.append(Unassessed(index.say.reason(reason), list(checks), named))
    return sorted(entries, key=lambda entry: bool(entry.subjects))
