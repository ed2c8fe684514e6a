"""Workbooks, and Parquet files and folders."""

import pickle
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from auditor.data import table
from auditor.errors import InputError
from auditor.schema.notes import Note
from tests.helpers.tables import everything, read, refusal, save

PEOPLE = [["sex", "income"], ["F", 1.5], ["M", "#N/A"], ["F", "2.5"]]
EXPECTED = {"sex": ["F", "M", "F"], "income": [1.5, None, 2.5]}


def workbook(folder, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(folder / "people.xlsx")
    return folder / "people.xlsx"


def test_a_table_away_from_the_corner(tmp_path):
    rows = [[], [None, "Applicants"], [], *([None, *row] for row in PEOPLE)]
    assert read(workbook(tmp_path, "B2:C2", data=rows)) == EXPECTED
    path = workbook(tmp_path, data=[*rows, [], [None, "M", "#DIV/0!"]])
    assert "people.xlsx, row 9, column 'income': '#DIV/0!'" in refusal(path, "number", ["income"])
    path = workbook(tmp_path, "B5:B6", data=rows)
    assert "row 5, column 'sex': the cell is merged" in refusal(path)


def test_choosing_the_sheet(tmp_path):
    path = workbook(tmp_path, cover=[["Applicants"], ["Internal"]], empty=[], data=PEOPLE)
    assert read(path) == EXPECTED
    assert Note("sheet_read", details={"sheet": "data"}) in everything(path).notes

    path = workbook(tmp_path, glossary=[["name", "meaning"], ["sex", "as stated"]], data=PEOPLE)
    assert read(path, score={"column": "income", "better": "higher"}) == EXPECTED

    path = workbook(tmp_path, spring=PEOPLE[:2], autumn=PEOPLE)
    assert "several sheets with data: 'spring', 'autumn'. Set `data.sheet`" in refusal(path)
    assert read(path, sheet="Autumn") == EXPECTED
    assert "Did you mean 'autumn'?" in refusal(path, sheet="autum")


@pytest.mark.parametrize("form", ["xlsx", "parquet"])
def test_a_damaged_file_gets_a_message(tmp_path, form):
    path = save(pd.DataFrame(EXPECTED), form, tmp_path)
    path.write_bytes(path.read_bytes()[:-30])
    assert refusal(path).startswith(path.name)
    assert "cannot be read" in refusal(path)


def test_parquet_types(tmp_path):
    path = tmp_path / "types.parquet"
    columns = {
        "a.b": pa.array([0.1, None], pa.float32()),
        "a": [Decimal("0.30"), Decimal("1.234")],
        "view": pa.array(["x", None], pa.string_view()),
        "bytes": [b"x", "é".encode()],
        "nothing": pa.nulls(2),
        "nested": [[1], [2]],
    }
    pq.write_table(pa.table(columns), path)
    assert read(path, only=list(columns)[:-1], decimal=",") == {
        "a.b": [float(np.float32(0.1)), None],
        "a": [0.3, 1.234],
        "view": ["x", None],
        "bytes": ["x", "é"],
        "nothing": [None, None],
    }
    assert "column 'nested' holds list" in refusal(path)


def test_a_folder_with_columns_in_its_names(tmp_path):
    for name, x in [("zip=01/part-10", 2), ("zip=01/part-2", 1), ("zip=a%2Fb/0", 3)]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pq.write_table(pa.table({"x": [x]}), tmp_path / f"{name}.parquet")
    (tmp_path / "zip=__HIVE_DEFAULT_PARTITION__").mkdir()
    pq.write_table(pa.table({"x": [0.5]}), tmp_path / "zip=__HIVE_DEFAULT_PARTITION__/000000_0")
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / "README.txt").write_text("Exported nightly.")
    assert read(tmp_path) == {"x": [1, 2, 0.5, 3], "zip": ["01", "01", None, "a/b"]}
    assert read(tmp_path, only=["zip"]) == {"zip": ["01", "01", None, "a/b"]}

    pq.write_table(pa.table({"y": [1]}), tmp_path / "zip=01/part-11.parquet")
    assert "part-11.parquet lacks column 'x'" in refusal(tmp_path)
    (tmp_path / "_delta_log").mkdir()
    assert "also hold deleted rows" in refusal(tmp_path)


@pytest.mark.parametrize("group_rows", [7, 100, 130, 1000])
def test_partitions_travel_and_are_read_in_any_order(tmp_path, monkeypatch, group_rows):
    monkeypatch.setattr(table, "PARTITION_ROWS", 100)
    frame = pd.DataFrame({"x": np.arange(1000.0), "label": pd.Categorical(list("abcde") * 200)})
    frame.to_parquet(tmp_path / "people.parquet", row_group_size=group_rows)
    dataset = everything(tmp_path / "people.parquet")
    starts = [*(part.first_row for part in dataset.partitions), 1000]
    assert max(np.diff(starts)) <= 100
    for index in np.random.default_rng(0).permutation(len(dataset.partitions)):
        sent = pickle.dumps(dataset.partitions[index])
        assert len(sent) < 1500
        expected = frame[starts[index] : starts[index + 1]]
        for keys in (["x"], ["label", "x"]):
            assert pickle.loads(sent).read(keys).to_dict("list") == expected[keys].to_dict("list")


def test_one_giant_row_group_is_decoded_once_a_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "PARTITION_ROWS", 10)
    dataset = everything(save(pd.DataFrame({"x": range(100)}), "parquet", tmp_path))
    opened, open_file = [], pq.ParquetFile
    monkeypatch.setattr(pq, "ParquetFile", lambda *a, **k: opened.append(a) or open_file(*a, **k))
    assert [part.read(["x"])["x"][0] for part in dataset.partitions] == list(range(0, 100, 10))
    assert len(opened) == 1


def test_a_file_replaced_during_the_audit(tmp_path):
    dataset = everything(save(pd.DataFrame({"x": range(9)}), "parquet", tmp_path))
    save(pd.DataFrame({"x": range(99)}), "parquet", tmp_path)
    with pytest.raises(InputError, match="changed during the audit"):
        dataset.partitions[0].read(["x"])


def test_hidden_rows_are_read_and_mentioned(tmp_path):
    path = workbook(tmp_path, cover=[["Applicants"]], data=[["Title"], *PEOPLE])
    book = openpyxl.load_workbook(path)
    for row in (1, 3, 5, 9):
        book["data"].row_dimensions[row].hidden = True
    book.save(path)
    assert read(path) == EXPECTED
    assert Note("hidden_rows_read", count=2) in everything(path).notes


def test_a_sheets_footer(tmp_path):
    path = workbook(tmp_path, data=[*PEOPLE, ["Total", 4]])
    assert "row 5 looks like a totals row" in refusal(path)
    assert read(path, footer=1) == EXPECTED


def test_linked_partitions(tmp_path):
    for x, folder in enumerate(["table/year=1", "archive"]):
        (tmp_path / folder).mkdir(parents=True)
        pq.write_table(pa.table({"x": [x]}), tmp_path / folder / "part.parquet")
    (tmp_path / "table/year=2").symlink_to(tmp_path / "archive")
    assert read(tmp_path / "table") == {"x": [0, 1], "year": [1, 2]}
    for target, message in [("archive", "count twice"), ("table", "count twice"), ("gone", "nowh")]:
        (link := tmp_path / "table/year=3").symlink_to(tmp_path / target)
        assert message in refusal(tmp_path / "table")
        link.unlink()


@pytest.mark.parametrize("log", ["_delta_log/0.json", "metadata/v1.metadata.json"])
def test_part_of_a_table_with_a_log_is_refused(tmp_path, log):
    for name in (log, "data/year=1/part.parquet"):
        (tmp_path / "lake/table" / name).parent.mkdir(parents=True)
        pq.write_table(pa.table({"x": [1]}), tmp_path / "lake/table" / name)
    (tmp_path / "link").symlink_to(tmp_path / "lake/table/data")
    for part in ("lake", "link", "lake/table/data/year=1", "lake/table/data/year=1/part.parquet"):
        assert "also hold deleted rows" in refusal(tmp_path / part)
