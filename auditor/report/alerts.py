"""A run in short, for other programs: JSON, JUnit XML, and Markdown for a job's page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from auditor.checks import WORST_FIRST
from auditor.hashing import sha256_of_bytes
from auditor.labels import CROSS
from auditor.report.change_text import ReviewText
from auditor.report.finding_order import by_concern, is_outcome
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.jinja import environment
from auditor.report.model_card import as_text
from auditor.review.gate import tripped
from auditor.review.systems import system_name
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from auditor.wording import printable

MOST_LISTED = 20
LONGEST_METRIC_NAME = 200
OPENINGS = (b'{\n "schema_version"', b"<?xml version='1.0' encoding='utf-8'?>\n<testsuite", b"### ")
"""How the JSON, the JUnit XML and the Markdown start."""


@dataclass(frozen=True)
class AlertLine:
    """One finding in words."""

    id: str
    status: str
    what: str
    value: str
    note: str


@dataclass
class RunSummary:
    index: ReportIndex
    level: str | None
    """The gate's, if there is one."""
    folder: str

    @cached_property
    def stopping(self) -> list[Finding]:
        return tripped(self.index.data, self.level) if self.level else []

    @cached_property
    def text(self) -> ReviewText:
        return ReviewText(self.index)

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(finding.status for finding in self.index.data.findings)
        return {status: counted[status] for status in WORST_FIRST}

    @property
    def raised(self) -> list[Finding]:
        return by_concern(finding for finding in self.index.data.findings if finding.is_raised)

    @property
    def remarks(self) -> list[str]:
        """Plain sentences on the period, the earlier reviews and the dispositions."""
        say, data, text = self.index.say, self.index.data, self.text
        told = [*text.standing(), *text.passed_over()]
        if not data.rows.audited:
            told.insert(0, say("alerts.empty", period=text.labels[-1]))
        elif last := data.review.last_review:
            told.append(" ".join([say("changes.brief.lead", when=last.label), *text.news()]))
        return told + text.lapses()

    @property
    def gate_lines(self) -> list[AlertLine]:
        """An empty period has one reason for all its findings."""
        return [self.line(f) for f in self.stopping[: None if self.index.data.rows.audited else 1]]

    @property
    def entries(self) -> list[dict[str, str]]:
        """For the config's `dispositions`: what a finding itself says. The rest is a person's."""
        return [
            {
                "id": f.id,
                "value": "none" if f.value is None else f"{f.value:.4g}",
                "status": f.status,
            }
            for f in self.stopping
            if f.status != "not_assessed"
        ]

    def line(self, finding: Finding) -> AlertLine:
        say, worded = self.index.say, FindingText(self.index, finding)
        decided = [each for each in self.index.data.review.dispositions if each.id == finding.id]
        notes = [say(f"alerts.states.{each.state}", until=each.until) for each in decided]
        if finding.reason:
            notes.insert(0, say.reason(finding.reason))
        value = "" if finding.value is None else worded.value
        return AlertLine(
            finding.id, finding.status, self.text.named(finding), value, " ".join(notes)
        )


def summary_json(summary: RunSummary) -> dict[str, Any]:
    """Lists hold the most pressing few; `counts` is complete."""
    data, review = summary.index.data, summary.index.data.review
    changes = [
        c for c in data.changes if c.change != "unchanged" and (c.is_raised or c.since is not None)
    ]

    def briefly(records: Sequence[object], *names: str) -> list[dict[str, Any]]:
        return [{name: getattr(each, name) for name in names} for each in records[:MOST_LISTED]]

    return plain(
        {
            "schema_version": 1,
            "system": system_name(data),
            "period": data.config.about.period,
            "time": data.run.time,
            "folder": summary.folder,
            "rows": data.rows.audited,
            "replaces": review.replaces and review.replaces.folder,
            "gate": {
                "level": summary.level,
                "tripped": bool(summary.stopping) if summary.level else None,
                "findings": [finding.id for finding in summary.stopping[:MOST_LISTED]],
            },
            "counts": summary.counts | dict(Counter(change.change for change in changes)),
            "raised": briefly(summary.raised, "id", "status", "value", "interval", "threshold"),
            "changes": briefly(changes, "id", "change", "basis", "previous_value", "value"),
            "trends": briefly([t for t in review.trends if t.direction], "id", "direction"),
            "dispositions": briefly(review.dispositions, "id", "kind", "state", "until"),
            "text": " ".join([_headline(summary), *summary.remarks]),
            "metrics": metrics(summary),
        }
    )


def metrics(summary: RunSummary) -> dict[str, float]:
    """How groups fare, and the counts, under names that experiment trackers accept."""
    data = summary.index.data
    counts = {f"findings.{status}": count for status, count in summary.counts.items()}
    measured = filter(is_outcome, data.findings)
    values = {metric_name(f.id): f.value for f in measured if f.value is not None}
    return {"rows": data.rows.audited, **counts, **dict(sorted(values.items()))}


def metric_name(finding_id: str) -> str:
    """MLflow takes letters, digits, `_`, `-`, `.` and spaces. Ids that differ keep differing."""
    spelt = finding_id.replace(CROSS, "__x__")
    name = re.sub(r"[^\w: -]", "_", spelt).replace(":", ".").strip()[:LONGEST_METRIC_NAME]
    is_exact = name.replace(".", ":") == spelt and "__x__" not in finding_id
    return name if is_exact else f"{name}-{sha256_of_bytes(finding_id.encode())[:6]}"


def _headline(summary: RunSummary) -> str:
    say, data = summary.index.say, summary.index.data
    gate = "none" if summary.level is None else "tripped" if summary.stopping else "not_tripped"
    return say(
        f"alerts.headline.{gate}",
        system=system_name(data),
        when=summary.text.labels[-1],
        level=summary.level,
        **summary.counts,
    )


def summary_markdown(summary: RunSummary) -> str:
    shown = list({f.id: f for f in (*summary.stopping, *summary.raised)}.values())
    shown = shown if summary.index.data.rows.audited else []
    jinja = environment(None, summary.index.say, autoescape=False, finalize=as_text)
    return jinja.get_template("terminal/job_summary.md").render(
        headline=_headline(summary),
        remarks=summary.remarks,
        lines=[summary.line(finding) for finding in shown[:MOST_LISTED]],
        more=len(shown) - MOST_LISTED,
        folder=summary.folder,
    )


def junit_xml(summary: RunSummary) -> bytes:
    """A case for each finding. It fails if it trips the gate, and passes only if it is `within`."""
    data, say = summary.index.data, summary.index.say
    failing = {finding.id: finding for finding in tripped(data, summary.level or "flagged")}
    by_check = defaultdict(list)
    for finding in ({finding.id: finding for finding in data.findings} | failing).values():
        by_check[finding.check].append(finding)
    system = printable(system_name(data))
    root = Element("testsuites", name=system)
    for check, findings in by_check.items():
        suite = SubElement(root, "testsuite", name=printable(check), timestamp=data.run.time[:19])
        for finding in findings:
            classname, name = printable(f"{system}.{check}"), printable(finding.id)
            case = SubElement(suite, "testcase", classname=classname, name=name, time="0")
            if finding.status == "within" and finding.id not in failing:
                continue
            line, word = summary.line(finding), say(f"statuses.{finding.status}.word")
            message = printable(". ".join(filter(None, [word, line.what, line.value, line.note])))
            SubElement(case, "failure" if finding.id in failing else "skipped", message=message)
    for element in (root, *root):
        for attribute, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("skipped", "skipped"),
        ):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
        element.attrib |= {"errors": "0", "time": "0"}
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)
