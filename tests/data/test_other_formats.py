"""Tables in memory, statistical packages' files, JSON Lines, archives, and what is only named."""

import gzip
import pickle
import sqlite3
import zipfile
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import feather

from auditor.config.data import Data
from auditor.data import open_table
from auditor.schema.notes import Note
from tests.helpers.tables import csv_table, everything, read, refusal

EXPECTED = {"sex": ["F", "M", None, "F"], "income": [1.5, None, 3, 4], "hired": [1, 0, 1, 1]}
FRAME = pd.DataFrame(EXPECTED)
TABLE = pa.table(EXPECTED)

IN_MEMORY = {
    "arrow": lambda: TABLE,
    "chunks": lambda: pa.concat_tables([TABLE[:1], TABLE[1:]]),
    "stream": lambda: TABLE.to_reader(2),
    "batch": lambda: TABLE.to_batches()[0],
    "polars": lambda: pl.DataFrame(EXPECTED),
    "lazy": lambda: pl.LazyFrame(EXPECTED),
    "categorical": lambda: pl.DataFrame(EXPECTED).cast({"sex": pl.Categorical}),
    "enum": lambda: pl.DataFrame(EXPECTED).cast({"sex": pl.Enum(["M", "X", "F"])}),
}


@pytest.mark.parametrize("make", IN_MEMORY.values(), ids=IN_MEMORY)
def test_tables_in_memory(make):
    assert read(make()) == EXPECTED
    assert read(make(), where={"sex": "F"})["income"] == [1.5, 4]
    assert len(open_table(make(), Data()).selection.source.checksum()) == 64


def test_typed_sources_tell_the_type_that_pandas_would_give(tmp_path):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["b", "a"], ["b", "c", "a"], ordered=True),
            "children": pd.array([1, None], "Int64"),
            "seen": pd.to_datetime(["2027-01-01", "2027-01-02"]).tz_localize("Asia/Tokyo"),
        },
        index=pd.Index([7, 3], name="id"),
    )
    frame.to_parquet(tmp_path / "t.parquet")
    for given in (frame, pa.table(frame), tmp_path / "t.parquet"):
        source = open_table(given, Data()).selection.source
        assert {n: source.stored(n).dtype for n in source.header} == dict(
            frame.reset_index().dtypes
        )


@pytest.mark.parametrize("given", [[1, 2], {"a": [1]}, pa.chunked_array([[1]]), FRAME.to_numpy()])
def test_what_is_not_a_table(given):
    assert "is not a table" in refusal(given)


@pytest.mark.parametrize("kind", ["dta", "sav", "xport"])
def test_statistical_files_whatever_their_name(tmp_path, kind):
    getattr(pyreadstat, f"write_{kind}")(FRAME, tmp_path / "people.dat")
    assert read(tmp_path / "people.dat") == EXPECTED
    (tmp_path / "cut.dat").write_bytes((tmp_path / "people.dat").read_bytes()[:200])
    assert "cannot be read" in refusal(tmp_path / "cut.dat")


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_value_labels_stand_for_codes(tmp_path, kind):
    path = tmp_path / f"people.{kind}"
    frame = pd.DataFrame({"sex": [1, 2, None], "age": [30, 99, 41], "day": [date(2027, 5, 1)] * 3})
    labels = {"sex": {1: "Male", 2: "Female"}, "age": {99: "Refused"}}
    getattr(pyreadstat, f"write_{kind}")(frame, path, variable_value_labels=labels)
    assert read(path, only=["sex", "age"]) == {"sex": ["Male", "Female", None], "age": [30, 99, 41]}
    assert read(path, "label", ["day"])["day"] == ["2027-05-01"] * 3
    assert everything(path).notes == [Note("value_labels_read", "sex")]
    assert read(path, value_labels=False)["sex"] == [1, 2, None]


def test_json_lines(tmp_path):
    lines = FRAME.to_json(orient="records", lines=True)
    assert read(csv_table(tmp_path, lines)) == EXPECTED
    assert read(csv_table(tmp_path, gzip.compress(lines.encode()))) == EXPECTED
    uneven = '{"a": 1}\n\n{"a": "2.5", "b": "x", "c": [1]}\n{"a": "lots"}\n'
    path = csv_table(tmp_path, uneven, "log.jsonl")
    assert read(path, only=["b"]) == {"b": [None, "x", None]}
    assert "log.jsonl, line 4, column 'a'" in refusal(path, "number", ["a"])
    assert "column 'c' holds lists" in refusal(path)


def test_a_zipped_csv(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/people.csv", FRAME.to_csv(index=False))
        archive.writestr("__MACOSX/export/._people.csv", "x")
        archive.writestr("export/README.txt", "Exported nightly.")
    assert read(path) == EXPECTED
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", "a\n1\n")
    assert "zip archive of 3 files" in refusal(path)


@pytest.mark.parametrize("name", ["PAR1", "FEA1", "ORC", "[id]", "<25"])
def test_a_columns_name_is_not_a_formats_mark(tmp_path, name):
    assert read(csv_table(tmp_path, f"{name}\tb\n1\t2\n")) == {name: [1], "b": [2]}


def test_other_formats_are_named(tmp_path):
    path = tmp_path / "export.xls"
    writers = {
        "HTML": lambda: path.write_text(FRAME.to_html(), "utf-16"),
        "ARFF": lambda: path.write_text("% German credit\n@RELATION credit\n@data\n1,2"),
        "XML": lambda: path.write_text('<?xml version="1.0"?><Workbook/>'),
        "JSON": lambda: FRAME.to_json(path, orient="records"),
        "Feather": lambda: feather.write_feather(TABLE, path),
        "Python pickle": lambda: path.write_bytes(pickle.dumps(EXPECTED)),
        "SQLite": lambda: sqlite3.connect(path).execute("create table t (a)").connection.close(),
    }
    for name, write in writers.items():
        write()
        assert f"export.xls is in {name}" in refusal(path)
        path.unlink()
