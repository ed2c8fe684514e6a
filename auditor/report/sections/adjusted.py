"""Adjusted gaps: a table for each regression, what qualifies it, and the steps from the raw gap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from auditor.arrays import ALPHA
from auditor.plots.adjusted import gap_steps
from auditor.report.adjusted_text import (
    Amounts,
    control_names,
    is_lower_better,
    measure_of,
    price_name,
    proxies_of,
)
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex, severity
from auditor.report.own_words import own_words
from auditor.report.sections.blocks import (
    Cell,
    Figure,
    SentenceEvidence,
    ShownTable,
    estimate,
    left_out,
    sentences,
    worded,
)
from auditor.schema.findings import Finding
from auditor.schema.regression import AdjustedGap, AdjustedModel, AdjustedStep
from auditor.wording import Beside

MOST_CHARTS = 4
MOST_PROXIES = 4
MOST_LISTED = 8


@dataclass(frozen=True)
class RegressionView:
    heading: str
    table: ShownTable | None
    in_segments: list[SentenceEvidence]
    warnings: list[str]
    notes: list[str]
    figures: list[Figure]


@dataclass(frozen=True)
class AdjustedView:
    introduction: str
    regressions: list[RegressionView]
    notes: list[str]


def build(index: ReportIndex) -> AdjustedView | None:
    data, say = index.data, index.say
    if not data.adjusted_models:
        return None
    steps: dict[AdjustedGap, list[AdjustedStep]] = defaultdict(list)
    by_subject = {(gap.attribute, gap.group, gap.measure): gap for gap in data.adjusted}
    for step in data.adjusted_steps:
        steps[by_subject[step.attribute, step.group, step.measure]].append(step)
    charted = sorted(steps, key=lambda gap: (severity(gap.status), -gap.group_rows))[:MOST_CHARTS]
    names = [control.name for control in data.controls]
    blanks = [
        say("adjusted.note.blank", count=control.missing, control=control.name)
        for control in sorted(data.controls, key=lambda control: -control.missing)
        if control.missing
    ]
    return AdjustedView(
        say("adjusted.method", controls=say.listed(names, len(names))),
        [_Regression(index, m).view({g: steps[g] for g in charted}) for m in data.adjusted_models],
        [
            say("adjusted.note.blanks", blanks=say.listed(blanks, MOST_LISTED)) if blanks else "",
            left_out(say, "adjusted.more_charts", len(steps) - len(charted)),
        ],
    )


def reasons(index: ReportIndex, findings: Iterable[Finding]) -> Iterator[str]:
    """Each reason once, with the groups that it holds for."""
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in findings:
        if finding.reason and finding.reason != "empty_group":
            groups[finding.reason][finding.group or finding.attribute or ""] = None
    for reason, names in groups.items():
        listed = index.say.listed(names, MOST_LISTED)
        yield index.say("adjusted.note.because", groups=listed, reason=index.say.reason(reason))


class _Regression:
    def __init__(self, index: ReportIndex, model: AdjustedModel) -> None:
        self.index, self.say, self.model = index, index.say, model
        self.is_price, self.amounts = model.measure == "difference", Amounts(index)
        own = (model.attribute, model.measure)
        self.gaps = [gap for gap in index.data.adjusted if (gap.attribute, gap.measure) == own]
        findings = index.findings("adjusted_gap", model.attribute)
        findings = [finding for finding in findings if measure_of(finding) == model.measure]
        self.findings = [finding for finding in findings if not finding.segment]
        self.in_segments = by_concern(finding for finding in findings if finding.segment)
        self.summary = next(each for each in index.singles if each.attribute == model.attribute)
        self.refused = own_words(index.data, index.say).refused

    def view(self, charted: dict[AdjustedGap, list[AdjustedStep]]) -> RegressionView:
        index, model = self.index, self.model
        return RegressionView(
            worded(
                index,
                "adjusted.heading.difference" if self.is_price else "adjusted.heading",
                attribute=model.attribute,
                price=price_name(index, model),
                refused=self.refused,
            ),
            self._table() if self.gaps else None,
            [SentenceEvidence(FindingText(index, f).size, [f]) for f in self.in_segments],
            [*reasons(index, self.findings), *self._proxies(), *self._curved()],
            [sentences([*self._lacking(), *self._straight(), *self._remarks()])],
            [self._figure(gap, steps) for gap, steps in charted.items() if gap in self.gaps],
        )

    def _table(self) -> ShownTable:
        say, data, model = self.say, self.index.data, self.model
        repeats = data.overall.has_repeats
        errors = say("adjusted.errors.clustered" if repeats else "adjusted.errors.default")
        common = {"rows": self.gaps[0].rows, "errors": errors}
        if self.is_price:
            heads = ["raw_difference", "difference"]
            caption = say(
                "adjusted.caption.difference",
                **common,
                unit=self.amounts.unit_name,
                better=say(
                    f"adjusted.better.{'lower' if is_lower_better(self.index) else 'higher'}"
                ),
                limit=self.amounts.size(model.tolerance),
            )
        else:
            heads, limit = (
                ["raw_odds", "odds", "raw_points", "points"],
                data.thresholds["adjusted_gap"],
            )
            caption = say("adjusted.caption.default", **common, limit=limit, refused=self.refused)
        compared = {gap.group for gap in self.gaps}
        references = [name for name in model.rows if name not in compared][:1]
        rows = [
            [
                Cell(name),
                Cell(say("adjusted.reference")),
                Cell(say.format("whole", model.rows[name])),
                *[Cell(" ")] * len(heads),
            ]
            for name in references
        ]
        rows += [self._cells(gap, references) for gap in self.gaps if gap.group_rows]
        heads = [say(f"adjusted.heads.{head}") for head in ("group", "status", "rows", *heads)]
        return ShownTable(caption, heads, rows, words=2)

    def _cells(self, gap: AdjustedGap, references: Sequence[str]) -> list[Cell]:
        say, amounts = self.say, self.amounts
        against = (
            []
            if gap.reference in references
            else [say("adjusted.against", reference=gap.reference)]
        )
        if self.is_price:
            raw = Cell(amounts.figure(gap.raw), amounts.span(gap.raw_interval))
            value, more = Cell(amounts.figure(gap.value), amounts.span(gap.interval)), []
        else:
            limit = self.index.data.thresholds["adjusted_gap"]
            raw = estimate(say, gap.raw, gap.raw_interval, "decimal")
            value = estimate(say, Beside(gap.value, limit), gap.interval, "decimal")
            more = [
                Cell(say.format("points", gap.raw_points)),
                estimate(say, gap.points, gap.points_interval, "points"),
            ]
        shown = [finding for finding in self.findings if finding.group == gap.group]
        size = Cell(say.format("whole", gap.group_rows))
        return [
            Cell(gap.group),
            Cell(status=gap.status, notes=against, shows=shown),
            size,
            raw,
            value,
            *more,
        ]

    def _proxies(self) -> list[str]:
        found = sorted(
            (p for g in self.gaps for p in proxies_of(self.index, g)), key=lambda p: -p.auc
        )
        return [
            self.say(
                "adjusted.note.proxy",
                control=control_names(self.index, [proxy.control])[0],
                group=proxy.group,
                reference=proxy.reference,
                auc=proxy.auc,
            )
            for proxy in found[:MOST_PROXIES]
        ]

    def _figures(self, values: Iterable[tuple[str, float | None]]) -> str:
        def figure(value: float) -> str:
            return (
                self.amounts.figure(value) if self.is_price else self.say.format("decimal", value)
            )

        named = (
            self.say("adjusted.note.figure_for", figure=figure(value), group=group)
            for group, value in values
            if value is not None
        )
        return self.say.listed(named, MOST_LISTED)

    def _curved(self) -> Iterator[str]:
        if gaps := [gap for gap in self.gaps if gap.form == "curved"]:
            said = [self.say("adjusted.note.curved", p=self.model.curvature_p)]
            if figures := self._figures((gap.group, gap.straight) for gap in gaps):
                said.append(self.say("adjusted.note.straight_would_give", figures=figures))
            yield sentences(said)

    def _straight(self) -> Iterator[str]:
        say, p = self.say, self.model.curvature_p
        gaps = [gap for gap in self.gaps if gap.form == "straight" and gap.curved is not None]
        if p is not None and gaps:
            yield say.variant(
                "adjusted.note.straight",
                ["fit_better"] * (p < ALPHA),
                figures=self._figures((gap.group, gap.curved) for gap in gaps),
                p=p,
            )

    def _lacking(self) -> Iterator[str]:
        say, model = self.say, self.model
        whose = [
            say("adjusted.note.whose", count=n, group=name, share=n / (n + model.rows[name]))
            for name, n in sorted(model.lacking.items(), key=lambda item: -item[1])
            if n
        ]
        count, listed = sum(model.lacking.values()), say.listed(whose, MOST_LISTED)
        yield say(
            f"adjusted.note.{'lacking' if count else 'none_lacking'}", count=count, whose=listed
        )

    def _remarks(self) -> Iterator[str]:
        say, model = self.say, self.model
        for key, controls in (("redundant", model.redundant), ("itself", model.itself)):
            if names := control_names(self.index, controls):
                yield say(f"adjusted.note.{key}", controls=say.listed(names, MOST_LISTED))
        if count := self.summary.unknown:
            yield say("adjusted.note.unknown", attribute=model.attribute, count=count)
        if self.summary.is_inferred:
            yield say("adjusted.note.inferred", attribute=model.attribute)

    def _figure(self, gap: AdjustedGap, steps: Sequence[AdjustedStep]) -> Figure:
        say, amounts = self.say, self.amounts
        if self.is_price:
            raw, interval, times, unit = gap.raw, gap.interval, amounts.times, amounts.unit_name
        else:
            raw, interval, times = gap.raw_points, gap.points_interval, 100
            unit = say("adjusted.chart.in_points")

        def shown(value: float | None) -> tuple[float | None, str]:
            printed = amounts.figure(value) if self.is_price else say.format("points", value)
            return value and value * times, printed

        def label(step: AdjustedStep) -> str:
            if len(step.controls) == 1:
                return say(
                    "adjusted.chart.added", control=control_names(self.index, step.controls)[0]
                )
            key = "others" if step.controls else "lacking"
            return say(f"adjusted.chart.{key}", count=len(step.controls))

        gaps = [shown(raw), *(shown(step.gap) for step in steps)]
        draw = partial(
            gap_steps,
            [say("adjusted.chart.raw"), *map(label, steps)],
            gaps,
            [(None, ""), *(shown(step.part) for step in steps)],
            interval and (interval[0] * times, interval[1] * times),
            (say("adjusted.chart.gap", unit=unit), say("adjusted.chart.part", unit=unit)),
        )
        who = {"group": gap.group, "attribute": gap.attribute, "reference": gap.reference}
        title = say("adjusted.chart.title", **who, raw=gaps[0][1], left=gaps[-1][1], unit=unit)
        return Figure(draw, title, say("adjusted.chart.how", **who), alt=say("adjusted.chart.alt"))
