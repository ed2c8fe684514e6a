import io
import zipfile
from dataclasses import dataclass, field, replace

import openpyxl
import pytest
from bs4 import BeautifulSoup

import auditor
from auditor.errors import InputError
from auditor.report.csv_export import csv_tables
from auditor.report.documents import draw
from auditor.report.workbook import write
from auditor.schema.base import Interval
from auditor.schema.report import ReportData, parse_report
from auditor.schema.review import DispositionState, Review
from tests.helpers.audits import audit_counts, counted

AWKWARD = ["=1+1", "@SUM(A1)", "007", "1e5", "https://example.org", "<r>a & b</r>", "flagged"]


def workbook_bytes(report):
    return draw(report, ["xlsx"], None).files["report.xlsx"]


def opened(report):
    return openpyxl.load_workbook(io.BytesIO(workbook_bytes(report)))


def rows(sheet):
    heads, *body = sheet.iter_rows(min_row=2)
    return [{head.value: cell for head, cell in zip(heads, row, strict=True)} for row in body]


def row_with(sheet, **wanted):
    [found] = [row for row in rows(sheet) if all(row[k].value == v for k, v in wanted.items())]
    return found


@pytest.fixture(scope="module")
def small():
    table = counted(A=(600, 1000), B=(300, 1000), C=(590, 1000), D=(47_976, 100_000))
    look = {"words": {"selected": "hired"}}
    return parse_report(audit_counts(table, {"reference": "A"}, report=look))


@pytest.fixture(scope="module")
def book(small):
    return opened(small)


@pytest.fixture(scope="module")
def full(demo):
    report = auditor.Report.load(demo).data
    return report, opened(report)


def test_rates_are_numbers_shown_as_per_cent_under_the_user_s_word(book):
    row = row_with(book["Groups"], Group="B")
    assert (row["Share hired"].value, row["Share hired"].number_format) == (0.3, "0.0%")
    assert (row["Hired"].value, row["Rows"].number_format) == (300, "#,##0")
    assert row["Share hired, interval from"].value == pytest.approx(0.2724, abs=1e-4)  # Wilson
    assert row["Share hired, interval to"].number_format == "0.0%"
    assert row["Status of the impact ratio"].value == "■ Flagged"
    gap = row["Difference in rates"]
    assert (gap.value, gap.number_format.replace("\\", "")) == (-30, "#,##0.0 points")


def test_a_ratio_is_not_rounded_onto_its_threshold(book):
    group = row_with(book["Groups"], Group="D")["Impact ratio"]
    finding = row_with(book["Findings"], Group="D", Check="Impact ratio")["Value"]
    for cell in (group, finding):
        assert (cell.value, cell.number_format) == (0.7996, "#,##0.0000")


def test_only_a_raised_finding_is_said_to_be_a_gap(book):
    behind = row_with(book["Findings"], Group="B", Check="Impact ratio")
    assert behind["Finding"].value.startswith("B (group) is hired less often than A.")
    assert (behind["Status"].value, behind["Raised when"].value) == ("■ Flagged", "under 0.80")
    assert behind["Status"].row == 3
    level = row_with(book["Findings"], Group="C", Check="Impact ratio")
    assert level["Status"].value == "○ Within"
    assert (level["Finding"].value, level["Next step"].value) == ("The check raised nothing.", None)


def test_the_summary_says_what_page_one_says(full, demo):
    page = BeautifulSoup((demo / "report.html").read_text("utf-8"), "html.parser")
    said = [row[0] for row in full[1]["Summary"].values]
    sentences = page.select("#summary h1, #summary .concluded, #summary .scope")
    assert len(sentences) >= 4
    for sentence in sentences:
        assert " ".join(sentence.get_text().split()) in said
    assert not any(
        text.endswith(("·", "Evidence", "Cause", "Details")) for text in filter(None, said)
    )


def test_every_table_has_a_sheet_that_can_be_read(full):
    report, book = full
    assert book.sheetnames[:2] == ["Summary", "Findings"]
    tables = book.worksheets[1:]
    assert len(tables) == len(csv_tables(report)) + len(["Everyone"])
    assert book["Findings"].max_row - 2 == len(report.findings)
    linked = [row[0].hyperlink.location for row in book["Summary"].rows if row[0].hyperlink]
    assert [place.removesuffix("!A1").strip("'") for place in linked] == book.sheetnames[1:]
    for sheet in tables:
        assert sheet["A1"].value and sheet.freeze_panes.endswith("3")
        assert sheet.auto_filter.ref == sheet.dimensions.replace("A1", "A2")
        heads = [cell.value for cell in sheet[2]]
        assert len(set(heads)) == len(heads) and not any("_" in head for head in heads)
        for head, *cells in sheet.iter_cols(min_row=2, values_only=True):
            assert any(cell is not None for cell in cells), (sheet.title, head)


def test_an_accepted_finding_has_its_date_and_its_check_s_unit(small):
    accepted = DispositionState(
        "impact_ratio:group:b", "no_model", "Committee", 0.5, "2030-01-31", "accepted", limit=0.45
    )
    book = opened(replace(small, review=Review(dispositions=[accepted])))
    finding = row_with(book["Findings"], Group="B", Check="Impact ratio")
    assert finding["Accepted until"].value == "2030-01-31"
    [row] = rows(book["Acceptances"])
    assert (row["Reason"].value, row["State"].value) == ("no_model", "Accepted")
    assert row["Worst value accepted"].number_format == "#,##0.00"


def test_users_text_stays_text():
    table = counted(A=(90, 100), **dict.fromkeys(AWKWARD, (30, 100)))
    look = {"organisation": "=cmd|x", "words": {"selected": "=2+2"}}
    book = opened(parse_report(audit_counts(table, report=look)))
    assert {row["Group"].value for row in rows(book["Groups"])} == {"A", *AWKWARD}
    for sheet in book:
        for cell in (cell for row in sheet.rows for cell in row):
            assert cell.data_type != "f" and not (cell.hyperlink and cell.hyperlink.target)


@dataclass(frozen=True)
class Funnel:
    group: str
    pass_rate: float
    pass_rate_interval: Interval
    never_known: float | None = None


@dataclass(frozen=True, kw_only=True)
class WithFunnels(ReportData):
    funnels_whose_name_is_too_long_for_a_sheet: list[Funnel] = field(default_factory=list)


def test_a_new_list_of_records_becomes_a_sheet(small):
    funnels = [Funnel("B", 0.25, (0.2, 0.3))]
    report = WithFunnels(**vars(small), funnels_whose_name_is_too_long_for_a_sheet=funnels)
    [row] = rows(opened(report).worksheets[-1])
    assert {head: (cell.value, cell.number_format) for head, cell in row.items()} == {
        "Group": ("B", "General"),
        "Pass rate": (0.25, "0.0%"),
        "Pass rate, interval from": (0.2, "0.0%"),
        "Pass rate, interval to": (0.3, "0.0%"),
    }


def test_the_file_holds_the_audit_s_time_and_not_the_clock_s(small):
    old = replace(small, run=replace(small.run, time="2020-02-03T04:05:06+00:00"))
    made = workbook_bytes(old)
    assert made == workbook_bytes(old)
    parts = zipfile.ZipFile(io.BytesIO(made))
    assert parts.read("docProps/core.xml").count(b"2020-02-03T04:05:06Z") == 2
    assert {part.date_time[0] for part in parts.infolist()} == {1980}


def test_a_table_too_long_for_a_sheet_is_refused_and_never_cut(monkeypatch, tmp_path):
    monkeypatch.setattr(write, "MOST_ROWS", 4)
    with pytest.raises(InputError, match="“Findings” has more rows than a sheet can hold"):
        auditor.Report(audit_counts(counted(A=(6, 10), B=(3, 10)))).save(tmp_path, formats=["xlsx"])
