"""The Jinja sandbox, and the wording that templates/*.yaml gives to codes."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from auditor.errors import InputError
from auditor.report.number_format import FILTERS
from auditor.resources import TEMPLATES
from auditor.schema.notes import Note
from auditor.wording import Catalogue, catalogue, printable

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
    say: Catalogue | None = None,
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
    say = say or catalogue()
    jinja.filters |= FILTERS | say.formats | {"note": note_sentence}
    jinja.filters["some_of_each"] = lambda records, most, *_: records[:most]
    jinja.globals["say"] = say
    jinja.globals |= {name: words(name) for name in ("checks", "statuses", "reasons")}
    return jinja


def note_sentence(note: dict[str, Any]) -> str:
    """Plain text, which the template that shows it escapes."""
    if catalogue().has(f"notes.{note['kind']}"):
        return catalogue().note(Note(**note))
    return environment(autoescape=False).from_string(words("notes")[note["kind"]]).render(note)


@contextmanager
def blamed_on(overrides: Path | None) -> Iterator[None]:
    """What goes wrong while a user's templates are filled is bad input, and not a crash."""
    try:
        yield
    except (TemplateError, ArithmeticError, LookupError, TypeError) as error:
        if overrides is None:
            raise
        # Jinja rewrites the traceback so that it passes through the templates' own lines.
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if Path(f.filename).is_relative_to(overrides)]
        place = f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else overrides
        raise InputError(f"report.templates: {place}: {error}.") from None
