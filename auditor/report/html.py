"""Fills the page template: once for the screen, once for print."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from markupsafe import Markup

from auditor.report.direction import with_directions
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.jinja import blamed_on, environment
from auditor.report.links import with_targets, with_words_linked
from auditor.report.own_words import own_words
from auditor.report.page_one import view as page_one
from auditor.report.page_one.fit import LAST_RESORT, MOST_TOLD, SIZES, size_to_fit
from auditor.report.page_one.scope import what_counts
from auditor.report.sections import SECTIONS
from auditor.schema.base import plain
from auditor.schema.report import ReportData
from auditor.wording import Catalogue, printable
from auditor.wording.text import MARKS

Medium = Literal["screen", "print"]

LONGEST_WORD = 20
_CHART_OR_MARK = re.compile(f"(<text .*?</text>)|{MARKS.pattern}")
"""A chart's labels have no other way to say in which direction they run."""


page_environment = lru_cache(maxsize=2)(environment)


class Page:
    """Every choice is made once, here, for both media."""

    def __init__(self, index: ReportIndex, overrides: Path | None) -> None:
        self._overrides, self._jinja = overrides, page_environment(overrides, index.say)
        say = Catalogue(index.say.entries, index.say.language, isolates=True)
        self._index = ReportIndex(index.data, say, marks_mentions=True)
        with blamed_on(overrides):
            self._context = _context(self._index)
        if overrides:
            self._context["r"] = plain(index.data)

    def screen(self) -> str:
        return self._page("screen", MOST_TOLD, None)

    def prints(self) -> Iterator[str]:
        """Each has less on page one than the last. The first should fit; the layout decides."""
        most, paper = len(self._context["page_one"].paragraphs), self._context["look"].paper
        for told in range(min(most, MOST_TOLD), -1, -1):
            size = size_to_fit(self._fill("page_one/page.html", "print", told), paper)
            if size or not told:
                yield self._page("print", told, size or SIZES[-1])
            if size and size > SIZES[-1]:
                yield self._page("print", told, SIZES[-1])
        yield self._page("print", 0, LAST_RESORT)

    def summary(self) -> str:
        """Page one by itself, with all its key findings."""
        told = len(self._context["page_one"].paragraphs)
        return self._fill("page_one/page.html", "print", told, sections=())

    def _page(self, medium: Medium, told: int, size: float | None) -> str:
        return self._fill("page.html", medium, told, type_size=size)

    def _fill(self, name: str, medium: Medium, told: int, **more: object) -> str:
        with blamed_on(self._overrides):
            template = self._jinja.get_template(name)
            page = printable(template.render(self._context, medium=medium, told=told, **more))
        say = self._index.say
        page = with_directions(page, say("language.direction"))
        if medium == "screen":
            page = with_words_linked(page, self._index.data, say)
        return _CHART_OR_MARK.sub(lambda found: found[1] or "", with_targets(page))


def _context(index: ReportIndex) -> dict[str, Any]:
    data, say, look = index.data, index.say, index.data.config.report
    views = {
        name: import_module(f"auditor.report.sections.{name}").build(index) for name in SECTIONS
    }
    titles = {
        name: getattr(view, "title", None) or say(f"{name}.title")
        for name, view in views.items()
        if view is not None
    }
    chosen = SECTIONS if look.sections is None else ("findings", *look.sections)
    return {
        "say": say,
        "index": index,
        "look": look,
        "logo": data.logo,
        "page_one": page_one.build(index),
        "views": views,
        "titles": titles,
        "sections": [name for name in SECTIONS if name in titles and name in chosen],
        "dropped": [name for name in titles if name not in chosen],
        "has_long_words": _has_long_words(data),
        "what_counts": what_counts(data, say, own_words(data, say).selected),
        "css_content": partial(css_content, say),
        "people": say.variant("page.people", audit_cases(index)),
    }


def css_content(say: Catalogue, key: str, **counters: str) -> Markup:
    """A sentence as the value of CSS's `content`, with expressions for its arguments."""
    sentence = say(key, **{name: f"\0{name}\0" for name in counters})
    pieces = (
        counters[piece] if place % 2 else _css_string(piece)
        for place, piece in enumerate(sentence.split("\0"))
    )
    return Markup(" ".join(pieces))


def _css_string(text: str) -> str:
    return '"' + re.sub(r"[^\w ,]", lambda mark: f"\\{ord(mark[0]):06x} ", text) + '"'


def _has_long_words(data: ReportData) -> bool:
    """Table columns are as wide as their longest word, unless words may break."""
    names = [row.group for row in data.groups] + [feature.name for feature in data.features]
    names += data.config.protected
    return any(len(word) > LONGEST_WORD for name in names for word in name.split())
