"""SHAP values against their feature's own value, in bins."""

from dataclasses import dataclass, field

from auditor.schema.base import Counts, Number, Numbers


@dataclass(frozen=True)
class ShapByValue:
    """The lists have one entry for each bin."""

    feature: str
    values: list[Number] | list[str]
    """For a number, each bin's rounded mean, ascending; for a label, its commonest levels."""
    rows: Counts
    mean: Numbers
    low: Numbers
    high: Numbers
    """The rounded quartiles of the bin's SHAP values."""
    missing_mean: float | None
    """Where enough people have the feature missing."""


@dataclass(frozen=True, kw_only=True)
class ShapByValuePlots:
    shap_by_value: list[ShapByValue] = field(default_factory=list)
