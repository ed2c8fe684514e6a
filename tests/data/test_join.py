"""Bringing in a second table. Expected rows come from pandas.merge."""

import pickle

import numpy as np
import pandas as pd
import pytest

from auditor.config.data import Data
from auditor.data import open_table, spool, table
from auditor.data.rows import join
from tests.helpers.tables import csv_table, everything, read, refusal, save


def listed(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.fixture
def tables(monkeypatch):
    monkeypatch.setattr(join, "PILE_ROWS", 64)
    monkeypatch.setattr(table, "PARTITION_ROWS", 50)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1)
    rng = np.random.default_rng(0)
    main = pd.DataFrame({"id": rng.integers(250, size=300), "n": range(300)})
    other = pd.DataFrame(
        {
            "id": rng.permutation(280)[:200],
            "sex": pd.Categorical(rng.choice(["F", "M", None], 200)),
            "age": rng.choice([30, 41.5, np.nan], 200),
        }
    )
    return main, other, main.merge(other, how="left", on="id", indicator=True)


@pytest.mark.parametrize(
    ("own", "theirs"), [("frame", "csv"), ("csv", "parquet"), ("xlsx", "csv"), ("parquet", "xlsx")]
)
def test_it_is_a_left_join(tmp_path, tables, own, theirs):
    main, other, merged = tables
    source, settings = (
        save(main, own, tmp_path),
        {"path": save(other, theirs, tmp_path), "on": "id"},
    )
    assert read(source, join=settings) == {n: listed(merged[n]) for n in ("id", "n", "sex", "age")}
    unmatched = open_table(source, Data(join=settings)).selection.unmatched
    assert unmatched == (merged["_merge"] == "left_only").sum()


def test_rules_on_both_tables_and_on_another_machine(tmp_path, tables):
    main, other, merged = tables
    options = {
        "join": {"path": save(other, "csv", tmp_path), "on": "id"},
        "where": {"sex": {"not": "M"}, "n": {"from": 100}},
    }
    path, kept = save(main, "parquet", tmp_path), merged[(merged.sex != "M") & (merged.n >= 100)]
    sent = pickle.loads(pickle.dumps(everything(path, **options).partitions))
    found = pd.concat([part.read(["n", "age"]) for part in sent])
    assert (list(found.n), listed(found.age)) == (list(kept.n), listed(kept.age))
    unmatched = open_table(path, Data(**options)).selection.unmatched
    assert unmatched == (kept["_merge"] == "left_only").sum()


def joined(tmp_path, own, theirs, how=read, **options):
    rows = "".join(f"{key},g{n}\n" for n, key in enumerate(theirs))
    path = csv_table(tmp_path, "id,group\n" + rows, "groups.csv")
    return how(
        pd.DataFrame({"id": own}), only=["group"], join={"path": path, "on": "id"}, **options
    )


@pytest.mark.parametrize(
    ("own", "theirs", "groups"),
    [
        ([7, 120], ["120", "007"], ["g1", "g0"]),
        ([7.0, np.nan, 1e15], [" 7.0 ", "", "", "1000000000000000"], ["g0", None, "g3"]),
        (["007", "7"], ["7"], [None, "g0"]),
        (["007", "7"], ["7", "007"], ["g1", "g0"]),
        (["a1", "A1", "NULL", " "], ["A1", "NULL", "NULL", " "], [None, "g0", None, None]),
        ([2**60, 2**60 + 1], [2**60 + 1], [None, "g0"]),
        (pd.Series([1, "2", 3.0], dtype=object), [3, 2, 1], ["g2", "g1", "g0"]),
        (["x"], ["x", "y", "y"], ["g0"]),
    ],
)
def test_how_keys_match(tmp_path, own, theirs, groups):
    assert joined(tmp_path, own, theirs)["group"] == groups


def test_what_is_refused(tmp_path):
    assert "data.join.path: is required" in refusal(pd.DataFrame({"a": [1]}), join={True: "a"})
    message = joined(tmp_path, ["K77", "K8"], ["K77", "K8", "K77"], refusal)
    assert "groups.csv, line 2 and line 4 have the same key" in message
    assert "K77" not in message
    assert joined(tmp_path, ["K77", "K8"], ["K77", "K8", "K77"], where={"id": "K8"})
    assert "no row of the DataFrame has a key" in joined(tmp_path, ["a"], ["b"], refusal)
    assert "Export the column as text" in joined(tmp_path, [2.0**60], [2**60], refusal)


def test_a_label_may_be_in_an_unmatched_row_only(tmp_path):
    assert joined(tmp_path, ["a"], ["a", "b"], where={"group": {"not": "g1"}})["group"] == ["g0"]


def test_keys_of_several_columns_and_other_names(tmp_path):
    path = csv_table(tmp_path, "person,year,sex,age\n1,12,F,5\n11,2,M,old\n1,2,X,7\n")
    main = pd.DataFrame({"id": [11, 1, 1], "year": [2, 12, None], "sex": ["?"] * 3})
    settings = {"path": path, "on": {"id": "person", "year": "year"}}
    assert "data.join.columns" in refusal(main, only=["sex"], join=settings)
    assert read(main, only=["sex"], join=settings | {"columns": "sex"})["sex"] == ["M", "F", None]
    message = refusal(main, "number", ["age"], join=settings)
    assert "data row 1 (joined to people.csv, line 3), column 'age'" in message
