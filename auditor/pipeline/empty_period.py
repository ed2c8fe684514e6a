"""The record of a period without rows: a report in which nothing could be assessed."""

from pathlib import Path

from auditor.checks import CHECKS
from auditor.config.profile import load_profile, thresholds_in_force
from auditor.data import checksum_of
from auditor.models.formats.checksum import sha256_of_path
from auditor.pipeline.period import EmptyPeriod
from auditor.pipeline.provenance import logo_data_url, now, record_of
from auditor.schema.findings import not_assessed
from auditor.schema.outcomes import Overall
from auditor.schema.report import ReportData
from auditor.schema.run import NamedProfile, RoleSummaries, Rows


def empty_report(empty: EmptyPeriod) -> ReportData:
    config, origin = empty.config, empty.origin
    profile = load_profile(config.profile, (origin.path or Path()).parent, origin.at("profile"))
    inputs = (
        ("config", origin.path, checksum_of),
        ("data", config.data.path, checksum_of),
        ("model", config.model.path, sha256_of_path),
    )
    hashes = {name: checksum(path) if path else None for name, path, checksum in inputs}
    # A rule may list identifiers, which only a look at the rows could have told.
    shown = config.model_copy(update={"data": config.data.model_copy(update={"where": {}})})
    return ReportData(
        run=record_of(config, origin, now(), {}, hashes),
        title=config.title,
        rows=Rows(empty.rows.read, 0, empty.rows.excluded, empty.rows.read, 0),
        basis="decision",
        roles=RoleSummaries(None, None, None),
        features=[],
        model=None,
        notes=[],
        profile=NamedProfile(name=config.profile, **dict(profile)),
        thresholds=thresholds_in_force(profile, config.thresholds),
        config=shown,
        overall=Overall(rows=0),
        findings=[
            not_assessed(name, None, "empty_period")
            for name, spec in CHECKS.items()
            if spec.analysis
        ],
        logo=logo_data_url(config.report.logo, origin.at("report", "logo")),
    )
