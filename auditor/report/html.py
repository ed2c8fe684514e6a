"""Fills the page template: once for the screen, once for print."""

import re
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from markupsafe import Markup

from auditor.report import untyped
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.jinja import blamed_on, environment
from auditor.report.page_one import view as page_one
from auditor.report.page_one.fit import size_to_fit
from auditor.report.sections import SECTIONS
from auditor.schema.base import plain
from auditor.schema.report import ReportData
from auditor.wording import Catalogue, printable

Medium = Literal["screen", "print"]

LONGEST_WORD = 20


page_environment = lru_cache(maxsize=2)(environment)


class Page:
    """Every choice is made once, here, for both media."""

    def __init__(self, index: ReportIndex, overrides: Path | None) -> None:
        self._overrides, self._jinja = overrides, page_environment(overrides, index.say)
        with blamed_on(overrides):
            self._context = _context(index)
        if overrides:
            self._context["r"] = plain(index.data)

    def html(self, medium: Medium) -> str:
        with blamed_on(self._overrides):
            template = self._jinja.get_template("page.html")
            return printable(template.render(self._context, medium=medium))


def _context(index: ReportIndex) -> dict[str, Any]:
    data, say, look = index.data, index.say, index.data.config.report
    views = {
        name: import_module(f"auditor.report.sections.{name}").build(index)
        for name in SECTIONS
        if find_spec(f"auditor.report.sections.{name}")
    }
    titles = {
        name: getattr(view, "title", None) or say(f"{name}.title")
        for name, view in views.items()
        if view is not None
    }
    if "changes" not in views and (data.review.earlier or data.review.dispositions):
        titles["changes"] = "Since the last review"
    chosen = SECTIONS if look.sections is None else ("findings", *look.sections)
    return untyped.context(data) | {
        "index": index,
        "look": look,
        "logo": data.logo,
        "page_one": page_one.build(index),
        "views": views,
        "titles": titles,
        "sections": [name for name in SECTIONS if name in titles and name in chosen],
        "dropped": [name for name in titles if name not in chosen],
        "has_long_words": _has_long_words(data),
        "size_to_fit": size_to_fit,
        "css_content": partial(_css_content, say),
        "people": say.variant("page.people", audit_cases(index)),
    }


def _css_content(say: Catalogue, key: str, **counters: str) -> Markup:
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
