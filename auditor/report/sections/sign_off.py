"""The block that people sign, and which report it is that they sign."""

from dataclasses import dataclass

from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.scope import report_title
from auditor.report.sections.methods import input_hashes

HASH_DIGITS = 12


@dataclass(frozen=True)
class SignOffView:
    facts: list[tuple[str, str]]
    """A label, and its sentence."""
    signers: list[tuple[str, str]]
    """A role, and the name that the config gives for it."""


def build(index: ReportIndex) -> SignOffView:
    data, say, about = index.data, index.say, index.data.config.about
    stated = {
        "name": about.name,
        "version": about.version,
        "purpose": about.purpose,
        "period": about.period,
    }
    facts = [
        (say(f"sign_off.about.{key}"), say("sign_off.stated", value=value))
        for key, value in stated.items()
        if value
    ]
    report = say.variant(
        "sign_off.report",
        audit_cases(index),
        title=report_title(data, say),
        date=data.run.time[:10],
        count=data.rows.audited,
        hashes="".join(
            say("sign_off.hash", input=name, hash=digest[:HASH_DIGITS])
            for name, digest in input_hashes(index)
        ),
    )
    signers = {"owner": about.owner, "reviewer": about.reviewer}
    return SignOffView(
        [*facts, (say("sign_off.report_label"), report)],
        [(say(f"sign_off.roles.{role}"), name or "") for role, name in signers.items()],
    )
