"""Fills the page template: once for the screen, once for print."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment
from markupsafe import Markup

from auditor.report import untyped
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex, View
from auditor.report.jinja import blamed_on, environment
from auditor.report.page_one import view as page_one
from auditor.report.page_one.fit import size_to_fit
from auditor.report.sections import SECTIONS
from auditor.schema.report import ReportData
from auditor.wording import Catalogue, printable

Medium = Literal["screen", "print"]

LONGEST_WORD = 20


@lru_cache(maxsize=2)
def page_environment(overrides: Path | None, say: Catalogue | None = None) -> Environment:
    jinja = environment(overrides, say)
    jinja.filters |= untyped.filters()
    return jinja


def page_context(view: View, index: ReportIndex) -> dict[str, Any]:
    data, say, look = index.data, index.say, index.data.config.report
    old = untyped.context(view)
    views = {
        name: import_module(f"auditor.report.sections.{name}").build(index)
        for name in SECTIONS
        if find_spec(f"auditor.report.sections.{name}")
    }
    has_content = old["has_content"] | {name: built is not None for name, built in views.items()}
    speaking = [name for name in SECTIONS if has_content[name]]
    chosen = SECTIONS if look.sections is None else ("findings", *look.sections)
    return old | {
        "index": index,
        "look": look,
        "logo": data.logo,
        "page_one": page_one.build(index),
        "views": views,
        "headings": {
            name: getattr(built, "title", None) or say(f"{name}.title")
            for name, built in views.items()
            if built is not None
        },
        "sections": [name for name in speaking if name in chosen],
        "dropped": [name for name in speaking if name not in chosen],
        "has_long_words": _has_long_words(data),
        "size_to_fit": size_to_fit,
        "css_content": partial(_css_content, say),
        "people": say.variant("page.people", audit_cases(index)),
    }


def render_page(
    jinja: Environment,
    context: dict[str, Any],
    medium: Medium,
    draw: Callable[..., Any],
    overrides: Path | None,
) -> str:
    if overrides or context["index"].say.language != "en":
        jinja = page_environment(overrides, context["index"].say)
    with blamed_on(overrides):
        return printable(jinja.get_template("page.html").render(context, medium=medium, draw=draw))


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
