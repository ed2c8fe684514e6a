"""SHAP values, over everyone and by group, and the flip test of a protected input."""

from dataclasses import dataclass, field
from functools import partial

from auditor.plots.attribution import (
    MOST_SHAP_FEATURES,
    beeswarm,
    shap_by_group,
    shap_waterfalls,
    units_name,
)
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import (
    Cell,
    Figure,
    SentenceEvidence,
    ShownTable,
    estimate,
    left_to_pages,
    sentences,
    worded,
)
from auditor.report.sections.explanation_notes import encodings_named, how_compared, intersections
from auditor.schema.attribution import ShapResult
from auditor.schema.protected_input import Flip

MOST_SWARMS = 8
MOST_FLIPPED_GROUPS = 8


@dataclass(frozen=True)
class AttributeShap:
    heading: str
    figures: list[Figure]


@dataclass(frozen=True)
class ShapView:
    title: str
    reason: str | None = None
    """Why nothing could be explained."""
    introduction: str = ""
    flips: list[ShownTable] = field(default_factory=list)
    marked_down: list[SentenceEvidence] = field(default_factory=list)
    beeswarm: Figure | None = None
    attributes: list[AttributeShap] = field(default_factory=list)
    crossed_note: str = ""
    crossed: ShownTable | None = None
    left_out: str = ""


def build(index: ReportIndex) -> ShapView | None:
    data, shap = index.data, index.data.shap
    if shap is None:
        return None
    title = worded(index, "shap.heading")
    if shap.reason:
        return ShapView(title, shap.reason)
    crossed_note, crossed = intersections(index, "shap_gap", shap.by_group)
    return ShapView(
        title,
        crossed_note=crossed_note,
        crossed=crossed,
        left_out=left_to_pages(index, len(shap.importance) - MOST_SHAP_FEATURES, "report.json"),
        introduction=_introduction(index, shap),
        flips=[_flip_table(index, flip) for flip in data.flips if flip.depends],
        marked_down=[
            SentenceEvidence(FindingText(index, use).size, [use])
            for use in index.raised("protected_input")
            if use.measure
        ],
        beeswarm=_beeswarm(index, shap) if data.plots.beeswarm else None,
        attributes=[
            _attribute(index, shap, attribute)
            for attribute in index.charted
            if index.style.coloured(shap.outputs, attribute)
        ],
    )


def _introduction(index: ReportIndex, shap: ShapResult) -> str:
    say, model = index.say, index.data.explained_model
    return sentences(
        [
            say("shap.meaning", baseline=shap.baseline, units=units_name(shap.units, say)),
            say("shap.negated" if model and model.direction < 0 else "shap.positive"),
            worded(index, "shap.coverage", rows=shap.rows),
            *how_compared(index, shap.by_group),
            *encodings_named(index, shap.encodings),
        ]
    )


def _flip_table(index: ReportIndex, flip: Flip) -> ShownTable:
    say = index.say
    uses = [use for use in index.raised("protected_input", flip.attribute) if not use.measure]
    rows = [
        [
            Cell(each.group or say("shap.flip.everyone"), shows=uses),
            Cell(say.format("whole", each.rows)),
            estimate(say, each.scores_changed, each.scores_changed_interval, "percent"),
            estimate(say, each.decisions_changed, each.decisions_changed_interval, "percent"),
            estimate(say, each.mean_score_change, each.mean_score_change_interval, "number"),
        ]
        for each in (flip.overall, *flip.by_group[:MOST_FLIPPED_GROUPS])
        if each
    ]
    heads = ("group", "people", "scores", "decisions", "mean_change")
    caption = worded(index, "shap.flip.caption", feature=index.name(flip.feature))
    return ShownTable(caption, [say(f"shap.flip.heads.{head}") for head in heads], rows)


def _beeswarm(index: ReportIndex, shap: ShapResult) -> Figure:
    return Figure(
        partial(beeswarm, index.data.plots.beeswarm[:MOST_SWARMS], shap.units, index.style),
        worded(index, "shap.beeswarm.title", feature=index.name(shap.importance[0].feature)),
        index.say("shap.beeswarm.how"),
        alt=index.say("shap.beeswarm.alt"),
    )


def _attribute(index: ReportIndex, shap: ShapResult, attribute: str) -> AttributeShap:
    say, style = index.say, index.style
    groups = style.coloured(shap.outputs, attribute)
    apart = index.raised("shap_gap", attribute)
    if apart:
        title = say("charts.headline", headline=FindingText(index, by_concern(apart)[0]).headline)
    else:
        title = say("shap.groups.alike")
    draw = partial(shap_by_group, shap, apart, attribute, style)
    joint = [finding for finding in apart if finding.measure]
    figures = [
        Figure(draw, title, say("shap.groups.how"), groups, say("shap.groups.alt"), shows=joint)
    ]
    if apart or attribute == index.charted[0]:
        lowest = min(groups, key=lambda group: group.output)
        figures.append(
            Figure(
                partial(shap_waterfalls, shap, apart, attribute, style),
                say("shap.waterfalls.title", group=lowest.group),
                say("shap.waterfalls.how", units=units_name(shap.units, say)),
            )
        )
    return AttributeShap(say("shap.by", attribute=attribute), figures)
