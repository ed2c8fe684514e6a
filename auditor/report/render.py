"""The report's documents from report.json's contents. Each chart is drawn once for all."""

from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from auditor.errors import InputError
from auditor.plots.canvas import chart, row_chart
from auditor.plots.figure import HALF
from auditor.plots.svg import Drawing
from auditor.report.documents import Documents
from auditor.report.html import Page, page_environment
from auditor.report.index import ReportIndex
from auditor.report.overrides import check_templates
from auditor.report.pdf import NoPangoError, to_pdf
from auditor.report.public_summary import add_public_summary
from auditor.report.sections import SECTIONS
from auditor.schema.report import ReportData
from auditor.wording import catalogue


def warm_up(formats: Collection[str]) -> None:
    """Does what needs no report: reads the catalogue, compiles the templates, loads the fonts."""
    for section in SECTIONS:
        import_module(f"auditor.report.sections.{section}")
    jinja = page_environment(None, catalogue())
    for name in jinja.list_templates(["html", "css", "js"]):
        jinja.get_template(name)
    blank = Drawing(chart(lambda: row_chart(HALF, ["Audit"])[0])())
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
    try:
        _add_office_files(made, index, page, formats)
    except InputError as error:
        made.obstacle = made.obstacle or str(error)
    return made


def _add_office_files(
    made: Documents, index: ReportIndex, page: Page, formats: Collection[str]
) -> None:
    if "xlsx" in formats:
        from auditor.report.workbook.write import to_workbook

        made.files["report.xlsx"] = to_workbook(index, page.summary())
    if "docx" in formats:
        from auditor.report.word.write import to_word

        made.files["report.docx"], warnings = to_word(index, next(page.prints()))
        made.warnings += warnings
