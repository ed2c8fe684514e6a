"""How each group fares: rates, errors and scores."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from auditor.checks import Status
from auditor.schema.base import Interval, Number, Numbers

SegmentKind = Literal["stratum", "stage", "period"]
Disclosure = Literal["exact", "rounded", "withheld", "rate_required"]
"""`withheld`: only the head count is given. `rounded`: results are rounded to five people's
worth, so that no subtraction gives a withheld one. `rate_required`: too few
people, but the rulebook wants their rate."""


@dataclass(frozen=True, kw_only=True)
class Measures:
    """Those of docs/methods.md. None where a measure does not apply, or is undefined."""

    rows: int
    """Counts are of rows. With `data.weight` the rates are weighted, and the counts are not."""
    people: int | None = None
    """With `data.id`."""
    weight: float | None = None
    """With `data.weight`: its sum."""
    effective_rows: float | None = None
    """With either: how many independent rows of equal weight the selection rate is worth."""
    left_out: int | None = None
    """Further rows, of people in another attribute's group of under 5. They are in no figure."""
    unrecorded: int | None = None
    """Further rows, which could not be audited for want of a decision."""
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
    denial_ratio: float | None = None
    denial_ratio_interval: Interval | None = None
    denial_odds_ratio: float | None = None
    denial_odds_ratio_interval: Interval | None = None
    conditional_ratio: float | None = None
    conditional_ratio_interval: Interval | None = None
    base_rate: float | None = None
    base_rate_interval: Interval | None = None
    tpr: float | None = None
    tpr_interval: Interval | None = None
    fpr: float | None = None
    fpr_interval: Interval | None = None
    fnr: float | None = None
    """The share refused among those whose outcome was favourable."""
    fnr_interval: Interval | None = None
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
    actual_to_expected: float | None = None
    """For a numeric outcome: its total over that of the predictions."""
    actual_to_expected_interval: Interval | None = None


@dataclass(frozen=True, kw_only=True)
class Overall(Measures):
    """Everyone's measures, and for whom the outcome is known."""

    median_score: float | None = None
    outcome_known_if_refused: float | None = None
    outcome_known_if_selected: float | None = None
    outcomes_are_lopsided: bool = False
    fit_suggests_training: bool = False
    """The model fits these rows as it would those that it was trained on."""

    @property
    def has_repeats(self) -> bool:
        """Some person has several rows, so that counts are of rows and not of people."""
        return self.people is not None and self.people < self.rows


@dataclass(frozen=True, kw_only=True)
class GroupIdentity:
    attribute: str
    group: str
    reference: str
    is_unknown: bool
    too_small_to_be_reference: bool
    disclosure: Disclosure = "exact"
    excluded_because: str | None = None
    """The config's reason for leaving the group out of the ratios."""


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
    selected: int | None
    """None where the rate is rounded."""
    selection_rate: Number


@dataclass(frozen=True, kw_only=True)
class SegmentRow:
    """One group in one segment."""

    segment: str
    """The level, after its column's name where another segment is called the same."""
    kind: SegmentKind
    column: str | None
    """That of a stratum."""
    level: str
    attribute: str
    group: str
    reference: str | None
    rows: int
    """At a stage: those who passed the one before, and have a result."""
    disclosure: Disclosure = "exact"
    measure: str = "selection_rate"
    """Or `scoring_rate`, and then `selected` counts those who score better than the median."""
    selected: int | None = None
    selection_rate: float | None = None
    selection_rate_interval: Interval | None = None
    impact_ratio: float | None = None
    impact_ratio_interval: Interval | None = None
    status: Status | None = None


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
    homogeneity_p: float | None
    """Breslow and Day's, adjusted, where segments disagree."""
    weighted: bool
    rounded: bool
    """The rate of the group or of its reference is, so their counts are not given."""
    rate: float | None
    reference_rate: float | None
    rows: int
    reference_rows: int
    segment_kind: SegmentKind
    column: str
    level: str
    stage: str
    """In a stratum of a process in stages: the one that holds the group back most there."""
    stage_reference: str | None
    stage_rate: float | None
    stage_reference_rate: float | None
    scores_lacking: bool
    """The two groups lack a score unevenly."""
    repeats_impact_ratio: bool
    """The group's impact ratio is flagged, or raised as gravely."""
    reference_never_refused: bool
    """The value then counts half a refusal for the reference."""
    unknown_rows: int
    unknown_rate: float | None
    known_rate: float | None
    unrecorded_unevenly: bool
    unrecorded_share: float | None
    reference_unrecorded_share: float | None


@dataclass(frozen=True, kw_only=True)
class OutcomesPart:
    overall: Overall
    attributes: list[AttributeSummary] = field(default_factory=list)
    groups: list[GroupRow] = field(default_factory=list)
    strata: list[StratumRate] = field(default_factory=list)
    segments: list[SegmentRow] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class OutcomePlots:
    threshold_curves: list[ThresholdCurve] = field(default_factory=list)
    calibration_curves: list[CalibrationCurve] = field(default_factory=list)
    score_spreads: list[ScoreSpread] = field(default_factory=list)
