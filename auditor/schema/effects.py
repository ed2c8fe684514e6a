"""Feature effects: partial dependence, ICE, ALE and permutation importance."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.schema.base import Counts, Flags, Interval, Number, Numbers


@dataclass(frozen=True)
class Crossing:
    """The two grid values between which rows disagree most about the direction."""

    start: int
    end: int
    """Positions in the grid."""
    rising: Number
    falling: Number
    """Shares of the rows whose output goes up, and down, by a material amount."""
    partner: str | None = None
    """The other input that decides which way a row goes, if one does."""


@dataclass(frozen=True)
class Effect:
    """The arrays, `grid` and `mostly_unrealistic` have one length. Outputs are the model's own."""

    feature: str
    kind: Literal["number", "label"]
    depends_on: list[str]
    """The other inputs that predict it, closest first."""
    grid: list[Number] | list[str]
    """Ascending numbers, or the commonest levels."""
    average: Numbers
    average_low: Numbers
    average_high: Numbers
    realistic: Numbers
    """The average over the rows that could have the value; NaN where too few could."""
    bias: Numbers
    """`average` less `realistic`."""
    unrealistic_share: Numbers
    unrealistic_count: Counts
    """Out of `rows`."""
    mostly_unrealistic: Flags
    ale: Numbers
    """Shifted to the mean of `average`, so only its shape has a meaning. NaN for a label."""
    ale_standard_error: Numbers
    rows: int
    missing_average: float | None
    """The average with the feature missing, where the data has it missing."""
    missing_share: Number
    believe: Literal["pdp", "ale", "neither"]
    """`neither`: the PDP is warned of, and it is a label or even one step is unrealistic."""
    realism_rows: int
    mean_unrealistic: Number
    """Over the grid and `realism_rows` rows."""
    shuffled_unrealistic: Number
    """The same with the column shuffled: what a feature that depends on nothing would show."""
    excess_standard_error: Number
    crossing: Crossing | None
    """None where the model's output does not vary."""


@dataclass(frozen=True)
class PairEffect:
    features: tuple[str, str]
    grids: tuple[list[Number] | list[str], list[Number] | list[str]]
    """Numbers for a number, levels for a label."""
    average: Numbers
    """The first feature's grid by the second's. NaN marks a region with next to no data."""
    rows: int
    chosen: bool
    """Picked as the strongest interaction, and not named in the config."""


@dataclass(frozen=True)
class PermutationImportance:
    feature: str
    metric: Literal["auc", "mse"]
    value: Number
    """The fall in AUC, or the rise in mean squared error."""
    interval: Interval
    standard_error: Number
    rows: int


@dataclass(frozen=True)
class GroupCurve:
    """The PDP over one group's rows. Its level includes all that differs between the groups."""

    attribute: str
    group: str
    average: Numbers
    standard_error: Numbers
    rows: int


@dataclass(frozen=True)
class Scatter:
    """A feature against its closest partner, for a few rows that are drawn for this chart alone."""

    partner: str
    x: list[Number] | list[str]
    y: list[Number] | list[str]
    """The feature and the partner: rounded numbers, or levels with the rarer ones as (other)."""
    unrealistic: list[list[int]]
    """For each grid value, the positions of the points that could not have it."""


@dataclass(frozen=True)
class EffectPlot:
    feature: str
    ice: Numbers
    """A few rounded curves by grid values. Less its first value, a curve is centred."""
    by_group: list[GroupCurve]
    scatter: Scatter | None
    """Only where another input predicts the feature."""


class EffectDetails(TypedDict, total=False):
    depends_on: list[str]
    unrealistic_share: float | None
    shuffled_share: float | None
    largest_bias: float | None
    believe: str
    rising: float
    falling: float
    start: float | str | None
    end: float | str | None


@dataclass(frozen=True, kw_only=True)
class EffectsPart:
    pdp: list[Effect] = field(default_factory=list)
    pdp_pairs: list[PairEffect] = field(default_factory=list)
    skipped_pairs: list[tuple[str, str]] = field(default_factory=list)
    importance: list[PermutationImportance] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class EffectPlots:
    effects: list[EffectPlot] = field(default_factory=list)
