"""The catalogue: whole sentences with named arguments and named formats."""

import gettext
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from string import Formatter
from typing import Any

from markupsafe import Markup

from auditor.errors import InputError, suggest
from auditor.labels import MISSING, OTHER
from auditor.resources import TEMPLATES
from auditor.schema.notes import Note
from auditor.wording import numbers
from auditor.wording.files import Entry, fields_of, language_files, languages_in, read_entries
from auditor.wording.text import ISOLATE, brief, isolated

ENGLISH = "en"
FINDING_SENTENCES = ("headline", "size", "remark", "small_print", "in_people", "next_step")
FINDING_ARGUMENTS = {
    *("who", "about", "attribute", "group", "reference", "feature", "measure", "segment"),
    *("check", "value", "magnitude", "threshold", "interval", "certainty", "reason"),
    *("selected", "refused"),
}
_NUMBERS: Mapping[str, Callable[..., str]] = {
    "decimal": numbers.decimal,
    "decimal3": partial(numbers.decimal, decimals=3),
    "percent": numbers.percent,
    "percent0": partial(numbers.percent, decimals=0),
    "points": numbers.points,
    "plain_points": partial(numbers.points, sign="-"),
    "number": numbers.number,
    "exact": numbers.exact,
    "whole": numbers.whole,
    "roughly": numbers.roughly,
    "p_value": numbers.p_value,
}
_END = r"[-−+]?\d[\d.,:e+−-]*"
_BANDS = {
    "lowest": rf"under (?P<high>{_END})",
    "between": rf"(?P<low>{_END}) to under (?P<high>{_END})",
    "highest": rf"(?P<low>{_END}) and over",
    "missing": re.escape(MISSING),
    "other": re.escape(OTHER),
}


class Catalogue:
    """`say("outcomes.title", rate=0.5)` gives plain text, which the medium that shows it escapes.

    If an argument is `Markup`, such as a link, so is the result, with all the rest escaped.
    """

    def __init__(
        self, entries: Mapping[str, Entry], language: str = ENGLISH, *, isolates: bool = False
    ) -> None:
        self.entries, self.language, self._isolates = entries, language, isolates
        """Whether an argument that runs the other way is set apart from its sentence."""
        self._runs_left = entries["language.direction"] == "rtl"
        self._plural_forms = str(entries["language.plural_forms"]).split()
        self._plural_rule = gettext.c2py(str(entries["language.plural_rule"]))
        if max(map(self._plural_rule, range(200))) >= len(self._plural_forms):
            raise ValueError("it gives a place past the last of `plural_forms`")
        self._marks = {
            ord("."): str(entries["language.decimal_mark"]),
            ord(","): str(entries["language.thousands_mark"]),
        }
        self.formats: dict[str, Callable[..., str]] = {
            **{name: partial(self._number, style) for name, style in _NUMBERS.items()},
            "span": self.span,
            "span_percent": partial(self.span, style="percent"),
            "span_points": partial(self.span, style="points"),
            "span_number": partial(self.span, style="number"),
            "listed": self.listed,
            "quoted": self.quoted,
            "either": self.either,
            "brief": brief,
            "capital": lambda words: words[:1].upper() + words[1:],
        }

    def __call__(self, key: str, /, **arguments: Any) -> str:
        sentence = self.entries[key]
        if not isinstance(sentence, str):
            form = self._plural_forms[self._plural_rule(abs(round(arguments["count"])))]
            sentence = sentence.get(form, sentence["other"])
        pieces = []
        for text, name, style, _ in Formatter().parse(sentence):
            pieces.append(text)
            if name is not None:
                if name not in arguments:
                    raise KeyError(f"the sentence `{key}` needs the argument `{name}`")
                value = arguments[name]
                shown = self.formats[style](value) if style else _as_text(value)
                # What holds an isolate is a sentence of this language already.
                if self._isolates and not isinstance(shown, Markup) and ISOLATE not in shown:
                    shown = isolated(shown, always=self._runs_left)
                pieces.append(shown)
        is_markup = any(isinstance(piece, Markup) for piece in pieces)
        return (Markup() if is_markup else "").join(pieces)

    def choose(self, key: str, cases: Collection[str]) -> str | None:
        """The key of a sentence's variant: at each level, the first in its English file that is
        named after one of the `cases`, or else `default`. None if there is neither."""
        while key not in self.entries:
            variants = self._variants.get(key, ())
            name = next((name for name in variants if name in cases), "default")
            if name not in variants:
                return None
            key = f"{key}.{name}"
        return key

    def variant(self, key: str, cases: Collection[str], /, **arguments: Any) -> str:
        return self(self.choose(key, cases) or f"{key}.default", **arguments)

    def names_under(self, key: str) -> list[str]:
        """In the English file's order."""
        return list(self._variants[key])

    def all_under(self, key: str) -> list[str]:
        """Such as the heads of a table's columns."""
        return [self(f"{key}.{name}") for name in self.names_under(key)]

    @cached_property
    def _variants(self) -> dict[str, dict[str, None]]:
        below: dict[str, dict[str, None]] = {}
        for key in self.entries:
            while "." in key:
                key, _, name = key.rpartition(".")
                below.setdefault(key, {})[name] = None
        return below

    def arguments_of(self, key: str) -> set[str]:
        return {name for name, _ in fields_of(self.entries[key])}

    def has(self, key: str) -> bool:
        return key in self.entries

    def format(self, style: str, value: Any, *options: Any) -> str:
        """One value by itself, as for a table's cell or a chart's label."""
        return self.formats[style](value, *options)

    def reason(self, code: str | None) -> str:
        """A later release's report may hold a code that this one has no sentence for."""
        key = f"reasons.{code}"
        return self(key) if self.has(key) else self("language.unknown_code", code=code)

    def note(self, note: Note) -> str:
        """A detail that is a list of records is said record by record, by `notes.KIND_DETAIL`."""
        key = f"notes.{note.kind}"
        if not self.has(key):
            return self("language.unknown_code", code=note.kind)
        details = {
            name: [self._record(f"{key}_{name}", record) for record in value]
            if self.has(f"{key}_{name}") and isinstance(value, list | tuple)
            else value
            for name, value in note.details.items()
        }
        return self(key, **{"column": note.column, "count": note.count, **details})

    def _record(self, key: str, record: Mapping[str, Any]) -> str:
        """A merge whose other spellings were too rare to list is said by its level alone."""
        is_bare = not record.get("spellings", True)
        return self.quoted([record["level"]]) if is_bare else self(key, **record)

    def span(self, interval: Sequence[float | None] | None, style: str = "decimal") -> str:
        if interval is None or not any(map(numbers.is_defined, interval)):
            return ""
        low, high = map(self.formats[style], interval)
        if not numbers.is_defined(interval[1]):
            return self("language.open_span", low=low)
        return self("language.span", low=low.rstrip("%"), high=high)

    def listed(self, items: Iterable[object], most: int = 4) -> str:
        """`a, b and c`, or `a, b, c, d and 3 more`."""
        words = [_as_text(item) for item in items]
        if len(words) > most + 1:
            words = [*words[:most], self("language.more", count=len(words) - most)]
        return self._joined(words, "language.comma", "language.and")

    def band(self, label: str) -> str:
        """report.json names a number's bins in English. Any other label stays as it is."""
        for key, pattern in _BANDS.items():
            if ends := re.fullmatch(pattern, label):
                return self(f"language.bands.{key}", **ends.groupdict())
        return label

    def commas(self, words: Iterable[str]) -> str:
        return self._joined(list(words), "language.comma", "language.comma")

    def quoted(self, labels: Iterable[str]) -> str:
        """`“a” or “b”`."""
        return self.either(self("language.quoted", label=brief(label)) for label in labels)

    def either(self, words: Iterable[str]) -> str:
        return self._joined(list(words), "language.or", "language.or")

    def _joined(self, words: Sequence[str], between: str, before_last: str) -> str:
        text = words[0] if words else ""
        for place, word in enumerate(words[1:], 2):
            text = self(before_last if place == len(words) else between, first=text, second=word)
        return text

    def _number(self, style: Callable[..., str], value: Any, *options: Any, **named: Any) -> str:
        text = style(value, *options, **named)
        return text if isinstance(value, str) else text.translate(self._marks)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else str(value)


def catalogue(language: str = ENGLISH, overrides: Path | None = None) -> Catalogue:
    """Sentence by sentence, `language` replaces English, and `overrides` what is shipped."""
    if language == ENGLISH and overrides is None:
        return _english()
    folders = [TEMPLATES, *filter(None, [overrides])]
    known = sorted({name for folder in folders for name in languages_in(folder)})
    if language not in known:
        raise InputError(
            f"report.language: there are no sentences in {language!r}, only in {', '.join(known)}. "
            f"Put them in locale/{language}.yaml, in the folder that report.templates names."
        )
    entries = dict(_english().entries)
    layers = [(folder, name) for name in dict.fromkeys([ENGLISH, language]) for folder in folders]
    for folder, name in layers[1:]:
        for path, prefix in language_files(folder, name).items():
            for key, entry in read_entries(path, prefix):
                _check_translation(path, key, entry)
                entries[key] = entry
    try:
        return Catalogue(entries, language)
    except ValueError as error:
        raise InputError(f"report.language: {language}'s `plural_rule`: {error}.") from None


def _check_translation(path: Path, key: str, entry: Entry) -> None:
    """It may use the arguments of the English sentence, and those that every finding has."""
    english = _english()
    if not english.has(key):
        raise InputError(f"{path}: there is no sentence `{key}`. {suggest(key, english.entries)}")
    given = english.arguments_of(key)
    if not isinstance(english.entries[key], str):
        given.add("count")
    if key.startswith("checks.") and key.split(".")[2] in FINDING_SENTENCES:
        given |= FINDING_ARGUMENTS
    try:
        used = fields_of(entry) | (set() if isinstance(entry, str) else {("count", "")})
    except ValueError as error:
        raise InputError(f"{path}: `{key}`: {error}. Write a brace itself twice.") from None
    for name, style in sorted(used):
        if name not in given:
            arguments = ", ".join(sorted(given)) or "none"
            raise InputError(f"{path}: `{key}` has no argument `{name}`. It has: {arguments}.")
        if style and style not in english.formats:
            advice = suggest(style, english.formats)
            raise InputError(f"{path}: `{key}`: there is no format `{style}`. {advice}")


@cache
def _english() -> Catalogue:
    entries: dict[str, Entry] = {}
    for path, prefix in language_files(TEMPLATES, ENGLISH).items():
        for key, entry in read_entries(path, prefix):
            if entries.setdefault(key, entry) != entry:
                raise InputError(f"{path}: `{key}` already has a sentence in another file.")
    return Catalogue(entries)
