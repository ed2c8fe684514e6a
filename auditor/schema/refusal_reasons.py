"""Which principal reasons the model gives each group's refusals."""

from dataclasses import dataclass, field

from auditor.schema.base import Interval


@dataclass(frozen=True)
class ReasonShare:
    attribute: str
    group: str
    feature: str
    rows: int
    """Sampled members who were refused, and whom the model refuses too."""
    share: float
    """Of those, the share for whom this is the first reason."""
    interval: Interval


@dataclass(frozen=True, kw_only=True)
class RefusalReasonsPart:
    refusal_reasons: list[ReasonShare] = field(default_factory=list)
    """Commonest first within a group. None rests on fewer than 5 people."""
