"""From an opened source to the rows under review, with an account of all the others."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditor.config.data import Data
from auditor.config.rows import File
from auditor.data.readers.base import Source
from auditor.data.readers.formats import open_file
from auditor.data.readers.parquet import Parquet
from auditor.data.rows.join import Joined
from auditor.data.rows.partitions import Pruning, SomeFiles
from auditor.data.rows.same_name import with_single_names
from auditor.data.rows.view import Kept
from auditor.data.rows.where import Choice, LeftOut, RowFilter, count_column, find_column, people_in
from auditor.data.table import WholeTable
from auditor.errors import InputError
from auditor.labels import label_key
from auditor.schema.run import Exclusion


class NoRowsLeft(InputError):
    def __init__(self, table: str, left_out: Sequence[LeftOut]) -> None:
        counts = (f"{entry.rule.key} leaves out {entry.rows:,}" for entry in left_out)
        super().__init__(f"No row of {table} is left to audit: {'; '.join(counts)}.")
        self.read = sum(entry.people for entry in left_out)
        self.excluded = exclusions(left_out)
        self._given = table, left_out

    def __reduce__(self) -> tuple[type["NoRowsLeft"], tuple[str, Sequence[LeftOut]]]:
        """So that a cluster's worker can raise it."""
        return NoRowsLeft, self._given


def exclusions(left_out: Sequence[LeftOut]) -> list[Exclusion]:
    found = []
    for entry in left_out:
        rule, dated = entry.rule, entry.people - entry.undated
        if rule.reason == "where":
            found.append(Exclusion("where", entry.people, rule.column, rule.condition))
        else:
            found.append(Exclusion("outside_period", dated, rule.column, rule.condition))
            found += [Exclusion("no_date", entry.undated, rule.column)] if entry.undated else []
    return found


class Selection:
    """Rules on the table's own columns come before the join, and the others after it."""

    def __init__(
        self, source: Source, settings: Data, more_rules: Sequence[RowFilter] = ()
    ) -> None:
        self._settings = settings
        self._left_out: dict[tuple[str, str], LeftOut] = {}
        self._elsewhere: Source | None = None
        """Rows that no rule will see, where a label that it names may yet be found."""
        self.joined: Joined | None = None
        self.unmatched = 0
        """People who were kept, and have no row in the joined table."""
        self.parts: list[str] = []
        """The files that were read, if a folder's other files were not."""

        rules = [*(RowFilter(*entry) for entry in settings.where.items()), *more_rules]
        _check_footer(source, settings, "data.footer")
        source.checks_totals = settings.footer != 0
        # Without reading a file of counts, nobody could say how many people it has.
        if isinstance(source, Parquet) and len(source.parts) > 1 and rules and not settings.count:
            source, rules = self._prune(source, rules)
        source = with_single_names(source, settings.same_name, "data.same_name")
        self.source = self._join(source, rules) if settings.join else self._choose(source, rules)

    @property
    def left_out(self) -> list[LeftOut]:
        return list(self._left_out.values())

    @property
    def rows_left_out(self) -> int:
        return sum(entry.rows for entry in self.left_out)

    def _account(self, entries: Sequence[LeftOut]) -> None:
        for entry in entries:
            key = entry.rule.reason, label_key(entry.rule.column)
            if earlier := self._left_out.get(key):
                entry = LeftOut(
                    entry.rule,
                    earlier.rows + entry.rows,
                    earlier.people + entry.people,
                    earlier.undated + entry.undated,
                )
            self._left_out[key] = entry

    def _prune(self, whole: Parquet, rules: Sequence[RowFilter]) -> tuple[Source, list[RowFilter]]:
        later = [rule for rule in rules if self._is_brought(rule)]
        pruning = Pruning(whole, [rule for rule in rules if rule not in later], self._settings)
        remaining = [*pruning.remaining, *later]
        self._account(pruning.left_out)
        read, self._elsewhere = pruning.files(pruning.kept), pruning.files(~pruning.kept)
        if read is None:
            raise NoRowsLeft(whole.name, self.left_out)
        if self._elsewhere is None:
            return whole, remaining
        self.parts = [part.name for part in read.parts]
        return SomeFiles(read, pruning), remaining

    def _is_brought(self, rule: RowFilter) -> bool:
        join = self._settings.join
        return bool(join and label_key(rule.column) in map(label_key, join.columns))

    def _choose(self, source: Source, rules: Sequence[RowFilter]) -> Source:
        if not rules:
            return source
        table = WholeTable(source, self._settings)
        rules = [replace(rule, column=table.find(rule.column, rule.key)) for rule in rules]
        choice = Choice(source, rules, self._settings, self._elsewhere)
        self._account(choice.left_out)
        if not len(choice.kept):
            return source
        if not choice.kept.any():
            raise NoRowsLeft(source.name, self.left_out)
        return Kept(source, choice.kept)

    def _join(self, source: Source, rules: Sequence[RowFilter]) -> Source:
        settings, join = self._settings, self._settings.join
        if join is None or join.path is None:
            raise InputError("data.join.path: is required.")
        try:
            other = open_file(join.path, join, set(map(label_key, join.on.values())))
        except InputError as error:
            raise InputError(
                re.sub(r"\bdata\.(?=sheet|encoding)", "data.join.", str(error))
            ) from None
        _check_footer(other, join, "data.join.footer")
        other = with_single_names(other, join.same_name, "data.join.same_name")
        listed = bool(join.columns)
        later = [
            rule
            for rule in rules
            if not find_column(source, settings, rule.column)
            or self._is_brought(rule)
            or (not listed and _is_in_both(rule, other, settings))
        ]
        source = self._choose(source, [rule for rule in rules if rule not in later])
        self.joined = joined = Joined(source, other, join, settings)
        self._elsewhere = other
        source = self._choose(joined, later)
        kept = source.kept if isinstance(source, Kept) else np.True_
        self.unmatched = people_in(joined, count_column(joined, settings), kept & ~joined.matched)
        return source


def _is_in_both(rule: RowFilter, other: Source, settings: Data) -> bool:
    """Whether the joined table has the rule's column too, and not as its key."""
    keys = map(label_key, settings.join.on.values() if settings.join else ())
    return label_key(rule.column) not in keys and bool(find_column(other, settings, rule.column))


def _check_footer(source: Source, settings: File, key: str) -> None:
    if settings.footer and not source.can_skip_footer:
        raise InputError(
            f"{key}: only a text file or a workbook has a footer. Use `data.where` to leave rows "
            f"of {source.name} out."
        )
