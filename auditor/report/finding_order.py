"""Which findings matter most. All of it follows from the table of checks."""

from collections.abc import Iterable
from typing import Literal

from auditor.checks import CHECKS
from auditor.report.index import ReportIndex, severity
from auditor.schema.findings import Finding

Scope = Literal["outcome", "attribute", "feature", "audit"]
# A fault in the audit as a whole comes first, as it undoes all the rest.
_SCOPES: tuple[Scope, ...] = ("audit", "outcome", "attribute", "feature")


def checks_of(scope: Scope) -> list[str]:
    return [check for check, spec in CHECKS.items() if spec.scope == scope]


def raised_of(index: ReportIndex, scope: Scope, attribute: str | None = None) -> list[Finding]:
    return by_concern(f for check in checks_of(scope) for f in index.raised(check, attribute))


def is_outcome(finding: Finding) -> bool:
    return finding.check in CHECKS and finding.spec.scope == "outcome"


def _rank(check: str) -> tuple[float, bool, int]:
    """A fact, such as direct use, needs no threshold and goes before the gaps that it may cause.
    News since the last review goes before the rest of its scope."""
    if check not in CHECKS:
        return len(_SCOPES), False, 0
    spec = CHECKS[check]
    is_fact = spec.threshold is None and spec.scope == "attribute"
    place = _SCOPES.index("outcome") - 0.5 if is_fact else _SCOPES.index(spec.scope)
    return place, spec.analysis is not None, list(CHECKS).index(check)


def concern(finding: Finding) -> tuple[int, tuple[float, bool, int], bool, float]:
    """Lower is worse."""
    if finding.check not in CHECKS:
        return severity(finding.status), _rank(finding.check), False, 0
    is_aside = finding.spec.scope == "attribute" and finding.measure is not None
    harm = 0 if finding.value is None else finding.spec.harm(finding.value)
    return severity(finding.status), _rank(finding.check), is_aside, -harm


def by_concern(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=concern)
