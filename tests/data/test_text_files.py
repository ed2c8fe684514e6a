"""CSV and TSV files as people save them."""

import gzip
import tempfile

import pytest

from auditor.config.data import Data
from auditor.data import open_table, spool
from auditor.data.readers import csv
from auditor.schema.notes import Note
from tests.helpers.tables import csv_table, everything, read, refusal

HEADER = "sex,city,income\n"
ROWS = "F,Zürich,1200.5\nM,São Paulo,\nF,Zürich,31000\nM,Köln,7.25\n"
CLEAN = HEADER + ROWS
EXPECTED = {
    "sex": ["F", "M", "F", "M"],
    "city": ["Zürich", "São Paulo", "Zürich", "Köln"],
    "income": [1200.5, None, 31000, 7.25],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("31000", "31.000"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"').replace("31000", '"31,000"'),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": 'Applicants, "final"\n\n' + CLEAN,
    "padded title": "Applicants,,\nExported,2024-01-31,\n,,\n" + CLEAN,
    "title of two lines": '"Applicants\nby city"\n' + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\nM", "\n\n  \n,,\nM") + '"","",""\n\x1a',
    "separator after every row": CLEAN.replace("\n", ",\n"),
    "separator after data rows": HEADER + ROWS.replace("\n", ",\n"),
    "separator after the header": HEADER.replace("\n", ",\n") + ROWS,
    "spaces": CLEAN.replace(",", ", "),
    "spaces and quotes": CLEAN.replace(",Zürich", ',   "Zürich"'),
    "header case": " SEX ,City,income \n" + ROWS,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "unnamed index": "," + HEADER + "".join(f"{n},{r}\n" for n, r in enumerate(ROWS.splitlines())),
    "gzip": gzip.compress(CLEAN.encode()),
    **{e: CLEAN.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")},
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_saved_forms_read_like_the_clean_file(tmp_path, content):
    assert read(csv_table(tmp_path, content), only=EXPECTED) == EXPECTED


def test_what_was_skipped_or_assumed_is_noted(tmp_path):
    assert not everything(csv_table(tmp_path, CLEAN)).notes
    messy = "Applicants\n" + EUROPEAN.replace("\nM", "\n\nM")
    assert everything(csv_table(tmp_path, messy.encode("cp1252"))).notes == [
        Note("title_rows_skipped", count=1),
        Note("blank_rows_skipped", count=2),
        Note("text_encoding", details={"encoding": "cp1252"}),
        Note("decimal_comma", "income"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "people.csv is empty"),
        (HEADER + "\n", "no data rows"),
        (ROWS, "no header row"),
        (CLEAN + "F,Bern\n", "line 6: expected 3 cells but found 2"),
        (CLEAN + "F,Bern,1,5\n", "line 6: expected 3 cells but found 4"),
        (CLEAN + "F,Paris,Texas,\n", "line 6: expected 3 cells but found 4"),
        (HEADER + ROWS.replace("\n", ",\n") + "F,Bern,1,5\n", "line 6: expected 3 cells"),
        (CLEAN + 'F,Bern,"1\nM,Bern,2\n', "line 6: a quoted cell is not closed"),
        (CLEAN + 'F,"Bern,1\nM,Bern,2\n', "line 6: a quoted cell is not closed"),
        ("Title\n\n" + CLEAN + '\nF,"Bad\nEms",1\nM,Bern,lots\n', "line 11, column 'income'"),
        (CLEAN.replace("city", "sex"), "'sex' more than once, as columns 1 and 2"),
        (CLEAN + "Total,,1\n", "line 6 looks like a totals row"),
        (HEADER + "Grand total,,1\n" + ROWS, "line 2 looks like a totals row"),
        (CLEAN + "Subtotal,,1\n" + ROWS + "Subtotal,,2\n" + ROWS, "line 6 looks like a totals"),
        (CLEAN + "Source: our records,,\n", "line 6 looks like a footnote"),
        (CLEAN + CLEAN, "line 6 looks like the header again"),
        (gzip.compress(CLEAN.encode())[:-20], "people.csv cannot be read"),
        (b"\x89PNG\r\n" + bytes(range(256)), "not a CSV, Excel or Parquet file"),
        (",".join(["c"] * 10_001) + "\n", "10,001 columns; the limit is 10,000"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_is_refused(tmp_path, content, message):
    assert message in refusal(csv_table(tmp_path, content))


def test_totals_are_found_in_a_column_that_is_not_wanted(tmp_path):
    path = csv_table(tmp_path, "id,sex,hired\n1,F,1\n2,M,0\n3,F,1\nTotal,,2\n")
    assert "line 5 looks like a totals row" in refusal(path, "label", ["sex", "hired"])


def test_margins_in_a_table_of_counts_are_refused(tmp_path):
    rows = "A,F,5\nA,M,7\nA,Total,12\nB,F,1\nB,M,2\nB,Total,3\n"
    path = csv_table(tmp_path, "department,sex,n\n" + rows)
    assert "line 4 looks like a totals row" in refusal(path, count="n")


def test_total_can_be_a_label(tmp_path):
    path = csv_table(tmp_path, "disability,pay\nTotal,\nPartial,\nTotal,3\nPartial,4\nTotal,9\n")
    assert read(path)["disability"] == ["Total", "Partial", "Total", "Partial", "Total"]


def test_columns_named_by_numbers(tmp_path):
    assert read(csv_table(tmp_path, "0,1\n5,6\n7,8\n")) == {"0": [5, 7], "1": [6, 8]}
    assert read(csv_table(tmp_path, "sex,2023,2024\nF,1,2\nF,3,4\n"))["2024"] == [2, 4]


def test_mess_in_unused_columns_stops_nothing(tmp_path):
    content = 'x,x,city,,note\n1,a,Zürich,,5" nail\nb,2,Köln,9,BAD\n'.encode()
    path = csv_table(tmp_path, content.replace(b"BAD", b"\xff"))
    assert read(path, only=["city"]) == {"city": ["Zürich", "Köln"]}
    assert "line 3, column 'note': the text's encoding" in refusal(path, only=["note"])


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["£10k–£20k", "Don’t know", "< 5 €"]),
        ("cp1252", ["Tromsø", "Não", "à"]),
        ("cp1250", ["Łódź", "Kraków", "Mężczyzna"]),
        ("cp1253", ["Άνδρας", "Γυναίκα"]),
    ],
)
def test_windows_encodings(tmp_path, encoding, labels):
    content = "x,n\n" + "".join(f"{label},1\n" for label in labels)
    assert read(csv_table(tmp_path, content.encode(encoding)))["x"] == labels


@pytest.mark.parametrize(("encoding", "label"), [("gb18030", "男"), ("cp1254", "Kadın")])
def test_an_unclear_encoding_is_not_guessed(tmp_path, encoding, label):
    path = csv_table(tmp_path, f"x,n\n{label},1\n".encode(encoding))
    assert "data.encoding" in refusal(path)
    assert read(path, encoding=encoding)["x"] == [label]
    assert "'base64' is not a text encoding" in refusal(path, encoding="base64")


def test_a_file_name_is_not_a_pattern(tmp_path):
    csv_table(tmp_path, HEADER + "X,Bern,1\n", "a1.csv")
    for name in ("a*.csv", "a[1].csv", "it's.xls"):
        assert read(csv_table(tmp_path, CLEAN, name)) == EXPECTED
    assert "Did you mean 'a1.csv'?" in refusal(tmp_path / "a11.csv")


def test_blocks_may_end_within_a_quoted_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(csv, "BLOCK_CHARACTERS", 30)
    rows = "".join(f'{n},"one\n{n},two\nthree"\n' for n in range(20))
    path = csv_table(tmp_path, "n,note\n" + rows)
    assert read(path) == {"n": list(range(20)), "note": [f"one {n},two three" for n in range(20)]}
    assert open_table(path, Data()).locate(19) == "people.csv, line 59"
    assert "line 62: expected 2" in refusal(csv_table(tmp_path, f"n,note\n{rows}1,2,3\n"))


def test_the_file_is_parsed_once_into_a_file_with_no_name(tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1)
    path = csv_table(tmp_path, CLEAN)
    dataset = everything(path)
    path.unlink()
    assert dataset.partitions[0].read(["city"])["city"].tolist() == EXPECTED["city"]
    assert not list(scratch.iterdir())


def test_public_files(public_data):
    bank = read(public_data / "bank.csv", only=["y", "pdays"])
    assert (bank["y"].count("yes"), bank["pdays"].count(-1)) == (521, 3705)
    cars = read(public_data / "automobile.csv")
    assert (cars["normalized_losses"].count(None), cars["num_of_doors"].count("?")) == (41, 2)
    adult = read(public_data / "adult.csv", only=["workclass", "sex"])
    assert (adult["workclass"].count(None), adult["sex"].count("Female")) == (2799, 16192)
    assert "no header row" in refusal(public_data / "adult.data")
    assert "no header row" in refusal(public_data / "adult.test")


def test_duckdb_fetches_no_extensions(tmp_path, monkeypatch):
    parse, seen = csv.DelimitedText._parse, []

    def watched(self, database, *block):
        query = "select value from duckdb_settings() where name like 'auto%_known_extensions'"
        seen.extend(database.sql(query).fetchall())
        return parse(self, database, *block)

    monkeypatch.setattr(csv.DelimitedText, "_parse", watched)
    everything(csv_table(tmp_path, CLEAN))
    assert seen == [("false",), ("false",)]
