"""Settles how a model takes the columns that the table's format leaves open.

Each reading is tried on some rows. If they all score alike, it does not matter. Otherwise a
recorded score or decision settles it, and failing that the user must.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

import numpy as np
import pandas as pd

from auditor.analyses import score_mismatch
from auditor.arrays import Bools, Floats, Ints, generator
from auditor.data.dataset import Dataset
from auditor.data.features import Decoder
from auditor.data.forms import AS_STORED, Form
from auditor.data.readings import BLANK_TO_PANDAS
from auditor.errors import InputError
from auditor.models.base import Model, Prediction, differ, scores_differ
from auditor.scan.roles import ColumnRoles, feature_key
from auditor.schema.notes import Note

TRIAL_ROWS = 1_000
ROWS_OF_EACH_KIND = 20
ROWS_TO_FAIL_ON = 8
MOST_KINDS = 500
MOST_TRIALS = 200
# People overrule a model now and then, so recorded decisions need not all agree with it.
LEAST_AGREEMENT = 0.9
UNKNOWN_WORD = "no such label"

Choice = Mapping[int, int]
"""By feature, the position of its form. A feature that is absent has its first."""


def settle_readings(
    model: Model, roles: ColumnRoles, dataset: Dataset, where: str
) -> tuple[ColumnRoles, list[Note]]:
    """`roles` has each input's first form, and is given back with the right ones."""
    all_forms = (dataset.forms.get(feature_key(feature.name), ()) for feature in roles.features)
    forms = {column: each for column, each in enumerate(all_forms) if len(each) > 1}
    if not forms:
        return roles, []
    frame = _trial_rows(roles, dataset, forms)
    if frame.empty:
        return roles, []
    trials = _Trials(model, roles, frame, forms)
    # Where none works, the audit goes on to meet the model's complaint, and explains it.
    first = next((each for each in trials.likeliest_first() if trials.predict(each)), None)
    if first is None:
        return roles, []
    chosen, source = trials.settle(first, where)
    features = [
        replace(feature, form=forms[column][chosen[column]]) if column in chosen else feature
        for column, feature in enumerate(roles.features)
    ]
    notes = [
        Note(f"reading_by_{source}", features[c].name, details={"setting": forms[c][at].setting})
        for c, at in chosen.items()
        if at
    ]
    return replace(roles, features=tuple(features)), notes


def _trial_rows(
    roles: ColumnRoles, dataset: Dataset, columns: Mapping[int, Sequence[Form]]
) -> pd.DataFrame:
    """Rows from all over the table, and some with each value, however rare or late it is.

    Of very many values, only those that might be blanks are sought out.
    """
    parts, step = [], max(1, dataset.rows // TRIAL_ROWS)
    seen: dict[int, Counter[int]] = {column: Counter() for column in columns}
    for partition in dataset.partitions:
        frame = partition.read(roles.keys)
        frame = frame[roles.audited(frame) > 0]
        taken = generator(partition.first_row, "trial rows").integers(step, size=len(frame)) == 0
        for column, forms in columns.items():
            values = frame[feature_key(roles.features[column].name)].to_numpy()
            bits = values.view(np.int64)  # So that each kind of gap counts.
            kinds = pd.unique(bits)
            if len(kinds) + len(seen[column]) > MOST_KINDS:
                blank = [np.asarray(pd.isna(form(kinds.view(np.float64)))) for form in forms]
                kinds = kinds[np.any(blank, axis=0) | np.isnan(kinds.view(np.float64))][:MOST_KINDS]
            for kind in kinds.tolist():
                if seen[column][kind] < ROWS_OF_EACH_KIND:
                    rows = np.flatnonzero(bits == kind)
                    # Those already taken come first, so that only rare values add rows.
                    rows = np.r_[rows[taken[rows]], rows[~taken[rows]]][:ROWS_OF_EACH_KIND]
                    taken[rows] = True
                    seen[column][kind] += len(rows)
        parts.append(frame[taken])
    return pd.concat(parts, ignore_index=True)


class _Trials:
    def __init__(
        self,
        model: Model,
        roles: ColumnRoles,
        frame: pd.DataFrame,
        forms: Mapping[int, Sequence[Form]],
    ) -> None:
        self._model, self._roles, self._frame, self._forms = model, roles, frame, forms
        self._draws_lots = self._takes_few = False
        self._x = roles.matrix(frame)
        self._first = Decoder(roles.features)(self._x)
        self._known: dict[frozenset[tuple[int, int]], Prediction | None] = {}

    def predict(self, choice: Choice) -> Prediction | None:
        """None if the model cannot take the columns so."""
        key = frozenset((column, at) for column, at in choice.items() if at)
        if key not in self._known:
            # Most readings make the model fail, which a few rows show at less cost.
            may_work = not self._takes_few or self._try(choice, {}, ROWS_TO_FAIL_ON)
            self._known[key] = self._try(choice, {}) if may_work else None
        return self._known[key]

    def _try(
        self, choice: Choice, values: Mapping[int, Floats], rows: int | None = None
    ) -> Prediction | None:
        return self._with_cells(self._cells(choice, values, rows), rows)

    def _cells(
        self, choice: Choice, values: Mapping[int, Floats], rows: int | None = None
    ) -> dict[str, object]:
        return {
            self._roles.features[c].name: self._forms[c][at](values.get(c, self._x[:rows, c]))
            for c, at in {**dict.fromkeys(values, 0), **choice}.items()
        }

    def _with_cells(self, changed: Mapping[str, object], rows: int | None) -> Prediction | None:
        frame = self._first.iloc[:rows].copy(deep=False)
        for name, cells in changed.items():
            frame[name] = cells
        with warnings.catch_warnings(action="ignore"):
            return self._model.try_predict(frame)

    def _changes(self) -> list[Choice]:
        """One column read otherwise, or all that can be read in some one way."""
        singles = [{c: at} for c, forms in self._forms.items() for at in range(len(forms))]
        alike: dict[str, dict[int, int]] = {}
        for column, forms in self._forms.items():
            for at, form in enumerate(forms):
                alike.setdefault(form.setting, {}).setdefault(column, at)
        return [*singles, *(group for group in alike.values() if len(group) > 1)]

    def likeliest_first(self) -> Iterator[Choice]:
        changes = [change for change in self._changes() if any(change.values())]
        yield from ({}, *changes)
        # Groups first, since a model that wants one column as a date wants the others so too.
        changes.sort(key=len, reverse=True)
        for size in (2, 3):
            for several in islice(combinations(changes, size), MOST_TRIALS):
                yield {column: at for change in several for column, at in change.items()}

    def _differs(self, one: Choice, other: Choice) -> Bools:
        return self._between(self.predict(one), self.predict(other))

    def _between(self, one: Prediction | None, other: Prediction | None) -> Bools:
        if one is None or other is None:
            return np.zeros(len(self._x), bool)
        return scores_differ(one.score, other.score) if self._draws_lots else differ(one, other)

    def _reacts(self, choice: Choice, column: int) -> bool:
        """Whether the scores depend on the column at all, when it is read so."""
        rows: Ints = generator(0, "trial shuffle").permutation(len(self._x))
        before, after = self.predict(choice), self._try(choice, {column: self._x[rows, column]})
        return not (before and after) or bool(self._between(before, after).any())

    def settle(self, first: Choice, where: str) -> tuple[Choice, str]:
        """The readings to use, and what settled them."""
        before, again = self.predict(first), self._try(first, {})
        assert before is not None
        if again is None or scores_differ(before.score, again.score).any():
            return first, "model"  # It is refused later, with the true reason.
        self._draws_lots = bool(differ(before, again).any())
        self._takes_few = self._try(first, {}, ROWS_TO_FAIL_ON) is not None
        changes = [
            {column: at for column, at in change.items() if at != first.get(column, 0)}
            for change in self._changes()
        ]
        harmless = {
            each
            for group in changes
            if len(group) > 1
            and self.predict({**first, **group})
            and not self._differs(first, {**first, **group}).any()
            for each in group.items()
        }
        rivals: list[Choice] = []
        for change in changes:
            if change.items() <= harmless:
                continue
            # A group counts only for what its columns do together.
            if len(change) > 1:
                change = {c: at for c, at in change.items() if {c: at} not in rivals}
            if self._differs(first, {**first, **change}).any():
                rivals.append(self._needed(first, change))
        if not rivals:
            return first, "model"
        if found := self._by_record(first, rivals):
            return found
        rivals = [change for change in rivals if not self._is_far_fetched(first, change)]
        if not rivals:
            return first, "model"
        raise InputError(self._question(first, rivals, where))

    def _needed(self, first: Choice, change: Choice) -> Choice:
        """Without the columns that play no part in the difference."""
        for column in list(change) if len(change) > 1 else ():
            fewer = {c: at for c, at in change.items() if c != column}
            if self._differs(first, {**first, **fewer}).any():
                change = fewer
        return change

    def _is_far_fetched(self, first: Choice, change: Choice) -> bool:
        """Whether the model plainly works as it is, and would not if the columns were so read.

        As text, `children == 0` is never true, and `debt > income` compares spellings.
        """
        if any(self._forms[column][first.get(column, 0)].setting == AS_STORED for column in change):
            return not any(self._may_mean_blank(first, column) for column in change)
        in_use = [column for column in change if self._reacts(first, column)]
        if len(in_use) == len(change) > 1:
            return True
        return any(not self._reacts({**first, **change}, column) for column in in_use)

    def _may_mean_blank(self, first: Choice, column: int) -> bool:
        """Whether a sheet has a word such as N/A that the model takes as it would any unknown
        word, and otherwise than a blank."""
        stored = pd.Series(self._forms[column][first.get(column, 0)](self._x[:, column]))
        if stored.dtype == "category":  # It would take no new word.
            stored = stored.astype(object)

        def matters(word: str, other: object) -> bool:
            cells = {self._roles.features[column].name: stored.mask(stored == word, other)}
            found = self._with_cells(self._cells(first, {}) | cells, None)
            return found is None or bool(self._between(self.predict(first), found).any())

        words = stored[stored.isin(BLANK_TO_PANDAS)].unique()
        return any(matters(word, np.nan) and not matters(word, UNKNOWN_WORD) for word in words)

    def _by_record(self, first: Choice, rivals: Sequence[Choice]) -> tuple[Choice, str] | None:
        options: dict[tuple[int, ...], list[Choice]] = {}
        for change in rivals:
            options.setdefault(tuple(change), [{}]).append(change)
        mixes = (
            {column: at for change in (first, *mix) for column, at in change.items()}
            for mix in islice(product(*options.values()), MOST_TRIALS)
        )
        candidates = [each for each in mixes if self.predict(each)]
        candidates += [{**first, **change} for change in rivals]
        for source in ("score", "decision"):
            agreements = [self._agreement(each, source) for each in candidates]
            if np.isnan(agreements[0]).all():
                continue
            at = int(np.argmax([np.nansum(each) for each in agreements]))
            best = agreements[at]
            if np.nanmean(best) >= LEAST_AGREEMENT and all(
                _is_beaten(other, best, self._differs(candidates[at], choice))
                for choice, other in zip(candidates, agreements, strict=True)
            ):
                return candidates[at], source
        return None

    def _agreement(self, choice: Choice, source: str) -> Floats:
        """1 where the record agrees with the model, 0 where not, NaN where there is none."""
        prediction, role = self.predict(choice), getattr(self._roles, source)
        assert prediction is not None
        recorded = role.values(self._frame) if role else np.full(len(self._x), np.nan)
        if role is None or (source == "decision" and prediction.decision is None):
            return recorded * np.nan
        if source == "decision":
            return np.where(np.isnan(recorded), np.nan, recorded == prediction.decision)
        description = self._model.description
        match = score_mismatch.compare(recorded, role.direction, prediction.score, description)
        return recorded if match is None else match.agreement(recorded, prediction.score)

    def _question(self, first: Choice, rivals: Sequence[Choice], where: str) -> str:
        settings: dict[int, dict[str, None]] = {}
        for column, at in (each for change in rivals for each in change.items()):
            forms = self._forms[column]
            own = settings.setdefault(column, {})
            if (now := forms[first.get(column, 0)].setting) != AS_STORED:
                own[now] = None
            elif all(form.setting != "text" for form in forms):
                own["text"] = None  # Equal readings are kept once, so the cells are all text.
            own[forms[at].setting] = None
        choices = "; ".join(
            f"{self._roles.features[column].name!r} as `{'` or `'.join(each)}`"
            for column, each in settings.items()
        )
        return (
            f"{where}: the model's results depend on how the table is read, and neither the model "
            "nor a recorded score or decision tells. Say under `data.types` how it is given "
            f"{choices}."
        )


def _is_beaten(other: Floats, best: Floats, differs: Bools) -> bool:
    """Where two readings disagree, the record sides with the best one, or else with both."""
    telling = differs & ~np.isnan(best) & (best != other)
    if not telling.any():
        return not differs.any()
    return bool(best[telling].mean() >= LEAST_AGREEMENT)
