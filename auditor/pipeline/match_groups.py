"""Turns a protected column's labels into groups. docs/labels.md has the rules."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from auditor.config.protected import MOST_GROUPS, Protected, Unless
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data.typing.identifiers import is_somebody, names_people
from auditor.data.vocabulary import (
    RACE,
    SEX,
    YES_OR_NO,
    is_age,
    is_code,
    is_non_answer,
    plain_words,
    vocabulary_of,
)
from auditor.errors import InputError
from auditor.labels import MISSING, find_label
from auditor.pipeline.match_labels import (
    levels_called,
    position_of,
    protected_key,
    quoted_labels,
    synonym_notes,
    synonyms_follow,
)
from auditor.scan.groups import (
    OLDEST,
    Age,
    AgeFromBirth,
    Attribute,
    Banded,
    Inferred,
    Labelled,
    Overruled,
    band_names,
)
from auditor.schema.notes import Note

# HMDA's codes for "not applicable" and "no co-applicant", which stand among its age ranges.
NO_AGE = {"8888", "9999"}


def protected_attribute(
    name: str, config: Config, levels: Mapping[str, tuple[str, ...]], origin: Origin
) -> tuple[Attribute | Inferred, list[Note]]:
    settings, key = config.protected[name], protected_key(name)
    if settings.unless and protected_key(name, "unless") in levels:
        return _overruled(name, settings, settings.unless, levels, origin)
    if not settings.probabilities and not settings.bins:
        return _labelled(name, settings, levels[key], origin)
    groups, reference = tuple(settings.probabilities) or band_names(settings.bins), None
    if settings.reference is not None:
        where = origin.at("protected", name, "reference")
        reference = groups[position_of(settings.reference, groups, where)]
    if settings.probabilities:
        keys = tuple(protected_key(name, group) for group in groups)
        return Inferred(name, groups, reference, keys), []
    if settings.born:
        return AgeFromBirth(name, groups, reference, key, settings.bins, settings.as_of), []
    is_in_years = is_age(name) and settings.bins[0] > 1 and settings.bins[-1] <= OLDEST
    return (Age if is_in_years else Banded)(name, groups, reference, key, settings.bins), []


def check_day_of_ages(config: Config, origin: Origin) -> None:
    """Only of a config without mistakes, since a mistaken `as_of` is dropped from it."""
    for name, settings in config.protected.items():
        if settings.born and not (settings.as_of or config.data.date):
            raise InputError(
                f"{origin.at('protected', name, 'born')}: an age needs a day to be taken on. Name "
                "the column with each row's date as `data.date`, or add `as_of: YYYY-MM-DD` here."
            )


def _labelled(
    name: str, settings: Protected, levels: Sequence[str], origin: Origin
) -> tuple[Labelled, list[Note]]:
    where = origin.at("protected", name)
    # Before any label is interpreted or quoted: an identifier has very many.
    listed = sum(map(len, [settings.unknown, *settings.merge.values()]))
    if len(levels) - listed > 2 * MOST_GROUPS:
        raise _too_many(len(levels), where)
    if not settings.merge and names_people(name, levels):
        raise InputError(
            f"{where}: the column seems to hold names or addresses, which no report may show. Name "
            "the column with people's groups, or gather its labels into groups with `merge`."
        )
    grouping = Grouping(name, settings, levels, origin)
    groups = tuple(sorted({group for group in grouping.group_of.values() if group is not None}))
    if not groups:
        raise InputError(f"{where}: nobody's group is known.")
    if len(groups) > MOST_GROUPS:
        raise _too_many(len(groups), where)
    chosen = [*settings.merge, *settings.keep]
    if any(is_somebody(group) and find_label(group, chosen) is None for group in groups):
        raise InputError(
            f"{where}: one of the column's labels seems to be a name or an address, which no "
            "report may show. Correct it, or list it under `unknown`, or `keep` if it is a group."
        )
    positions: dict[str | None, int] = {group: i for i, group in enumerate((*groups, None))}
    attribute = Labelled(
        name,
        groups,
        grouping.reference(groups),
        protected_key(name),
        tuple(positions[grouping.group_of[level]] for level in levels),
        non_answers=frozenset(grouping.non_answer_groups(groups)),
    )
    return attribute, grouping.notes


def _overruled(
    name: str,
    settings: Protected,
    unless: Unless,
    levels: Mapping[str, tuple[str, ...]],
    origin: Origin,
) -> tuple[Overruled, list[Note]]:
    key, where = protected_key(name, "unless"), origin.at("protected", name, "unless", "labels")
    own, second = levels[protected_key(name)], levels[key]
    if len(second) > MOST_GROUPS:
        raise _too_many(len(second), where)
    answers = [level for level in second if not is_non_answer(level)]
    vocabulary = vocabulary_of(answers)
    meanings = vocabulary.meanings(answers) if vocabulary else {}
    listed = {
        level: True
        for label in unless.labels
        for level in levels_called(label, second, meanings, vocabulary)
        or [second[position_of(label, second, where)]]
    }
    listed |= synonyms_follow(listed, meanings)
    # As one more label of the first column, the group meets its synonyms and may be the reference.
    place = find_label(unless.group, own)
    first, notes = _labelled(name, settings, (*own, unless.group) if place is None else own, origin)
    group = first.group_of_level[-1 if place is None else place]
    return Overruled(
        **vars(first),
        second_key=key,
        overruling_levels=tuple(map(second.index, listed)),
        overruling_group=group,
    ), notes


def _too_many(count: int, where: str) -> InputError:
    return InputError(
        f"{where}: the column has {count:,} different values, and the limit is {MOST_GROUPS} "
        "groups. Is it an identifier? A number needs `bins`, a date of birth `born`, and `merge` "
        "joins labels."
    )


class Grouping:
    """The group that each level falls into; None where it is unknown. The config comes first."""

    def __init__(
        self, name: str, settings: Protected, levels: Sequence[str], origin: Origin
    ) -> None:
        self._name, self._settings, self._levels, self._origin = name, settings, levels, origin
        answers = [level for level in levels if not is_non_answer(level)]
        self._vocabulary = vocabulary_of(answers)
        self._meanings = self._vocabulary.meanings(answers) if self._vocabulary else {}
        listed = self._listed()
        self._kept = {level for label in settings.keep for level in self._called(label, "keep")}
        blank = [s for s in self._non_answers(answers) if s not in listed]
        synonyms = self._synonyms(listed)
        self.group_of: dict[str, str | None] = {level: level for level in levels}
        self.group_of |= synonyms | dict.fromkeys(blank) | listed | {MISSING: None}
        self._refuse_doubts([s for s in levels if s not in listed and s not in synonyms], blank)
        self.notes = synonym_notes(name, synonyms)
        if named := [level for level in blank if level != MISSING]:
            self.notes.append(Note("non_answers", name, details={"labels": named}))

    def reference(self, groups: Sequence[str]) -> str | None:
        label = self._settings.reference
        if label is None:
            return None
        where = self._origin.at("protected", self._name, "reference")
        alike = levels_called(label, self._levels, self._meanings, self._vocabulary)
        # A label that the config merged into a wider group does not stand for that group.
        found = {
            group
            for group in map(self.group_of.get, alike)
            if group is None or self._meaning(group) == self._meaning(label) is not None
        }
        if find_label(label, groups) is None and len(found) == 1:
            group = found.pop()
        else:
            group = groups[position_of(label, groups, where)]
        if group is None or group in self.non_answer_groups(groups):
            raise InputError(f"{where}: {label!r} says that the group is not known. Name a group.")
        return group

    def non_answer_groups(self, groups: Sequence[str]) -> list[str]:
        # Where it is kept, NA is Namibia or Native American.
        return [group for group in groups if is_non_answer(group) and group != "NA"]

    def _meaning(self, label: str) -> str | None:
        return self._vocabulary.meaning(label) if self._vocabulary else None

    def _called(self, label: str, key: str) -> list[str]:
        where = self._origin.at("protected", self._name, key)
        return levels_called(label, self._levels, self._meanings, self._vocabulary) or [
            self._levels[position_of(label, self._levels, where)]
        ]

    def _listed(self) -> dict[str, str | None]:
        settings = self._settings
        moves = [("merge", group, labels) for group, labels in settings.merge.items()]
        listed: dict[str, str | None] = {}
        for key, group, labels in [
            *moves,
            ("unknown", None, settings.unknown),
            ("keep", None, settings.keep),
        ]:
            for label in labels:
                for level in self._called(label, key):
                    place = level if key == "keep" else group
                    if listed.setdefault(level, place) != place:
                        where = self._origin.at("protected", self._name, key)
                        raise InputError(f"{where}: {label!r} is listed twice.")
        return listed

    def _non_answers(self, answers: Sequence[str]) -> list[str]:
        found = set(self._levels) - set(answers)
        if len(answers) == 1:
            found.discard("-")  # Beside "+" or "yes" alone, a dash is the other answer.
        # Nobody has no sex, race or age, whereas "None" is a religion or a disability.
        also = {"none", "u"} if self._vocabulary is SEX else set()
        also |= {"none"} if self._vocabulary is RACE else set()
        also |= {"none", *NO_AGE} if is_age(self._name) else set()
        return [level for level in self._levels if level in found or plain_words(level) in also]

    def _synonyms(self, listed: Mapping[str, str | None]) -> dict[str, str | None]:
        """For each level whose meaning is known, and that the config does not list."""
        merged = {level: group for level, group in listed.items() if level not in self._kept}
        placed = synonyms_follow(merged, self._meanings)
        families = defaultdict(list)
        for level, meaning in self._meanings.items():
            if level not in listed and level not in placed:
                families[meaning].append(level)
        for meaning, family in families.items():
            assert self._vocabulary
            named = [group for group in self._settings.merge if self._meaning(group) == meaning]
            placed |= dict.fromkeys(family, self._vocabulary.fullest(named or family))
        return {level: group for level, group in placed.items() if level not in self._kept}

    def _refuse_doubts(self, unplaced: Sequence[str], blank: Sequence[str]) -> None:
        """A letter or a code that may be the same group as a word beside it."""
        answers = [level for level in self._levels if self.group_of[level] is not None]
        words = [level for level in answers if len(level) > 1 and not is_code(level)]
        letters = [level for level in answers if len(level) == 1 and level.isalpha()]

        def spelled_out(letter: str) -> list[str]:
            return [word for word in words if plain_words(word).startswith(plain_words(letter))]

        has_initials = len(letters) > 1 and all(map(spelled_out, letters))
        has_meanings = any(not is_code(level) for level in self._meanings)

        def is_doubtful(level: str) -> bool:
            if level in blank:
                return level == "NA" and any(re.fullmatch("[A-Z]{2}", word) for word in words)
            if is_code(level):
                return has_meanings
            if level not in letters:
                return False
            is_sex_or_answer = self._vocabulary in (SEX, YES_OR_NO) and self._meaning(level)
            return bool(words) and bool(
                has_initials or is_sex_or_answer or any(map(self._meaning, spelled_out(level)))
            )

        if doubts := list(filter(is_doubtful, unplaced)):
            raise InputError(
                f"{self._origin.at('protected', self._name)}: beside the column's other labels, it "
                f"is not plain what is meant by {quoted_labels(doubts)}. List each under `merge` "
                f"(as in `merge: {{GROUP: [{doubts[0]}]}}`), under `unknown`, or under `keep` if "
                "it is a group of its own."
            )
