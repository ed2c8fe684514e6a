import io
import json
import zipfile
from pathlib import Path
from shutil import which

import pytest
from bs4 import BeautifulSoup
from PIL import Image

import auditor
from auditor.report.documents import draw
from auditor.report.html import Page
from auditor.report.index import ReportIndex
from auditor.report.word import programs
from auditor.schema.report import parse_report
from auditor.wording import catalogue
from tests.helpers.audits import audit_counts, command, counted

docx = pytest.importorskip("docx")
needs_programs = pytest.mark.skipif(
    not (which("pandoc") and which("rsvg-convert")), reason="pandoc or rsvg-convert is missing"
)
RELEASED = Path(__file__).parents[1] / "fixtures" / "report_v1"
AWKWARD = ["*a* _b_", "$x$ & \\y", "<b>c</b>", "https://example.org", "1. d--e 'f'"]


def text_of(document):
    """In the order in which it is read, tables and all."""
    return " ".join(" ".join(p.text for p in document.element.body.xpath(".//w:p")).split())


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    return auditor.Report.load(RELEASED).save(folder, formats=["xlsx", "docx"])


@pytest.fixture(scope="module")
def both(pack):
    index = ReportIndex(auditor.Report.load(pack).data, catalogue())
    page = BeautifulSoup(next(Page(index, None).prints()), "html.parser")
    return docx.Document(pack / "report.docx"), page.body


@needs_programs
def test_it_has_every_word_of_the_printed_page(both):
    document, page = both
    assert "".join(text_of(document).split()) == "".join(page.get_text().split())
    cells = {" ".join(cell.text.split()) for t in document.tables for cell in t._cells}
    with_small_print = page.select("td:has(small)")
    assert len(with_small_print) > 20
    assert cells >= {" ".join(cell.get_text().split()) for cell in with_small_print}


@needs_programs
def test_headings_lists_and_tables_are_real(both):
    document, page = both
    for tag, style in [("h1", "Title"), ("h2", "Heading 1"), ("h3", "Heading 2")]:
        styled = [p.text.split() for p in document.paragraphs if p.style.name == style]
        assert styled == [heading.get_text().split() for heading in page.select(tag)]
    body = document.element.body
    assert len(body.xpath(".//w:numPr")) == len(page.select("li")) > 5
    assert len(body.xpath(".//w:tblHeader")) == len(page.select("thead")) > 5
    assert not body.xpath("w:tbl[following-sibling::*[self::w:p or self::w:tbl][1][self::w:tbl]]")
    [contents] = [p for p in document.paragraphs if p.text == "Contents"]
    assert contents.paragraph_format.page_break_before
    targets = set(body.xpath(".//w:bookmarkStart/@w:name"))
    assert set() < set(body.xpath(".//w:hyperlink/@w:anchor")) <= targets


@needs_programs
def test_each_chart_is_a_described_picture_within_the_margins(both, pack):
    document, page = both
    described = document.element.body.xpath(".//wp:docPr/@descr")
    assert [text.split() for text in described] == [i["alt"].split() for i in page.select("img")]
    section = document.sections[0]
    room = section.page_width - section.left_margin - section.right_margin
    assert all(room / 4 < picture.width <= room for picture in document.inline_shapes)
    parts = zipfile.ZipFile(pack / "report.docx")
    pictures = [Image.open(parts.open(name)) for name in parts.namelist() if "/media/" in name]
    assert pictures and all(p.format == "PNG" for p in pictures)
    assert all(picture.convert("L").getextrema()[0] < 100 for picture in pictures)


@needs_programs
@pytest.mark.parametrize("name", ["report.xlsx", "report.docx"])
def test_verify_covers_the_file(pack, name):
    assert name in json.loads((pack / "manifest.json").read_bytes())["outputs"]
    assert command("verify", pack).exit_code == 0
    original = (pack / name).read_bytes()
    (pack / name).write_bytes(original + b" ")
    result = command("verify", pack)
    (pack / name).write_bytes(original)
    assert result.exit_code != 0 and name in result.output


@needs_programs
def test_users_text_stays_text_and_a_report_gives_one_file():
    table = counted(A=(90, 100), **dict.fromkeys(AWKWARD, (30, 100)))
    look = {"introduction": "# One\n- two", "paper": "Letter", "sections": ["outcomes"]}
    report = parse_report(audit_counts(table, report=look))
    made, again = (draw(report, ["docx"], None).files["report.docx"] for _ in range(2))
    assert made == again
    document = docx.Document(io.BytesIO(made))
    names = {row.cells[0].text for table in document.tables for row in table.rows}
    assert names >= set(AWKWARD)
    assert "# One\n- two" in [paragraph.text for paragraph in document.paragraphs]
    assert not any(link.is_external for link in document.part.rels.values())
    assert document.sections[0].page_height.inches == 11


@needs_programs
def test_own_templates_take_effect_and_no_file_that_they_name_is_read(tmp_path):
    Image.new("RGB", (9, 9)).save(picture := tmp_path / "private.png")
    (secret := tmp_path / "private.html").write_text("<p>Not for the pack</p>")
    (sections := tmp_path / "templates" / "sections").mkdir(parents=True)
    (sections / "sign_off.html").write_text(
        f'<p>Ours.</p><img src="{picture}" alt="Private"><iframe src="{secret}"></iframe>'
    )
    look = {"sections": ["sign_off"]}
    report = parse_report(audit_counts(counted(A=(90, 100), B=(30, 100)), report=look))
    made = draw(report, ["docx"], sections.parent)
    document = docx.Document(io.BytesIO(made.files["report.docx"]))
    assert text_of(document).endswith("Ours.")
    assert "Private" not in document.element.body.xpath(".//wp:docPr/@descr")
    assert ["private.png" in warning for warning in made.warnings] == [True]


def test_a_missing_program_is_named_before_the_config_is_read(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "which", lambda name: name != "pandoc")
    result = command("run", tmp_path / "none.yaml", "--format", "docx", "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "docx needs pandoc. Run `apt install pandoc" in " ".join(result.output.split())
