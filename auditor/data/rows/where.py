"""Which rows the rules keep, and how many each rule leaves out."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats
from auditor.config.data import Data
from auditor.config.rows import RowCondition, bound_value
from auditor.data.dataset import ColumnRequest
from auditor.data.readers.base import Source
from auditor.data.rows.view import ROWS_AT_ONCE, Kept, Recorded
from auditor.data.table import WholeTable
from auditor.data.typing.cells import count_each, spelled
from auditor.data.typing.dates import to_days
from auditor.data.typing.identifiers import MOST_LABELS_SHOWN, names_people, suggest_label
from auditor.data.typing.labels import family_of, plain_name
from auditor.data.vocabulary import RESULTS, vocabulary_of
from auditor.errors import InputError
from auditor.labels import FEWEST_PEOPLE_NAMED, OTHER

_LONGEST_DATE = len("2027-05-31")
_TIMESTAMP = re.compile(r"(\d+[-/.]\d+[-/.]\d+)[ t]\d\d?:\d\d")


@dataclass(frozen=True)
class RowFilter:
    column: str
    condition: RowCondition
    reason: Literal["where", "period"] = "where"

    @classmethod
    def period(cls, column: str, first: date, last: date) -> "RowFilter":
        """Both days whole, by each timestamp's own clock."""
        ends = {"from": first.isoformat(), "to": last.isoformat()}
        return cls(column, RowCondition.model_validate(ends), "period")

    @property
    def key(self) -> str:
        return f"data.where.{self.column}" if self.reason == "where" else "data.date"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.condition.in_ or self.condition.not_ or ()

    @property
    def kind(self) -> Literal["number", "date"] | None:
        """Of its range, if it has one."""
        ends = map(bound_value, self.condition.bounds.values())
        return next(("date" if isinstance(end, datetime) else "number" for end in ends), None)

    def sides(self, values: Floats, *, single: bool = False) -> tuple[Bools, Bools]:
        """Which values lie under its range, and which over. `single` is for 32-bit floats."""
        under, over = np.zeros(len(values), bool), np.zeros(len(values), bool)
        for key, text in self.condition.bounds.items():
            end = bound_value(text)
            if isinstance(end, datetime):
                end = to_days(end)
                is_a_day = len(text) <= _LONGEST_DATE
                if is_a_day and key in ("over", "to"):
                    key, end = {"over": "from", "to": "under"}[key], end + 1
            elif single:
                end = float(np.float32(end))
            if key in ("from", "over"):
                under = values < end if key == "from" else values <= end
            else:
                over = values > end if key == "to" else values >= end
        return under, over


@dataclass(frozen=True)
class LeftOut:
    rule: RowFilter
    """Fit to be shown: without labels that could be identifiers."""
    rows: int
    people: int
    undated: int = 0
    """Of those people, the ones whom a period leaves out because they have no date."""


class Choice:
    """Applies rules to a source. Each row that is left out counts under one rule only."""

    def __init__(
        self,
        source: Source,
        rules: Sequence[RowFilter],
        settings: Data,
        unread: Source | None = None,
    ) -> None:
        """`unread` has the table's other rows, in case a label is only found there."""
        self._settings, self._unread = settings, unread
        count = count_column(source, settings)
        self._source = Recorded(source, [*(rule.column for rule in rules), *filter(None, [count])])
        self._count, self._rules = count, list(rules)
        self._rows, self._people = [0] * len(rules), [0] * len(rules)
        self._undated = [0] * len(rules)
        self.kept = np.ones(self._source.rows, bool)
        # Labels first, since they need no typing: a test row's amount may be no number at all.
        for at, rule in enumerate(rules):
            if rule.labels:
                self._keep(at, self._by_labels(at, rule))
        self._apply_typed([at for at, rule in enumerate(rules) if rule.kind or not rule.labels])

    @property
    def left_out(self) -> list[LeftOut]:
        return list(map(LeftOut, self._rules, self._rows, self._people, self._undated))

    def _keep(self, at: int, passes: Bools) -> None:
        leaving = self.kept & ~passes
        self._rows[at] += int(leaving.sum())
        self._people[at] += people_in(self._source, self._count, leaving)
        self.kept &= passes

    def _apply_typed(self, waiting: list[int]) -> None:
        """A rule that meets a bad cell waits for the others, which may leave that row out."""
        while waiting and self.kept.any():
            refusals = []
            for at in waiting:
                try:
                    self._keep(at, self._by_values(at, self._rules[at]))
                    break
                except InputError as error:
                    rule = self._rules[at]
                    compares = f" compares {rule.kind}s" if rule.kind else ""
                    refusals.append(InputError(f"{rule.key}{compares}: {error}"))
            else:
                raise refusals[0]
            waiting.remove(at)

    def _by_values(self, at: int, rule: RowFilter) -> Bools:
        table = WholeTable(Kept(self._source, self.kept), self._settings)
        dataset = table.read({"value": ColumnRequest(rule.column, rule.kind or "either")})
        stored = self._source.stored(rule.column)
        single = stored is not None and str(stored.dtype).lower() == "float32"
        answers, blanks = [], []
        for partition in dataset.partitions:
            values = partition.read(["value"])["value"]
            blank = values.isna().to_numpy()
            blanks.append(blank)
            if rule.kind:
                under, over = rule.sides(values.to_numpy(), single=single)
                answers.append(np.where(blank, bool(rule.condition.blank), ~under & ~over))
            else:
                answers.append(blank == rule.condition.blank)
        passes, undated = np.zeros_like(self.kept), np.zeros_like(self.kept)
        passes[self.kept], undated[self.kept] = np.concatenate(answers), np.concatenate(blanks)
        if rule.reason == "period":
            self._undated[at] = people_in(self._source, self._count, undated)
        return passes

    def _by_labels(self, at: int, rule: RowFilter) -> Bools:
        condition, listed = rule.condition, {family_of(label) for label in rule.labels}
        blanks = {"", *map(family_of, self._settings.missing_in(rule.column))}
        keeps_others = bool(condition.not_)
        keeps_blanks = keeps_others if condition.blank is None else condition.blank
        seen, answers = _SeenLabels(rule.column, listed), [np.zeros(0, bool)]
        for families, positions in seen.families_in(self._source, rule.column):
            passes = [
                not keeps_others if f in listed else keeps_blanks if f in blanks else keeps_others
                for f in (*families, "")
            ]
            answers.append(np.array(passes)[positions])
        if self._unread and rule.column in self._unread.header and listed - seen.found - {""}:
            for _ in seen.families_in(self._unread, rule.column):
                pass
        for label in rule.labels:
            if family_of(label) not in seen.found | {""}:
                raise InputError(
                    f"{rule.key}: no row of {self._source.name} has {label!r}. {seen.advice(label)}"
                )
        if synonyms := seen.unlisted_synonyms():
            raise InputError(
                f"{rule.key}: the column has {synonyms[0]!r}, which the rule names, and also "
                f"{synonyms[1]!r}, which seems to mean the same. Name both, or write them alike."
            )
        if seen.may_identify:
            hidden = {"in_" if condition.in_ else "not_": (OTHER,)}
            self._rules[at] = replace(rule, condition=condition.model_copy(update=hidden))
        return np.concatenate(answers)


class _SeenLabels:
    def __init__(self, column: str, listed: set[str]) -> None:
        self._column, self._listed = column, listed
        self._rows: Counter[str] = Counter()
        self.found: set[str] = set()

    @property
    def are_many(self) -> bool:
        return len(self._rows) > MOST_LABELS_SHOWN

    @property
    def may_identify(self) -> bool:
        return self.are_many or names_people(self._column, list(self._rows))

    def families_in(self, source: Source, column: str) -> Iterable[tuple[list[str], np.ndarray]]:
        for batch in source.batches([column], ROWS_AT_ONCE):
            spellings, positions = spelled(batch.columns[column])
            families = [self._as_listed(family_of(spelling)) for spelling in spellings]
            self.found |= self._listed.intersection(families)
            for spelling, rows in zip(
                spellings, count_each(positions, len(spellings)), strict=True
            ):
                if rows and not self.are_many:
                    self._rows[plain_name(spelling)] += rows
            yield families, positions

    def _as_listed(self, family: str) -> str:
        """A day stands for all its timestamps, as it does in a range."""
        timed = _TIMESTAMP.match(family)
        return timed[1] if timed and timed[1] in self._listed else family

    def unlisted_synonyms(self) -> tuple[str, str] | None:
        """A listed label and another, as `yes` and `Y`, whose rows the rule would tell apart."""
        labels = [] if self.are_many else sorted(filter(None, self._rows))
        for vocabulary in filter(None, (RESULTS, vocabulary_of(labels))):
            meanings = vocabulary.meanings(labels)
            named = {m: label for label, m in meanings.items() if family_of(label) in self._listed}
            for label, meaning in meanings.items():
                if meaning in named and family_of(label) not in self._listed:
                    return named[meaning], label
        return None

    def advice(self, label: str) -> str:
        shown = [name for name, rows in self._rows.items() if name and rows >= FEWEST_PEOPLE_NAMED]
        if not shown or self.may_identify:
            return "Correct or remove it."
        return suggest_label(label, self._column, sorted(shown))


def count_column(source: Source, settings: Data) -> str | None:
    """As the header spells it, if the table has one."""
    return find_column(source, settings, settings.count) if settings.count else None


def find_column(source: Source, settings: Data, name: str) -> str | None:
    try:
        return WholeTable(source, settings).find(name, "")
    except InputError:
        return None


def people_in(source: Source, count: str | None, rows: Bools) -> int:
    """Rows that are not audited may hold anything, so what is no count stands for nobody."""
    if count is None:
        return int(rows.sum())
    people = 0.0
    for batch in Kept(source, rows).batches([count], ROWS_AT_ONCE):
        labels, positions = spelled(batch.columns[count])
        digits = [re.sub(r"(?<=\d)\W(?=\d{3}\b)", "", label) for label in (*labels, "")]
        counts = pd.to_numeric(pd.Series(digits), errors="coerce").to_numpy(float)[positions]
        people += counts[np.isfinite(counts) & (counts > 0)].sum()
    return int(people)
