"""Typing: the same cells give the same columns, whatever format they arrive in."""

import csv
import io
import math
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.config.data import Data
from auditor.data import open_table, table
from auditor.data.dataset import ColumnRequest
from auditor.data.readers import csv as csv_reader
from auditor.data.typing import infer
from auditor.errors import InputError
from auditor.schema.notes import Note
from auditor.wording import catalogue
from tests.helpers.tables import cells, csv_table, everything, read, refusal, save

FORMATS = ["frame", "csv", "xlsx", "parquet"]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(table, "PARTITION_ROWS", 10)
    monkeypatch.setattr(csv_reader, "BLOCK_BYTES", 100)


def column(values, kind="either", wanted=None, **options):
    source = pd.DataFrame({"x": pd.Series(values, dtype=object)})
    dataset = open_table(source, Data(**options)).read(
        {"x": ColumnRequest("x", kind, **(wanted or {}))}
    )
    return cells(dataset, ["x"])["x"], dataset.notes


@pytest.mark.parametrize("form", FORMATS)
def test_labels_that_look_like_something_else_stay_labels(tmp_path, form):
    labels = ["NA", "None", "N/A", "01234", "F", "no", "?", "nan", None]
    source = save(pd.DataFrame({"x": labels, "n": range(9)}), form, tmp_path)
    assert read(source, "label")["x"] == read(source)["x"] == labels


@pytest.mark.parametrize("form", FORMATS)
def test_codes_booleans_and_dates(tmp_path, form):
    frame = pd.DataFrame(
        {
            "code": [1, None, 2],
            "zip": ["02134", "90210", "10001"],
            "flag": [True, False, True],
            "day": pd.to_datetime(["2024-01-31 00:00", None, "2024-02-01 09:30"]),
        }
    )
    opened = open_table(save(frame, form, tmp_path), Data())
    wanted = {name: ColumnRequest(name, "either") for name in frame}
    wanted |= {
        "code label": ColumnRequest("code", "label"),
        "flag number": ColumnRequest("flag", "number"),
    }
    assert cells(opened.read(wanted), wanted) == {
        "code": [1.0, None, 2.0],
        "code label": ["1", None, "2"],
        "zip": ["02134", "90210", "10001"],
        "flag": ["True", "False", "True"],
        "flag number": [1.0, 0.0, 1.0],
        "day": [19753, None, 19754 + 9.5 / 24],
    }


def test_booleans_in_text():
    assert column(["TRUE", "false", "true"])[0] == ["True", "False", "True"]
    assert column(["TRUE", "false", " 1"], "number")[0] == [1, 0, 1]


def test_marks_among_numbers_are_missing_and_counted():
    values, notes = column(["1.5", "?", "n/a", "NA", "#N/A", " ", " 2 ", "NULL", "-inf"])
    assert values == [1.5, None, None, None, None, None, 2, None, -math.inf]
    assert notes == [Note("missing_markers", "x", 5)]


@pytest.mark.parametrize("kind", ["number", "label"])
@pytest.mark.parametrize(
    "values", [["-999", "7", "-999.0"], [-999.0, 7.0, -999], ["Refused", 7, -999]]
)
def test_declared_missing_values_however_they_are_stored(values, kind):
    found, notes = column(values, kind, missing=["-999", "refused"])
    assert found == [None, 7 if kind == "number" else "7", None]
    assert notes == [Note("declared_missing", "x", 2)]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1,5", "1.234"], [1.5, 1234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["0,125", "1,125"], [0.125, 1.125]),
        (["1\u00a0234,5", "−2,5e3"], [1234.5, -2500]),
        (["1'234.5", "12,34,567", "+.5"], [1234.5, 1234567, 0.5]),
    ],
)
def test_one_cell_settles_the_decimal_mark(written, numbers):
    assert column(written)[0] == numbers
    assert column(written[::-1])[0] == numbers[::-1]


def test_an_unproven_mark_needs_another_column_or_the_setting(tmp_path):
    path = csv_table(tmp_path, "sex;loan\nF;500\nM;1.234\n")
    assert "line 3, column 'loan': '1.234'" in refusal(path)
    assert "data.decimal" in refusal(path)
    assert read(path, decimal=",")["loan"] == [500, 1234]
    assert read(path, decimal=".")["loan"] == [500, 1.234]
    assert read(csv_table(tmp_path, "rate;loan\n0,5;500\n1;1.234\n"))["loan"] == [500, 1234]
    assert read(csv_table(tmp_path, "sex,loan\nF,500\nM,1.234\n"))["loan"] == [500, 1.234]
    assert "data.decimal" in refusal(csv_table(tmp_path, 'sex,loan\nF,500\nM,"1,234"\n'))


def test_conflicting_marks_are_refused(tmp_path):
    path = csv_table(tmp_path, "sex;x\nF;1.5\nM;2,5\n")
    assert "line 3, column 'x': '2,5' has a different decimal mark" in refusal(path)
    assert "line 2, column 'x': '1.5' does not fit `data.decimal" in refusal(path, decimal=",")


def test_a_decimal_comma_leaves_stored_numbers_alone():
    assert column([1.234, "1.234", "n/a"], decimal=",")[0] == [1.234, 1234, None]
    frame = pd.DataFrame({"x": [1.234, "1.234"], "y": ["0,5", "1"]})
    assert read(frame)["x"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("values", "row", "fix"),
    [
        ([1, 2, "X", 4], 3, "data.categorical"),
        ([*range(40), "-", "-"], 41, "data.missing"),
        ([*range(30), *["unknown"] * 20], 31, "data.missing"),
        ([*range(30), *["Exempt"] * 90], 31, "data.missing"),
        (["$5", "€7"], 2, "one unit"),
        (["12%", "0.07"], 1, "one unit"),
        ([f"{n}{'k' if n else 'M'}" for n in range(30)], 2, "one unit"),
    ],
)
def test_a_word_among_numbers_is_refused(values, row, fix):
    with pytest.raises(InputError, match=f"data row {row}, column 'x'.*{fix}"):
        column(values)


def test_codes_mixed_with_words_are_labels():
    assert column(["1", "2", "3+", "3+", "1"])[0] == ["1", "2", "3+", "3+", "1"]
    assert column(["18-25", "26-40"])[0] == ["18-25", "26-40"]


@pytest.mark.parametrize("form", FORMATS)
def test_the_last_row_can_change_a_whole_column(tmp_path, form, small_batches):
    frame = pd.DataFrame(
        {
            "group": ["1", "2"] * 30 + ["X"],
            "zip": ["10001"] * 60 + ["02134"],
            "loan": ["1.234"] * 60 + ["1,5"],
        }
    )
    opened = open_table(save(frame, form, tmp_path), Data())
    wanted = {name: ColumnRequest(name, "label" if name == "group" else "either") for name in frame}
    dataset = opened.read(wanted)
    assert len(dataset.partitions) > 5
    assert dataset.levels == {"group": ("1", "2", "X"), "zip": ("02134", "10001")}
    assert cells(dataset, wanted) == {**frame.to_dict("list"), "loan": [1234] * 60 + [1.5]}
    assert "column 'group': 'X' is not a number" in refusal(save(frame, form, tmp_path))


def test_spellings_merge_into_the_commonest():
    values, notes = column(["Female"] * 6 + ["female "] * 5 + [" FEMALE", "Male", "rare", "Rare"])
    assert values == ["Female"] * 12 + ["Male", "Rare", "Rare"]
    merges = [{"level": "Female", "spellings": ["female "]}]
    assert notes == [Note("spellings_merged", "x", 7, {"merges": merges})]


def test_spellings_that_differ_in_form_alone():
    spellings = ["São Paulo", "Sa\u0303o\u00a0Paulo", ">50K", ">50K", ">50K.", "Ｍ", "M", "M"]
    assert set(column(spellings)[0]) == {"São Paulo", ">50K", "M"}
    assert column(["1", "01", "1.0", "1.5"], "label")[0] == ["1", "01", "1", "1.5"]


def test_too_many_labels(monkeypatch):
    monkeypatch.setattr(infer, "MOST_LABELS", 3)
    assert len(column(list("abc"))[0]) == 3
    with pytest.raises(InputError, match="'x' has over 3 different labels"):
        column(list("abcd"))


def test_finding_a_column():
    opened = open_table(pd.DataFrame(columns=["Income ", "age", "Age", "x", "x"]), Data())
    assert [opened.find(name, "") for name in (" income", "age", "Age")] == ["Income", "age", "Age"]
    with pytest.raises(InputError, match=r"^a\.yaml: the DataFrame .* Did you mean 'Income'"):
        opened.find("incme", "a.yaml")


def test_any_dataframe_is_read_and_left_alone():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            ("a", 1): pd.array([True, None, False], "boolean"),
            "category": pd.Categorical(["b", None, "a"], ["unused", "b", "a"]),
            "mixed": np.array([1, "2.5", Decimal("0.1")], object),
            "dates": [date(2024, 1, 1), pd.NaT, datetime(2024, 1, 2)],
            "single": np.array([0.1, 1, np.nan], np.float32),
            "sparse": pd.arrays.SparseArray([0, 0, 2]),
            "bands": pd.cut([1, 5, 1], [0, 2, 9]),
            "double": [1.0, 2.0, 4.0],
            "big": np.array([2**64 - 1, 2**53 + 1, 0], np.uint64),
        },
        index=pd.Index(["z", "y", "z"], name="key"),
    )
    before = frame.copy(deep=True)
    assert read(frame) == {
        "0": [1, None, 3],
        "('a', 1)": ["True", None, "False"],
        "category": ["b", None, "a"],
        "mixed": [1, 2.5, 0.1],
        "dates": [19723, None, 19724],
        "single": [float(np.float32(0.1)), 1, None],
        "sparse": [0, 0, 2],
        "bands": ["(0, 2]", "(2, 9]", "(0, 2]"],
        "double": [1, 2, 4],
        "big": [float(2**64 - 1), float(2**53 + 1), 0],
        "key": ["z", "y", "z"],
    }
    as_labels = read(frame, "label")
    assert as_labels["big"] == [str(2**64 - 1), str(2**53 + 1), "0"]
    assert as_labels["single"] == ["0.1", "1", None]
    dataset = everything(frame)
    assert dataset.levels["category"] == ("a", "b")
    part = dataset.partitions[0].read(["double"])
    with pytest.raises(ValueError, match="read-only"):
        part.iloc[0, 0] = 9
    pd.testing.assert_frame_equal(frame, before)


def test_wide_tables_get_shorter_partitions(monkeypatch):
    monkeypatch.setattr(table, "PARTITION_CELLS", 100)
    dataset = everything(pd.DataFrame(np.ones((25, 10))))
    assert [part.first_row for part in dataset.partitions] == [0, 10, 20]


@pytest.mark.parametrize("form", FORMATS[1:])
def test_a_row_of_sums_is_refused(tmp_path, form):
    frame = pd.DataFrame({"income": [3, 5, 7, 9, 24], "sex": ["F", "M", "F", "M", None]})
    assert "totals row: column 'income'" in refusal(save(frame, form, tmp_path))
    frame.loc[4, "income"] = 25
    assert read(save(frame, form, tmp_path))["income"] == [3, 5, 7, 9, 25]


@pytest.mark.parametrize(
    "note",
    [
        Note("title_rows_skipped", count=7),
        Note("blank_rows_skipped", count=7),
        Note("sheet_read", details={"sheet": "7"}),
        Note("text_encoding", details={"encoding": "cp1257"}),
        Note("decimal_comma", "x7"),
        Note("missing_markers", "x", 7),
        Note("words_missing", "x", 7),
        Note("unit_read", "x7", details={"unit": "$"}),
        Note("dates_dmy", "x7"),
        Note("dates_mdy", "x7"),
        Note("short_years", "x", details={"first": "1957"}),
        Note("values_withheld", "x", 7),
        Note("spellings_merged_unlisted", "x", 7),
        Note("spellings_matched_unlisted", "x", 7),
        Note("spellings_matched", "x", 1, {"merges": [{"level": "a", "spellings": ["A7"]}]}),
        *(
            Note(f"reading_by_{by}", "x", None, {"setting": "7"})
            for by in ("model", "score", "decision")
        ),
        Note("declared_missing", "x", 7),
        Note("spellings_merged", "x", 1, {"merges": [{"level": "a", "spellings": ["A7"]}]}),
    ],
)
def test_each_note_has_a_sentence(note):
    assert "7" in catalogue().note(note)


LABELS = st.sampled_from(
    ["F", "M", "NA", "None", "no", "?", "a, b", 'say "hi"', "é;ü", "007", None]
)
# openpyxl writes 16 digits, so these have fewer.
NUMBERS = st.none() | st.integers(-(10**9), 10**9).map(lambda n: n / 1000)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(st.tuples(LABELS, NUMBERS, st.integers(0, 2), st.booleans()), min_size=1),
    order=st.permutations(["label", "number", "code", "flag"]),
)
def test_format_and_column_order_change_nothing(tmp_path_factory, rows, order):
    frame = pd.DataFrame(rows, columns=["label", "number", "code", "flag"])
    labels, numbers, codes, flags = map(list, zip(*rows, strict=True))
    expected = {
        "label": labels,
        "number": numbers,
        "code": list(map(str, codes)),
        "flag": list(map(str, flags)),
    }
    wanted = {
        name: ColumnRequest(name, "either" if name == "number" else "label") for name in order
    }
    folder = tmp_path_factory.mktemp("formats")
    for form in FORMATS:
        dataset = open_table(save(frame[order], form, folder), Data()).read(wanted)
        assert cells(dataset, wanted) == expected, form


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    numbers=st.lists(st.floats(allow_nan=False), min_size=1, max_size=40),
    style=st.sampled_from(["{!r}", "{:.30e}", "{:.4f}", "{:,.6f}"]),
    decimal_comma=st.booleans(),
)
def test_floats_are_those_of_python_to_the_bit(tmp_path_factory, numbers, style, decimal_comma):
    written = [style.format(number) for number in numbers]
    expected = np.array([float(text.replace(",", "")) for text in written])
    marks = str.maketrans(".,", ",." if decimal_comma else ".,")
    text = "x;y\n" + "".join(f"{cell.translate(marks)};a\n" for cell in written)
    found = read(csv_table(tmp_path_factory.mktemp("floats"), text))["x"]
    assert np.array(found).tobytes() == expected.tobytes()


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text('ab1,;" \n', max_size=8), min_size=1, max_size=6))
def test_mess_in_an_unused_column_changes_nothing(tmp_path_factory, remarks):
    text = io.StringIO()
    csv.writer(text).writerows(
        [["n", "remark", "sex"], *([n, r, "F"] for n, r in enumerate(remarks))]
    )
    opened = open_table(csv_table(tmp_path_factory.mktemp("mess"), text.getvalue()), Data())
    wanted = {"n": ColumnRequest("n", "number"), "sex": ColumnRequest("sex", "label")}
    rows = len(remarks)
    assert cells(opened.read(wanted), wanted) == {"n": list(range(rows)), "sex": ["F"] * rows}
