"""The summary of results that New York City's Local Law 144 has an employer publish."""

from dataclasses import dataclass

from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, Table, sentences
from auditor.schema.outcomes import AttributeSummary, GroupRow


@dataclass(frozen=True)
class PublicSummaryView:
    about: str
    assessed: str
    tables: list[Table]
    footnote: str


def build(index: ReportIndex) -> PublicSummaryView | None:
    data, say = index.data, index.say
    if not data.groups or "public_summary" not in data.profile.required_tables:
        return None
    about, unstated = data.config.about, say("public_summary.not_stated")
    reasons = dict.fromkeys(row.excluded_because for row in data.groups if row.excluded_because)
    footnotes = [say("public_summary.excluded", reasons=sentences(reasons))] if reasons else []
    if smallest := data.profile.reference.smallest_share:
        footnotes.append(say("public_summary.small", share=smallest))
    if any(row.disclosure == "rate_required" for row in data.groups):
        footnotes.append(say("outcomes.footnotes.rate_required"))
    if data.overall.scored is not None:
        footnotes.append(say("public_summary.scoring", median=data.overall.median_score))
    return PublicSummaryView(
        say(
            "public_summary.about",
            date=data.run.time[:10],
            tool=about.name or unstated,
            since=about.in_use_since or unstated,
            source=about.data_source or unstated,
        ),
        say("public_summary.assessed", count=data.rows.audited),
        [_table(index, summary) for summary in data.attributes],
        sentences(footnotes),
    )


def _table(index: ReportIndex, summary: AttributeSummary) -> Table:
    say, smallest = index.say, index.data.profile.reference.smallest_share
    heads = ["category", "people"]
    if index.has_decisions:
        heads += ["selected", "selection_rate", "impact_ratio"]
    if index.data.overall.scored is not None:
        heads += ["scoring_rate", "scoring_ratio"]

    def cells(row: GroupRow) -> list[Cell]:
        by_head = {
            "category": row.group
            + " †" * ((row.share or 0) < smallest)
            + " ‡" * bool(row.excluded_because),
            "people": say.format("whole", row.rows),
            "selected": say.format("whole", row.selected),
            "selection_rate": say.format("percent", row.selection_rate),
            "impact_ratio": say.format("decimal3", row.impact_ratio),
            "scoring_rate": say.format("percent", row.scoring_rate),
            "scoring_ratio": say.format("decimal3", row.scoring_ratio),
        }
        return [Cell(by_head[head]) for head in heads]

    attribute = summary.attribute.replace("_", " ")
    return Table(
        say("public_summary.caption", attribute=attribute, unknown=summary.unknown),
        [say(f"public_summary.heads.{head}") for head in heads],
        [cells(row) for row in index.all_groups(summary.attribute) if not row.is_unknown],
    )
