"""Weight of evidence and Information Value."""

import math
from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.schema.base import Interval, Number

BANDS = {"not useful": 0.02, "weak": 0.1, "medium": 0.3, "strong": 0.5, "suspicious": math.inf}
"""Siddiqi's rule of thumb: each band of Information Value, with its upper end."""


@dataclass(frozen=True)
class IvTarget:
    """What Information Value is measured against."""

    source: Literal["outcome", "decision", "score"]
    direction: Literal[1, -1] = 1
    split_at: float | None = None
    """For a number: a value better than this one is favourable."""


@dataclass(frozen=True)
class Bin:
    label: str
    favourable: int
    unfavourable: int
    woe: Number
    smoothed: bool
    """One cell was empty, so 0.5 was added to both."""


@dataclass(frozen=True)
class GroupIv:
    attribute: str
    group: str
    rows: int
    iv: float | None
    """None where the group has one class only."""
    chance: float | None


@dataclass(frozen=True)
class FeatureIv:
    feature: str
    iv: Number
    interval: Interval
    standard_error: Number
    band: str
    chance: Number
    """The mean IV with the target shuffled."""
    beyond_chance: bool
    """Shuffling reaches this IV less than 5% of the time."""
    bins: list[Bin]
    by_group: list[GroupIv]
    survives_within_groups: dict[str, Number]
    """By attribute: the share of the IV above chance that is left once the group is known."""


class IvDetails(TypedDict, total=False):
    chance: float | None


@dataclass(frozen=True, kw_only=True)
class IvPart:
    iv_target: IvTarget | None = None
    iv: list[FeatureIv] = field(default_factory=list)
