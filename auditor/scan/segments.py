"""Ways to divide the rows, so that the outcome tests can be made on each part."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.config.period import MONTHS_IN, period_of
from auditor.labels import CROSS, MISSING
from auditor.scan.roles import ColumnRoles, Role
from auditor.schema.outcomes import SegmentKind

MOST_PERIODS = 40
MOST_STRATA_BY_STAGE = 100


@dataclass(frozen=True)
class Axis(ABC):
    kind: SegmentKind
    column: str
    levels: tuple[str, ...]

    @abstractmethod
    def layers(self, frame: pd.DataFrame, selected: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Each row's level and its decision there, NaN for none; again if it is in several."""


@dataclass(frozen=True)
class Strata(Axis):
    """Every combination of some columns' levels. Missing is a level too."""

    keys: tuple[str, ...]
    shape: tuple[int, ...]

    def layers(self, frame: pd.DataFrame, selected: Floats) -> Iterator[tuple[Ints, Floats]]:
        codes = [frame[key].cat.codes.to_numpy(np.int64) for key in self.keys]
        yield np.asarray(np.ravel_multi_index(codes, self.shape, mode="wrap")), selected


@dataclass(frozen=True)
class Periods(Axis):
    key: str
    first_months: tuple[int, ...]

    def layers(self, frame: pd.DataFrame, selected: Floats) -> Iterator[tuple[Ints, Floats]]:
        days = frame[self.key].to_numpy()
        level = np.searchsorted(self.first_months[1:], months_of(np.nan_to_num(days)), "right")
        yield np.where(np.isnan(days), len(self.first_months), level), selected


@dataclass(frozen=True)
class FunnelStages(Axis):
    funnel: Role

    def layers(self, frame: pd.DataFrame, selected: Floats) -> Iterator[tuple[Ints, Floats]]:
        for level, (stage, reached) in enumerate(self.funnel.steps(frame)):
            yield np.full(len(frame), level), np.where(reached, stage.values(frame), np.nan)


@dataclass(frozen=True)
class StagesInStrata(Axis):
    """Each stage within each level of one column, stage by stage."""

    stages: FunnelStages
    strata: Strata

    def layers(self, frame: pd.DataFrame, selected: Floats) -> Iterator[tuple[Ints, Floats]]:
        [(stratum, _)] = self.strata.layers(frame, selected)
        for stage, passed in self.stages.layers(frame, selected):
            yield stage * len(self.strata.levels) + stratum, passed


def months_of(days: Floats) -> Ints:
    """Both since 1970."""
    return np.floor(days).astype(np.int64).astype("M8[D]").astype("M8[M]").astype(np.int64)


def strata_of(roles: ColumnRoles, *keys: str) -> Strata:
    levels = [(*roles.strata[key], MISSING) for key in keys]
    return Strata(
        "stratum",
        CROSS.join(key.removeprefix("stratum:") for key in keys),
        tuple(CROSS.join(combination) for combination in product(*levels)),
        keys,
        tuple(map(len, levels)),
    )


def segment_axes(roles: ColumnRoles, months: Ints) -> list[Axis]:
    """The stages, each stratum column by itself, the stages within each, and the periods."""
    strata = [strata_of(roles, key) for key in roles.strata]
    axes: list[Axis] = [*strata]
    if roles.decision and roles.stages:
        stages = FunnelStages(
            "stage", "", tuple(stage.column for stage in roles.stages), roles.decision
        )
        axes.insert(0, stages)
        for each in strata if not roles.inferred else ():
            if len(each.levels) <= MOST_STRATA_BY_STAGE:
                levels = tuple(map(CROSS.join, product(stages.levels, each.levels)))
                axes.append(StagesInStrata("stage", each.column, levels, stages, each))
    if roles.date_key and len(months) > 1:
        axes.append(_periods(roles.date_key, months))
    return axes


def _periods(key: str, months: Ints) -> Periods:
    """Months, or else the shortest periods of which there are few enough."""
    starts = {length: np.unique(months // n * n) for length, n in MONTHS_IN.items()}
    length = next((each for each in starts if len(starts[each]) <= MOST_PERIODS), None) or "year"
    names = (period_of(day, length).name for day in starts[length].astype("M8[M]").tolist())
    return Periods("period", "", (*names, MISSING), key, tuple(starts[length].tolist()))
