"""Where each of many systems stands, from the folders of their reviews."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median

from auditor.config.period import MONTHS_IN, Period, period_of
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.review.compare import changes_and_trends, last_review, listed_as_earlier
from auditor.review.history import Filed, history_of, in_order, with_periods
from auditor.review.systems import is_same_system
from auditor.schema.report import ReportData
from auditor.schema.review import Review
from auditor.storage.read import folder_of, is_report, read_report

# Enough to place a report among the others, so that thousands fit in memory; and to compare it.
TO_PLACE = ("period", "groups", "review")
TO_COMPARE = ("findings", "groups", "segments", "changes")


@dataclass(frozen=True)
class Standing:
    """One system."""

    reviews: Sequence[Filed]
    """Oldest first, each period once, in outline."""
    folder: Path
    report: ReportData
    """The latest that has rows, compared with all the reviews on file before it."""
    next_due: date | None
    """None where nothing tells how often it is reviewed."""
    missing: list[Period]
    """Between the first review and the latest."""


def standings(paths: Iterable[Path]) -> tuple[list[Standing], list[str]]:
    """And why some folders could not be read, which must not hide all the others."""
    filed, faults = [], []
    for folder in {
        folder.resolve(): folder for p in paths for folder in _reports_under(p)
    }.values():
        try:
            filed.append(Filed(folder, _outline(read_report(folder, TO_PLACE).data)))
        except InputError as error:
            faults.append(str(error))
    return [_standing(reviews) for reviews in _by_system(filed)], faults


def _reports_under(path: Path) -> Iterator[Path]:
    count = 0
    for name, inside, _ in os.walk(folder_of(path), followlinks=False):
        folder = Path(name)
        inside[:] = sorted(each for each in inside if not each.startswith("."))
        if is_report(folder_of(folder)):
            inside.clear()
            count += 1
            yield folder
        else:
            yield from (
                folder / n for n in inside if (folder / n).is_symlink() and is_report(folder / n)
            )
    if not count:
        raise InputError(f"{path}: holds no report, at any depth. Name a folder of reviews.")


def _outline(report: ReportData) -> ReportData:
    return replace(report, review=Review(restatement=report.review.restatement))


def _by_system(filed: Sequence[Filed]) -> list[list[Filed]]:
    """A system is known by its name anywhere; without one, only within a folder of reviews."""
    systems: list[list[Filed]] = []
    by_place: dict[object, list[list[Filed]]] = {}
    for each in sorted(filed, key=lambda each: each.time, reverse=True):
        config = each.data.config
        names = list(map(label_key, filter(None, [config.about.name, *config.review.formerly])))
        places = [*names, each.folder.resolve().parent]
        near = (system for place in places for system in by_place.get(place, ()))
        system = next((s for s in near if is_same_system(s[0].data, each.data)), None)
        if system is None:
            systems.append(system := [])
        system.append(each)
        for place in places:
            if not any(known is system for known in by_place.setdefault(place, [])):
                by_place[place].append(system)
    return systems


def _standing(filed: list[Filed]) -> Standing:
    # A review of the year does not take the place of those of its months.
    periods = [each.data.period for each in filed if each.data.period]
    like = min(periods, key=lambda period: MONTHS_IN[period.length], default=None)
    # An audit of a whole log is no review of a period.
    usable = [
        each for each in filed if not like or each.data.period or not each.data.config.data.date
    ]
    reviews = in_order(with_periods(usable, like), like)
    latest = next((each for each in reversed(reviews) if each.data.rows.audited), reviews[-1])
    report = _up_to_date(read_report(latest.folder).data, usable)
    return Standing(reviews, latest.folder, report, _next_due(reviews), _missing(reviews))


def _up_to_date(report: ReportData, filed: list[Filed]) -> ReportData:
    """Its own comparison, unless that lacks a review that is on file, such as a restatement."""
    try:
        history = history_of(report, filed, is_finished=True)
    except InputError:  # its baseline is not among these folders
        return report
    known = {(each.time, each.rows, each.period) for each in report.review.earlier}
    on_file = {(each.data.run.time, each.data.rows.audited, each.label) for each in history.earlier}
    last, baseline = last_review(history), history.baseline
    if not (last and baseline) or (on_file <= known and report.review.last is not None):
        return report
    whole = {
        each: replace(each, data=read_report(each.folder, TO_COMPARE).data)
        for each in history.earlier
    }
    changes, trends, since_baseline = changes_and_trends(
        report, list(whole.values()), whole[last], whole[baseline]
    )
    review = replace(
        report.review,
        earlier=[listed_as_earlier(each) for each in history.earlier],
        last=history.earlier.index(last),
        baseline=history.earlier.index(baseline),
        trends=trends,
        since_baseline=since_baseline,
    )
    return replace(report, changes=changes, review=review)


def _next_due(reviews: Sequence[Filed]) -> date | None:
    """The end of the next period, or without periods the usual time between runs; and some days."""
    latest = reviews[-1]
    settings = max(reviews, key=lambda each: each.time).data.config.review
    grace = timedelta(settings.due_within_days)
    if length := settings.every or (latest.period and latest.period.length):
        day = latest.period.end + timedelta(1) if latest.period else latest.day
        return period_of(day, length).end + grace
    gaps = [days for one, other in pairwise(reviews) if (days := (other.day - one.day).days)]
    return latest.day + timedelta(round(median(gaps))) + grace if gaps else None


def _missing(reviews: Sequence[Filed]) -> list[Period]:
    missing = []
    for earlier, later in pairwise(each.period for each in reviews):
        if earlier and later and earlier.length == later.length:
            while (earlier := earlier.following).end < later.start:
                missing.append(earlier)
    return missing
