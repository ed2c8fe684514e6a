"""report.html and report.pdf from report.json's contents. Each chart is drawn once for both."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.plots import attribution, effects, outcomes, trends
from auditor.plots.canvas import HALF, Drawing, chart, row_chart
from auditor.report.documents import Documents
from auditor.report.html import page_context, page_environment, render_page
from auditor.report.index import ReportIndex, View
from auditor.report.pdf import NoPangoError, to_pdf
from auditor.review.records import Record
from auditor.schema.base import plain
from auditor.schema.report import ReportData, parse_report
from auditor.wording import catalogue

CHARTS: dict[str, Callable[..., Drawing]] = {
    draw.__name__: draw
    for draw in (
        outcomes.impact_ratios,
        outcomes.threshold_curves,
        outcomes.calibration,
        outcomes.score_spreads,
        outcomes.alternatives,
        attribution.gap_waterfall,
        attribution.iv_ranking,
        attribution.weights_of_evidence,
        attribution.beeswarm,
        attribution.shap_by_group,
        attribution.shap_waterfalls,
        attribution.proxy_strengths,
        effects.partial_dependence,
        effects.partner_scatter,
        effects.centred_ice,
        effects.effect_by_group,
        effects.pair_effect,
        trends.trend,
    )
}


def warm_up(formats: Collection[str]) -> None:
    """Does what needs no report: compiles the templates, and loads the fonts."""
    jinja = page_environment(None)
    for name in jinja.list_templates(["html", "css", "js"]):
        jinja.get_template(name)
    blank = chart(lambda: row_chart(HALF, ["Audit"])[0])()
    if "pdf" in formats:
        with suppress(NoPangoError):
            to_pdf(
                f'<p style="font-family: Liberation Sans">Audit <b>■ ━</b><img src="{blank.url}">'
            )


def documents(
    report: Record | ReportData, formats: Collection[str], templates: Path | None
) -> Documents:
    data = report if isinstance(report, ReportData) else parse_report(report)
    report = plain(report) if isinstance(report, ReportData) else report
    index = ReportIndex(data, catalogue(data.config.report.language, templates))
    view, jinja, made = View(report), page_environment(templates), Documents()
    context = page_context(view, index)
    drawn: dict[str, Drawing] = {}

    def draw(name: str, *arguments: Any) -> Drawing:
        key = json.dumps([name, arguments])
        if key not in drawn:
            drawn[key] = CHARTS[name](view, *arguments)
        return drawn[key]

    if "html" in formats:
        made.files["report.html"] = render_page(jinja, context, "screen", draw, templates).encode()
    if "pdf" in formats:
        page = render_page(jinja, context, "print", draw, templates)
        try:
            made.files["report.pdf"], made.warnings = to_pdf(page)
        except NoPangoError as error:
            made.obstacle = str(error)
    return made
