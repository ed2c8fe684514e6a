"""Matches what the config says about labels to what the table holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from math import nan, prod
from typing import Literal, TypeVar

from auditor.config.data import Better, Decision, Outcome
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.data.typing.identifiers import names_people, suggest_label
from auditor.data.vocabulary import (
    RESULTS,
    SUCCESSES,
    Vocabulary,
    is_code,
    is_not_recorded,
    plain_words,
    word_set,
)
from auditor.errors import MOST_CHOICES_LISTED, InputError
from auditor.labels import CROSS, find_label
from auditor.scan.groups import Attribute, Crossed, cross
from auditor.scan.roles import Role
from auditor.schema.notes import Note

MOST_OUTCOME_LABELS = 50
MOST_CROSSED_GROUPS = 400
MOST_STRATA = 2_000
MISSPELT = 0.9
NEGATIONS = word_set("not t no non never un dis without nicht kein keine pas sans sin")

Place = TypeVar("Place")


def direction_of(better: Better | None) -> Literal[1, -1]:
    return -1 if better == "lower" else 1


def labelled_role(
    key: str, settings: Outcome | Decision, column: str, levels: Sequence[str], where: str
) -> tuple[Role, list[Note]]:
    if len(levels) > MOST_OUTCOME_LABELS:
        raise InputError(
            f"{where}: column {column!r} has {len(levels):,} different values, and the limit for "
            f"labels is {MOST_OUTCOME_LABELS}. A number takes `better: higher` or `better: lower`, "
            "as `data.outcome` or `data.score`."
        )
    unfavourable = getattr(settings, "unfavourable", ())
    recorded = [level for level in levels if not is_not_recorded(level)]
    meanings = RESULTS.meanings(recorded)
    # A column with one label can be real: nobody was selected.
    has_one_label = len({meanings.get(level, level) for level in recorded}) <= 1
    listed: dict[str, float] = {}
    for value, labels in ((1.0, settings.favourable or ()), (0.0, unfavourable)):
        for label in labels:
            found = levels_called(label, levels, meanings, RESULTS)
            if not found and value and not has_one_label:
                raise InputError(
                    f"{where}: column {column!r} has no label {label!r}. "
                    + suggest_label(label, column, levels)
                )
            if any(listed.setdefault(level, value) != value for level in found):
                raise InputError(f"{where}: {label!r} is both favourable and unfavourable.")
    value_of = listed | synonyms_follow(listed, meanings)
    others = [level for level in recorded if level not in value_of]
    if unsure := [
        level
        for level in others
        if unfavourable or _may_be_favourable(level, settings.favourable or (), meanings)
    ]:
        raise InputError(
            f"{where}: in column {column!r}, it is not plain whether {quoted_labels(unsure)} "
            "should count as favourable. List each of the column's labels under `favourable` or "
            "`unfavourable`, or under `data.missing` to leave its rows out."
        )
    value_of |= dict.fromkeys(others, 0.0)
    if key != "outcome" and 0 not in value_of.values():
        # Beside "+" or "yes" alone, a dash is the other answer.
        value_of.setdefault("-", 0.0)
    synonyms = defaultdict(list)
    for level, meaning in meanings.items():
        synonyms[meaning, value_of[level]].append(level)
    names = {level: RESULTS.fullest(alike) for alike in synonyms.values() for level in alike}
    values = tuple(value_of.get(level, nan) for level in levels)
    return Role(key, column, values), synonym_notes(column, names)


def _may_be_favourable(level: str, favourable: Sequence[str], sure: Mapping[str, str]) -> bool:
    """Whether a label that nobody listed could be another way to write one that was."""
    meaning, word = RESULTS.meaning(level), plain_words(level)
    for label in favourable:
        good, good_word = RESULTS.meaning(label), plain_words(label)
        if (is_code(level) and is_code(label)) or {good, sure.get(level)} == {"yes", "no"}:
            continue
        shorter, longer = sorted((word, good_word), key=len)
        is_shortened = shorter.isalpha() and longer.isalpha() and longer.startswith(shorter)
        # Grades such as A and AA are not short for each other.
        is_shortened &= len(set(longer)) > 1
        if (
            (good in SUCCESSES and _is_a_kind_of(word, good_word))
            or (is_shortened and not (meaning and meaning != good and len(word) > 1))
            or (good and meaning == good)
            or (meaning in SUCCESSES and (good or is_code(label) or len(good_word) == 1))
            or (good in SUCCESSES and meaning == "yes")
            or (good and is_code(level) and level != "0")
            or (is_code(label) and meaning == "yes" and label != "0")
        ):
            return True
    return False


def _is_a_kind_of(words: str, good: str) -> bool:
    """As `auto approved`, `approved in part` and `aproved` are, and `not approved` is not."""
    before, found, _ = f" {words} ".partition(f" {good} ")
    if found:
        return not NEGATIONS & set(before.split())
    is_one_word = words.isalpha() and not words.endswith(good)
    return is_one_word and SequenceMatcher(None, words, good).ratio() >= MISSPELT


def levels_called(
    label: str, levels: Sequence[str], meanings: Mapping[str, str], vocabulary: Vocabulary | None
) -> list[str]:
    """The level that a config's label spells, or else those that mean the same."""
    if (position := find_label(label, levels)) is not None:
        return [levels[position]]
    wanted = vocabulary and vocabulary.meaning(label)
    return [level for level, meaning in meanings.items() if meaning == wanted]


def synonyms_follow(listed: Mapping[str, Place], meanings: Mapping[str, str]) -> dict[str, Place]:
    """Where the unlisted synonyms of listed levels go, unless the config parts those levels."""
    places = defaultdict(set)
    for level in listed.keys() & meanings.keys():
        places[meanings[level]].add(listed[level])
    return {
        level: next(iter(places[meaning]))
        for level, meaning in meanings.items()
        if level not in listed and len(places[meaning]) == 1
    }


def synonym_notes(column: str, names: Mapping[str, str | None]) -> list[Note]:
    """From the name under which each level counted."""
    spellings = defaultdict(list)
    for level, name in names.items():
        if name not in (level, None):
            spellings[name].append(level)
    merges = [{"level": name, "spellings": levels} for name, levels in spellings.items()]
    return [Note("synonyms_merged", column, details={"merges": merges})] if merges else []


def quoted_labels(labels: Sequence[str]) -> str:
    more = len(labels) - MOST_CHOICES_LISTED
    return ", ".join(map(repr, labels[:MOST_CHOICES_LISTED])) + f" and {more} more" * (more > 0)


def protected_key(name: str, group: str = "") -> str:
    return f"protected:{name}:{group}"


def position_of(label: str, choices: Sequence[str], where: str) -> int:
    position = find_label(label, choices)
    if position is None:
        raise InputError(f"{where}: there is no {label!r}. {suggest_label(label, '', choices)}")
    return position


def intersections(
    config: Config, attributes: Sequence[Attribute], origin: Origin
) -> tuple[list[Crossed], list[str]]:
    """Those to audit, and the names of default ones that have too many groups."""
    names = [attribute.name for attribute in attributes]
    where = origin.at("intersections")
    wanted: list[Sequence[Attribute]] = list(combinations(attributes, 2))
    if config.intersections is not None:
        chosen = {
            tuple(position_of(n, names, where) for n in parts) for parts in config.intersections
        }
        if any(len(set(parts)) < len(parts) for parts in chosen):
            raise InputError(f"{where}: an attribute cannot be crossed with itself.")
        wanted = [[attributes[position] for position in parts] for parts in sorted(chosen)]
    crossed, too_large = [], []
    for parts in wanted:
        if prod(len(part.groups) for part in parts) <= MOST_CROSSED_GROUPS:
            crossed.append(cross(parts))
        else:
            too_large.append(CROSS.join(part.name for part in parts))
    if too_large and config.intersections:
        raise InputError(
            f"{where}: {too_large[0]} has over {MOST_CROSSED_GROUPS} groups, the limit."
        )
    return crossed, too_large


def stratum_names(column: str, levels: tuple[str, ...]) -> tuple[str, ...]:
    """People are numbered in alphabetical order, so that whoever has the table can tell them."""
    if names_people(column, levels):
        return tuple(f"(withheld {place})" for place in range(1, len(levels) + 1))
    return levels


def check_strata(strata: Mapping[str, tuple[str, ...]], origin: Origin) -> None:
    count = prod(len(levels) for levels in strata.values())
    if count > MOST_STRATA:
        raise InputError(
            f"{origin.at('data', 'strata')}: these columns make {count:,} strata, and the "
            f"limit is {MOST_STRATA:,}. Put numbers into bands first."
        )
