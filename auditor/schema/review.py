"""A report beside the earlier ones, and beside the decisions taken on its findings."""

from dataclasses import dataclass, field
from typing import Any, Literal

from auditor.checks import CHECKS, CheckSpec, Status
from auditor.config.period import Period
from auditor.schema.base import Interval


@dataclass(frozen=True)
class Subject:
    """The fields that say what a finding is about."""

    id: str
    check: str
    attribute: str | None
    group: str | None
    feature: str | None
    measure: str | None
    reference: str | None
    segment: str | None = field(default=None, kw_only=True)

    @property
    def is_known(self) -> bool:
        """False for the check of a later release, which has no `spec`."""
        return self.check in CHECKS

    @property
    def spec(self) -> CheckSpec:
        return CHECKS[self.check].of_measure(self.measure)


ChangeKind = Literal["new", "worse", "no_longer_assessed", "resolved", "better", "unchanged"]


ChangeBasis = Literal["test", "trend", "reliance", "fact", "first_assessed", "not_comparable"]


@dataclass(frozen=True)
class Change(Subject):
    """One finding against the last review. Both values are against the same `reference`."""

    change: ChangeKind
    basis: ChangeBasis
    """`test`: of the two values. `trend`: they do not differ, but the reviews from `since` on show
    a trend. `reliance`: a proxy's AUC is as it was, but the tested SHAP gap
    shows that the model has begun or ceased to lean on it. `fact`: the model uses a protected
    attribute or it does not. `first_assessed`: the last review has nothing to compare with.
    `not_comparable`: no test could be made."""
    is_raised: bool
    """Flagged or under review, then or now. These are the changes for page one."""
    status: Status | None
    """None where this review has no such finding. A group that has become the reference has the
    status that the mirrored finding implies."""
    previous_status: Status | None
    value: float | None = None
    interval: Interval | None = None
    previous_value: float | None = None
    previous_interval: Interval | None = None
    p: float | None = None
    adjusted_p: float | None = None
    """Holm-adjusted over every finding that the two reviews share."""
    reason: str | None = None
    """Why it is `no_longer_assessed`, as a code."""
    since: int | None = None
    """For the basis `trend`: a position in `review.earlier`."""


DifferenceKind = Literal[
    "model", "features", "config", "thresholds", "reference", "group_mix", "version"
]


@dataclass(frozen=True)
class Difference:
    """By `kind`, what `key` names and what the two values are.

    model: `sha256` or a field of the description. features: a feature; whether it is there.
    config: a dotted key; its settings. thresholds: a threshold. reference: an attribute; its
    reference groups. group_mix: an attribute; `group`'s shares of all people. version: `auditor`.
    """

    kind: DifferenceKind
    key: str
    before: Any
    after: Any
    group: str | None = None


State = Literal[
    "accepted",
    "expired",
    "grown_worse",
    "matches_nothing",
    "not_needed",
    "planned",
    "overdue",
    "remedied",
]
"""The last three are those of a remedy."""


@dataclass(frozen=True)
class DispositionState:
    """A disposition of the config, on the day of the run."""

    id: str
    """As the finding spells it, or as typed where it matches nothing."""
    reason: str
    """Or the remedy."""
    by: str
    accepted_value: float | None
    until: str
    """The last day of an acceptance, or the day on which a remedy is due."""
    state: State
    """Only `accepted` keeps a finding from tripping the gate. `not_needed`: the finding is within
    its threshold or could not be assessed, so there is nothing to accept."""
    status: Status | None = None
    value: float | None = None
    """The finding's, today."""
    limit: float | None = None
    """The worst value that the acceptance covers."""
    nearest: str | None = None
    """For `matches_nothing`: the raised finding whose id is most alike."""
    first_status: Status | None = None
    """The finding's, when it was accepted."""
    kind: Literal["acceptance", "remedy"] = "acceptance"


@dataclass(frozen=True)
class Point:
    review: int
    """Position in `review.earlier`; one past its end for this review."""
    value: float | None
    """None where that review could not measure it: leave a gap in the line."""
    interval: Interval | None
    status: Status | None


Direction = Literal["worsening", "improving"]


@dataclass(frozen=True)
class Trend(Subject):
    """Every point is against the same `reference`, whichever each review had for its own."""

    threshold: float | None
    worst_status: Status
    """In any of the reviews."""
    points: list[Point]
    """One for each review, oldest first."""
    direction: Direction | None = None
    """None unless the test finds a trend that is large enough to matter."""
    since: int | None = None
    """The first review in the test; None where there were too few for one."""
    p: float | None = None
    adjusted_p: float | None = None


@dataclass(frozen=True)
class Earlier:
    """An earlier review. This one's own time stays under `run`, the only key that may vary."""

    time: str
    title: str
    period: str | None
    name: str | None
    version: str | None
    """The model's, as the config gave them."""
    rows: int
    folder: str | None = None
    """Its name alone."""

    @property
    def label(self) -> str:
        return self.period or self.time[:10]


@dataclass(frozen=True, kw_only=True)
class Replaced(Earlier):
    """The report of the same period that this one restates. It stays on file."""

    sha256: str
    """Of its report.json."""
    with_outcome: int | None
    newly_raised: list[str]
    no_longer_raised: list[str]


PassedOverReason = Literal["another_system", "overlaps", "may_be_later"]


@dataclass(frozen=True)
class PassedOver:
    """A report on file that was not taken for an earlier review."""

    folder: str
    reason: PassedOverReason


@dataclass(frozen=True)
class Review:
    """report.json's `review`. `changes` and `differences` are against the `last` review."""

    earlier: list[Earlier] = field(default_factory=list)
    """Oldest first. Empty for a first review."""
    same_data: bool | None = None
    """If so, the tests of change, which take the samples as independent, err on the safe side."""
    same_model: bool | None = None
    """By the files' hashes; None where either review had no file."""
    differences: list[Difference] = field(default_factory=list)
    trends: list[Trend] = field(default_factory=list)
    dispositions: list[DispositionState] = field(default_factory=list)
    last: int | None = None
    baseline: int | None = None
    """Positions in `earlier`. The last review is the latest that had rows."""
    since_baseline: list[Change] = field(default_factory=list)
    """As `changes`. Empty where the baseline is the last review."""
    same_system: bool = True
    """False only where `render` was told to compare with another system's report."""
    replaces: Replaced | None = None
    restatement: int = 0
    """How many reports of this period came before this one."""
    passed_over: list[PassedOver] = field(default_factory=list)

    @property
    def last_review(self) -> Earlier | None:
        """Also for a report from before `last` was recorded."""
        if self.last is not None:
            return self.earlier[self.last]
        return next((each for each in reversed(self.earlier) if each.rows), None)

    @property
    def accepted_until(self) -> dict[str, str]:
        """By id, the findings whose acceptance holds, and its last day."""
        holding = [each for each in self.dispositions if each.state == "accepted"]
        return {each.id: each.until for each in sorted(holding, key=lambda each: each.until)}


@dataclass(frozen=True, kw_only=True)
class ReviewPart:
    period: Period | None = None
    """The rows' dates, where `--period` chose them."""
    changes: list[Change] = field(default_factory=list)
    review: Review = field(default_factory=Review)
