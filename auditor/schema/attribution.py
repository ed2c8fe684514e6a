"""SHAP values by group, and each gap split among the features."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from typing_extensions import TypedDict

from auditor.schema.base import Interval, Number, Numbers
from auditor.schema.shap_by_value import ShapByValuePlots

ENCODING = "encoding"
"""The measure of a finding about the columns of one encoding, read as one feature."""


@dataclass(frozen=True)
class Swarm:
    feature: str
    values: Numbers
    """Rounded SHAP values in ascending order."""
    shades: Numbers
    """For a number, the fifth that its value is in, from 0 (lowest) to 4; for a label, a position
    in `levels`. NaN for a missing value and for any other level."""
    levels: tuple[str, ...] | None
    """The commonest levels; None for a number."""


@dataclass(frozen=True)
class ShapImportance:
    """Over everyone."""

    feature: str
    mean_abs: Number
    mean_abs_interval: Interval
    sampling_error: Number
    """Standard error of one person's SHAP value; zero for an exact method."""


@dataclass(frozen=True)
class GroupShap:
    attribute: str
    group: str
    reference: str
    feature: str
    rows: int
    """How many of the group were explained; with group probabilities, their effective number."""
    mean: Number
    mean_interval: Interval
    mean_abs: Number
    mean_abs_interval: Interval
    difference: float | None = None
    """`mean` less the reference's. None, like the fields below, for the reference itself."""
    difference_interval: Interval | None = None
    standard_error: float | None = None
    p_value: float | None = None
    """Holm-adjusted over the attribute's groups and features."""


@dataclass(frozen=True)
class GroupOutput:
    """A group's mean output over its sampled rows: the baseline plus every feature's `mean`."""

    attribute: str
    group: str
    rows: int
    output: Number


@dataclass(frozen=True)
class ShapResult:
    """Positive is favourable throughout, so where a lower score is better, it is negated."""

    method: str | None = None
    units: str | None = None
    baseline: float | None = None
    output_sd: float | None = None
    """Standard deviation of the model's output over everyone, in `units`."""
    rows: int = 0
    """How many people were explained."""
    walks: int | None = None
    """Pairs walked for each of them by the sampler; None for an exact method."""
    importance: list[ShapImportance] = field(default_factory=list)
    """Most important first."""
    by_group: list[GroupShap] = field(default_factory=list)
    outputs: list[GroupOutput] = field(default_factory=list)
    reason: str | None = None
    """Why nothing could be explained; every other field is then empty."""
    encodings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The features that each encoding is made of."""
    encoding_importance: list[ShapImportance] = field(default_factory=list)
    by_encoding: list[GroupShap] = field(default_factory=list)
    """As `by_group`, for the sum of each person's values over an encoding's features."""

    def read_as_one(self) -> Self:
        """With each encoding in place of its features."""
        merged = {name for names in self.encodings.values() for name in names}
        importance = [r for r in self.importance if r.feature not in merged]
        return replace(
            self,
            importance=sorted(importance + self.encoding_importance, key=lambda r: -r.mean_abs),
            by_group=[r for r in self.by_group if r.feature not in merged] + self.by_encoding,
            encodings={},
            encoding_importance=[],
            by_encoding=[],
        )


@dataclass(frozen=True)
class JointPart:
    """The part of a gap that several features carry together."""

    features: tuple[str, ...]
    part: Number
    interval: Interval
    p_value: Number


@dataclass(frozen=True)
class Gap:
    """The group less its reference, positive where the group is favoured."""

    attribute: str
    group: str
    reference: str
    units: Literal["selection_rate", "score"]
    """A rate of -0.2 is 20 points fewer. A score is negated where a lower one is better."""
    raised: bool
    """Whether the group, or its reference against it, has a finding; such gaps get more pairs."""
    rows: int
    reference_rows: int
    """With group probabilities, both are effective numbers."""
    total: Number
    """The model's gap, over all of both groups' sampled rows."""
    total_interval: Interval
    recorded: float | None = None
    """The gap in the recorded decisions on the same rows, where the model did not make them."""
    not_from_model: float | None = None
    """`recorded` less `total`; None unless both are rates."""
    pairs: int = 0
    by_feature: dict[str, Number] = field(default_factory=dict)
    """Largest in size first."""
    intervals: dict[str, Interval] = field(default_factory=dict)
    p_values: dict[str, Number] = field(default_factory=dict)
    """Holm-adjusted over the gap's features."""
    remainder: float | None = None
    """What sampling leaves over: `total` less the sum of `by_feature`."""
    reason: str | None = None
    """Why the gap could not be split; `by_feature` is then empty."""
    by_encoding: dict[str, JointPart] = field(default_factory=dict)

    @property
    def is_real(self) -> bool:
        return not self.total_interval[0] <= 0 <= self.total_interval[1]

    def read_as_one(self) -> Self:
        """With each encoding in place of its features."""
        merged = {name for joint in self.by_encoding.values() for name in joint.features}
        parts = {
            name: JointPart((name,), part, self.intervals[name], self.p_values[name])
            for name, part in self.by_feature.items()
            if name not in merged
        }
        ordered = sorted((parts | self.by_encoding).items(), key=lambda item: -abs(item[1].part))
        return replace(
            self,
            by_feature={name: each.part for name, each in ordered},
            intervals={name: each.interval for name, each in ordered},
            p_values={name: each.p_value for name, each in ordered},
            by_encoding={},
        )


class ShapDetails(TypedDict, total=False):
    difference: float | None
    units: str | None
    p_value: float | None
    pushed_down: str


@dataclass(frozen=True, kw_only=True)
class ShapPart:
    shap: ShapResult | None = None


@dataclass(frozen=True, kw_only=True)
class ShapPlots(ShapByValuePlots):
    beeswarm: list[Swarm] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class GapsPart:
    gaps: list[Gap] = field(default_factory=list)
