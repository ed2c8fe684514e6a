"""The catalogue: whole sentences with named arguments and named formats."""

import gettext
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from string import Formatter
from typing import Any

from markupsafe import Markup

from auditor.errors import InputError
from auditor.resources import TEMPLATES
from auditor.schema.notes import Note
from auditor.wording import numbers
from auditor.wording.files import Entry, language_files, read_entries
from auditor.wording.text import brief

ENGLISH = "en"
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


class Catalogue:
    """`say("outcomes.title", rate=0.5)` gives plain text, which the medium that shows it escapes.

    If an argument is `Markup`, such as a link, so is the result, with all the rest escaped.
    """

    def __init__(self, entries: Mapping[str, Entry], language: str = ENGLISH) -> None:
        self.entries, self.language = entries, language
        self._plural_forms = str(entries["language.plural_forms"]).split()
        self._plural_rule = gettext.c2py(str(entries["language.plural_rule"]))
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
            "brief": brief,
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
                pieces.append(self.formats[style](value) if style else _as_text(value))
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
            name: [self(f"{key}_{name}", **record) for record in value]
            if self.has(f"{key}_{name}") and isinstance(value, list | tuple)
            else value
            for name, value in note.details.items()
        }
        return self(key, **{"column": note.column, "count": note.count, **details})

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

    def commas(self, words: Iterable[str]) -> str:
        return self._joined(list(words), "language.comma", "language.comma")

    def quoted(self, labels: Iterable[str]) -> str:
        """`“a” or “b”`."""
        words = [self("language.quoted", label=brief(label)) for label in labels]
        return self._joined(words, "language.or", "language.or")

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
    """The shipped English, under the shipped `language`, under the files in `overrides`."""
    if language == ENGLISH and overrides is None:
        return _english()
    files = {} if language == ENGLISH else language_files(TEMPLATES, language)
    files |= language_files(overrides, language) if overrides else {}
    entries = dict(_english().entries)
    for path, prefix in files.items():
        entries.update(read_entries(path, prefix))
    return Catalogue(entries, language)


@cache
def _english() -> Catalogue:
    entries: dict[str, Entry] = {}
    for path, prefix in language_files(TEMPLATES, ENGLISH).items():
        for key, entry in read_entries(path, prefix):
            if entries.setdefault(key, entry) != entry:
                raise InputError(f"{path}: `{key}` already has a sentence in another file.")
    return Catalogue(entries)
