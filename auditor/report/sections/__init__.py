"""The sections after page one.

Each is a module here with `build(index)`, which gives its view, or None if it has nothing to
say; templates/sections/NAME.html, which sees that view as `s`; and the sentence `NAME.title`.
"""

from typing import get_args

from auditor.checks import SectionName

SECTIONS: tuple[str, ...] = ("findings", *get_args(SectionName))
"""In the report's order."""
