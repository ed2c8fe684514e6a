"""A review in words: what has changed, what has a trend, and what stands behind the comparison."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from auditor.report.finding_text import about, check_name, style_of, title, with_unit
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.schema.review import Change, DispositionState, Subject, Trend
from auditor.wording import Beside, brief

FOR_THE_WORSE = ("new", "worse")


class ReviewText:
    def __init__(self, index: ReportIndex) -> None:
        self.index, self.say, self.data = index, index.say, index.data
        self.review = index.data.review
        self.findings = {finding.id: finding for finding in self.data.findings}
        own = self.data.config.about.period
        # A label that an earlier review has too was left standing in the config.
        is_own = self.data.period or all(each.period != own for each in self.review.earlier)
        self.labels = [each.label for each in self.review.earlier]
        self.labels.append(own if own and is_own else self.data.run.time[:10])

    def value(self, subject: Subject, value: float | None) -> str:
        """With its unit, and with as many digits as elsewhere in the report."""
        own = self.findings.get(subject.id)
        figure = self.say.format(style_of(subject), Beside(value, own.threshold if own else None))
        return figure if value is None else with_unit(self.say, subject, figure)

    def who(self, subject: Subject | Finding) -> str:
        text = about(self.index, subject)
        if subject.reference is None:
            return text
        return self.say("findings.against", about=text, reference=subject.reference)

    def other_reference(self, subject: Subject, value: float | None) -> str:
        """Why `value` is not the one that the rest of the report gives, if it is not."""
        own = self.findings.get(subject.id)
        if value is None or subject.reference is None:
            return ""
        if own is None or own.value is None:
            return self.say("changes.now_the_reference", group=subject.group)
        if abs(own.value - value) < 1e-9 or own.reference is None:
            return ""
        figure = self.value(subject, own.value)
        return self.say("changes.other_reference", reference=own.reference, value=figure)

    def named(self, subject: Subject | Finding) -> str:
        return self.say(
            "changes.finding", check=title(self.say, subject.check), who=self.who(subject)
        )

    def recent(self) -> list[str]:
        """What has changed since the last review, the worst kind first."""
        changes = [c for c in self.data.changes if c.is_raised and c.basis != "trend"]
        return list(filter(None, self._by_kind(changes))) or [self.say("changes.brief.nothing")]

    def news(self) -> list[str]:
        """That, and then what has only crept up."""
        told = self.recent()
        if sliding := [trend for trend in self.review.trends if trend.direction == "worsening"]:
            told.append(self.trend(sliding[0]))
            if len(sliding) > 1:
                told.append(self.say("changes.brief.more_trends", count=len(sliding) - 1))
        told += self.since_baseline(apart_from={trend.id for trend in sliding})
        if kinds := dict.fromkeys(each.kind for each in self.review.differences):
            names = [self.say(f"changes.differences.in_sentence.{kind}") for kind in kinds]
            told.append(self.say("changes.brief.also_different", kinds=self.say.listed(names, 7)))
        return list(dict.fromkeys(filter(None, told)))

    def since_baseline(self, apart_from: Collection[str] = ()) -> list[str]:
        """What is new or worse since then, and is not news of this very review."""
        known = {*apart_from, *(c.id for c in self.data.changes if c.change in FOR_THE_WORSE)}
        slow = [c for c in self.review.since_baseline if c.is_raised and c.id not in known]
        if not (worse := [change for change in slow if change.change in FOR_THE_WORSE]):
            return []
        when, first = self.labels[self.review.baseline or 0], self._lead(worse[0])
        sentence = self.say("changes.brief.baseline", count=len(worse), when=when, first=first)
        return [sentence, self.other_reference(worse[0], worse[0].value)]

    def trend(self, trend: Trend) -> str:
        first, last = trend.points[trend.since or 0], trend.points[-1]
        sentence = self.say(
            f"changes.trend.{trend.direction}",
            check=check_name(self.say, trend.check),
            who=self.who(trend),
            count=sum(point.value is not None for point in trend.points[first.review :]),
            since=self.labels[first.review],
            first=self.value(trend, first.value),
            last=self.value(trend, last.value),
        )
        return f"{sentence} {self.other_reference(trend, last.value)}".strip()

    def lapses(self) -> list[str]:
        """Acceptances that do not hold, and remedies that are late or match nothing."""
        by_key: dict[str, list[DispositionState]] = defaultdict(list)
        for each in self.review.dispositions:
            if each.kind == "remedy" and each.state in ("overdue", "matches_nothing"):
                by_key[f"remedy_{each.state}"].append(each)
            elif each.state in ("expired", "grown_worse", "matches_nothing"):
                by_key["lapsed"].append(each)
        return [
            self.say(
                f"changes.brief.{key}",
                count=len(states),
                ids=self.say.listed(dict.fromkeys(state.id for state in states), 2),
            )
            for key, states in by_key.items()
        ]

    def standing(self) -> list[str]:
        """What the report replaces, and whether its period was over."""
        told, period = [], self.data.period
        if old := self.review.replaces:
            when, folder = old.time[:10], old.folder
            told.append(self.say("changes.replaces", period=old.label, when=when, folder=folder))
        if period and self.data.run.time[:10] < period.end.isoformat():
            told.append(self.say("changes.not_over", period=period.name))
        return told

    def passed_over(self) -> list[str]:
        folders = defaultdict(list)
        for each in self.review.passed_over:
            folders[each.reason].append(brief(each.folder))
        return [
            self.say(f"changes.passed_over.{reason}", count=len(names), folders=names)
            for reason, names in folders.items()
        ]

    def _by_kind(self, changes: list[Change]) -> Iterator[str]:
        counts = Counter(change.change for change in changes if change.change != "unchanged")
        for kind, count in counts.items():
            first = next(change for change in changes if change.change == kind)
            yield self.say(f"changes.brief.{kind}", count=count, first=self._lead(first))
            yield self.other_reference(first, first.value if first.basis == "test" else None)

    def _lead(self, change: Change) -> str:
        has_values = change.basis == "test" and None not in (change.value, change.previous_value)
        key = "first_assessed" if change.basis == "first_assessed" else "named"
        return self.say(
            f"changes.brief.{'from_to' if has_values else key}",
            check=check_name(self.say, change.check),
            who=self.who(change),
            before=self.value(change, change.previous_value),
            after=self.value(change, change.value),
        )
