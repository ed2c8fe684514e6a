"""Names for the places that links land on. They are the same from run to run."""

import re
import zlib

from auditor.checks import CHECKS
from auditor.plots.style import AboutGroup
from auditor.schema.findings import Finding

LONGEST = 60


def evidence(shown: Finding | AboutGroup, section: str = "") -> str:
    """Of the row or chart that shows a finding, or what a section has on one group."""
    if isinstance(shown, Finding):
        return _anchor("evidence", shown.id)
    return of_group(section, shown)


def of_group(section: str, about: AboutGroup) -> str:
    return _anchor(section, about.attribute or "", about.group or "")


def places_for(finding: Finding) -> list[str]:
    """Where its evidence may be, best first. One on the audit as a whole has a section for it."""
    spec = CHECKS.get(finding.check)
    places = [evidence(finding)]
    if finding.feature:
        places.append(feature(finding.feature))
    return [*places, spec.section] if spec and spec.scope == "audit" else places


def listed(finding_id: str) -> str:
    """Of its row in the list of raised findings."""
    return _anchor("finding", finding_id)


def feature(name: str) -> str:
    """Of its page, or in print of its entry in the appendix."""
    return _anchor("feature", name)


def _anchor(*parts: str) -> str:
    """Readable where the labels are Latin. The checksum keeps apart those that then look alike."""
    whole = "\0".join(parts)
    readable = re.sub("[^a-z0-9]+", "-", whole.lower())[:LONGEST].strip("-")
    return f"{readable}-{zlib.crc32(whole.encode(errors='replace')):08x}"
