"""The Jinja sandbox, and the wording that templates/*.yaml gives to codes."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from auditor.report.number_format import FILTERS
from auditor.resources import TEMPLATES

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters would make a chart invalid XML, and do things to a terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


@cache
def words(name: str) -> dict[str, Any]:
    """`checks`, `statuses`, `reasons` or `notes`."""
    return yaml.safe_load((TEMPLATES / f"{name}.yaml").read_bytes())


def environment(
    overrides: Path | None = None,
    *,
    autoescape: bool = True,
    finalize: Callable[[Any], Any] | None = None,
) -> ImmutableSandboxedEnvironment:
    """Templates in `overrides` take the place of the shipped ones of the same name."""
    jinja = ImmutableSandboxedEnvironment(
        loader=FileSystemLoader([overrides, TEMPLATES] if overrides else TEMPLATES),
        autoescape=autoescape,
        finalize=finalize,
        undefined=StrictUndefined,
        # In HTML a line break after a tag is the space between two sentences.
        trim_blocks=not autoescape,
        lstrip_blocks=True,
    )
    jinja.filters |= FILTERS | {"note": note_sentence}
    jinja.globals |= {name: words(name) for name in ("checks", "statuses", "reasons")}
    return jinja


def note_sentence(note: dict[str, Any]) -> str:
    """Plain text, which the template that shows it escapes."""
    return environment(autoescape=False).from_string(words("notes")[note["kind"]]).render(note)
