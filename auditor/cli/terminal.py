"""What the commands print, from templates/terminal/."""

import json
import re
from typing import Any

from auditor.report.jinja import environment
from auditor.wording import Catalogue, printable

_NEEDS_NO_QUOTES = re.compile(r"(?!null$)\w[\w./-]*")


def yaml_text(text: str, *, as_ascii: bool = False) -> str:
    """As a YAML scalar, quoted only where it has to be."""
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else json.dumps(text, ensure_ascii=as_ascii)


def terminal_text(name: str, contents: object, say: Catalogue | None = None, **context: Any) -> str:
    """The template sees `contents` as `r`. Without `say`, the sentences are English."""
    jinja = environment(None, say, autoescape=False)
    jinja.filters["yaml"] = yaml_text
    text = jinja.get_template(f"terminal/{name}.txt").render(r=contents, **context)
    return printable(text).rstrip()
