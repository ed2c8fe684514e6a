"""A second model, set against the current one on the same rows."""

from dataclasses import dataclass, field
from typing import Literal

from auditor.schema.base import Interval, Number
from auditor.schema.model import Description

Measure = Literal[
    "selection_rate",
    "accuracy",
    "auc",
    "impact_ratio",
    "impact_ratio_at_same_rate",
    "score_gap",
    "tpr_gap",
    "fpr_gap",
    "proxy_auc",
]
Change = Literal["improved", "worsened", "changed", "unchanged", "not_assessed"]


@dataclass(frozen=True)
class PairedMeasure:
    """One measure of both models. Without an attribute it is of everyone."""

    measure: Measure
    attribute: str | None
    group: str | None
    reference: str | None
    current: Number
    challenger: Number
    difference_interval: Interval
    """Of `challenger` less `current`."""
    p_value: Number
    """Holm-adjusted over the groups of this measure."""
    change: Change
    """For a gap, `improved` is nearer to parity. `changed` is neither better nor worse, and
    `unchanged` is a difference that chance could explain."""


@dataclass(frozen=True)
class Swap:
    """Who changes decision. Without an attribute it is of everyone."""

    attribute: str | None
    group: str | None
    rows: int
    gain: Number
    """The share that only the challenger selects."""
    lose: Number
    """The share that only the current model selects."""
    net_interval: Interval


@dataclass(frozen=True)
class Challenge:
    model: Description
    sha256: str | None
    rows: int
    inputs_added: list[str]
    inputs_removed: list[str]
    protected_inputs: list[str]
    """The challenger's inputs that are protected attributes."""
    swaps: list[Swap]
    too_small: list[tuple[str, str]]
    """The attribute and name of each group that is too small to compare."""
    approved_only: bool = False
    """Outcomes are known only for people who were approved."""


@dataclass(frozen=True, kw_only=True)
class ChallengerPart:
    challenger: list[PairedMeasure] = field(default_factory=list)
    challenge: Challenge | None = None
