"""Each column's role where that is sure, and the candidates where it is not."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from auditor.cli.starter import names
from auditor.cli.starter.hmda import register_plan
from auditor.cli.starter.names import words_of
from auditor.cli.starter.plan import AGE_BANDS, GuessedAttribute, Reason, StarterPlan
from auditor.cli.starter.survey import SurveyedColumn, refuse_unsplit, survey
from auditor.config.settings import MOST_ATTRIBUTES
from auditor.data import Table, vocabulary
from auditor.data.typing.identifiers import are_serial_numbers, identifying
from auditor.data.typing.numbers import is_number
from auditor.data.vocabulary import ATTRIBUTE_NAMES, RESULTS, is_non_answer, plain_words
from auditor.labels import FEWEST_PEOPLE_NAMED

MOST_LABELS = 10
NEARLY_ALL = 0.9
# In fewer rows, one column may follow from another by chance.
ROWS_TO_SHOW_A_REPEAT = 50
NOT_DECIDED = re.compile(
    r"((candidate|applicant|application) )?(withdrawn|withdrew)( .*)?|pending( .*)?|on hold"
    r"|in (progress|process|review)|under review|incomplete|zuruckgezogen|offen|in bearbeitung"
    r"|en cours|en attente|pendiente|retirad[oa]"
)


def plan_for(table: Table, model_inputs: Collection[str]) -> StarterPlan:
    refuse_unsplit(table)
    plan = register_plan(table) or Guesser(list(survey(table, table.columns)), model_inputs).plan
    for attribute in plan.protected:
        if "bins" in attribute.settings and (codes := _codes_for_no_age(attribute.column)):
            plan.missing[attribute.column.name] = codes
    return plan


class Guesser:
    """Each step takes its columns from those that are free. What remains are the features."""

    def __init__(self, columns: Sequence[SurveyedColumn], model_inputs: Collection[str]) -> None:
        self.plan, self._free, self._inputs = StarterPlan(), list(columns), model_inputs
        self._words = {column: words_of(column.name) for column in columns}
        self._leave_out("odd", lambda c: c.kind == "unreadable")
        self._leave_out("empty", lambda c: not c.rows_of and bool(c.sample.isna().all()))
        self._leave_out("weights", lambda c: bool(self._words[c] & names.WEIGHTS))
        self._count()
        births = self._take(lambda c: bool(self._words[c] & names.BIRTH) and not _is_few(c))
        self._leave_out("identifiers", self._is_identifier)
        self._attributes(is_census=any(w & {"agep", "rac1p"} for w in self._words.values()))
        self._age_from(births)
        self._results(columns[-1])
        self._leave_out("repeats", self._repeats_an_attribute)
        self._leave_out("odd", lambda c: c.kind == "mixed" and not self._explain_words(c))
        self.plan.features = self._free
        self.plan.maybe_protected += [c for c in self._free if self._kind_named(c)]

    def _take(self, is_wanted: Callable[[SurveyedColumn], object]) -> list[SurveyedColumn]:
        taken = list(filter(is_wanted, self._free))
        self._free = [column for column in self._free if column not in taken]
        return taken

    def _leave_out(self, reason: Reason, is_unwanted: Callable[[SurveyedColumn], bool]) -> None:
        self.plan.leave_out(reason, self._take(is_unwanted))

    def _count(self) -> None:
        """Sure in a table of counts, where no two rows are alike in all the other columns."""
        found = [
            column
            for column in self._free
            if self._words[column] and self._words[column] <= names.COUNTS
            if column.kind == "number" and ((column.sample % 1 == 0) & (column.sample >= 0)).all()
        ]
        others = [column for column in self._free if column not in found]
        if len(found) == 1 and others and all(column.rows_of for column in others):
            rest = pd.concat([column.sample for column in others], axis=1)
            if not rest.duplicated().any():
                [self.plan.count] = self._take(found.__contains__)
                return
        self.plan.maybe_counts = found

    def _is_identifier(self, column: SurveyedColumn) -> bool:
        words, cells = self._words[column], column.sample.dropna()
        if column.kind == "date" or self._kind_named(column, surely=True):
            return False
        is_answer = all(RESULTS.meaning(label) or label == "none" for label in column.rows_of)
        is_text = not column.is_mostly_numbers
        distinct = cells.nunique()
        is_person = len(words) == 1 and words <= names.PEOPLE
        if is_person or (words & names.PERSONAL and not words & names.THINGS):
            # `months_at_address` and `has_phone` name nobody.
            is_long = not is_text and pd.to_numeric(cells, errors="coerce").median() > 1e6
            if is_long or (is_text and not (column.rows_of and is_answer)):
                return True
        if is_text and len(rows := cells.value_counts()):
            hidden = identifying(column.name, list(map(str, rows.index)), rows.to_numpy())
            if hidden.mean() > 0.5:
                return True
        if distinct <= MOST_LABELS:
            return distinct == len(cells) > 2 and bool(words & {"id"})
        is_unique = distinct > NEARLY_ALL * len(cells)
        if column.kind != "number":
            return bool(words & names.IDENTIFIERS) and distinct > len(cells) / 20
        if are_serial_numbers(column.name, cells.unique()[:100].tolist()):
            return True
        is_whole = bool((cells % 1 == 0).all())
        is_serial = is_unique and (np.diff(np.unique(cells)) == 1).mean() > NEARLY_ALL
        is_named = words & {"id", "uli", "serialno"} or (words & names.IDENTIFIERS and is_unique)
        return is_whole and bool(is_serial or is_named) and "balance" not in words

    def _kind_named(self, column: SurveyedColumn, surely: bool = False) -> str | None:
        words = self._words[column]
        known = names.OF_THE_PERSON.union(*ATTRIBUTE_NAMES.values())
        if surely and (not words <= known or words in ({"origin"}, {"orientation"}, {"civil"})):
            return None
        return next((kind for kind, own in ATTRIBUTE_NAMES.items() if words & own), None)

    def _group_named(self, column: SurveyedColumn) -> str | None:
        """The attribute of which this column marks one group, as `is_female` and `race_2` do."""
        words = self._words[column]
        if not column.rows_of or not all(map(vocabulary.YES_OR_NO.meaning, _answers(column))):
            return None
        for kind, groups in names.GROUPS.items():
            if words & groups and words <= groups | names.OF_THE_PERSON | ATTRIBUTE_NAMES[kind]:
                return kind
        first, *rest = vocabulary.name_words(column.name) or [""]
        kinds = (kind for kind in ("sex", "race", "ethnicity") if first in ATTRIBUTE_NAMES[kind])
        return next(kinds, None) if rest else None

    def _attributes(self, is_census: bool) -> None:
        found: dict[str, list[SurveyedColumn]] = {}
        dummies: dict[str, list[SurveyedColumn]] = {}
        for column in self._free:
            kind = self._kind_named(column, surely=True)
            if is_census:
                kind = kind or names.CENSUS_ATTRIBUTES.get(column.name.lower())
            if group_of := self._group_named(column):
                dummies.setdefault(group_of, []).append(column)
            elif kind and (column.rows_of or (kind == "age" and column.is_mostly_numbers)):
                found.setdefault(kind, []).append(column)
        for kind, marks in dummies.items():
            is_implied = any(_follows_from(marks[0], race) for race in found.get("race", ()))
            if kind not in found and len(marks) == 1 and not is_implied:
                found[kind] = marks
            else:
                self._leave_out("repeats", marks.__contains__)
                self.plan.maybe_protected += marks if kind not in found and not is_implied else []
        for kind, (first, *others) in list(found.items())[: MOST_ATTRIBUTES - 1]:
            # Sex and gender identity are two attributes; an age and its band are one.
            repeats = [c for c in others if kind == "age" or _follows_from(c, first)]
            self._leave_out("repeats", repeats.__contains__)
            self._free.remove(first)
            is_years = kind == "age" and first.is_mostly_numbers and not _is_few(first)
            settings = {"bins": AGE_BANDS} if is_years else {}
            self.plan.protected.append(GuessedAttribute(first.name, kind, first, settings))
        self.plan.maybe_protected += [
            column for column in self._free if not self._kind_named(column) and _has_groups(column)
        ]

    def _age_from(self, births: list[SurveyedColumn]) -> None:
        dates = [column for column in births if column.kind in ("date", "mixed")]
        has_age = any(attribute.kind == "age" for attribute in self.plan.protected)
        if has_age or len(dates) != 1:
            self.plan.leave_out("repeats", births)
            self.plan.maybe_protected += [] if has_age else births
            return
        self.plan.leave_out("repeats", [column for column in births if column not in dates])
        days = [c for c in self._free if c.kind == "date" and self._words[c] & names.APPLIED]
        settings = {"born": dates[0].name, "bins": AGE_BANDS}
        if days:
            [self.plan.date] = self._take(lambda column: column is days[0])
        self.plan.protected.append(GuessedAttribute("age", "age", dates[0], settings))

    def _results(self, last: SurveyedColumn) -> None:
        plan, words = self.plan, self._words
        free = [column for column in self._free if column.name not in self._inputs]
        few = [c for c in free if _is_few(c) and len(c.rows_of) > 1 and c.kind != "date"]
        hints = names.DECISIONS | names.OUTCOMES | names.RESULTS
        hinted = [c for c in few if words[c] & hints or _has_verdicts(c)]
        # Unlike `marital_status`, these are named for nothing but a result.
        plain = [c for c in hinted if words[c] <= hints | names.OF_THE_RESULT]
        decisions = [c for c in plain if words[c] & names.DECISIONS or _has_verdicts(c)]
        outcomes = [c for c in hinted if words[c] & names.OUTCOMES and c not in decisions]
        if len(decisions) == 1 and _is_surely_yours(words[decisions[0]]):
            plan.decision = decisions[0]
            if waiting := [
                v for v in plan.decision.rows_of if NOT_DECIDED.fullmatch(plain_words(v))
            ]:
                plan.where = {plan.decision.name: {"not": waiting}}
        if len(outcomes) == 1 and outcomes[0] in plain:
            plan.outcome = outcomes[0]
        chosen = self._take(lambda column: column in (plan.decision, plan.outcome))
        likely = [c for c in hinted if c in plain or c in outcomes or _has_verdicts(c)]
        if not chosen and not likely and last in free:
            likely = [last]
        likely = [column for column in likely if column not in chosen]
        unlikely = [c for c in few if (c in hinted or len(c.rows_of) == 2) and c not in likely]
        plan.maybe_results = likely + ([] if chosen else unlikely)
        plan.maybe_scores = [c for c in free if c.kind == "number" and words[c] & names.SCORES]

        def is_result(column: SurveyedColumn) -> bool:
            is_output = words[column] & names.MODEL_OUTPUTS or words[column] == {"score"}
            is_score = column in plan.maybe_scores and bool(is_output)
            is_about_one = words[column] & {"reason", "date", "amount"} and words[column] & (
                names.DECISIONS | {"denial", "rejection", "decline"}
            )
            return column in free and bool(column in likely or is_score or is_about_one)

        self._leave_out("results", is_result)

    def _repeats_an_attribute(self, column: SurveyedColumn) -> bool:
        """A column that merely predicts one stays: finding such proxies is the audit's job."""
        return bool(self._words[column] & names.SALUTATIONS) or any(
            _follows_from(column, attribute.column)
            for attribute in self.plan.protected
            if "born" not in attribute.settings
        )

    def _explain_words(self, column: SurveyedColumn) -> bool:
        """Whether the words among a column's numbers can be settled: as blanks, or as ranges."""
        counts = column.sample.value_counts()
        words = [str(value) for value in counts.index if not is_number(str(value))]
        if words and all(map(is_non_answer, words)):
            self.plan.missing[column.name] = sorted(words)
            return True
        are_ranges = all(is_non_answer(word) or set(word) & set("<>+-–") for word in words)
        if column.rows_of and words and are_ranges and counts[words].max() >= FEWEST_PEOPLE_NAMED:
            self.plan.categorical.append(column.name)
            return True
        return False


def _is_surely_yours(words: frozenset[str]) -> bool:
    return words != {"action"} and not ("offer" in words and words & names.REPLIES)


def _is_few(column: SurveyedColumn) -> bool:
    return 0 < len(column.rows_of) <= MOST_LABELS


def _answers(column: SurveyedColumn) -> list[str]:
    return [label for label in column.rows_of if not is_non_answer(label)]


def _has_groups(column: SurveyedColumn) -> bool:
    """Labels such as "F" and "M", "male single" and "female married", or "Black" and "White"."""
    labels = _answers(column)
    words = {word for label in labels for word in plain_words(label).split() if len(word) > 1}
    return any(
        len(set(map(known.meaning, [*labels, *words])) - {None}) > 1 and _is_few(column)
        for known in (vocabulary.SEX, vocabulary.RACE, vocabulary.MARITAL_STATUS)
    )


def _has_verdicts(column: SurveyedColumn) -> bool:
    """Labels such as Hired and Rejected. "Declined" beside Female and Male is none."""
    meanings = {RESULTS.meaning(label) for label in column.rows_of}
    return "refused" in meanings and bool(meanings & vocabulary.SUCCESSES.keys())


def _follows_from(column: SurveyedColumn, attribute: SurveyedColumn) -> bool:
    if len(column.rows_of) < 2:
        return False
    pairs = pd.concat([attribute.sample, column.sample], axis=1, keys=["own", "other"]).dropna()
    groups = pairs["own"].nunique()
    is_enough = len(pairs) >= max(ROWS_TO_SHOW_A_REPEAT, FEWEST_PEOPLE_NAMED * groups)
    return is_enough and pairs["other"].nunique() > 1 and len(pairs.drop_duplicates()) == groups


def _codes_for_no_age(column: SurveyedColumn) -> list[str]:
    if column.kind == "date":
        return []
    values = column.sample.dropna().unique()
    labels = sorted(str(value).removesuffix(".0") for value in values)
    codes = ("-1", "999", "8888", "9999")
    return [label for label in labels if label in codes or is_non_answer(label)]
