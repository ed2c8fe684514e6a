"""Which findings stop a scheduled run."""

from collections import defaultdict
from functools import partial

from auditor.checks import WORST_FIRST
from auditor.errors import InputError, suggest
from auditor.labels import label_key
from auditor.review.dispositions import real_today
from auditor.review.findings import is_assessed
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.report import ReportData

LEVELS = ("flagged", "review", "inconclusive")


def tripped(report: ReportData, fail_on: str) -> list[Finding]:
    """Findings at that status or worse and not accepted, then required checks that did not run.

    Nobody can accept a check that did not run, or a period without rows. An acceptance that has
    expired since the run no longer counts.
    """
    if fail_on not in LEVELS:
        raise InputError(f"--fail-on: {fail_on!r} is not a level. {suggest(fail_on, LEVELS)}")
    if not report.rows.audited:
        return report.findings
    failing, today = LEVELS[: LEVELS.index(fail_on) + 1], real_today().isoformat()
    accepted = {key for key, until in report.review.accepted_until.items() if today <= until}
    found = [f for f in report.findings if f.status in failing and f.id not in accepted]
    for check in report.profile.required_checks:
        found += _did_not_run(report, check)
    found += filter(partial(_is_absent_reference, report), report.findings)
    return sorted(found, key=lambda finding: WORST_FIRST.index(finding.status))


def _is_absent_reference(report: ReportData, finding: Finding) -> bool:
    """A period without the named reference could not make the comparison that was asked for."""
    settings = report.config.protected.get(finding.attribute or "")
    return (
        (finding.check, finding.reason) == ("impact_ratio", "empty_group")
        and settings is not None
        and settings.reference is not None
        and label_key(settings.reference) == label_key(finding.group or "")
    )


def _did_not_run(report: ReportData, check: str) -> list[Finding]:
    """A finding for each attribute and measure on which the check judged nobody."""
    parts = defaultdict(list)
    for finding in report.findings:
        if finding.check == check:
            parts[finding.attribute, finding.measure].append(finding)
    if not parts:
        return [not_assessed(check, None, "did_not_run")]
    return [findings[0] for findings in parts.values() if not any(map(is_assessed, findings))]
