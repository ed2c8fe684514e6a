"""How each group fares: rates, errors and scores."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from auditor.schema.base import Interval, Number, Numbers


@dataclass(frozen=True, kw_only=True)
class Measures:
    """Those of docs/methods.md. None where a measure does not apply, or is undefined."""

    rows: int
    selected: int | None = None
    scored: int | None = None
    above_median: int | None = None
    with_outcome: int | None = None
    tp: int | None = None
    fp: int | None = None
    fn: int | None = None
    tn: int | None = None
    share: float | None = None
    shortfall: float | None = None
    shortfall_to_reference: float | None = None
    lowest_ratio_with_unknowns: float | None = None
    highest_ratio_with_unknowns: float | None = None
    weighted_rate: float | None = None
    weighted_ratio: float | None = None
    conditional_disparity: float | None = None
    share_in_common_strata: float | None = None
    rmse: float | None = None
    selection_rate: float | None = None
    selection_rate_interval: Interval | None = None
    impact_ratio: float | None = None
    impact_ratio_interval: Interval | None = None
    difference: float | None = None
    difference_interval: Interval | None = None
    conditional_ratio: float | None = None
    conditional_ratio_interval: Interval | None = None
    base_rate: float | None = None
    base_rate_interval: Interval | None = None
    tpr: float | None = None
    tpr_interval: Interval | None = None
    fpr: float | None = None
    fpr_interval: Interval | None = None
    precision: float | None = None
    precision_interval: Interval | None = None
    accuracy: float | None = None
    accuracy_interval: Interval | None = None
    equalised_odds: float | None = None
    equalised_odds_interval: Interval | None = None
    auc: float | None = None
    auc_interval: Interval | None = None
    calibration: float | None = None
    calibration_interval: Interval | None = None
    mean_score: float | None = None
    mean_score_interval: Interval | None = None
    smd: float | None = None
    smd_interval: Interval | None = None
    scoring_rate: float | None = None
    scoring_rate_interval: Interval | None = None
    scoring_ratio: float | None = None
    scoring_ratio_interval: Interval | None = None
    mean_error: float | None = None
    mean_error_interval: Interval | None = None
    mae: float | None = None
    mae_interval: Interval | None = None


@dataclass(frozen=True, kw_only=True)
class Overall(Measures):
    """Everyone's measures, and for whom the outcome is known."""

    median_score: float | None = None
    outcome_known_if_refused: float | None = None
    outcome_known_if_selected: float | None = None
    outcomes_are_lopsided: bool = False


@dataclass(frozen=True, kw_only=True)
class GroupIdentity:
    attribute: str
    group: str
    reference: str
    is_unknown: bool
    too_small_to_be_reference: bool


@dataclass(frozen=True, kw_only=True)
class GroupRow(Measures, GroupIdentity):
    """One group of an attribute, or those whose group is unknown."""


@dataclass(frozen=True)
class AttributeSummary:
    attribute: str
    reference: str
    reference_is_named: bool
    unknown: int
    """People whose group is not known."""
    parts: tuple[str, ...] = ()
    """For an intersection: the attributes that are crossed."""
    is_inferred: bool = False
    scoring_reference: str | None = None
    """What `scoring_ratio` is against: the group that scores highest need not be selected most."""


@dataclass(frozen=True)
class StratumRate:
    attribute: str
    group: str
    stratum: str
    rows: int
    selected: int
    selection_rate: Number


@dataclass(frozen=True)
class ThresholdCurve:
    """A group's impact ratio, were the cut-off elsewhere. The threshold itself is favourable."""

    attribute: str
    group: str
    reference: str
    threshold: Numbers
    overall_selection_rate: Numbers
    impact_ratio: Numbers
    low: Numbers
    high: Numbers


@dataclass(frozen=True)
class CalibrationCurve:
    """How often the outcome was favourable, in bands of the score that hold enough people."""

    attribute: str
    group: str
    score: Numbers
    people: Numbers
    observed: Numbers
    low: Numbers
    high: Numbers


@dataclass(frozen=True)
class ScoreSpread:
    attribute: str
    group: str
    quantiles: Numbers
    """The 5th, 25th, 50th, 75th and 95th percentiles."""


class OutcomeDetails(TypedDict, total=False):
    p: float | None
    adjusted_p: float | None
    more_rows: float | None
    more_in_group: float | None
    raw_ratio: float | None
    disagrees: bool
    reverses: bool


@dataclass(frozen=True, kw_only=True)
class OutcomesPart:
    overall: Overall
    attributes: list[AttributeSummary] = field(default_factory=list)
    groups: list[GroupRow] = field(default_factory=list)
    strata: list[StratumRate] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class OutcomePlots:
    threshold_curves: list[ThresholdCurve] = field(default_factory=list)
    calibration_curves: list[CalibrationCurve] = field(default_factory=list)
    score_spreads: list[ScoreSpread] = field(default_factory=list)
