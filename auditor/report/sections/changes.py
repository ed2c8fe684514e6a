"""Since the last review: what got worse first, then slow change, and the decisions on findings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from auditor.plots.trends import trend as trend_chart
from auditor.report.change_text import FOR_THE_WORSE, ReviewText
from auditor.report.finding_text import style_of, title
from auditor.report.index import ReportIndex, severity
from auditor.report.sections.blocks import BLANK, Cell, Figure, ShownTable, left_out, sentences
from auditor.schema.base import Interval
from auditor.schema.review import Change, Difference, DispositionState, Earlier, Trend
from auditor.wording import Beside, Catalogue, brief

MOST_ROWS = {"print": 20, "screen": 200}
FEWEST_CHARTS, MOST_CHARTS = 4, 8
MOST_TRENDS = MOST_DRIFTS = 5


@dataclass(frozen=True)
class Listing:
    """A table whose length depends on the medium, with what that leaves out."""

    table: dict[str, ShownTable]
    left_out: dict[str, str]


@dataclass(frozen=True)
class ChangesSince:
    lead: str
    news: str
    """These two are for page one."""
    introduction: str
    changes: Listing | None
    figures: list[Figure]
    slow: list[str]
    since_baseline: Listing | None
    differences: Listing | None
    drift: str


@dataclass(frozen=True)
class ChangesView:
    title: str
    cautions: str
    """For page one."""
    standing: str
    comparison: ChangesSince | None
    acceptances: ShownTable | None
    remedies: ShownTable | None


def build(index: ReportIndex) -> ChangesView | None:
    text, review = ReviewText(index), index.data.review
    last = review.last_review if index.data.rows.audited else None
    standing = [*text.standing(), *_restated(text), *text.passed_over()]
    if not (last or standing or review.dispositions):
        return None
    return ChangesView(
        index.say("changes.title" if last else "changes.first_title"),
        sentences([*text.standing(), *text.lapses()]),
        sentences(standing),
        _comparison(text, last) if last else None,
        _acceptances(text),
        _remedies(text),
    )


def _restated(text: ReviewText) -> list[str]:
    say, old, told = text.say, text.review.replaces, []
    if old is None:
        return []
    if old.with_outcome is not None and (now := text.data.overall.with_outcome) is not None:
        counts = {"before": old.with_outcome, "then": old.rows, "now": text.data.rows.audited}
        told.append(say("changes.restated.outcomes", after=now, **counts))
    for key, ids in (("raised", old.newly_raised), ("cleared", old.no_longer_raised)):
        told += [say(f"changes.restated.{key}", ids=ids)] if ids else []
    return [*told, say("changes.restated.checksum", sha256=old.sha256[:16])]


def _comparison(text: ReviewText, last: Earlier) -> ChangesSince:
    say, review = text.say, text.review
    empty = [each.label for each in review.earlier if not each.rows]
    introduction = [
        say("changes.compared", title=last.title, when=last.label, count=last.rows),
        "" if review.same_system else say("changes.another_system"),
        say("changes.empty_periods", count=len(empty), periods=empty) if empty else "",
        say("changes.method"),
        say("changes.same_data") if review.same_data else "",
    ]
    listed = [c for c in text.data.changes if c.is_raised or c.basis == "trend"]
    slow = [c for c in review.since_baseline if c.is_raised and c.change != "unchanged"]
    differences = [_difference(say, each) for each in review.differences]
    heads = [say(f"changes.differences.heads.{key}") for key in ("kind", "what", "then", "now")]
    lead = "changes.brief.lead" if review.same_system else "changes.brief.lead_of_another"
    return ChangesSince(
        say(lead, when=last.label, name=last.name or last.title),
        sentences(text.news()),
        sentences(introduction),
        _changes(text, listed, "change", "changes"),
        _figures(text),
        _slow(text, has_table=bool(slow)),
        _changes(text, slow, "since_baseline", "review_since_baseline"),
        Listing(
            {
                medium: ShownTable("", heads, differences[:most], 9)
                for medium, most in MOST_ROWS.items()
            },
            _left_out(say, "changes.differences.more", len(differences)),
        )
        if differences
        else None,
        _drift(text),
    )


def _left_out(say: Catalogue, key: str, count: int) -> dict[str, str]:
    return {medium: left_out(say, key, count - most) for medium, most in MOST_ROWS.items()}


def _changes(text: ReviewText, changes: Sequence[Change], head: str, file: str) -> Listing | None:
    keys = head, "finding", "then", "now", "status_then", "status_now"
    heads = [text.say(f"changes.heads.{key}") for key in keys]
    tables = {
        medium: ShownTable(
            "", heads, [_row(text, c) for c in _some_of_each(changes, most)], words=2
        )
        for medium, most in MOST_ROWS.items()
    }
    more = _left_out(text.say, f"changes.more_in.{file}", len(changes))
    return Listing(tables, more) if changes else None


def _some_of_each(changes: Sequence[Change], most: int) -> list[Change]:
    """In their order, the worst first; but of each kind that page one counts, one at least."""
    seen: Counter[str] = Counter()
    is_repeat = []
    for change in changes:
        is_repeat.append(seen[change.change] > 0)
        seen[change.change] += 1
    kept = sorted(range(len(changes)), key=is_repeat.__getitem__)[:most]
    return [changes[place] for place in sorted(kept)]


def _row(text: ReviewText, change: Change) -> list[Cell]:
    say = text.say

    def estimate(value: float | None, interval: Interval | None) -> Cell:
        return Cell(text.value(change, value), say.span(interval, style_of(change)))

    why = say.reason(change.reason) if change.reason else ""
    if not why and say.has(key := f"changes.basis.{change.basis}"):
        why = say(key, since=text.labels[change.since or 0])
    notes = filter(None, [change.id, text.other_reference(change, change.value)])
    return [
        Cell(say(f"changes.kinds.{change.change}"), notes=[why] if why else []),
        Cell(text.named(change), notes=list(notes), is_label=True),
        estimate(change.previous_value, change.previous_interval),
        estimate(change.value, change.interval),
        *(Cell(status=s) if s else BLANK for s in (change.previous_status, change.status)),
    ]


def _figures(text: ReviewText) -> list[Figure]:
    """For what is new or worse; room that is left goes to other changes, and then to the worst."""
    moved = {c.id: c for c in text.data.changes if c.change != "unchanged"}
    places = {key: place for place, key in enumerate(moved)}

    def urgency(trend: Trend) -> tuple[int, int]:
        change, own = moved.get(trend.id), text.findings.get(trend.id)
        if change and change.change in FOR_THE_WORSE and (change.is_raised or trend.direction):
            return 0, places[trend.id]
        if trend.direction == "worsening":
            return 1, 0
        if change and change.is_raised and change.change != "no_longer_assessed":
            return 2, places[trend.id]
        return 3, severity(own.status if own else None)

    trends = sorted((trend for trend in text.review.trends if trend.is_known), key=urgency)
    pressing = sum(urgency(trend)[0] < 2 for trend in trends)
    shown = trends[: min(max(pressing, FEWEST_CHARTS), MOST_CHARTS)]
    return [_figure(text, trend, moved.get(trend.id)) for trend in shown]


def _figure(text: ReviewText, trend: Trend, change: Change | None) -> Figure:
    say = text.say
    verdict = change.change if change else trend.direction or "unchanged"
    how = [
        say(f"changes.chart.how.{style_of(trend)}"),
        "" if trend.threshold is None else say("changes.chart.threshold"),
        text.other_reference(trend, trend.points[-1].value),
    ]
    return Figure(
        partial(trend_chart, trend, text.labels, text.index.style),
        say(f"changes.chart.title.{verdict}", check=title(say, trend.check), who=text.who(trend)),
        sentences(how),
        alt=say("changes.chart.alt"),
    )


def _slow(text: ReviewText, *, has_table: bool) -> list[str]:
    say, review = text.say, text.review
    if review.baseline in (None, review.last):
        return []
    moving = [trend for trend in review.trends if trend.direction]
    moving.sort(key=lambda trend: trend.direction != "worsening")
    is_tested = any(trend.since is not None for trend in review.trends)
    trends = [
        *map(text.trend, moving[:MOST_TRENDS]),
        left_out(say, "changes.trend.more", len(moving) - MOST_TRENDS),
        "" if moving else say("changes.trend.none" if is_tested else "changes.trend.too_few"),
    ]
    key = "changes.baseline.some" if has_table else "changes.baseline.none"
    return [sentences(trends), say(key, when=text.labels[review.baseline or 0])]


def _difference(say: Catalogue, difference: Difference) -> list[Cell]:
    def setting(value: object) -> str:
        if value is None or isinstance(value, bool):
            key = {None: "not_set", True: "present", False: "absent"}[value]
            return say(f"changes.differences.{key}")
        if isinstance(value, int | float):
            return say.format("percent" if difference.kind == "group_mix" else "exact", value)
        if isinstance(value, list):
            return brief(say.commas(map(str, value))) or say("changes.differences.nothing")
        return brief(str(value), 24)

    what = brief(difference.key)
    if difference.group is not None:
        what = say("changes.differences.share", attribute=difference.key, group=difference.group)
    kind = say(f"changes.differences.kinds.{difference.kind}")
    return [
        Cell(each) for each in (kind, what, setting(difference.before), setting(difference.after))
    ]


def _drift(text: ReviewText) -> str:
    say, limit = text.say, text.data.thresholds["drift"]
    measured = [finding for finding in text.index.findings("drift") if finding.value is not None]
    items = []
    for finding in sorted(measured, key=lambda f: -(f.value or 0))[:MOST_DRIFTS]:
        baseline = finding.details.get("baseline")
        key = "baseline" if baseline else "within" if finding.status == "within" else "other"
        name = text.index.name(finding.feature) if finding.feature else say("changes.drift.score")
        status, value = say(f"statuses.{finding.status}.word").lower(), Beside(finding.value, limit)
        items.append(
            say(f"changes.drift.{key}", name=name, value=value, status=status, when=baseline)
        )
    return say("changes.drift.largest", limit=limit, items=say.commas(items)) if items else ""


def _acceptances(text: ReviewText) -> ShownTable | None:
    def values(state: DispositionState) -> list[Cell]:
        # As report.json has them, since those are the numbers that an entry holds.
        return [Cell(text.say.format("number", v)) for v in (state.accepted_value, state.value)]

    states = [state for state in text.review.dispositions if state.kind == "acceptance"]
    rows = [[*_decided(state), *values(state), _state(text.say, state)] for state in states]
    keys = "finding", "reason", "by", "until", "accepted_at", "now", "state"
    return _decisions(text.say, "acceptances", keys, rows)


def _remedies(text: ReviewText) -> ShownTable | None:
    states = [state for state in text.review.dispositions if state.kind == "remedy"]
    rows = [[*_decided(s), Cell(status=s.status), _state(text.say, s)] for s in states]
    keys = "finding", "remedy", "by", "due", "status_now", "state"
    return _decisions(text.say, "remedies", keys, rows)


def _decided(state: DispositionState) -> list[Cell]:
    typed = (Cell(each, is_label=True) for each in (state.id, state.reason, state.by))
    return [*typed, Cell(state.until)]


def _state(say: Catalogue, state: DispositionState) -> Cell:
    notes = [say("changes.nearest", id=state.nearest)] if state.nearest else []
    is_lapse = state.state in ("expired", "grown_worse", "overdue")
    return Cell(say(f"changes.states.{state.state}"), notes=notes, is_bold=is_lapse)


def _decisions(
    say: Catalogue, name: str, keys: Sequence[str], rows: list[list[Cell]]
) -> ShownTable | None:
    heads = [say(f"changes.heads.{key}") for key in keys]
    return ShownTable(say(f"changes.{name}.caption"), heads, rows, words=9) if rows else None
