"""From opened inputs to the contents of report.json: one loop over the analyses."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from importlib import import_module
from typing import Any

from auditor.analyses.context import Context, Result
from auditor.checks import CHECKS, WORST_FIRST
from auditor.errors import InputError
from auditor.pipeline.candidates import Candidates, open_candidates
from auditor.pipeline.describe_inputs import describe
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.provenance import input_hashes, logo_url, now, run_record
from auditor.pipeline.scan import scan_sample
from auditor.pipeline.stages import Stages
from auditor.scan.dask import cluster_mapper
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from auditor.schema.report import Plots, ReportData

# Modules of auditor.analyses that describe and judge nothing, so that no check names them.
DESCRIPTIVE = (
    "sample_data",
    "distributions",
    "public_summary",
    "attribution.gap_by_feature",
    "refusal_reasons",
)
ANALYSES = (*dict.fromkeys(filter(None, (c.analysis for c in CHECKS.values()))), *DESCRIPTIVE)


def run_audit(
    inputs: Inputs,
    scheduler: str | None = None,
    announce: Callable[[str], None] | None = None,
    candidates: Candidates | None = None,
) -> dict[str, Any]:
    stage, started, logo = Stages(announce), now(), logo_url(inputs)
    candidates = candidates or open_candidates(inputs)
    with ThreadPoolExecutor(1) as background, scanned(inputs, stage, scheduler) as context:
        hashes = background.submit(input_hashes, inputs)
        results = [analysis(name)(context) for name in ANALYSES]
        results += candidates.results(context)
    report = ReportData(
        run=run_record(inputs, started, stage.durations, hashes.result()),
        **vars(describe(inputs, context.scan)),
        **_fields_of(result.part for result in results),
        findings=findings_of(results, context),
        plots=Plots(**_fields_of(result.plots for result in results)),
        logo=logo,
    )
    return plain(report)


@contextmanager
def scanned(inputs: Inputs, stage: Stages, scheduler: str | None = None) -> Iterator[Context]:
    """The table is counted and sampled, and stays open for whatever else the analyses ask."""
    if scheduler and not inputs.table.is_parquet:
        raise InputError(f"--scheduler needs Parquet, which {inputs.table.name} is not.")
    with cluster_mapper(scheduler) if scheduler else nullcontext(map) as mapper:
        with stage("Sampling the table"):
            scan = scan_sample(inputs, mapper)
        yield Context(
            inputs.config,
            inputs.profile,
            inputs.thresholds,
            inputs.roles,
            scan,
            inputs.pairs,
            inputs.too_large_to_cross,
            stage,
            bins=inputs.bins,
            controls=inputs.controls,
        )


def analysis(name: str) -> Callable[[Context], Result[Any]]:
    return import_module(f"auditor.analyses.{name}").run


def findings_of(results: Iterable[Result[Any]], context: Context) -> list[Finding]:
    """Worst first. What a stand-in does with an attribute is never more than a matter to review."""
    findings = [finding for result in results for finding in result.findings]
    if context.config.model.fit:
        findings = [
            replace(f, status="review")
            if (f.status, f.spec.scope) == ("flagged", "attribute")
            else f
            for f in findings
        ]
    checks = list(CHECKS)
    return sorted(findings, key=lambda f: (WORST_FIRST.index(f.status), checks.index(f.check)))


def _fields_of(parts: Iterable[object]) -> dict[str, Any]:
    return {name: value for part in parts if part for name, value in vars(part).items()}
