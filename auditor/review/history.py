"""Which of the reports on file are the earlier reviews of a report, and in what order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import Path

from auditor.config.period import Period, period_named
from auditor.errors import InputError, suggest
from auditor.labels import label_key
from auditor.review.systems import is_same_system, system_name
from auditor.schema.report import ReportData
from auditor.schema.review import PassedOver, PassedOverReason
from auditor.storage.read import folder_of, is_report, read_report, reports_in


@dataclass(frozen=True, eq=False)
class Filed:
    """A report on file."""

    folder: Path
    data: ReportData
    is_named: bool = False
    """By itself, and not as one of a folder of reports."""
    period: Period | None = None
    label: str | None = None
    """What to call it, if not the day of its run."""

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.data.run.time)

    @property
    def day(self) -> date:
        """Its place among the others."""
        return self.period.end if self.period else self.time.date()


@dataclass(frozen=True)
class History:
    earlier: Sequence[Filed] = ()
    """Oldest first, with each period once."""
    baseline: Filed | None = None
    replaced: Filed | None = None
    """The latest report of the very same period."""
    passed_over: list[PassedOver] = field(default_factory=list)


def read_filed(
    paths: Iterable[Path], overwritten: Path | None = None, baseline: str | None = None
) -> list[Filed]:
    """A path is a report's folder, or a folder of those. `overwritten` is about to be replaced."""
    found = []
    if baseline and is_report(Path(baseline)):
        # It takes its place in time, and is not by its naming the last review.
        found.append(Filed(Path(baseline), read_report(Path(baseline)).data))
    for folder in map(folder_of, paths):
        if is_report(folder):
            found.append(Filed(folder, read_report(folder).data, is_named=True))
        else:
            inside = (f for f in reports_in(folder) if not _is_same(f, overwritten))
            found += [Filed(each, read_report(each).data) for each in inside]
    return found


def history_of(
    report: ReportData,
    filed: Iterable[Filed],
    *,
    is_finished: bool = False,
    baseline: str | None = None,
) -> History:
    """A finished report may itself be on file, with later ones; and it is compared with any report
    that is named by itself, as a challenger is with its champion."""
    passed_over: list[PassedOver] = []
    chosen, candidates = [], []
    for each in _each_run_once(filed):
        if is_finished and each.is_named:
            chosen.append(each)
        elif not is_same_system(report, each.data, is_named=each.is_named):
            _refuse_if_named(each, report)
            passed_over.append(_passed_over(each, "another_system"))
        elif not is_finished or _precedes(each, report):
            candidates.append(each)
    candidates, replaced = with_periods(candidates, report.period), None
    if period := report.period:
        replaced = max((c for c in candidates if c.period == period), key=_currency, default=None)
        others = [each for each in candidates if each.period != period]
        passed_over += [_passed_over(c, why) for c in others if (why := _unusable(c, period))]
        candidates = [c for c in others if not _unusable(c, period) and not _is_later(c, period)]
    earlier = in_order(candidates, report.period)
    earlier += sorted(with_periods(chosen, None), key=lambda each: each.time)
    return History(earlier, _baseline(report, earlier, baseline), replaced, passed_over)


def same_period_in(parent: Path, report: ReportData) -> Filed | None:
    """The report under `parent` that this one would replace there."""
    if report.period is None or report.review.replaces:
        return None
    folders = [folder for folder in parent.glob(f"{report.period.name}*") if is_report(folder)]
    own_time = datetime.fromisoformat(report.run.time)
    alike = [
        each
        for each in read_filed(folders)
        if each.data.period == report.period and is_same_system(report, each.data)
        if each.time <= own_time
    ]
    if any(_identity(each.data) == _identity(report) for each in alike):
        return None  # only drawn again
    return max(alike, key=_currency, default=None)


def with_periods(reviews: Sequence[Filed], like: Period | None) -> list[Filed]:
    """A report that no `--period` made is placed by its `about.period`, if that is its own alone.

    One that several reports share was left standing in the config, and says nothing.
    """
    labels = Counter(each.data.config.about.period for each in reviews if not each.data.period)
    placed = []
    for each in reviews:
        period, label = each.data.period, each.data.config.about.period
        if period:
            label = period.name
        elif labels[label] > 1:
            label = None
        elif like and label and (named := period_named(label)) and named.length == like.length:
            period = named
        placed.append(replace(each, period=period, label=label))
    return placed


def in_order(reviews: Sequence[Filed], like: Period | None) -> list[Filed]:
    """Of reports on the same days one stays: that of the usual length, and of those the latest."""
    kept: list[Filed] = []

    def preference(each: Filed) -> tuple[object, ...]:
        return bool(like and each.period and each.period.length == like.length), *_currency(each)

    for each in sorted(reviews, key=preference, reverse=True):
        if not (each.period and any(k.period and k.period.overlaps(each.period) for k in kept)):
            kept.append(each)
    return sorted(kept, key=lambda each: (each.day, each.time, each.folder.name))


def refuse_rewriting_the_past(overwritten: Path, history: History) -> None:
    """Without periods, reviews are ordered by when they ran, so a repeat would come last."""
    beside = [e for e in history.earlier if _is_same(e.folder.parent, overwritten.parent)]
    try:
        own_time = Filed(overwritten, read_report(overwritten).data).time
    except InputError:
        return
    if later := [each for each in beside if each.time > own_time and not each.is_named]:
        raise InputError(
            f"--previous: {overwritten} is older than {later[-1].folder.name}, which is no earlier "
            "review of it. Review by --period, or name each review that came before it and keep "
            "the repeat outside this folder."
        )


def _currency(each: Filed) -> tuple[bool, datetime, int]:
    """Highest for the report that stands for its period. An empty one displaces no results."""
    return each.data.rows.audited > 0, each.time, each.data.review.restatement


def _is_later(each: Filed, period: Period) -> bool:
    return each.period is not None and each.period.start > period.end


def _unusable(each: Filed, period: Period) -> PassedOverReason | None:
    if each.period:
        return "overlaps" if each.period.overlaps(period) else None
    if each.is_named:
        return None
    if each.data.config.data.date:
        return "overlaps"
    # Once the next period has ended, a report may be of that one.
    return "may_be_later" if each.day > period.following.end else None


def _baseline(report: ReportData, earlier: Sequence[Filed], asked: str | None) -> Filed | None:
    with_rows = [each for each in earlier if each.data.rows.audited]
    first, name = next(iter(with_rows), None), asked or report.config.review.baseline
    if name is None or not (earlier or asked):
        return first
    period = period_named(name)
    for each in reversed(with_rows):
        names = {label_key(each.folder.name), label_key(each.label or "")}
        if label_key(name) in names or (period and period == each.period):
            return each
        if asked and _is_same(each.folder, Path(asked)):
            return each
    if not asked and period and report.period and period.end >= report.period.start:
        return first  # the baseline itself, or a review from before it
    choices = [each.label or each.folder.name for each in with_rows]
    raise InputError(
        f"{'--baseline' if asked else 'review.baseline'}: {name!r} is not an earlier review of "
        f"this system that has rows. {suggest(name, choices)}"
    )


def _refuse_if_named(each: Filed, report: ReportData) -> None:
    if each.is_named:
        theirs = system_name(each.data)
        raise InputError(
            f"--previous: {each.folder} is a review of another system ({theirs!r}, by its name or "
            f"its columns) than {system_name(report)!r}. If they are the same, list {theirs!r} "
            "under `review.formerly`. To set two systems side by side, use `auditor render`."
        )


def _passed_over(each: Filed, reason: PassedOverReason) -> PassedOver:
    return PassedOver(each.folder.name, reason)


def _is_same(folder: Path, other: Path | None) -> bool:
    return other is not None and folder.resolve() == other.resolve()


def _identity(report: ReportData) -> tuple[object, ...]:
    """The same for a report and for a copy that `render` drew."""
    counts = tuple((row.attribute, row.group, row.rows, row.selected) for row in report.groups)
    run = report.run.time, str(report.run.hashes), report.period, report.review.restatement
    return *run, system_name(report), counts


def _each_run_once(filed: Iterable[Filed]) -> list[Filed]:
    once: dict[tuple[object, ...], Filed] = {}
    for each in sorted(filed, key=lambda each: not each.is_named):
        once.setdefault(_identity(each.data), each)
    return list(once.values())


def _precedes(each: Filed, report: ReportData) -> bool:
    """Whether it can come before a finished report. Other periods are placed by their dates."""
    if report.period and each.data.period not in (None, report.period):
        return True
    own = datetime.fromisoformat(report.run.time), report.review.restatement
    is_no_later = (each.time, each.data.review.restatement) <= own
    return is_no_later and _identity(each.data) != _identity(report)
