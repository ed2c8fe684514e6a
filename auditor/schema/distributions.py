"""How features and scores are spread, for a later review to measure drift."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.schema.base import Number


@dataclass(frozen=True)
class Distribution:
    """Counts over a uniform sample of everyone. No value is kept that fewer than 5 people share."""

    feature: str | None
    """None for the score."""
    kind: Literal["number", "label"]
    people: int
    missing: int
    edges: list[Number] = field(default_factory=list)
    """For a number, ascending: common values, and round numbers near evenly spaced quantiles."""
    below: list[int] = field(default_factory=list)
    """People under each edge."""
    tied: list[int] = field(default_factory=list)
    """People exactly on each edge; 0 where they are too few to name."""
    levels: list[str] = field(default_factory=list)
    """For a label: the commonest levels, most common first."""
    counts: list[int] = field(default_factory=list)
    unlisted_at_most: int = 0
    """No level outside `levels` has more people than this."""


class DriftDetails(TypedDict, total=False):
    bins: int
    baseline: str
    """The review that the shift is measured from, where that is not the last."""


@dataclass(frozen=True, kw_only=True)
class DistributionsPart:
    distributions: list[Distribution] = field(default_factory=list)
