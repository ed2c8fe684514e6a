"""What a starter config will say."""

from dataclasses import dataclass, field
from typing import Any, Literal

from auditor.cli.starter.survey import SurveyedColumn

AGE_BANDS = [40, 62]

Reason = Literal["identifiers", "repeats", "results", "weights", "odd", "empty", "register"]


@dataclass
class GuessedAttribute:
    name: str
    kind: str
    column: SurveyedColumn
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class StarterPlan:
    count: SurveyedColumn | None = None
    decision: SurveyedColumn | None = None
    favourable: list[str] = field(default_factory=list)
    """Of the decision, and only where a published layout defines its codes."""
    outcome: SurveyedColumn | None = None
    date: SurveyedColumn | None = None
    where: dict[str, Any] = field(default_factory=dict)
    missing: dict[str, list[str]] = field(default_factory=dict)
    categorical: list[str] = field(default_factory=list)
    features: list[SurveyedColumn] = field(default_factory=list)
    protected: list[GuessedAttribute] = field(default_factory=list)
    maybe_results: list[SurveyedColumn] = field(default_factory=list)
    maybe_scores: list[SurveyedColumn] = field(default_factory=list)
    maybe_protected: list[SurveyedColumn] = field(default_factory=list)
    maybe_counts: list[SurveyedColumn] = field(default_factory=list)
    left_out: dict[Reason, list[str]] = field(default_factory=dict)
    is_hmda: bool = False

    def leave_out(self, reason: Reason, columns: list[SurveyedColumn]) -> None:
        if columns:
            self.left_out.setdefault(reason, []).extend(column.name for column in columns)
