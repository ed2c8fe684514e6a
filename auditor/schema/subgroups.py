"""Subgroups that a search found on half of the rows, and the other half bore out."""

from dataclasses import dataclass, field
from typing import Literal

from auditor.schema.base import Interval, Number


@dataclass(frozen=True)
class Condition:
    column: str
    """An attribute or a feature."""
    relation: Literal["is", "under", "from", "between", "missing"]
    label: str
    """The level, or which quarters of the range; the same from one review to the next."""
    bounds: tuple[Number, ...] = ()
    """A lower bound is included and an upper one is not."""


@dataclass(frozen=True)
class Subgroup:
    """Members of `group` against those of `reference`, among people who meet the conditions."""

    segment: str
    attribute: str
    group: str
    reference: str
    conditions: list[Condition]
    people: int
    """Of the group in the whole table; an estimate where that was sampled or weighted."""
    rows: int
    """This and all that follows is of the half that played no part in the search."""
    selected: int
    reference_rows: int
    reference_selected: int
    impact_ratio: Number
    impact_ratio_interval: Interval
    is_confirmed: bool


@dataclass(frozen=True, kw_only=True)
class SubgroupsPart:
    subgroups: list[Subgroup] = field(default_factory=list)
    subgroups_tried: int = 0
