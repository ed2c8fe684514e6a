"""A finding is data: which check, about whom, how large and how sure. Templates word it."""

from dataclasses import dataclass, field

from pydantic import ConfigDict, with_config

from auditor.checks import CHECKS, RAISED, CheckSpec, Status
from auditor.labels import label_key
from auditor.schema.attribution import ShapDetails
from auditor.schema.base import Interval
from auditor.schema.distributions import DriftDetails
from auditor.schema.effects import EffectDetails
from auditor.schema.information_value import IvDetails
from auditor.schema.model import ScoreMismatchDetails
from auditor.schema.outcomes import OutcomeDetails
from auditor.schema.protected_input import DirectUseDetails
from auditor.schema.proxies import ProxyDetails
from auditor.schema.regression import RegressionDetails


@with_config(ConfigDict(extra="allow"))
class Details(
    OutcomeDetails,
    RegressionDetails,
    DirectUseDetails,
    ProxyDetails,
    ShapDetails,
    ScoreMismatchDetails,
    IvDetails,
    EffectDetails,
    DriftDetails,
    total=False,
):
    """What else a check found. Each gives only the keys that it has."""


@dataclass(frozen=True)
class Finding:
    """One judgement. Every item that a check looked at has one, so a pass is recorded too."""

    id: str = field(default="", kw_only=True)
    check: str
    """A key of `CHECKS`, unless a later release wrote the report."""
    status: Status
    attribute: str | None = None
    group: str | None = None
    feature: str | None = None
    measure: str | None = None
    """Which of a check's measures this is, where it has several (`tpr`, `fpr`)."""
    reference: str | None = None
    value: float | None = None
    interval: Interval | None = None
    standard_error: float | None = None
    """Of `value`; a later review tests the change with it."""
    threshold: float | None = None
    reason: str | None = None
    """Why it is `not_assessed`, as a code; the catalogue has the sentence."""
    details: Details = field(default_factory=lambda: Details())
    segment: str | None = None
    """The rows that it is about, where these are not all: a stratum's level, a stage, a period."""

    def __post_init__(self) -> None:
        if self.check in CHECKS or not self.id:
            about = (self.attribute, self.group, self.feature, self.measure, self.segment)
            object.__setattr__(self, "id", finding_id(self.check, *about))

    @property
    def spec(self) -> CheckSpec:
        return CHECKS[self.check].of_measure(self.measure)

    @property
    def is_raised(self) -> bool:
        return self.status in RAISED


def finding_id(
    check: str,
    attribute: str | None = None,
    group: str | None = None,
    feature: str | None = None,
    measure: str | None = None,
    segment: str | None = None,
) -> str:
    """Without the reference and with labels folded, so that it outlives a change to either."""
    parts = (check, attribute, group, feature, measure, segment)
    return ":".join(label_key(part) for part in parts if part is not None)


def not_assessed(
    check: str,
    attribute: str | None,
    reason: str,
    *,
    feature: str | None = None,
    measure: str | None = None,
) -> Finding:
    return Finding(
        check, "not_assessed", attribute, feature=feature, measure=measure, reason=reason
    )
