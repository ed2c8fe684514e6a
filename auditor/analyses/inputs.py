"""What the analyses that work on the sample are given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from auditor.arrays import Bools, Floats, Ints
from auditor.checks import Status
from auditor.data.features import Feature
from auditor.models.base import Prediction, Predictor

# A mean over fewer people says little, and comes close to showing someone's own row.
FEWEST_TO_EXPLAIN = 20


@dataclass(frozen=True)
class Group:
    attribute: str
    name: str
    people: int
    """In the whole table."""
    rows: Ints
    """A uniform sample of the group in random order, so any first k are a uniform sample too."""
    status: Status
    """The worst of its impact-ratio and score-gap findings."""

    @property
    def key(self) -> tuple[str, str]:
        return self.attribute, self.name


@dataclass(frozen=True)
class Comparison:
    """One attribute's groups, the reference among them. Each has FEWEST_TO_EXPLAIN rows or more."""

    attribute: str
    groups: Sequence[Group]
    reference: Group

    @property
    def others(self) -> list[Group]:
        return [group for group in self.groups if group is not self.reference]


@dataclass(frozen=True)
class SampleData:
    """The sample. Small groups are topped up, so only `everyone` may speak for the whole table."""

    features: Sequence[Feature]
    x: Floats
    everyone: Ints
    """A uniform sample of all people in random order, as rows of `x`."""
    comparisons: Sequence[Comparison]
    outcome: Floats | None
    """1 for favourable and 0 for not, or the number as recorded; NaN where unknown."""
    outcome_is_numeric: bool
    recorded_decision: Bools | None
    """Only where decisions come from the table and not from the model."""
    thresholds: Mapping[str, float]
    seed: int

    @property
    def groups(self) -> list[Group]:
        """Those of every comparison, in order."""
        return [group for comparison in self.comparisons for group in comparison.groups]


@dataclass(frozen=True)
class ModelData(SampleData):
    """The sample with a model. For a stand-in it holds only rows that it was not fitted on."""

    predictor: Predictor
    prediction: Prediction
    """For every row of `x`."""
    budget: int
    """Rows that all analyses together may have the model score; each states its share."""


@dataclass(frozen=True)
class Reliance:
    """How far the model rests on one feature in treating a group unlike its reference."""

    leans: bool
    share_of_flagged_gap: float | None = None


Reliances = Mapping[tuple[str, str, str], Reliance]
"""By attribute, group and feature."""
