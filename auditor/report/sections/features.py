"""Every feature: a page on the screen, and a paragraph in the printed appendix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from auditor.checks import Status
from auditor.labels import CROSS
from auditor.plots.shap_by_value import shap_by_value
from auditor.report.feature_table import FeatureRow, feature_rows
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex, worst_status
from auditor.report.sections.blocks import Figure, ShownTable, sentences, worded
from auditor.report.sections.effect_view import (
    Drawn,
    EffectView,
    crossing_figure,
    drawn_features,
    effect_view,
)
from auditor.report.sections.feature_tables import GroupTables, bins_table, bins_to_show
from auditor.schema.findings import Finding
from auditor.schema.run import FeatureSummary
from auditor.schema.shap_by_value import ShapByValue

MOST_CHARTED = 300


@dataclass(frozen=True)
class Entry:
    feature: str
    name: str
    status: Status | None
    """The worst that is raised."""
    text: str


@dataclass(frozen=True)
class Raised:
    finding: Finding
    text: str


@dataclass(frozen=True)
class FeaturePage:
    entry: Entry
    raised: list[Raised]
    bins: ShownTable | None
    groups: ShownTable | None
    by_value: Figure | None
    effect: EffectView | None
    crossing: Figure | None
    left_out: list[str]

    @property
    def only_listed(self) -> set[str]:
        """The ids of the raised findings that no row or chart of the page shows."""
        tables = filter(None, [self.bins, self.groups])
        figures = filter(None, [self.crossing, *(self.effect.figures if self.effect else ())])
        cells = (cell for table in tables for row in table.rows for cell in row)
        shown = [*(s for cell in cells for s in cell.shows), *(s for f in figures for s in f.shows)]
        ids = {each.id for each in shown if isinstance(each, Finding)}
        return {each.finding.id for each in self.raised} - ids


class FeaturesView:
    """Pages are made one by one, and only for the screen."""

    def __init__(self, index: ReportIndex) -> None:
        self._index, self._rows = index, feature_rows(index)
        self._summaries = {each.feature: each for each in index.data.features}
        self._drawn = {each.row.feature: each for each in drawn_features(index)}
        self._raised = _raised_by_feature(index)
        self.entries = [self._entry(row) for row in self._rows]

    def pages(self) -> Iterator[FeaturePage]:
        index, tables = self._index, GroupTables(self._index)
        by_value = {each.feature: each for each in index.data.plots.shap_by_value}
        for place, (row, entry) in enumerate(zip(self._rows, self.entries, strict=True)):
            drawn, curve = self._drawn.get(row.feature), by_value.get(row.feature)
            groups, groups_left_out = tables.of(row)
            left_out = [groups_left_out, *self._not_measured(row, curve)]
            if place >= MOST_CHARTED and (drawn or curve):
                drawn, curve = None, None
                left_out.append(index.say("features.left_out.charts", count=MOST_CHARTED))
            crossing = row.crossing if row.crosses else None
            yield FeaturePage(
                entry,
                [Raised(f, FindingText(index, f).sentence) for f in self._raised[row.feature]],
                bins_table(index, row.iv) if row.iv else None,
                groups,
                _by_value(index, curve) if curve else None,
                effect_view(index, drawn) if drawn else None,
                crossing_figure(index, drawn, crossing) if drawn and crossing else None,
                left_out,
            )

    def _entry(self, row: FeatureRow) -> Entry:
        summary = self._summaries[row.feature]
        said = _in_brief(self._index, summary, row, self._drawn.get(row.feature))
        return Entry(row.feature, summary.name, worst_status(self._raised[row.feature]), said)

    def _not_measured(self, row: FeatureRow, curve: ShapByValue | None) -> Iterator[str]:
        index = self._index
        if not row.iv:
            yield index.say("features.left_out.bins")
        if not row.importance:
            yield index.say("features.left_out.shap")
        elif not curve:
            yield index.say("features.left_out.by_value")
        if not row.effect:
            reason = row.correlation.reason if row.correlation else None
            yield sentences(
                [index.say("features.left_out.pdp"), reason and index.say.reason(reason)]
            )


def build(index: ReportIndex) -> FeaturesView | None:
    return FeaturesView(index) if index.data.features else None


def _raised_by_feature(index: ReportIndex) -> dict[str, list[Finding]]:
    """A finding on a pair is on the page of each."""
    known, found = {each.feature for each in index.data.features}, defaultdict(list)
    for finding in by_concern(f for f in index.data.findings if f.is_raised):
        name = finding.feature or str(finding.details.get("feature", ""))
        for feature in [name] if name in known else name.split(CROSS):
            found[feature].append(finding)
    return found


def _in_brief(
    index: ReportIndex, summary: FeatureSummary, row: FeatureRow, drawn: Drawn | None
) -> str:
    say, said = index.say, list[str]()
    if summary.name != summary.feature:
        said.append(say("features.brief.column", column=summary.feature))
    if summary.missing_share:
        said.append(say("features.brief.missing", share=summary.missing_share))
    if row.iv:
        said.append(say("features.brief.iv", iv=row.iv.iv))
    if row.iv and len(shown := bins_to_show(row.iv)) > 1:
        low, *_, high = sorted(shown, key=lambda each: each.woe)
        bins = {"low_bin": say.band(low.label), "high_bin": say.band(high.label)}
        said.append(say("features.brief.bins", low=low.woe, high=high.woe, **bins))
    if row.importance:
        said.append(say("features.brief.shap", size=row.importance.mean_abs))
    for key, finding in (("shap_gap", row.shap_gap), ("proxy", row.proxy)):
        if finding and finding.value is not None and finding.group:
            text = FindingText(index, finding)
            said.append(say(f"features.brief.{key}", value=text.value, who=text.who))
    if gap := row.gap:
        whose = {"group": gap.group, "reference": gap.reference}
        said.append(say(f"features.brief.{gap.units}", part=row.part_of_gap, **whose))
    if drawn:
        key = "features.brief.warned_pdp" if row.is_warned else "features.brief.pdp"
        said.append(say(key, extent=np.ptp(drawn.effect.average)))
    return sentences(said)


def _by_value(index: ReportIndex, curve: ShapByValue) -> Figure:
    say, style = index.say, index.style
    values: Sequence[float | str] = curve.values
    ends = {"lowest": np.argmin(curve.mean), "highest": np.argmax(curve.mean)}
    named = {end: style.value(curve.feature, values[int(at)]) for end, at in ends.items()}
    how = [worded(index, "features.by_value.how", rows=curve.rows.sum())]
    if isinstance(values[0], str):
        how.append(say("features.by_value.levels"))
    if curve.missing_mean is not None:
        how.append(say("features.by_value.missing", mean=curve.missing_mean))
    units = index.data.shap.units if index.data.shap else None
    return Figure(
        partial(shap_by_value, curve, units, style),
        say("features.by_value.title" if np.ptp(curve.mean) else "features.by_value.flat", **named),
        sentences(how),
    )
