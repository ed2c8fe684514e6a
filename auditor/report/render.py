"""report.html and report.pdf from report.json's contents. Each chart is drawn once for both."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from auditor.plots.canvas import chart, row_chart
from auditor.plots.figure import HALF
from auditor.plots.svg import to_svg
from auditor.report.documents import Documents
from auditor.report.html import Page, page_environment
from auditor.report.index import ReportIndex
from auditor.report.overrides import check_templates
from auditor.report.pdf import NoPangoError, to_pdf
from auditor.report.public_summary import add_public_summary
from auditor.schema.report import ReportData
from auditor.wording import catalogue


def warm_up(formats: Collection[str]) -> None:
    """Does what needs no report: reads the catalogue, compiles the templates, loads the fonts."""
    jinja = page_environment(None, catalogue())
    for name in jinja.list_templates(["html", "css", "js"]):
        jinja.get_template(name)
    blank = to_svg(chart(lambda: row_chart(HALF, ["Audit"])[0])())
    if "pdf" in formats:
        with suppress(NoPangoError):
            text = '<p style="font-family: Liberation Sans">Audit <b>■ ━</b>'
            to_pdf([f'{text}<img src="{blank.url}">'])


def documents(report: ReportData, formats: Collection[str], templates: Path | None) -> Documents:
    look, made = report.config.report, Documents()
    check_templates(look.model_copy(update={"templates": templates}))
    index = ReportIndex(report, catalogue(look.language, templates))
    page = Page(index, templates)
    if "html" in formats:
        made.files["report.html"] = page.screen().encode()
    if "pdf" in formats:
        try:
            made.files["report.pdf"], made.warnings = to_pdf(page.prints())
        except NoPangoError as error:
            made.obstacle = str(error)
    add_public_summary(made, index, formats, templates)
    return made
