"""Outcomes by group: each attribute's tables and charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor.plots import outcomes as plots
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import MOST_GROUPS_LISTED, ReportIndex
from auditor.report.own_words import own_words
from auditor.report.sections import outcome_notes, segments
from auditor.report.sections.blocks import Figure, SentenceEvidence, ShownTable, left_out, sentences
from auditor.report.sections.outcome_tables import error_tables, rate_table, strata_table
from auditor.schema.outcomes import AttributeSummary, GroupRow, ThresholdCurve

MOST_RATIOS_CHARTED = 24
MOST_BOUNDS = 8
MOST_MISSING = 3


@dataclass(frozen=True)
class AttributeOutcomes:
    heading: str
    rates: ShownTable
    notes: list[str]
    missing: list[SentenceEvidence]
    strata: ShownTable | None
    disagreements: list[str]
    errors: dict[str, ShownTable]
    """By medium."""
    remarks: list[str]
    figures: list[Figure]


@dataclass(frozen=True)
class OutcomesView:
    introduction: str
    ratios: Figure
    attributes: list[AttributeOutcomes]
    notes: list[str]
    segments: segments.SegmentsView | None


def build(index: ReportIndex) -> OutcomesView | None:
    data, say = index.data, index.say
    if not data.groups:
        return None
    limit, untabled = data.thresholds["impact_ratio"], len(data.attributes) - len(index.tabled)
    return OutcomesView(
        say(
            "outcomes.introduction",
            rate=index.rate(data.overall),
            limit=limit,
            units=outcome_notes.units(index),
        ),
        ratio_figure(index),
        [_attribute(index, summary) for summary in index.tabled],
        [
            left_out(say, "outcomes.more_intersections", untabled),
            left_out(say, "page.more_attributes", len(index.singles) - len(index.charted)),
            sentences(outcome_notes.footnotes(index)),
        ],
        segments.build(index),
    )


def ratio_figure(index: ReportIndex) -> Figure:
    say, singles = index.say, {summary.attribute for summary in index.singles}
    short = [
        finding.group for finding in index.raised("impact_ratio") if finding.attribute in singles
    ]
    if names := list(dict.fromkeys(short)):
        title = say("outcomes.ratios.short", groups=names, count=len(names))
    elif index.obstacle("impact_ratio"):
        title = say("outcomes.ratios.not_assessed")
    elif index.findings("impact_ratio", status="inconclusive"):
        title = say("outcomes.ratios.inconclusive")
    else:
        title = say("outcomes.ratios.within")
    charted = _groups_to_chart(index)
    draw = partial(
        plots.impact_ratios,
        charted,
        index.findings("impact_ratio"),
        index.data.thresholds["impact_ratio"],
        index.style,
        by_score=not index.has_decisions,
    )
    undrawn = sum(row.attribute in singles for row in index.data.groups) - len(charted)
    how = sentences([say("outcomes.ratios.how"), left_out(say, "outcomes.more_groups", undrawn)])
    alt = say("outcomes.ratios.alt")
    return Figure(draw, title, how, alt=alt, draw_narrow=partial(draw, is_narrow=True))


def _groups_to_chart(index: ReportIndex) -> list[GroupRow]:
    for most in range(MOST_GROUPS_LISTED, 2, -1):
        groups = [row for each in index.singles for row in index.groups(each.attribute, most)]
        if len(groups) <= MOST_RATIOS_CHARTED:
            break
    return groups


def _attribute(index: ReportIndex, summary: AttributeSummary) -> AttributeOutcomes:
    say, attribute = index.say, summary.attribute
    known = [row for row in index.groups(attribute) if not row.is_unknown]
    strata = None if summary.parts else strata_table(index, known)
    missing = by_concern(index.raised("missing_data", attribute))
    return AttributeOutcomes(
        heading=say("outcomes.by", attribute=attribute),
        rates=rate_table(index, summary),
        notes=[
            left_out(say, "outcomes.more_groups", index.groups_left_out(attribute)),
            left_out(say, "page.more_findings", len(missing) - MOST_MISSING),
            say("outcomes.inferred") if summary.is_inferred else "",
            _unknowns(index, summary, known),
            sentences(outcome_notes.exclusions(index, attribute)),
            sentences(outcome_notes.withdrawn_passes(index, attribute)),
        ],
        missing=[
            SentenceEvidence(
                sentences([text.sentence, text.size, text.optional("small_print")]), [finding]
            )
            for finding in missing[:MOST_MISSING]
            for text in [FindingText(index, finding)]
        ],
        strata=strata,
        disagreements=list(_disagreements(index, attribute)) if strata else [],
        errors=error_tables(index, summary, known),
        remarks=[
            "" if summary.parts else sentences(outcome_notes.mistakes(index, known)),
        ],
        figures=list(_figures(index, summary)) if attribute in index.charted else [],
    )


def _unknowns(index: ReportIndex, summary: AttributeSummary, known: Sequence[GroupRow]) -> str:
    """How far those whose group is unknown could move each ratio."""
    say = index.say
    bounds = [
        say(
            "outcomes.bounds",
            bounds=(row.lowest_ratio_with_unknowns, row.highest_ratio_with_unknowns),
            group=row.group,
        )
        for row in known
        if row.lowest_ratio_with_unknowns is not None
    ]
    if summary.parts or not bounds:
        return ""
    said = say(
        "outcomes.unknowns",
        attribute=summary.attribute,
        count=summary.unknown,
        units=outcome_notes.units(index),
        share=next(row.share for row in index.all_groups(summary.attribute) if row.is_unknown),
        bounds="; ".join(bounds[:MOST_BOUNDS]),
    )
    return sentences([said, left_out(say, "outcomes.more_groups", len(bounds) - MOST_BOUNDS)])


def _disagreements(index: ReportIndex, attribute: str) -> Iterator[str]:
    for finding in index.findings("conditional_impact", attribute):
        if finding.details.get("disagrees"):
            how = "reverses" if finding.details.get("reverses") else "disagrees"
            raw = finding.details.get("raw_ratio")
            yield index.say(
                f"outcomes.strata.{how}", group=finding.group, raw=raw, within=finding.value
            )


def _figures(index: ReportIndex, summary: AttributeSummary) -> Iterator[Figure]:
    data, say, style, attribute = index.data, index.say, index.style, summary.attribute
    if curves := style.coloured(data.plots.threshold_curves, attribute):
        limit, has_cut_off = (
            data.thresholds["impact_ratio"],
            data.basis in ("model", "score_threshold"),
        )
        today = data.overall.selection_rate if has_cut_off else None
        selected = own_words(data, say).selected
        matters = any(_crosses(curve, limit) for curve in curves)
        title = ("matters" if has_cut_off else "depends") if matters else "does_not_matter"
        how = "how_with_today" if has_cut_off else "how"
        yield Figure(
            partial(plots.threshold_curves, curves, limit, today, selected, style),
            say(f"outcomes.cut_off.{title}"),
            say(f"outcomes.cut_off.{how}", reference=summary.reference),
            key=curves,
        )
    if bands := style.coloured(data.plots.calibration_curves, attribute):
        is_unjudged = index.obstacle("calibration")
        result = "not_assessed" if is_unjudged else _result(index, "calibration", attribute)
        yield Figure(
            partial(plots.calibration, bands, style),
            say(f"outcomes.calibration.{result}"),
            say("outcomes.calibration.how"),
            key=bands,
        )
    elif spreads := style.coloured(data.plots.score_spreads, attribute):
        yield Figure(
            partial(plots.score_spreads, spreads, style),
            say(f"outcomes.scores.{_result(index, 'score_gap', attribute)}"),
            say("outcomes.scores.how"),
        )


def _crosses(curve: ThresholdCurve, limit: float) -> bool:
    return bool(np.any(curve.impact_ratio < limit) and np.any(curve.impact_ratio >= limit))


def _result(index: ReportIndex, check: str, attribute: str) -> str:
    if index.raised(check, attribute):
        return "raised"
    return "inconclusive" if index.findings(check, attribute, "inconclusive") else "within"
