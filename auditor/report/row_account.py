"""Accounts for everyone who was read: audited, or left out and why."""

from collections.abc import Iterator

from auditor.config.rows import RowCondition
from auditor.schema.run import Rows
from auditor.wording import Catalogue


def rows_accounted_for(rows: Rows, say: Catalogue) -> Iterator[str]:
    if rows.read != rows.audited:
        yield say("row_account.account", read=rows.read, audited=rows.audited)
    for each in rows.excluded:
        if each.count:
            yield say.variant("row_account.excluded", [each.reason], **vars(each))
    if (join := rows.join) and join.unmatched:
        yield say(
            "row_account.unmatched", count=join.unmatched, table=join.table, columns=join.columns
        )


def rules_in_words(rows: Rows, say: Catalogue) -> Iterator[str]:
    for each in rows.excluded:
        if each.reason == "outside_period" and not each.count:
            continue
        if each.rule and each.column:
            yield from _rule(say, each.column, each.rule)
        yield say.variant("row_account.excluded", [each.reason], **vars(each))


def _rule(say: Catalogue, column: str, rule: RowCondition) -> Iterator[str]:
    for key, labels in (("in", rule.in_), ("not", rule.not_)):
        if labels:
            yield say(f"row_account.rule.{key}", column=column, labels=labels)
    for key, bound in rule.bounds.items():
        yield say(f"row_account.rule.{key}", column=column, bound=bound)
    if rule.blank:
        is_alone = not (rule.in_ or rule.not_ or rule.bounds)
        yield say(
            "row_account.rule.only_blanks" if is_alone else "row_account.rule.blanks_kept",
            column=column,
        )
    elif rule.blank is False or rule.bounds:
        yield say("row_account.rule.no_blanks", column=column)
