"""The search for a less discriminatory alternative."""

import math
from dataclasses import dataclass, field
from typing import Literal

from auditor.schema.base import Interval, Number

Change = Literal["current", "baseline", "threshold", "retrain", "penalty", "neutralise"]
CostMeasure = Literal["outcome", "outcome_above_median", "approved_only", "agreement"]
Objection = Literal[
    "too_little_gain",
    "gain_may_be_chance",
    "costs_accuracy",
    "costs_auc",
    "cost_unknown",
    "weaker_than_today",
    "adds_nothing",
    "falls_short",
    "moves_the_rate",
    "hurts_others",
    "penalty_not_allowed",
]


@dataclass(frozen=True)
class Limits:
    """The profile's `alternatives` block: what counts as a small cost and as a real gain."""

    selection_rate: Number = 0.05
    """How far a change may move the overall rate."""
    accuracy: Number = 0.02
    auc: Number = 0.02
    improvement: Number = 0.05
    """The least rise in the impact ratio that is recommended."""
    harm: Number = 0.02
    """The least change in another group's impact ratio that is listed."""
    recommend_penalised: bool = False
    agreement: float | None = None
    """Only in earlier reports, where this much agreement passed for a low cost."""


@dataclass(frozen=True)
class Harm:
    """A group whose impact ratio a change moves by more than chance would."""

    attribute: str
    group: str
    reference: str
    before: Number
    after: Number
    under_threshold: bool


@dataclass(frozen=True)
class Alternative:
    """One candidate as it affects one group, on rows that played no part in choosing it."""

    change: Change
    """`current` is the model as it is. `baseline` is a copy retrained with its protected inputs,
    as a yardstick only. `penalty` used the attribute in training. `neutralise`, only in earlier
    reports, gave everyone one value of `features` and retrained nothing."""
    features: list[str]
    """Those dropped."""
    threshold: float | None
    """The cut-off for everyone, on the candidate's own score."""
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
    costs_little: bool
    """Never true without outcomes to measure it on."""
    hurts: list[Harm]
    helps: list[Harm] = field(default_factory=list)
    recommended: bool = False
    """At most one for each group: chosen on the other rows, and still worth it on these."""
    narrows_most: bool = False
    """At most one for each group: with no penalty, it left the smallest gap on the other rows."""
    chosen: bool = False
    """It was the best on the other rows, whether or not it held up on these."""
    nearest_miss: bool = False
    """Where no `retrain` was chosen: the one that gained most for its cost on the other rows."""
    candidate: int | None = None
    """The same number in every group's record of it."""
    settings: dict[str, float] = field(default_factory=dict)
    """The learner's settings that were changed."""
    penalty: dict[str, float] = field(default_factory=dict)
    """Its strength for each group, as `attribute: group`."""
    goal: float | None = None
    """The ratio that the penalty was set to reach on the other rows."""
    leans_on: dict[str, float] = field(default_factory=dict)
    """The features through which the penalty favours this group, each with its share."""
    compared_with: int | None = None
    """The candidate that the cost is measured against: today's model or the retrained baseline."""
    accuracy_change: float | None = None
    accuracy_change_interval: Interval | None = None
    auc_change: float | None = None
    auc_change_interval: Interval | None = None
    objections: list[Objection] = field(default_factory=list)
    objections_when_choosing: list[Objection] = field(default_factory=list)
    model: str | None = None
    """Its file within the report's folder, if saved."""
    audited_ratio: float | None = None
    """The saved model's ratio on the audit's whole sample, even rows that it was trained on."""
    by_lot: Number = 0.0
    """Only in earlier reports: the share of everyone tied at the cut-off, and so drawn by lot."""


@dataclass(frozen=True)
class Search:
    """How it ended for one group."""

    attribute: str
    group: str
    reference: str
    result: Literal["found", "borderline", "none_found", "cost_unknown", "not_searched"]
    """`borderline`: a change meets the limits on one set of rows, but not on both."""
    reason: str | None = None


@dataclass(frozen=True)
class Training:
    """How the candidates were trained."""

    learner: Literal["own", "reference"]
    estimator: str
    """Its class."""
    source: Literal["training_table", "audited_rows"]
    target: Literal["outcome", "decisions"]
    """Without outcomes, candidates imitate today's decisions."""
    rows: int
    folds: int
    """Of cross-fitting; 0 where other rows were held out to choose on."""
    baseline: int
    """The candidate that was retrained with every input."""
    sha256: str | None = None
    """Of `model.training`."""


@dataclass(frozen=True)
class Price:
    """What the penalised curve has lost, against the baseline, where all its groups reach `ratio`.

    It estimates the least that any model on these features would have to give up.
    """

    ratio: Number
    """The threshold, or the best that the curve reached if that is less."""
    accuracy: float | None
    auc: float | None
    agreement: Number = math.nan


@dataclass(frozen=True)
class Untrained:
    """A candidate that the learner refused."""

    features: list[str]
    settings: dict[str, float]


@dataclass(frozen=True)
class AlternativeSearch:
    searches: list[Search] = field(default_factory=list)
    features_tried: list[str] = field(default_factory=list)
    changes_tried: int = 0
    cost_measure: CostMeasure | None = None
    """Accuracy and AUC; AUC alone; AUC among the approved; or agreement with the current model."""
    limits: Limits = field(default_factory=Limits)
    rows_to_choose: int = 0
    rows_to_report: int = 0
    too_small_to_check: list[tuple[str, str]] = field(default_factory=list)
    """The attribute and name of each group that a change might hurt without `hurts` showing it."""
    reason: str | None = None
    """Why nothing was searched."""
    is_full: bool = False
    """By `auditor alternatives`."""
    training: Training | None = None
    """None in earlier reports, which trained nothing."""
    kept: list[str] = field(default_factory=list)
    """`model.keep`."""
    sets_screened: int = 0
    """Sets of features that a linear approximation tried, to shortlist those to train."""
    penalised: list[tuple[str, str]] = field(default_factory=list)
    """The attribute and name of each group that the penalty was for."""
    no_penalty: Literal["not_needed", "no_groups_in_training", "no_effect"] | None = None
    price: Price | None = None
    untrained: list[Untrained] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AlternativesPart:
    alternatives: list[Alternative] = field(default_factory=list)
    alternative_search: AlternativeSearch | None = None
