"""The figures that New York City's Local Law 144 has an employer publish (6 RCNY 5-303)."""

from dataclasses import dataclass, field
from typing import Literal

RateKind = Literal["selection", "scoring"]


@dataclass(frozen=True, kw_only=True)
class CategoryRow:
    """One category in one table. Counts and rates are never weighted."""

    column: str | None = None
    level: str | None = None
    """Of a stratum, such as a job family; None for everyone."""
    kind: RateKind
    stage: str | None = None
    """None for the whole process, and for scores."""
    attribute: str
    group: str | None
    """None for those whose category is unknown, who are only counted."""
    people: int
    """With a result. At a stage: of those who passed the one before."""
    without_result: int = 0
    favoured: int | None = None
    """Selected, or with a score better than the median."""
    rate: float | None = None
    impact_ratio: float | None = None
    excluded_because: str | None = None


@dataclass(frozen=True, kw_only=True)
class PublicSummary:
    median_score: float | None = None
    """Of everyone who has a score, with or without a decision or a known category."""
    categories: list[CategoryRow] = field(default_factory=list)
    too_many_levels: list[str] = field(default_factory=list)
    """Stratum columns that have no tables of their own."""


@dataclass(frozen=True, kw_only=True)
class PublicSummaryPart:
    public_summary: PublicSummary | None = None
