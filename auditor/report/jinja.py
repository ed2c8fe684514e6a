"""The Jinja sandbox, and the wording that templates/*.yaml gives to codes."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from auditor.report.number_format import FILTERS
from auditor.resources import TEMPLATES
from auditor.schema.notes import Note
from auditor.wording import catalogue, printable

__all__ = ["environment", "printable", "words"]


@cache
def words(name: str) -> dict[str, Any]:
    """`checks`, `statuses`, `reasons` or `notes`."""
    if name == "reasons":
        keys = (key for key in catalogue().entries if key.startswith("reasons."))
        return {key.removeprefix("reasons."): catalogue().entries[key] for key in keys}
    folder = TEMPLATES / "locale" / "en" if name == "statuses" else TEMPLATES
    return yaml.safe_load((folder / f"{name}.yaml").read_bytes())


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
    jinja.filters |= FILTERS | catalogue().formats | {"note": note_sentence}
    jinja.globals["say"] = catalogue()
    jinja.globals |= {name: words(name) for name in ("checks", "statuses", "reasons")}
    return jinja


def note_sentence(note: dict[str, Any]) -> str:
    """Plain text, which the template that shows it escapes."""
    if catalogue().has(f"notes.{note['kind']}"):
        return catalogue().note(Note(**note))
    return environment(autoescape=False).from_string(words("notes")[note["kind"]]).render(note)
