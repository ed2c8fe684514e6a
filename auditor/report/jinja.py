"""The Jinja sandbox, with the catalogue as `say` and its formats as filters."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from auditor.errors import InputError
from auditor.report import anchors
from auditor.resources import TEMPLATES
from auditor.wording import Catalogue, catalogue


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
    jinja.filters |= say.formats
    jinja.globals |= {"say": say, "anchors": anchors}
    return jinja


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
