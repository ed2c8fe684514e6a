"""Direct use of a protected attribute."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from auditor.schema.base import Interval, Number


@dataclass(frozen=True)
class FlipEffect:
    """On some people, each scored again with every other value that was tried."""

    group: str | None
    """None for everyone."""
    rows: int
    scores_changed: Number
    """The share whose score moves with any other value."""
    scores_changed_interval: Interval
    mean_abs_score_change: Number
    mean_score_change: Number
    """Averaged over the other values; positive where another value would be better for them."""
    mean_score_change_interval: Interval
    decisions_changed: float | None = None
    """The share whose decision changes with any other value; None without decisions."""
    decisions_changed_interval: Interval | None = None
    would_gain: float | None = None
    """The part of `decisions_changed` that is unfavourable today."""


@dataclass(frozen=True)
class Flip:
    attribute: str
    feature: str
    is_input: bool
    values_tried: int = 0
    rows: int = 0
    depends: bool = False
    """Whether any score moved."""
    overall: FlipEffect | None = None
    by_group: list[FlipEffect] = field(default_factory=list)
    reason: str | None = None
    """Why an input could not be tested."""


class DirectUseDetails(TypedDict, total=False):
    feature: str
    is_input: bool
    share_of: str
    rows: int
    scores_changed: float | None
    mean_abs_score_change: float | None
    mean_score_change: float | None
    spells_out: bool


@dataclass(frozen=True, kw_only=True)
class DirectUsePart:
    flips: list[Flip] = field(default_factory=list)
