"""The search for a less discriminatory alternative."""

from dataclasses import dataclass, field
from typing import Literal

from auditor.schema.base import Interval, Number


@dataclass(frozen=True)
class Limits:
    """What counts as a small cost and as a real gain. These are conventions."""

    selection_rate: Number = 0.05
    """How far another threshold may move the overall rate."""
    accuracy: Number = 0.02
    auc: Number = 0.02
    agreement: Number = 0.85
    """The least agreement with the current model, where there is no outcome to judge by."""
    improvement: Number = 0.05
    """The least rise in the impact ratio that is recommended."""
    harm: Number = 0.02
    """The least fall in another group's impact ratio that is listed."""


CostMeasure = Literal["outcome", "outcome_above_median", "agreement"]


@dataclass(frozen=True)
class Harm:
    """A group whose impact ratio a change lowers by more than chance would."""

    attribute: str
    group: str
    reference: str
    before: Number
    after: Number
    under_threshold: bool


@dataclass(frozen=True)
class Alternative:
    """One change as it affects one flagged group, on rows that played no part in choosing it."""

    change: Literal["current", "threshold", "neutralise"]
    """`current` is the model as it is. `neutralise` gives everyone the same value of `features`
    and selects as many people as before; it is a lead for retraining, not a retrained model."""
    features: list[str]
    threshold: float | None
    """For `threshold`: the new cut-off for everyone, on the model's own score."""
    attribute: str
    group: str
    reference: str
    impact_ratio: Number
    impact_ratio_interval: Interval
    improvement: Number
    """`impact_ratio` less the current model's."""
    improvement_interval: Interval
    selection_rate: Number
    """Of everyone."""
    group_selection_rate: Number
    reference_selection_rate: Number
    accuracy: float | None
    auc: float | None
    agreement: Number
    """The share of everyone who gets the same decision as from the current model."""
    by_lot: Number
    """The share of everyone tied at the cut-off, and so drawn by lot."""
    costs_little: bool
    hurts: list[Harm]
    recommended: bool = False
    """At most one for each group: chosen on the other rows, and still worth it on these."""
    narrows_most: bool = False
    """At most one for each group: it left the smallest gap on the other rows, at whatever cost."""


@dataclass(frozen=True)
class Search:
    """How it ended for one flagged group."""

    attribute: str
    group: str
    reference: str
    result: Literal["found", "borderline", "none_found", "not_searched"]
    """`borderline`: a change meets the limits on the reporting rows, but was not chosen."""
    reason: str | None = None


@dataclass(frozen=True)
class AlternativeSearch:
    searches: list[Search] = field(default_factory=list)
    features_tried: list[str] = field(default_factory=list)
    changes_tried: int = 0
    cost_measure: CostMeasure | None = None
    """What cost was judged by: accuracy and AUC; AUC alone; or agreement with the current model."""
    limits: Limits = field(default_factory=Limits)
    rows_to_choose: int = 0
    rows_to_report: int = 0
    too_small_to_check: list[tuple[str, str]] = field(default_factory=list)
    """The attribute and name of each group that a change might hurt without `hurts` showing it."""
    reason: str | None = None
    """Why nothing was searched."""


@dataclass(frozen=True, kw_only=True)
class AlternativesPart:
    alternatives: list[Alternative] = field(default_factory=list)
    alternative_search: AlternativeSearch | None = None
