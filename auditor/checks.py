"""The table of checks, and the rule that turns a measurement into a status.

A check is an entry here, the analysis that the entry names, and its wording in the catalogue.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

Status = Literal["flagged", "review", "inconclusive", "not_assessed", "within"]
WORST_FIRST: tuple[Status, ...] = get_args(Status)
RAISED: tuple[Status, ...] = ("flagged", "review")

SectionName = Literal[
    "changes",
    "outcomes",
    "adjusted",
    "overrides",
    "subgroups",
    "public_summary",
    "causes",
    "alternatives",
    "challenger",
    "iv",
    "shap",
    "refusal_reasons",
    "proxies",
    "pdp",
    "evidence",
    "rulebook",
    "methods",
    "sign_off",
    "features",
]
Scale = Literal["ratio", "difference", "auc", "size"]
"""A ratio is inverted and a difference negated when two groups change places; the rest are not."""
Style = Literal["decimal", "number", "points", "percent"]
_PARITY: Mapping[Scale, float] = {"ratio": 1.0, "difference": 0.0, "auc": 0.5, "size": 0.0}


def verdict(*, past: bool, clear: bool, significant: bool, at_worst: Status = "flagged") -> Status:
    """The status table.

    `past`: the value is on the bad side of the threshold. `clear`: its whole interval is on the
    good side. `significant`: the gap is real, in the adverse direction.
    """
    if clear and not past:
        return "within"
    if not significant:
        return "inconclusive"
    return at_worst if past else "review"


@dataclass(frozen=True, kw_only=True)
class CheckSpec:
    analysis: str | None
    """The module of auditor.analyses whose `run` judges it. None: it compares two reviews."""
    threshold: float | str | None
    """The default, which a profile may replace; or the check whose threshold it shares."""
    scale: Scale
    worse: Literal["lower", "higher", "either"]
    scope: Literal["outcome", "attribute", "feature", "audit"]
    """What a finding is about: how a group fares, how the features or the model bear on an
    attribute, one feature, or the audit as a whole."""
    at_worst: Status
    section: SectionName
    """Where the report shows its evidence."""
    style: Style = "decimal"
    measures: Mapping[str, tuple[Scale, Style]] = field(default_factory=dict)
    """Those of its measures that have a scale and a style of their own."""
    view_of: str | None = None
    """The check whose very rates it shows from the other side: a review tells their change once."""
    measured_with: str | None = None
    """A key of `thresholds` that defines the value: values taken with another do not compare."""

    @property
    def parity(self) -> float:
        """The value at which there is nothing at all to find."""
        return _PARITY[self.scale]

    def harm(self, value: float) -> float:
        """How far a value lies from parity, towards the bad side."""
        excess = value - self.parity
        return {"lower": -excess, "higher": excess, "either": abs(excess)}[self.worse]

    def verdict(self, *, past: bool, clear: bool, significant: bool) -> Status:
        return verdict(past=past, clear=clear, significant=significant, at_worst=self.at_worst)

    def of_measure(self, measure: str | None) -> "CheckSpec":
        scale, style = self.measures.get(measure or "", (self.scale, self.style))
        return replace(self, scale=scale, style=style) if self.measures else self


CHECKS: Mapping[str, CheckSpec] = {
    "impact_ratio": CheckSpec(
        analysis="outcomes.by_group",
        threshold=0.8,
        scale="ratio",
        worse="lower",
        scope="outcome",
        at_worst="flagged",
        section="outcomes",
    ),
    "conditional_impact": CheckSpec(
        analysis="outcomes.by_group",
        threshold="impact_ratio",
        scale="ratio",
        worse="lower",
        scope="outcome",
        at_worst="flagged",
        section="outcomes",
    ),
    "segment_impact": CheckSpec(
        analysis="outcomes.by_group",
        threshold="impact_ratio",
        scale="ratio",
        worse="lower",
        scope="outcome",
        at_worst="flagged",
        section="outcomes",
    ),
    "adjusted_gap": CheckSpec(
        analysis="regression.adjusted_gaps",
        threshold=1.25,
        scale="ratio",
        worse="higher",
        scope="outcome",
        at_worst="flagged",
        section="adjusted",
        measures={"amount": ("difference", "number"), "basis_points": ("difference", "decimal")},
    ),
    "override": CheckSpec(
        analysis="regression.overrides",
        threshold=0.05,
        scale="difference",
        worse="higher",
        scope="outcome",
        at_worst="flagged",
        section="overrides",
        style="points",
    ),
    "subgroup": CheckSpec(
        analysis="subgroups.search",
        threshold="impact_ratio",
        scale="ratio",
        worse="lower",
        scope="outcome",
        at_worst="review",
        section="subgroups",
    ),
    "error_rate": CheckSpec(
        analysis="outcomes.by_group",
        threshold=0.1,
        scale="difference",
        worse="lower",
        scope="outcome",
        at_worst="flagged",
        section="outcomes",
        style="points",
    ),
    "score_gap": CheckSpec(
        analysis="outcomes.by_group",
        threshold=0.3,
        scale="difference",
        worse="lower",
        scope="outcome",
        at_worst="flagged",
        section="outcomes",
    ),
    "missing_data": CheckSpec(
        analysis="outcomes.by_group",
        threshold="impact_ratio",
        scale="ratio",
        worse="lower",
        scope="outcome",
        at_worst="review",
        section="outcomes",
    ),
    "denial_ratio": CheckSpec(
        analysis="outcomes.by_group",
        view_of="impact_ratio",
        threshold=1.5,
        scale="ratio",
        worse="higher",
        scope="outcome",
        at_worst="review",
        section="outcomes",
    ),
    "higher_bar": CheckSpec(
        analysis="outcomes.by_group",
        threshold=0.05,
        scale="difference",
        worse="higher",
        scope="outcome",
        at_worst="review",
        section="outcomes",
        style="points",
    ),
    "calibration": CheckSpec(
        analysis="outcomes.by_group",
        threshold=0.05,
        scale="difference",
        worse="higher",
        scope="outcome",
        at_worst="review",
        section="outcomes",
        style="points",
    ),
    "protected_input": CheckSpec(
        analysis="protected_input.direct_use",
        threshold=None,
        scale="size",
        worse="higher",
        scope="attribute",
        at_worst="flagged",
        section="shap",
        style="percent",
    ),
    "proxy": CheckSpec(
        analysis="proxies.detection",
        threshold=0.7,
        scale="auc",
        worse="higher",
        scope="attribute",
        at_worst="flagged",
        section="proxies",
        measures={"rare_values": ("size", "percent")},
    ),
    "shap_gap": CheckSpec(
        analysis="attribution.shap_by_group",
        threshold=0.1,
        scale="difference",
        worse="either",
        scope="attribute",
        at_worst="review",
        section="shap",
    ),
    "score_mismatch": CheckSpec(
        analysis="score_mismatch",
        threshold=0.01,
        scale="size",
        worse="higher",
        scope="audit",
        at_worst="flagged",
        section="methods",
        style="percent",
    ),
    "suspicious_iv": CheckSpec(
        analysis="information_value",
        threshold=0.5,
        scale="size",
        worse="higher",
        scope="feature",
        at_worst="review",
        section="iv",
    ),
    "pdp_correlation": CheckSpec(
        analysis="effects.pdp",
        threshold=0.1,
        scale="size",
        worse="higher",
        scope="feature",
        at_worst="review",
        section="pdp",
        style="points",
    ),
    "ice_crossing": CheckSpec(
        analysis="effects.pdp",
        threshold=0.2,
        measured_with="ice_movement",
        scale="size",
        worse="higher",
        scope="feature",
        at_worst="review",
        section="pdp",
        style="percent",
    ),
    "drift": CheckSpec(
        analysis=None,
        threshold=0.25,
        scale="size",
        worse="higher",
        scope="feature",
        at_worst="review",
        section="changes",
    ),
}
"""In the order in which findings of one status are listed."""


def threshold_key(check: str) -> str:
    """The key of `thresholds` that holds a check's threshold."""
    shared = CHECKS[check].threshold
    return shared if isinstance(shared, str) else check
