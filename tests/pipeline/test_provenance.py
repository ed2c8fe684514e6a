"""What a report says about its inputs: the account of rows, checksums and paths."""

import hashlib
import json
import os

import numpy as np
import pandas as pd
import pytest

from auditor.config.data import Data
from auditor.data import checksum_of, open_table
from auditor.errors import InputError
from auditor.hashing import portable_path
from auditor.pipeline.explain_row import explain_one
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import run_audit
from auditor.schema.report import parse_report

N = np.arange(600)
LOANS = pd.DataFrame(
    {
        "id": [f"K{n:04}" for n in N],
        "year": N % 3,
        "amount": N,
        "approved": np.where(N % 50 == 7, None, np.where(N % 4, "yes", "no")),
    }
)
GROUPS = pd.DataFrame({"id": LOANS.id, "sex": np.where(N % 7 < 3, "F", "M")})[N % 10 > 0]
DECISION = {"decision": {"column": "approved", "favourable": "yes"}}


def test_every_row_is_accounted_for(tmp_path):
    LOANS.to_parquet(tmp_path / "loans", partition_cols=["year"])
    GROUPS.to_csv(tmp_path / "groups.csv", index=False)
    data = DECISION | {
        "path": tmp_path / "loans",
        "where": {"year": [0, 1], "amount": {"from": 100}, "id": {"not": "K0300"}},
        "join": {"path": tmp_path / "groups.csv", "on": "id"},
    }
    contents = run_audit(prepare({"data": data, "protected": ["sex"]}))
    report, kept = parse_report(contents), (N % 3 < 2) & (N >= 100) & (N != 300)
    rows, undecided = report.rows, (kept & LOANS.approved.isna()).sum()
    assert [(e.reason, e.column, e.count) for e in rows.excluded] == [
        ("where", "year", 200),
        ("where", "amount", 67),
        ("where", "id", 1),
        ("no_decision", None, undecided),
    ]
    assert (rows.read, rows.table_rows, rows.audited) == (600, 600, kept.sum() - undecided)
    assert (rows.join.columns, rows.join.unmatched) == (["sex"], (kept & (N % 10 == 0)).sum())
    assert rows.join.matched + rows.join.unmatched == kept.sum()

    hashes = report.run.hashes
    assert hashes["join"] == hashlib.sha256((tmp_path / "groups.csv").read_bytes()).hexdigest()
    assert hashes["data"] == checksum_of(tmp_path / "loans", report.run.data_parts)
    assert hashes["data"] != checksum_of(tmp_path / "loans")
    assert str(tmp_path) not in json.dumps(contents)
    assert "K0300" not in json.dumps(contents)


def test_explain_counts_the_files_own_rows():
    data = {"where": {"year": 1}, "features": ["amount"]}
    config = {"data": data, "model": {"better": "higher"}}
    inputs = prepare(config, data=LOANS, model=lambda rows: rows["amount"].to_numpy() * 2.0)
    found = explain_one(inputs, 302)
    assert (found.where, found.explanation.score) == ("the DataFrame, data row 302", 602)
    with pytest.raises(InputError, match="leaves out row 303"):
        explain_one(inputs, 303)


@pytest.mark.parametrize("name", ["loans.csv", "groups.csv"])
def test_a_file_replaced_by_one_of_the_same_size_and_time(tmp_path, name):
    LOANS.to_csv(tmp_path / "loans.csv", index=False)
    GROUPS.to_csv(tmp_path / "groups.csv", index=False)
    data = DECISION | {"join": {"path": tmp_path / "groups.csv", "on": "id"}}
    inputs = prepare({"data": data, "protected": ["sex"]}, data=tmp_path / "loans.csv")
    before = (path := tmp_path / name).stat()
    path.write_text(path.read_text().replace("K00", "K99"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match=f"{name} changed during the audit"):
        run_audit(inputs)


def test_a_dataframes_checksum_follows_its_contents():
    def checksum(frame):
        return open_table(frame, Data()).selection.source.checksum()

    frame = LOANS.assign(notes=[[1]] * 600)
    others = [frame[::-1], frame[1:], frame.rename(columns={"year": "y"}), frame.replace(599, 598)]
    assert checksum(frame) == checksum(frame.copy())
    assert len({checksum(each) for each in (frame, *others)}) == 5


def test_paths_do_not_describe_the_machine(tmp_path):
    path = tmp_path / "exports/loans.csv"
    assert portable_path(path, tmp_path / "elsewhere", tmp_path) == "exports/loans.csv"
    assert portable_path(path, tmp_path / "elsewhere", tmp_path.parents[-1]) == "loans.csv"
