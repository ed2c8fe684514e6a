"""Choosing rows. Expected rows come from pandas."""

import pickle
from datetime import date

import numpy as np
import pandas as pd
import pytest

from auditor.config.data import Data
from auditor.config.yaml_reader import Origin, validate
from auditor.data import NoRowsLeft, RowFilter, open_table, table
from auditor.data.dataset import ColumnRequest
from auditor.data.readers import parquet
from auditor.errors import InputError
from tests.helpers.tables import cells, csv_table, everything, read, refusal, save

rng = np.random.default_rng(0)
LOANS = pd.DataFrame(
    {
        "n": range(120),
        "action": rng.choice([1, 2, 3, 4, np.nan], 120),
        "amount": rng.choice([500, 1000, 2000.5, 50000, np.nan], 120),
        "channel": rng.choice(["web", "branch", "test", None], 120),
        "applied": pd.date_range("2027-04-20", periods=120, freq="12h"),
    }
)
RULES = [
    ({"action": [1, 2, 3]}, LOANS.action <= 3),
    ({"Channel": "WEB"}, LOANS.channel == "web"),
    ({"channel": {"not": ["test"]}}, LOANS.channel != "test"),
    ({"channel": {"not": "test", "blank": False}}, LOANS.channel.isin(["web", "branch"])),
    ({"channel": {"in": "web", "blank": True}}, ~LOANS.channel.isin(["test", "branch"])),
    ({"channel": {"blank": True}}, LOANS.channel.isna()),
    ({"amount": {"blank": False}}, LOANS.amount.notna()),
    ({"amount": {"from": 1000, "under": 50000}}, LOANS.amount.between(1000, 50000, "left")),
    ({"amount": {"over": 1000, "to": 50000}}, LOANS.amount.between(1000, 50000, "right")),
    ({"amount": {"from": 1000, "blank": True}}, ~(LOANS.amount < 1000)),
    ({"applied": {"from": "2027-05-01", "to": "2027-05-31"}}, LOANS.applied.dt.month == 5),
    ({"applied": {"over": date(2027, 5, 31)}}, LOANS.applied.dt.month == 6),
    ({"applied": {"to": "2027-04-21 00:00"}}, LOANS.n <= 2),
    ({"amount": {"to": 1000}, "action": 1}, (LOANS.amount <= 1000) & (LOANS.action == 1)),
]
MAY = [RowFilter.period("applied", date(2027, 5, 1), date(2027, 5, 31))]


@pytest.mark.parametrize("form", ["frame", "csv", "xlsx", "parquet"])
def test_each_kind_of_rule(tmp_path, form):
    source = save(LOANS, form, tmp_path)
    for where, kept in RULES:
        assert read(source, only=["n"], where=where)["n"] == list(LOANS.n[kept]), where


def test_each_row_is_left_out_by_one_rule():
    where = {"amount": {"from": 1000}, "channel": {"not": "test"}}
    left_out = open_table(LOANS, Data(where=where)).selection.left_out
    tests = LOANS.channel == "test"
    assert {entry.rule.column: entry.people for entry in left_out} == {
        "channel": tests.sum(),
        "amount": (~tests & ~(LOANS.amount >= 1000)).sum(),
    }


def test_a_table_of_counts_is_accounted_for_in_people(tmp_path):
    path = csv_table(tmp_path, 'sex,n\nF,5\nM,7\nTest,"1,200"\nTest,none\n')
    (entry,) = open_table(path, Data(count="n", where={"sex": ["F", "M"]})).selection.left_out
    assert (entry.rows, entry.people) == (2, 1200)


def test_rows_left_out_cause_no_refusal_and_add_no_level(tmp_path):
    rows = "test,X,lots,soon\nweb,F,5,2027-05-01\nweb,Y,oops,2026-01-01\nweb,M,7,2027-05-02\n"
    path = csv_table(tmp_path, "channel,sex,amount,day\n" + rows + "Total,,12,\n")
    where = {"amount": {"from": 1}, "day": {"from": "2027-01-01"}, "channel": {"not": "test"}}
    assert everything(path, where=where).levels["sex"] == ("F", "M")
    del where["day"]
    assert "amount compares numbers: people.csv, line 4" in refusal(path, where=where)


def test_messages_name_the_files_own_row(tmp_path):
    path = csv_table(tmp_path, "channel,x\ntest,1\ntest,bad\nweb,1\nweb,worse\n")
    assert "line 5, column 'x'" in refusal(path, "number", ["x"], where={"channel": "web"})


def test_a_mistyped_label():
    assert "Did you mean 'test'?" in refusal(LOANS, where={"channel": {"not": "tset"}})
    assert "The choices are '1', '2', '3', '4'" in refusal(LOANS, where={"action": [1, 9]})
    assert "Did you mean 'channel'?" in refusal(LOANS, where={"chanel": "web"})
    names = pd.DataFrame({"name": [f"Jane {n}" for n in range(50)]})
    assert "Jane 1" not in refusal(names, where={"name": "Jane"})


def test_a_synonym_is_not_left_out_in_silence():
    frame = pd.DataFrame({"active": ["yes", "Y", "no", " YES"]})
    assert "also 'Y', which seems to mean the same" in refusal(frame, where={"active": "yes"})
    assert everything(frame, where={"active": ["yes", "Y"]}).rows == 3


def test_a_32_bit_number_meets_its_bound():
    frame = pd.DataFrame({"x": np.float32([0.1, 0.2])})
    assert everything(frame, where={"x": {"to": 0.1}}).rows == 1


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (None, "give the labels to keep"),
        ([], "at least 1"),
        ({"form": 1}, "Did you mean 'from'?"),
        ({"from": "1,000"}, "Write a plain number"),
        ({"from": 5, "under": 1}, "ends before it begins"),
        ({"from": 1, "over": 1}, "not both"),
        ({"from": 1, "under": "2027-01-01"}, "a number and the other a date"),
        ({"in": 1, "not": 2}, "cannot have `not`"),
    ],
)
def test_mistaken_rules(rule, message):
    with pytest.raises(InputError, match=message):
        validate(Data, {"where": {"x": rule}}, Origin())


@pytest.mark.parametrize("form", ["frame", "csv", "parquet"])
def test_a_period_goes_by_the_timestamps_own_clock(tmp_path, form):
    times = ["2027-04-30 23:59", "2027-05-01 00:00", "2027-05-31 23:59", "2027-06-01 00:00", None]
    frame = pd.DataFrame(
        {"n": range(5), "applied": pd.to_datetime(times).tz_localize("Asia/Tokyo")}
    )
    opened = open_table(save(frame, form, tmp_path), Data(), MAY)
    assert cells(opened.read({"n": ColumnRequest("n", "number")}), ["n"])["n"] == [1, 2]
    with pytest.raises(NoRowsLeft) as caught:
        open_table(frame.iloc[[0, 3, 4]], Data(), MAY)
    counts = {entry.reason: entry.count for entry in caught.value.excluded}
    assert (caught.value.read, counts) == (3, {"outside_period": 2, "no_date": 1})


@pytest.mark.parametrize(
    ("rule", "kept"), [("2027-05-31", [1, 2]), ({"not": "2027-05-31"}, [0, 3])]
)
def test_a_day_stands_for_all_its_timestamps(rule, kept):
    times = ["2027-05-30 23:59", "2027-05-31 00:00", "2027-05-31 17:30", "2027-06-01 00:00"]
    frame = pd.DataFrame({"n": range(4), "at": pd.to_datetime(times)})
    assert cells(everything(frame, only=["n"], where={"at": rule}), ["n"])["n"] == kept


def test_chosen_rows_of_parquet_travel(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "PARTITION_ROWS", 16)
    LOANS.to_parquet(tmp_path / "t.parquet", row_group_size=25)
    where = {"n": {"from": 60}, "channel": {"not": "test"}}
    dataset = everything(tmp_path / "t.parquet", only=["n"], where=where)
    found = [n for p in dataset.partitions for n in pickle.loads(pickle.dumps(p)).read(["n"])["n"]]
    assert found == list(LOANS.n[(LOANS.n >= 60) & (LOANS.channel != "test")])


@pytest.mark.parametrize(
    ("where", "rules"), [({"month": 5}, []), ({"month": {"over": 4, "to": 5}}, []), ({}, MAY)]
)
def test_other_partitions_are_not_read(tmp_path, monkeypatch, where, rules):
    LOANS.assign(month=LOANS.applied.dt.month).to_parquet(tmp_path, partition_cols=["month"])
    batches, folders = parquet.ParquetPart.batches, set()

    def watched(part, *arguments):
        folders.add(part.path.parent.name)
        return batches(part, *arguments)

    monkeypatch.setattr(parquet.ParquetPart, "batches", watched)
    opened = open_table(tmp_path, Data(where=where), rules)
    dataset, selection = opened.read({"n": ColumnRequest("n", "number")}), opened.selection
    assert cells(dataset, ["n"])["n"] == list(range(22, 84))
    assert folders == {"month=5"}
    assert selection.rows_left_out == 58
    assert opened.locate(0).endswith("data row 23")
    assert [selection.source.position(row) for row in (21, 22, 83, 84)] == [None, 0, 61, None]


def test_a_label_may_be_in_an_unread_partition_only(tmp_path):
    frame = pd.DataFrame({"year": [1, 2, 2], "channel": ["test", "web", "web"]})
    frame.to_parquet(tmp_path, partition_cols=["year"])
    assert everything(tmp_path, where={"year": 2, "channel": {"not": "test"}}).rows == 2
    assert "The choices are '1', '2'" in refusal(tmp_path, where={"year": 3})
    next(tmp_path.glob("year=1/*")).write_text("being written")
    assert [note.kind for note in everything(tmp_path, where={"year": 2}).notes] == [
        "files_not_counted"
    ]
