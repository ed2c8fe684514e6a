"""CSV and TSV files as people save them."""

import bz2
import csv as stdlib_csv
import gzip
import io
import lzma
import random
import tempfile

import pytest

from auditor.config.data import Data
from auditor.data import open_table, spool
from auditor.data.readers import csv
from auditor.data.readers.formats import open_file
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
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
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
        (CLEAN + "Subtotal,,1\n" + ROWS + "Subtotal,,2\n", "line 11 looks like a totals"),
        (CLEAN + 'F,5" nail,"1\n', "line 6: a quoted cell is not closed"),
        (CLEAN + "Average,,10735.9\n", "line 6 looks like a totals row"),
        (CLEAN + 'F,"Bern,1\nM,"Bern",2\n', "line 6: a quoted cell is not closed"),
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
    monkeypatch.setattr(csv, "BLOCK_BYTES", 30)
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


def test_a_footer_is_skipped_or_declared_to_be_data(tmp_path, monkeypatch):
    monkeypatch.setattr(csv, "BLOCK_BYTES", 10)
    path = csv_table(tmp_path, CLEAN + "Total,,32207.75\n\nSource: our records\n,,\n")
    assert read(path, footer=2) == EXPECTED
    assert Note("footer_rows_skipped", count=2) in everything(path, footer=2).notes
    assert read(csv_table(tmp_path, CLEAN + "Total,,1\n"), footer=0)["sex"][-1] == "Total"


@pytest.mark.parametrize("word", ["Average", "Total", "All"])
def test_a_level_that_sounds_like_a_total(tmp_path, word):
    rows = f"Good,1\n{word},\nPoor,2\n" * 5 + f"{word},\n"
    if word != "Average":
        rows = rows.replace(",\n", ",0\n")
    assert read(csv_table(tmp_path, "history,arrears\n" + rows))["history"].count(word) == 6


def test_columns_with_the_same_name(tmp_path):
    path = csv_table(tmp_path, "age,sex,age,score,score\n30,F,30.0,1,7\n41,M,41,2,2\n")
    assert read(path, only=["age", "sex"]) == {"age": [30, 41], "sex": ["F", "M"]}
    assert everything(path, only=["age"]).notes == [Note("same_name_identical", "age", 2)]
    assert "`data.same_name: {score: 1}`" in refusal(path)
    assert read(path, same_name={"score": 1})["score"] == [1, 2]
    assert read(path, same_name={"Score": 2})["score"] == [7, 2]
    assert "does not have 'score' 3 times" in refusal(path, same_name={"score": 3})
    assert "does not have 'sex' 2 times" in refusal(path, same_name={"sex": 1})


def test_spaces_as_separators(tmp_path):
    expected = {"sex": ["F", "M", "F"], "city": ["Bad Ems", "Bern", "Bern"], "n": [1, 22, 3]}
    single = 'sex city n\nF "Bad Ems" 1\nM Bern 22\nF Bern 3\n'
    aligned = (
        ' sex  city        n\n F    "Bad Ems"   1 \n M    Bern       22\n F    Bern        3\n'
    )
    assert read(csv_table(tmp_path, single)) == read(csv_table(tmp_path, aligned)) == expected
    assert read(csv_table(tmp_path, single.replace("M Bern", "M ")))["city"][1] is None


@pytest.mark.parametrize("block_bytes", [1, 7, 64])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, block_bytes, encoding):
    monkeypatch.setattr(csv, "BLOCK_BYTES", block_bytes)
    content = ("Title\n" + CLEAN).replace("\n", "\r\n").encode(encoding)
    assert read(csv_table(tmp_path, content)) == EXPECTED


@pytest.mark.parametrize("block_bytes", [20, 300, 10**6])
def test_any_cell_that_pythons_csv_writes_is_read_back(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(csv, "BLOCK_BYTES", block_bytes)
    rng, pieces = random.Random(0), ["a", "é", " ", ",", '"', "\n", ";", "x y"]
    rows = [
        [str(n), *("".join(rng.choices(pieces, k=rng.randrange(4))) for _ in "ab")]
        for n in range(400)
    ]
    text = io.StringIO()
    stdlib_csv.writer(text).writerows([["n", "a", "b"], *rows])
    source = open_file(csv_table(tmp_path, text.getvalue()), Data(encoding="utf-8"))
    batches = [batch.columns.values() for batch in source.batches(["n", "a", "b"], 100)]
    assert [list(r) for b in batches for r in zip(*(c.to_pylist() for c in b), strict=True)] == rows


@pytest.mark.parametrize(
    "content",
    [
        "Jane Doe,jane@example.org,F,1\nJohn Roe,john@example.org,M,0\n",
        "Jane Doe,Atlantis,7\n" + "".join(f"P{n},Bern,{n}\n" for n in range(9)),
        "Jane Doe,Oak Lane\nJohn Roe,Elm Row\nAl Poe,Ash Way\n",
        "name,hired\nAl Poe,1\nJane Doe,1,0\n",
        "name,hired\nAl Poe,1\nA,0\nB,0\n1,Jane Doe\n",
        "<table><tr><td>Jane Doe</td><td>1</td></tr></table>",
        '[{"name": "Jane Doe", "hired": 1}]',
        '{"name": "Jane Doe", "hired": 1}\n{"name": "Jane Doe", \n',
    ],
)
def test_no_refusal_quotes_a_row(tmp_path, content):
    score = {"column": "hired", "better": "higher"}
    message = refusal(csv_table(tmp_path, content), "number", ["hired"], score=score)
    assert "Jane" not in message
    assert str(tmp_path) not in message
