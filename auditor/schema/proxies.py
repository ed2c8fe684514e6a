"""Features that tell a group from its reference."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.schema.attribution import JointPart
from auditor.schema.base import Interval, Number

ProxyKind = Literal["single", "missingness", "pair", "together", "remainder", "encoding", "weak"]
RARE_SHARE = 0.01
"""Rare values are a finding once this share of a group holds them."""


@dataclass(frozen=True)
class Proxy:
    attribute: str
    group: str
    reference: str
    kind: ProxyKind
    """`missingness`: only whether the feature is missing. `together`: all features.
    `remainder`: all but `removed`; there is such a record only if something was removed.
    `encoding`: the `columns` of one, read as one feature. `weak`: proxies that are too weak to be
    raised alone and carry much of a gap together, largest part first."""
    features: tuple[str, ...]
    auc: Number
    """On held-out people, so by chance it can be a little under 0.5."""
    interval: Interval
    standard_error: Number
    p_value: Number
    """Of an AUC above chance; Holm-adjusted over all that was tried for the attribute."""
    rows: int
    reference_rows: int
    """With group probabilities, both are effective numbers."""
    parts: tuple[Number, ...] = ()
    """For a pair, each feature's AUC alone."""
    removed: tuple[str, ...] = ()
    """For the remainder, the features that reach the threshold alone, worst first."""
    columns: tuple[str, ...] = ()
    carries: JointPart | None = None
    """For the weak ones, their part of the group's gap."""


@dataclass(frozen=True)
class RareValue:
    label: str
    share: Number
    """Of the group."""
    reference_share: Number


@dataclass(frozen=True)
class RareValues:
    """The values of one feature that are at least ten times as common in one group."""

    attribute: str
    group: str
    reference: str | None
    """None where the group is itself the reference of several others, and is set against all."""
    feature: str
    count: int
    """How many such values there are; `values` lists the commonest few."""
    values: list[RareValue]
    share: Number
    """Of the group, holding any of them."""
    reference_share: Number
    rows: int
    reference_rows: int


class ProxyDetails(TypedDict, total=False):
    leans: bool | None
    share_of_flagged_gap: float | None
    carries_gap: bool
    missingness_auc: float | None
    features: tuple[str, ...]
    parts: tuple[Number, ...]
    removed: tuple[str, ...]
    remainder_auc: float | None
    count: int
    values: list[str]
    reference_share: float | None


@dataclass(frozen=True, kw_only=True)
class ProxiesPart:
    proxies: list[Proxy] = field(default_factory=list)
    rare_values: list[RareValues] = field(default_factory=list)
