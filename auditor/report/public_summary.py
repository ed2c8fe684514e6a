"""Local Law 144's public summary as a document of its own, with none of the report's findings."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from auditor.report.documents import Documents
from auditor.report.html import Medium, css_content, page_environment
from auditor.report.index import ReportIndex
from auditor.report.jinja import blamed_on
from auditor.report.pdf import to_pdf
from auditor.report.sections.public_summary import build
from auditor.wording import printable

STEM = "public-summary"


def add_public_summary(
    made: Documents, index: ReportIndex, formats: Collection[str], overrides: Path | None
) -> None:
    """Beside the report's own documents, if the rulebook asks for one."""
    if (view := build(index)) is None:
        return

    def page(medium: Medium) -> str:
        shown = {"index": index, "look": index.data.config.report, "logo": index.data.logo}
        with blamed_on(overrides):
            template = page_environment(overrides, index.say).get_template("public_summary.html")
            css = partial(css_content, index.say)
            return printable(template.render(shown, s=view, medium=medium, css_content=css))

    if "html" in formats:
        made.files[f"{STEM}.html"] = page("screen").encode()
    if "report.pdf" in made.files:
        made.files[f"{STEM}.pdf"], warnings = to_pdf([page("print")])
        made.warnings += [warning for warning in warnings if warning not in made.warnings]
