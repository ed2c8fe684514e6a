"""What the analyses that work on the sample are given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
    """A uniform sample of the group in random order, so any first k are a uniform sample too.
    With probabilities: everyone who has them, in a random order that favours likely members."""
    status: Status
    """The worst of its impact-ratio and score-gap findings."""
    is_raised: bool = False
    """By any check of outcomes."""
    place: int = 0
    """With probabilities, its column in them."""

    @property
    def key(self) -> tuple[str, str]:
        return self.attribute, self.name


@dataclass(frozen=True, eq=False)
class ProbabilityWeights:
    """Group means from group probabilities, by Goodman's (1953) ecological regression.

    Weighting by the probabilities pulls the groups together; regressing on them does not. It
    assumes that they are calibrated, and say nothing of a value once the true group is known.
    That holds as well for any rows that are chosen by their probabilities alone.
    """

    probabilities: Floats
    """Rows by groups."""

    def __getitem__(self, rows: Ints | slice) -> "ProbabilityWeights":
        return ProbabilityWeights(self.probabilities[rows])

    @cached_property
    def weights(self) -> Floats:
        """Groups by rows. A group's weights add up to 1, and some are negative."""
        design = self.probabilities.T @ self.probabilities
        return np.linalg.pinv(design, hermitian=True) @ self.probabilities.T

    @property
    def effective_people(self) -> Floats:
        """How many people of known group would give each mean as precisely (Kish, 1965)."""
        told_apart = np.isclose((self.weights * self.probabilities.T).sum(axis=1), 1)
        return told_apart / np.where(told_apart, (self.weights**2).sum(axis=1), 1)

    def residuals(self, values: Floats) -> Floats:
        return values - self.probabilities @ (self.weights @ values)


@dataclass(frozen=True)
class Encoding:
    """Features that stand for one variable, such as its dummies."""

    name: str
    columns: tuple[int, ...]


@dataclass(frozen=True)
class Comparison:
    """One attribute's groups, the reference among them. Each has FEWEST_TO_EXPLAIN rows or more."""

    attribute: str
    groups: Sequence[Group]
    reference: Group
    parts: tuple[str, ...] = ()
    """The attributes that an intersection crosses."""
    membership: ProbabilityWeights | None = None
    """For every row of the sample, where people have group probabilities and no labels."""

    @property
    def others(self) -> list[Group]:
        return [group for group in self.groups if group is not self.reference]

    @property
    def place_of_reference(self) -> int:
        return [group is self.reference for group in self.groups].index(True)


@dataclass(frozen=True, kw_only=True)
class SampleData:
    """The sample. Small groups are topped up, so only `everyone` may speak for the whole table."""

    features: Sequence[Feature]
    x: Floats
    everyone: Ints
    """A uniform sample of all people in random order, as rows of `x`."""
    comparisons: Sequence[Comparison]
    """The single attributes that have labels."""
    crossed: Sequence[Comparison] = ()
    """Intersections, with the groups that a check of outcomes has raised."""
    inferred: Sequence[Comparison] = ()
    """Attributes that have probabilities. Their `rows` are no sample of a group."""
    encodings: Sequence[Encoding] = ()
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

    @property
    def all_comparisons(self) -> list[Comparison]:
        return [*self.comparisons, *self.inferred, *self.crossed]


@dataclass(frozen=True, kw_only=True)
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
