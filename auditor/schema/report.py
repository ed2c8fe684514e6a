"""report.json as a whole. Each analysis fills its own part; docs/report.schema.json is a copy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from auditor.config.yaml_reader import STORED
from auditor.schema.alternatives import AlternativesPart
from auditor.schema.attribution import GapsPart, ShapPart, ShapPlots
from auditor.schema.base import adapter_of
from auditor.schema.challenger import ChallengerPart
from auditor.schema.distributions import DistributionsPart
from auditor.schema.effects import EffectPlots, EffectsPart
from auditor.schema.findings import Finding
from auditor.schema.information_value import IvPart
from auditor.schema.model import ExplainedModelPart
from auditor.schema.model_checks import ModelChecksPart
from auditor.schema.outcomes import OutcomePlots, OutcomesPart
from auditor.schema.protected_input import DirectUsePart
from auditor.schema.proxies import ProxiesPart
from auditor.schema.public_summary import PublicSummaryPart
from auditor.schema.refusal_reasons import RefusalReasonsPart
from auditor.schema.regression import AdjustedPart, OverridesPart
from auditor.schema.review import ReviewPart
from auditor.schema.run import Run, SetupPart
from auditor.schema.subgroups import SubgroupsPart

SCHEMA_VERSION = 1
"""A key may be added, with a default. Any other change needs a new version and a migration."""


@dataclass(frozen=True, kw_only=True)
class Plots(EffectPlots, ShapPlots, OutcomePlots):
    """What charts need beyond the tables."""


@dataclass(frozen=True, kw_only=True)
class _Head:
    schema_version: int = SCHEMA_VERSION
    run: Run


# A dataclass lists the fields of its last base first.
@dataclass(frozen=True, kw_only=True)
class ReportData(
    ReviewPart,
    EffectsPart,
    ChallengerPart,
    AlternativesPart,
    ProxiesPart,
    GapsPart,
    DirectUsePart,
    RefusalReasonsPart,
    ShapPart,
    SubgroupsPart,
    PublicSummaryPart,
    OverridesPart,
    AdjustedPart,
    OutcomesPart,
    DistributionsPart,
    IvPart,
    ModelChecksPart,
    ExplainedModelPart,
    SetupPart,
    _Head,
):
    """The results of one audit."""

    findings: list[Finding]
    """Worst first."""
    plots: Plots = field(default_factory=Plots)
    logo: str | None = None
    """As a data URL."""


def parse_report(contents: Mapping[str, Any]) -> ReportData:
    """From report.json's plain values. Keys that this release does not know are passed over."""
    return adapter_of(ReportData).validate_python(contents, context=STORED)


def json_schema() -> dict[str, Any]:
    return adapter_of(ReportData).json_schema()
