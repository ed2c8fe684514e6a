"""card.md: the part of a report that is fit to publish. It holds aggregates only."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from auditor.checks import WORST_FIRST
from auditor.report.finding_text import FindingText, measure_name, title
from auditor.report.index import ReportIndex
from auditor.report.jinja import blamed_on, environment
from auditor.report.page_one.scope import report_title
from auditor.report.publishable import (
    COUNTS_ROUNDED_TO,
    FEWEST_PUBLISHED,
    GroupTable,
    group_table,
    may_be_published,
)
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from auditor.schema.report import ReportData
from auditor.schema.review import ChangeKind
from auditor.wording import catalogue, printable

MOST_FINDINGS = 25

_SPECIAL = re.compile(r"[\\`*\[\]|~$#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@", re.I)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(frozen=True)
class Card:
    scope: list[tuple[str, str]]
    how_to_read: list[str]
    threshold: float
    tables: list[GroupTable]
    fewest: int
    counts: list[str]
    findings: list[list[str]]
    unlisted: int
    limits: list[tuple[str, str]]
    """A label, which may be empty, and a sentence."""
    version: str | None
    sha256: str


@dataclass(frozen=True)
class Metrics:
    """One result of a Hugging Face `model-index`."""

    model_name: str
    result: dict[str, Any]


def as_text(value: Any) -> Any:
    """Markdown that shows the text as it is, anywhere but at the start of a line."""
    if not isinstance(value, str):
        return value
    return _SPECIAL.sub(r"\\\g<0>", printable(" ".join(value.split()))).translate(_ENTITIES)


def card_markdown(data: ReportData, report_sha256: str, templates: Path | None = None) -> str:
    index = ReportIndex(data, catalogue(data.config.report.language, templates))
    jinja = environment(templates, index.say, autoescape=False, finalize=as_text)
    card, contents = _card(index, report_sha256), plain(data) if templates else None
    with blamed_on(templates):
        return jinja.get_template("card.md.j2").render(card=card, r=contents)


def _card(index: ReportIndex, sha256: str) -> Card:
    data, say = index.data, index.say
    raised = [finding for finding in data.findings if finding.is_raised]
    public = [finding for finding in raised if may_be_published(index, finding)][:MOST_FINDINGS]
    threshold, accepted = data.thresholds["impact_ratio"], data.review.accepted_until
    return Card(
        scope=_scope(index),
        how_to_read=[
            say.variant("card.rate", [data.basis]),
            say("card.ratio", threshold=threshold),
        ],
        threshold=threshold,
        tables=[group_table(index, summary) for summary in index.tabled],
        fewest=FEWEST_PUBLISHED,
        counts=list(_counts(index)),
        findings=[_cells(index, finding, accepted.get(finding.id)) for finding in public],
        unlisted=len(raised) - len(public),
        limits=list(_limits(index)),
        version=data.run.versions["auditor"],
        sha256=sha256,
    )


def _scope(index: ReportIndex) -> list[tuple[str, str]]:
    data, say, about = index.data, index.say, index.data.config.about
    stated = {
        "system": about.name or report_title(data, say),
        "version": about.version,
        "purpose": about.purpose,
        "owner": about.owner,
        "period": about.period,
        "data": about.data_source,
        "people": say.format("whole", data.rows.audited),
        "protected": say.listed(data.config.protected, 12) or say("card.none"),
        "rulebook": data.profile.title,
        "date": data.run.time[:10],
    }
    return [(say(f"card.scope.{key}"), value) for key, value in stated.items() if value]


def _counts(index: ReportIndex) -> Iterator[str]:
    data = index.data
    statuses = Counter(finding.status for finding in data.findings)
    yield index.say("card.counts", **{status: statuses[status] for status in WORST_FIRST})
    if last := data.review.last_review:
        changes = Counter(c.change for c in data.changes if c.is_raised and c.basis != "trend")
        counts = {kind: changes[kind] for kind in get_args(ChangeKind)}
        yield index.say("card.changes", when=last.label, **counts)


def _cells(index: ReportIndex, finding: Finding, accepted_until: str | None) -> list[str]:
    say, text = index.say, FindingText(index, finding)
    status, check, who = say(f"statuses.{finding.status}.word"), text.title, finding.attribute
    if accepted_until:
        status = say("card.accepted", status=status, until=accepted_until)
    if finding.measure:
        check = say("card.measured", check=check, measure=measure_name(say, finding))
    if finding.group:
        who = say("card.compared" if finding.reference else "card.group", **vars(finding))
    feature = finding.feature and index.name(finding.feature)
    about = "; ".join(filter(None, [who, feature, finding.segment]))
    return [status, check, about, text.value, text.span, text.threshold]


def _limits(index: ReportIndex) -> Iterator[tuple[str, str]]:
    data, say = index.data, index.say
    yield "", say("card.limits.scope")
    for status in ("flagged", "review", "inconclusive"):
        if any(finding.status == status for finding in data.findings):
            label = say("card.status_label", status=say(f"statuses.{status}.word"))
            yield label, say(f"statuses.{status}.means")
    yield "", say("card.limits.no_causes")
    if data.stand_in:
        yield "", say(f"card.limits.stand_in.{data.stand_in.fitted_to}")
    for summary in data.attributes:
        if summary.is_inferred:
            yield "", say("card.limits.inferred", attribute=summary.attribute)
    missed = (f for f in data.findings if f.status == "not_assessed" and not (f.group or f.feature))
    for check, code in dict.fromkeys((finding.check, finding.reason) for finding in missed):
        yield "", say("card.limits.not_assessed", check=title(say, check), reason=say.reason(code))
    yield "", say("card.limits.withheld", fewest=FEWEST_PUBLISHED, rounded_to=COUNTS_ROUNDED_TO)


def card_metrics(data: ReportData) -> Metrics:
    """The card's figures for each group of the single attributes. They are read by programs."""
    index, about = ReportIndex(data, catalogue()), data.config.about
    has_decisions = index.has_decisions
    metrics = [
        {
            "type": kind,
            "name": f"{kind.replace('_', ' ').capitalize()} ({summary.attribute}: {row.group})",
            "config": f"{summary.attribute}={row.group}",
            "value": round(value, 3),
        }
        for summary in index.singles
        for row in group_table(index, summary).rows
        for kind, value in {
            "selection_rate" if has_decisions else "scoring_rate": row.rate,
            "impact_ratio" if has_decisions else "scoring_ratio": row.ratio,
            "true_positive_rate": row.tpr,
            "false_positive_rate": row.fpr,
        }.items()
        if value is not None
    ]
    result = {
        "task": {"type": "tabular-classification" if has_decisions else "tabular-regression"},
        "dataset": {"name": about.data_source or "Audit data"},
        "metrics": metrics,
    }
    return Metrics(about.name or data.config.title, result)
