"""Finished documents. They pass between processes, so this imports no drawing library."""

from dataclasses import dataclass, field


@dataclass
class Documents:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    obstacle: str | None = None
    """Why a document that was asked for is not among the files."""
