"""One page and one table over many systems' reviews."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from auditor.checks import Status
from auditor.config.report import Appearance
from auditor.report.alerts import AlertLine, RunSummary
from auditor.report.change_text import FOR_THE_WORSE
from auditor.report.csv_export import as_csv
from auditor.report.index import ReportIndex, severity
from auditor.report.jinja import environment
from auditor.review.overview import Standing
from auditor.review.systems import system_name
from auditor.schema.review import DispositionState, Trend
from auditor.wording import catalogue, printable

MOST_FINDINGS = 3
SPARKLINE = (96, 24)


@dataclass(frozen=True)
class Deadline:
    """An acceptance that has run out or soon will, or a remedy that is overdue."""

    kind: str
    state: DispositionState


@dataclass(frozen=True)
class System:
    name: str
    link: str
    period: str
    """Of the results that are shown."""
    latest: str
    is_empty: bool
    """Whether the latest period had no rows."""
    reviews: int
    status: Status | None
    counts: dict[str, int]
    worst: list[AlertLine]
    more: int
    new: list[str]
    news: str
    direction: str
    trend: str
    since_baseline: str
    sparkline: str
    next_due: date | None
    is_late: bool
    missing: list[str]
    deadlines: list[Deadline]


def overview_files(
    standings: Sequence[Standing], faults: Sequence[str], out: Path, today: date, soon: int
) -> dict[str, bytes]:
    """`soon` is in days. Links lead from `out` to the reports."""
    systems = [_system(standing, out, today, today + timedelta(soon)) for standing in standings]
    systems.sort(key=lambda s: (severity(s.status), -len(s.new), not s.is_late, s.name.casefold()))
    deadlines = [(system, each) for system in systems for each in system.deadlines]
    page = (
        environment()
        .get_template("overview.jinja")
        .render(
            systems=systems,
            late=[
                system for system in systems if system.is_late or system.is_empty or system.missing
            ],
            deadlines=sorted(deadlines, key=lambda pair: pair[1].state.until),
            totals={
                "count": len(systems),
                "flagged": sum(system.status == "flagged" for system in systems),
                "new": sum(bool(system.new) for system in systems),
                "late": sum(system.is_late for system in systems),
            },
            faults=faults,
            today=today.isoformat(),
            soon=soon,
            look=Appearance(),
            size=SPARKLINE,
        )
    )
    return {
        "overview.html": printable(page).encode(),
        "overview.csv": as_csv(list(map(_row, systems))),
    }


def _system(standing: Standing, out: Path, today: date, horizon: date) -> System:
    report, latest = standing.report, standing.reviews[-1]
    summary = RunSummary(ReportIndex(report, catalogue()), None, "")
    review, text, raised = report.review, summary.text, summary.raised
    moving = sorted(
        (t for t in review.trends if t.direction), key=lambda t: t.direction != "worsening"
    )
    places = {finding.id: place for place, finding in enumerate(raised)}
    worst_first = sorted(review.trends, key=lambda trend: places.get(trend.id, len(places)))
    shown = next(iter(moving or worst_first), None)
    is_tested = any(trend.since is not None for trend in review.trends)
    direction = str(moving[0].direction) if moving else "none" if is_tested else "untested"
    # What could not be assessed is a limit of nearly every audit, and would hide the rest.
    assessed = [f.status for f in report.findings if f.status != "not_assessed"]
    return System(
        name=system_name(report),
        link=_link(standing.folder, out),
        period=text.labels[-1],
        latest=latest.label or latest.day.isoformat(),
        is_empty=not latest.data.rows.audited,
        reviews=len(standing.reviews),
        status=min(assessed, key=severity, default="not_assessed"),
        counts=summary.counts,
        worst=[summary.line(finding) for finding in raised[:MOST_FINDINGS]],
        more=len(raised) - MOST_FINDINGS,
        new=[c.id for c in report.changes if c.change in FOR_THE_WORSE and c.is_raised],
        news=" ".join(text.recent()) if review.last_review else "",
        direction=direction,
        trend=text.trend(moving[0]) if moving else text.named(shown) if shown else "",
        since_baseline=" ".join(text.since_baseline({trend.id for trend in moving[:1]})),
        sparkline=_sparkline(shown) if shown else "",
        next_due=standing.next_due,
        is_late=standing.next_due is not None and today > standing.next_due,
        missing=[period.name for period in standing.missing],
        deadlines=_deadlines(review.dispositions, today, horizon),
    )


def _link(folder: Path, out: Path) -> str:
    documents = (folder / f"report.{ending}" for ending in ("html", "pdf", "json"))
    path = next(filter(Path.exists, documents))
    return Path(os.path.relpath(path.resolve(), out.resolve())).as_posix()


def _deadlines(states: Sequence[DispositionState], today: date, horizon: date) -> list[Deadline]:
    """By today's date, and not that of the review. A renewal takes the place of the old entry."""
    still_open = ("accepted", "expired", "planned", "overdue")
    by_date = sorted((s for s in states if s.state in still_open), key=lambda state: state.until)
    found = []
    for state in {(state.id, state.kind): state for state in by_date}.values():
        until = date.fromisoformat(state.until)
        if until < today:
            found.append(Deadline("overdue" if state.kind == "remedy" else "expired", state))
        elif until <= horizon:
            found.append(Deadline("due" if state.kind == "remedy" else "expiring", state))
    return found


def _sparkline(trend: Trend) -> str:
    """The points of an SVG polyline. The scale reaches the threshold, so that noise looks flat."""
    width, height = SPARKLINE
    known = [(point.review, point.value) for point in trend.points if point.value is not None]
    values = [value for _, value in known]
    reach = abs(trend.threshold - trend.spec.parity) if trend.threshold and trend.is_known else 0
    middle, span = (max(values) + min(values)) / 2, max(max(values) - min(values), reach) or 1
    step = (width - 4) / (len(trend.points) - 1)
    return " ".join(
        f"{2 + at * step:.1f},{height / 2 - (value - middle) / span * (height - 4):.1f}"
        for at, value in known
    )


def _row(system: System) -> dict[str, object]:
    kinds = Counter(each.kind for each in system.deadlines)
    acceptances = [each.state for each in system.deadlines if each.state.kind == "acceptance"]
    return {
        "system": system.name,
        "latest_period": system.latest,
        "latest_is_empty": system.is_empty,
        "results_of": system.period,
        "reviews": system.reviews,
        "worst_status": system.status,
        **system.counts,
        "worst_findings": "; ".join(line.id for line in system.worst),
        "new_or_worse": "; ".join(system.new),
        "trend": system.direction,
        "next_due": system.next_due and system.next_due.isoformat(),
        "is_late": system.is_late if system.next_due else None,
        "missing_periods": "; ".join(system.missing),
        "acceptances_expired": kinds["expired"],
        "acceptances_expiring": kinds["expiring"],
        "acceptances_running_out": "; ".join(f"{s.id} ({s.until})" for s in acceptances),
        "remedies_overdue": kinds["overdue"],
        "report": system.link,
    }
