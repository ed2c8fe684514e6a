"""Gaps with legitimate factors held equal, and decisions that depart from a model's."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.checks import Status
from auditor.schema.base import Interval

BASIS_POINTS = 100
"""In one per cent."""

AdjustedMeasure = Literal["denial_odds_ratio", "difference"]
OverrideMeasure = Literal["high_side", "low_side", "same_score"]
"""Among those whom the model approved; among those whom it refused; among all, where there is a
score and no threshold."""


@dataclass(frozen=True)
class ControlSummary:
    control: str
    name: str
    """In plain language."""
    kind: Literal["number", "label"]
    missing: int
    """Audited rows without it."""


@dataclass(frozen=True, kw_only=True)
class AdjustedGap:
    attribute: str
    group: str
    reference: str
    measure: AdjustedMeasure
    """An odds ratio over 1 is adverse. A difference is group less reference, in its own units."""
    raw: float | None
    """Without controls, and on the rows that lack one too."""
    raw_interval: Interval | None = None
    value: float | None = None
    interval: Interval | None = None
    rows: int
    """In the regression, of all groups."""
    group_rows: int
    raw_points: float | None = None
    """For a decision: the share refused, group less reference."""
    points: float | None = None
    """The same with controls: the average marginal effect among the group's own people."""
    points_interval: Interval | None = None
    form: Literal["straight", "curved"] = "straight"
    """Which of the next two `value` is."""
    straight: float | None = None
    curved: float | None = None
    status: Status
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class AdjustedStep:
    """One step from a raw gap to the adjusted one: in refusal rates, or in a price's units."""

    attribute: str
    group: str
    measure: AdjustedMeasure
    controls: list[str]
    """Those that are added here. None at all: the rows that lack a control are left out."""
    gap: float | None
    """With these and the earlier controls."""
    part: float
    """What they account for, whatever their order. The parts add up to raw less adjusted."""


@dataclass(frozen=True, kw_only=True)
class ControlProxy:
    attribute: str
    group: str
    reference: str
    measure: AdjustedMeasure
    control: str
    auc: float


@dataclass(frozen=True, kw_only=True)
class AdjustedModel:
    """One regression: of the decision or the price, on one attribute and the controls."""

    attribute: str
    measure: AdjustedMeasure
    column: str | None
    """None for a model's own output."""
    rows: dict[str, int]
    """By group: those that were used. With group probabilities, their expected number."""
    lacking: dict[str, int]
    """By group: those that were left out for want of a control."""
    redundant: list[str] = field(default_factory=list)
    """Controls that are constant, or that follow from earlier ones."""
    itself: list[str] = field(default_factory=list)
    """Controls that are this very attribute, and so are not used for it."""
    curvature_p: float | None = None
    """Of the likelihood-ratio test of curves against straight lines."""
    standard_deviation: float | None = None
    """Of a price."""
    tolerance: float | None = None
    """For a price: the threshold, in its own units."""


@dataclass(frozen=True, kw_only=True)
class AdjustedPart:
    controls: list[ControlSummary] = field(default_factory=list)
    adjusted: list[AdjustedGap] = field(default_factory=list)
    adjusted_steps: list[AdjustedStep] = field(default_factory=list)
    adjusted_models: list[AdjustedModel] = field(default_factory=list)
    control_proxies: list[ControlProxy] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class OverrideRow:
    attribute: str
    group: str
    reference: str
    measure: OverrideMeasure
    rows: int
    """Those on this side of the model's decision."""
    overridden: int | None = None
    """Of those, how many were decided the other way; for `same_score`, refused. None where
    it is only estimated."""
    rate: float | None = None
    """Their share."""
    is_rounded: bool = False
    """To five people's worth, so that no subtraction gives the results of fewer."""
    gap: float | None = None
    """At the same score, the share refused: group less reference."""
    gap_interval: Interval | None = None
    status: Status | None = None


@dataclass(frozen=True, kw_only=True)
class OverrideSplit:
    """A group's gap in refusal rates, group less reference, and where it arises."""

    attribute: str
    group: str
    reference: str
    recorded: float
    in_model: float | None
    """That of the model's own decisions, if it makes any."""
    at_same_score: float
    """What is left among people whom the model treats alike."""


@dataclass(frozen=True, kw_only=True)
class OverridesPart:
    overridden: Literal["model", "score"] | None = None
    """What the recorded decisions are set against."""
    overrides_are_sampled: bool = False
    overrides_are_absent: bool = False
    """Every recorded decision agrees."""
    overrides: list[OverrideRow] = field(default_factory=list)
    override_splits: list[OverrideSplit] = field(default_factory=list)


class RegressionDetails(TypedDict, total=False):
    raw: float | None
    """The finding's measure without controls; for a price, group less reference in its units."""
    amount: float | None
    """For a price: group less reference in its own units, with controls."""
    curved: bool
    """Straight-line controls would hide or make the gap."""
    points: float | None
    estimated: bool
    """Its rates are not plain counts of every row."""
