"""What a starter config will say."""

from dataclasses import dataclass, field
from typing import Any, Literal

from auditor.cli.starter.survey import Column

AGE_BANDS = [40, 62]

Reason = Literal["identifiers", "repeats", "results", "weights", "odd", "empty", "register"]


@dataclass
class Attribute:
    name: str
    kind: str
    column: Column
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class Plan:
    count: Column | None = None
    decision: Column | None = None
    favourable: list[str] = field(default_factory=list)
    """Of the decision, and only where a published layout defines its codes."""
    outcome: Column | None = None
    date: Column | None = None
    where: dict[str, Any] = field(default_factory=dict)
    missing: dict[str, list[str]] = field(default_factory=dict)
    categorical: list[str] = field(default_factory=list)
    features: list[Column] = field(default_factory=list)
    protected: list[Attribute] = field(default_factory=list)
    maybe_results: list[Column] = field(default_factory=list)
    maybe_scores: list[Column] = field(default_factory=list)
    maybe_protected: list[Column] = field(default_factory=list)
    maybe_counts: list[Column] = field(default_factory=list)
    left_out: dict[Reason, list[str]] = field(default_factory=dict)
    is_hmda: bool = False

    def leave_out(self, reason: Reason, columns: list[Column]) -> None:
        if columns:
            self.left_out.setdefault(reason, []).extend(column.name for column in columns)
