"""What every analysis is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Generic, TypeVar

from auditor.config.bins import BinSettings
from auditor.config.profile import Profile
from auditor.config.settings import Config
from auditor.data.controls import Control
from auditor.scan.binning import Binning
from auditor.scan.bins import Bins
from auditor.scan.result import ScanResult
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import Tallies
from auditor.schema.findings import Finding
from auditor.threads import on_threads

Part = TypeVar("Part")


@dataclass(frozen=True)
class Result(Generic[Part]):
    part: Part
    """The record whose fields are this analysis's keys in report.json; None if it has none."""
    findings: Sequence[Finding] = ()
    """One for all that it looked at or could not, so that nothing is silently absent."""
    plots: object = None
    """Likewise, its keys under `plots`."""


@dataclass(frozen=True, eq=False)
class Context:
    """One audit. Nothing is computed until an analysis asks for it."""

    config: Config
    profile: Profile
    thresholds: Mapping[str, float]
    roles: ColumnRoles
    scan: ScanResult
    pairs: Sequence[tuple[str, str]]
    """The features that the config wants plotted together."""
    too_large_to_cross: Sequence[str]
    stage: Callable[[str], AbstractContextManager[None]]
    """Announces and times a piece of work."""
    needs_bins: bool = True
    """Whether features are binned and tallied, which only Information Value asks for."""
    bins: Mapping[str, BinSettings] = field(default_factory=dict)
    controls: Sequence[Control] = ()
    computed: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def binning(self) -> Binning:
        x, everyone = self.scan.sample.x, self.scan.sample.everyone

        def fitted(column: int) -> Bins:
            feature = self.roles.features[column]
            return Bins.fit(feature, x[:, column][everyone], self.bins.get(feature.name))

        columns = range(len(self.roles.features) if self.needs_bins else 0)
        bins = list(on_threads(fitted, columns))
        return self.scan.fit_binning(bins)

    @cached_property
    def tallies(self) -> Tallies:
        with self.stage("Tallying every row"):
            return self.scan.take_tallies(self.binning)


def once(
    stage: str | None = None,
) -> Callable[[Callable[[Context], Part]], Callable[[Context], Part]]:
    """Keeps a step's result with its audit, so that one analysis may simply call another."""

    def decorate(step: Callable[[Context], Part]) -> Callable[[Context], Part]:
        @wraps(step)
        def remembered(context: Context) -> Part:
            if step not in context.computed:
                with context.stage(stage) if stage else nullcontext():
                    context.computed[step] = step(context)
            return context.computed[step]

        return remembered

    return decorate
