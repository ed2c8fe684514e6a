"""The print page as a tagged, archival PDF."""

import contextlib
import io
import logging
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from auditor.errors import InputError
from auditor.report.pdf_tuning import serialise_once, tune_weasyprint
from auditor.resources import TEMPLATES

ARCHIVAL = {"pdf_variant": "pdf/a-3a"}
AFTER_PAGE_ONE = "contents"


class NoPangoError(InputError):
    """WeasyPrint's system library is missing, which costs the PDF and nothing else."""


def load_weasyprint() -> ModuleType:
    try:
        # It prints its own advice before it raises.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise NoPangoError(
            "The PDF needs Pango. Install it with `apt install libpango-1.0-0 libpangoft2-1.0-0 "
            "libharfbuzz-subset0` (Debian, Ubuntu), `dnf install pango` (Fedora) or `brew install "
            "pango` (macOS), or leave the PDF out with `--format html`."
        ) from None
    tune_weasyprint()
    return weasyprint


class _Complaints(logging.Handler):
    """WeasyPrint only logs what it leaves out of a document."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def _declare_accessible(metadata: Any) -> None:
    """WeasyPrint names one standard at a time, although its tagged PDF/A meets PDF/UA as well."""
    archival, end = metadata.generate_rdf_metadata, b"</rdf:RDF>"
    both = (TEMPLATES / "pdf_ua.xml").read_bytes() + end
    metadata.generate_rdf_metadata = lambda *standard: archival(*standard).replace(end, both)


def to_pdf(pages: Iterable[str]) -> tuple[bytes, list[str]]:
    """The PDF of the first of these whose page one is one page, and warnings of what it lacks."""
    weasyprint = load_weasyprint()
    complaints = _Complaints()
    weasyprint.LOGGER.addHandler(complaints)
    try:
        only_inline = weasyprint.URLFetcher(allowed_protocols={"data"})
        for page in pages:
            document = weasyprint.HTML(string=page, url_fetcher=only_inline).render(**ARCHIVAL)
            starts = (n for n, laid in enumerate(document.pages) if AFTER_PAGE_ONE in laid.anchors)
            if next(starts, 0) <= 1:
                break
        _declare_accessible(document.metadata)
        pdf = document.write_pdf(finisher=serialise_once, **ARCHIVAL)
    finally:
        weasyprint.LOGGER.removeHandler(complaints)
    warnings = [
        f"The PDF lacks something that the page refers to: {message:.200}"
        for message in complaints.messages
        if message.startswith(("Failed to", "Relative URI"))
    ]
    if any(".notdef" in message for message in complaints.messages):
        warnings.append(
            "No installed font has some of the characters in the labels, so the PDF shows boxes "
            "for them. Install one that does (such as fonts-noto-cjk) and run `auditor render`."
        )
    return pdf, list(dict.fromkeys(warnings))
