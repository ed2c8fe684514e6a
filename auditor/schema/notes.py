"""What was merged, skipped or assumed on the way in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    """Something that was merged, skipped or assumed on the way in, for the report to list.

    It never quotes a cell that could identify someone. The catalogue has the sentence.
    """

    kind: str
    column: str | None = None
    count: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
