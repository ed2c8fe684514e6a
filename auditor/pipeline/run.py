"""From prepared inputs to the contents of report.json."""

import base64
import os
import platform
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from auditor.analyses import distributions, information_value, score_mismatch
from auditor.analyses.outcomes.by_group import Outcomes, OutcomeTests
from auditor.errors import InputError
from auditor.findings import CHECKS, SCHEMA_VERSION, WORST_FIRST, Finding, not_assessed
from auditor.hashing import sha256_of_files
from auditor.pipeline.analysis_inputs import explainable, sample_data
from auditor.pipeline.describe_inputs import describe
from auditor.pipeline.explaining import Explanations, explain
from auditor.pipeline.open_inputs import Inputs
from auditor.pipeline.plain import plain
from auditor.pipeline.scan import ScanResult, scan_sample, tally
from auditor.scan.dask import cluster_mapper

LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "statsmodels")
LOGO_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}
MOST_LOGO_BYTES = 1_000_000


class Stages:
    """Tells the caller what is under way, and times it."""

    def __init__(self, announce: Callable[[str], None] | None) -> None:
        self._announce = announce
        self._starts: list[tuple[str, float]] = []

    def __call__(self, name: str) -> None:
        self._starts.append((name, time.perf_counter()))
        if self._announce:
            self._announce(name)

    def durations(self) -> dict[str, float]:
        ends = [*(start for _, start in self._starts[1:]), time.perf_counter()]
        return {
            name: round(end - start, 3)
            for (name, start), end in zip(self._starts, ends, strict=True)
        }


def run_audit(
    inputs: Inputs, scheduler: str | None = None, announce: Callable[[str], None] | None = None
) -> dict[str, Any]:
    stage, started, logo = Stages(announce), _now(), _logo(inputs)
    if scheduler and not inputs.table.is_parquet:
        raise InputError(f"--scheduler needs Parquet, which {inputs.table.name} is not.")
    with ThreadPoolExecutor(1) as background:
        hashes = background.submit(_hashes, inputs)
        contents = _measure(inputs, scheduler, stage)
    config = inputs.config
    paths = {
        "config": inputs.origin.path,
        "data": config.data.path,
        "model": config.model.path,
        "templates": config.report.templates,
    }
    run = {
        "time": started.isoformat(timespec="seconds"),
        "versions": {
            "auditor": version("fairness-auditor"),
            "python": platform.python_version(),
            **{library: version(library) for library in LIBRARIES},
        },
        "durations": stage.durations(),
        "paths": {name: path and str(path.resolve()) for name, path in paths.items()},
        "hashes": hashes.result(),
    }
    return plain({"schema_version": SCHEMA_VERSION, "run": run, **contents, "logo": logo})


def _measure(inputs: Inputs, scheduler: str | None, stage: Stages) -> dict[str, Any]:
    roles, thresholds = inputs.roles, inputs.thresholds
    with cluster_mapper(scheduler) if scheduler else nullcontext(map) as mapper:
        stage("Sampling the table")
        found = scan_sample(inputs, mapper)
        stage("Tallying every row")
        binning, tallies = tally(inputs, found, mapper)
    stage("Testing outcomes")
    outcomes = OutcomeTests(roles, tallies, binning.scale, inputs.profile, thresholds).run()
    ivs = information_value.measure(roles, binning, tallies, inputs.config.seed)
    data = sample_data(inputs, found, outcomes)
    if inputs.config.model.fit:
        stage("Fitting a stand-in")
    subject = explainable(inputs, found, data)
    explained = explain(inputs, data, subject, stage)

    findings = [*outcomes.findings, *explained.findings, *_other_findings(inputs, found)]
    findings += information_value.judge(ivs, thresholds["suspicious_iv"])
    if not ivs:
        reason = "one_class" if roles.features else "no_features"
        findings.append(not_assessed("suspicious_iv", None, reason))
    findings.sort(key=lambda f: (WORST_FIRST.index(f.status), CHECKS.index(f.check)))
    scores = found.prediction.score if found.prediction else None
    if roles.score:
        scores = roles.score.values(found.sample.role_columns)
    return {
        **describe(inputs, found),
        "stand_in": subject.stand_in,
        "explained_model": subject.data.predictor.description if subject.data else None,
        "findings": findings,
        "iv_target": binning.target,
        "iv": ivs,
        "distributions": distributions.measure(data, scores),
        **_sections(outcomes, explained),
    }


def _sections(outcomes: Outcomes, explained: Explanations) -> dict[str, Any]:
    shap, effects, searched = explained.shap, explained.effects, explained.alternatives
    return {
        "overall": outcomes.overall,
        "attributes": outcomes.attributes,
        "groups": outcomes.groups,
        "strata": outcomes.strata,
        "shap": shap and {key: part for key, part in vars(shap).items() if key != "beeswarm"},
        "flips": explained.flips,
        "gaps": explained.gaps,
        "proxies": explained.proxies.proxies,
        "rare_values": explained.proxies.rare_values,
        "alternatives": searched.alternatives if searched else [],
        "alternative_search": searched
        and {key: part for key, part in vars(searched).items() if key != "alternatives"},
        "pdp": effects.pdp if effects else [],
        "pdp_pairs": effects.pairs if effects else [],
        "skipped_pairs": effects.skipped_pairs if effects else [],
        "importance": effects.importance if effects else [],
        "plots": {
            "threshold_curves": outcomes.threshold_curves,
            "calibration_curves": outcomes.calibration_curves,
            "score_spreads": outcomes.score_spreads,
            "beeswarm": shap.beeswarm if shap else [],
            "effects": effects.plots if effects else [],
        },
    }


def _other_findings(inputs: Inputs, found: ScanResult) -> list[Finding]:
    findings = [
        not_assessed("impact_ratio", name, "too_many_groups") for name in inputs.too_large_to_cross
    ]
    if not inputs.config.protected:
        findings.append(not_assessed("impact_ratio", None, "no_protected"))
    if (score := inputs.roles.score) and found.predictor and found.prediction:
        everyone = found.sample.everyone
        findings.append(
            score_mismatch.judge(
                score.values(found.sample.role_columns)[everyone],
                score.direction,
                found.prediction.score[everyone],
                found.predictor.description,
                inputs.thresholds["score_mismatch"],
            )
        )
    return findings


def _now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"SOURCE_DATE_EPOCH: {epoch!r} is not a number of seconds.") from None


def _hashes(inputs: Inputs) -> dict[str, str | None]:
    files = {
        "config": [inputs.origin.path],
        "data": inputs.table.files,
        "model": [inputs.config.model.path],
    }
    present = {name: [path for path in paths if path] for name, paths in files.items()}
    return {name: sha256_of_files(paths) if paths else None for name, paths in present.items()}


def _logo(inputs: Inputs) -> str | None:
    """As a data URL, so that the report can be drawn again without the file."""
    path, where = inputs.config.report.logo, inputs.origin.at("report", "logo")
    if path is None:
        return None
    kind = LOGO_TYPES.get(path.suffix.lower())
    if not (kind and path.is_file() and path.stat().st_size <= MOST_LOGO_BYTES):
        raise InputError(
            f"{where}: {path} must be a PNG, JPEG or SVG file of {MOST_LOGO_BYTES:,} bytes at most."
        )
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
