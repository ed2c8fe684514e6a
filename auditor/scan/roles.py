"""Which column plays which role, and how a partition's rows become people."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints, reaches
from auditor.data.features import Feature, to_codes
from auditor.models.base import Prediction
from auditor.scan.groups import Attribute, Crossed, Inferred
from auditor.schema.run import Basis


def feature_key(name: str) -> str:
    return f"feature:{name}"


@dataclass(frozen=True)
class Role:
    """A recorded outcome, decision or score."""

    key: str
    column: str
    value_of_level: tuple[float, ...] | None = None
    """For labels: 1 for a favourable one, 0 for another, NaN for one that means unknown."""
    direction: Literal[1, -1] = 1
    threshold: float | None = None

    @property
    def is_numeric(self) -> bool:
        return self.value_of_level is None

    @property
    def has_one_kind(self) -> bool:
        """Only favourable labels, or only others. A blank may then be the missing kind."""
        return len({0.0, 1.0} & set(self.value_of_level or ())) == 1

    def values(self, frame: pd.DataFrame) -> Floats:
        if self.value_of_level is None:
            return frame[self.key].to_numpy()
        return np.array([*self.value_of_level, np.nan])[frame[self.key].array.codes]

    def steps(self, frame: pd.DataFrame) -> Iterator[tuple["Role", Bools]]:
        """Each column that it is made of, and the rows that got as far as that."""
        yield self, np.ones(len(frame), bool)


@dataclass(frozen=True)
class Funnel(Role):
    """The decision of a process in stages: favourable for those who passed them all."""

    stages: tuple[Role, ...] = ()

    def values(self, frame: pd.DataFrame) -> Floats:
        passed = np.ones(len(frame))
        for stage in self.stages:
            passed = np.where(passed == 1, stage.values(frame), passed)
        return passed

    def steps(self, frame: pd.DataFrame) -> Iterator[tuple[Role, Bools]]:
        reached = np.ones(len(frame), bool)
        for stage in self.stages:
            yield stage, reached
            reached = reached & (stage.values(frame) == 1)


@dataclass(frozen=True)
class ColumnRoles:
    features: tuple[Feature, ...]
    attributes: tuple[Attribute, ...]
    inferred: tuple[Inferred, ...]
    outcome: Role | None
    decision: Role | None
    score: Role | None
    count_key: str | None
    strata: Mapping[str, tuple[str, ...]]
    """Each stratum column's key and its levels."""
    basis: Basis
    role_keys: tuple[str, ...]
    """Every key but those of the features and of `likely_ids`."""
    weight_key: str | None = None
    id_key: str | None = None
    date_key: str | None = None
    is_one_period: bool = False
    """The rows are those of one review in a series."""
    """Set where periods are judged as segments."""
    may_repeat: bool = False
    """The config leaves open whether a person has several rows."""
    likely_ids: Mapping[str, str] = field(default_factory=dict)
    """The keys and names of the columns that would then show it."""
    publishes_small_rates: bool = False
    """The rulebook wants the rate of a group however small."""
    mean_weight: float = 1.0
    """Known after the first pass, as are the next two."""
    has_unrecorded: bool = False
    """Some rows cannot be audited."""
    left_out: Mapping[str, Bools] = field(default_factory=dict)
    """By attribute, the groups so small that any total would give their results away."""

    @property
    def has_design(self) -> bool:
        """Rows are not independent and of equal weight."""
        return bool(self.weight_key or self.id_key)

    @property
    def stages(self) -> tuple[Role, ...]:
        return self.decision.stages if isinstance(self.decision, Funnel) else ()

    @property
    def keys(self) -> list[str]:
        return [*self.role_keys, *(feature_key(feature.name) for feature in self.features)]

    @property
    def single_attributes(self) -> list[Attribute]:
        return [a for a in self.attributes if not isinstance(a, Crossed)]

    @property
    def required(self) -> Role | None:
        """The column without which a row cannot be audited."""
        if self.basis == "decision":
            return self.decision
        if self.basis == "outcome":
            return self.outcome
        return self.score if self.basis in ("score_threshold", "score_median") else None

    def counts(self, frame: pd.DataFrame) -> Floats:
        """How many people each row stands for."""
        return frame[self.count_key].to_numpy() if self.count_key else np.ones(len(frame))

    def audited(self, frame: pd.DataFrame) -> Floats:
        """How many audited people each row stands for."""
        counts, required = self.counts(frame), self.required
        return counts * ~np.isnan(required.values(frame)) if required else counts

    def weights(self, frame: pd.DataFrame) -> Floats:
        """The weight of each of a row's people. It averages 1."""
        if self.weight_key is None:
            return np.ones(len(frame))
        return np.nan_to_num(frame[self.weight_key].to_numpy() / self.mean_weight, posinf=0)

    def is_left_out(self, frame: pd.DataFrame) -> Bools:
        found = np.zeros(len(frame), bool)
        for attribute in self.single_attributes:
            if attribute.name in self.left_out:
                found |= self.left_out[attribute.name][attribute.codes(frame)]
        return found

    def feature_columns(self, frame: pd.DataFrame) -> Iterator[Floats]:
        return (to_codes(frame[feature_key(feature.name)]) for feature in self.features)

    def matrix(self, frame: pd.DataFrame, rows: Ints | None = None) -> Floats:
        x = np.empty((len(frame if rows is None else rows), len(self.features)), order="F")
        for position, values in enumerate(self.feature_columns(frame)):
            x[:, position] = values if rows is None else values[rows]
        return x

    def selected(self, frame: pd.DataFrame, prediction: Prediction | None) -> Floats | None:
        """1 where the decision is favourable and 0 where not; None if there are no decisions."""
        if self.basis == "model" and prediction and prediction.decision is not None:
            return prediction.decision.astype(float)
        role = self.required
        if role is None or self.basis == "score_median":
            return None
        if role.threshold is None:
            return role.values(frame)
        return reaches(role.values(frame), role.threshold, role.direction).astype(float)
