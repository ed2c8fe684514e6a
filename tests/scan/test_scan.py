"""Tallies count every row, and neither they nor the sample depend on how the table is cut."""

import hashlib
import os
import signal
import socket

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import auditor
from auditor.analyses.regression.rows import every_row
from auditor.data import table as tables
from auditor.data.readers.parquet import ParquetPart
from auditor.errors import InputError
from auditor.models.base import Predictor
from auditor.pipeline import scan
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages
from auditor.scan import dask
from tests.helpers.audits import group
from tests.helpers.outcomes import assert_same

CONFIG = {
    "data": {"outcome": {"column": "y", "favourable": 1}, "strata": ["site"]},
    "protected": {"race": {}},
    "model": {"budget": 200_000},
}


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(scan, "UNIFORM_PEOPLE", 3_000)
    monkeypatch.setattr(scan, "ROWS_A_TASK", 2_000)


@pytest.fixture(scope="module")
def population():
    rng, rows = np.random.default_rng(0), 30_000
    table = pd.DataFrame(
        {
            "race": rng.choice(list("ABC"), rows, p=[0.7, 0.29, 0.01]),
            "site": rng.choice(["north", "south"], rows),
            "flag": rng.integers(0, 3, rows),
        }
    )
    table["x"] = rng.normal(size=rows) - 3 * (table.race == "C")
    table["y"] = (table.x + table.flag + rng.logistic(size=rows) > 1).astype(int)
    return table, LogisticRegression().fit(table[["x", "flag"]], table.y)


def results(config, **inputs):
    return {k: v for k, v in auditor.audit(config, **inputs).contents.items() if k != "run"}


def test_rates_count_every_row_and_not_only_the_sample(population, monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_ROWS", 7_000)
    table, model = population
    report = results(CONFIG, data=table, model=model)
    assert report["rows"]["sampled"] < len(table) / 4
    score = pd.Series(model.predict_proba(table[["x", "flag"]])[:, 1])
    assert report["overall"]["median_score"] == pytest.approx(score.median(), rel=1e-11)
    for name, rows in table.groupby("race").groups.items():
        ours = group(report, name)
        assert (ours["rows"], ours["selected"]) == (len(rows), (score[rows] > 0.5).sum())
        assert ours["above_median"] == (score[rows] > score.median()).sum()
        assert ours["mean_score"] == pytest.approx(score[rows].mean())
        assert ours["auc"] == pytest.approx(roc_auc_score(table.y[rows], score[rows]), abs=1e-4)
    shares = pd.crosstab(table.flag, table.y, normalize="columns")
    expected = stats.entropy(shares[0], shares[1]) + stats.entropy(shares[1], shares[0])
    assert {iv["feature"]: iv["iv"] for iv in report["iv"]}["flag"] == pytest.approx(expected)


def test_partitions_change_nothing(population, monkeypatch):
    table, model = population
    whole = results(CONFIG, data=table, model=model)
    monkeypatch.setattr(tables, "PARTITION_ROWS", 4_001)
    assert len(prepare(CONFIG, data=table, model=model).dataset.partitions) == 8
    assert_same(results(CONFIG, data=table, model=model), whole)


def test_the_same_rows_in_another_order_give_the_same_report(population):
    table, model = population
    shuffled = table.sample(frac=1, random_state=0)
    assert_same(*(results(CONFIG, data=rows, model=model) for rows in (table, shuffled)))


def test_a_small_group_is_topped_up_without_tilting_everyone(population):
    table, model = population
    sample = scan.scan_sample(prepare(CONFIG, data=table, model=model)).sample
    assert len(sample.members["race"][2]) == (table.race == "C").sum()
    assert abs(len(sample.everyone) - 3_000) < 4 * np.sqrt(3_000)
    assert stats.ks_2samp(sample.x[sample.everyone, 0], table.x).pvalue > 0.01


@pytest.mark.parametrize("rows", [2_000, 30_000])
def test_a_count_table_equals_its_expanded_rows(population, rows):
    table = population[0][:rows].assign(x=lambda t: (t.x * 2).round().clip(-4, 4))
    data = {"decision": {"column": "y", "favourable": 1}, "features": ["x", "flag", "site"]}
    config = {"data": data, "protected": {"race": {}}}
    counts = table.value_counts().rename("n").reset_index()
    expanded = results(config, data=table)
    aggregated = results(config | {"data": data | {"count": "n"}}, data=counts)
    for key in ("groups", "iv"):
        assert_same(aggregated[key], expanded[key])


class Fragile:
    """Scores like the model, but kills the first worker process that asks."""

    def __init__(self, model, marker):
        self.model, self.marker, self.home = model, marker, os.getpid()

    def predict(self, frame):
        if os.getpid() != self.home and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return self.model.decision_function(frame)


def test_a_cluster_gives_the_same_report_although_a_worker_dies(population, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(tables, "PARTITION_ROWS", 5_000)
    table, model = population
    table = table.assign(who=table.index % 9_000, w=1 + table.flag)
    table.to_parquet(tmp_path / "data", partition_cols=["site"], row_group_size=5_000)
    config = CONFIG | {
        "data": CONFIG["data"] | {"features": ["x", "flag"], "id": "who", "weight": "w"},
        "model": {"better": "higher", "threshold": 0, "budget": 200_000},
    }
    inputs = {"data": tmp_path / "data", "model": Fragile(model, tmp_path / "killed")}
    alone = results(config, **inputs)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as workers:
        shared = results(config, **inputs, scheduler=workers.scheduler_address)
    assert (tmp_path / "killed").exists()
    assert shared == alone


def test_a_second_pass_takes_the_scores_of_the_first(population, monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_ROWS", 7_000)
    table, model = population
    table = table.assign(made=table.y.where(table.index % 7 > 0))
    table.loc[:1, "race"] = "too few"
    decided = CONFIG | {"data": {"decision": {"column": "made", "favourable": 1}}}
    with scanned(prepare(decided, data=table, model=model), Stages()) as context:
        assert context.tallies
        monkeypatch.delattr(Predictor, "predict")
        rows = every_row(context.scan, lambda _, found: {"p": found.score}, needs_model=True)
    shown = table[table.made.notna() & (table.race != "too few")]
    expected = model.predict_proba(shown[["x", "flag"]])[:, 1]
    np.testing.assert_allclose(np.concatenate([block["p"] for block in rows]), expected)


def test_on_a_cluster_the_caller_reads_no_column(population, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    table, model = population
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(table.index % 90, "D")
    table.assign(day=days, w=1 + table.flag).to_parquet(tmp_path / "log.parquet")
    rows = {"date": "day", "weight": "w", "strata": ["site"], "where": {"x": {"from": -1}}}
    config = CONFIG | {
        "data": CONFIG["data"] | {"features": ["x", "flag"], **rows},
        "model": {"budget": 100_000},
    }
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as workers:
        monkeypatch.chdir(tmp_path)
        inputs = {"data": "log.parquet", "model": model}
        alone = results(config, **inputs, period="2026-02")
        monkeypatch.delattr(ParquetPart, "batches")
        inputs["scheduler"] = workers.scheduler_address
        assert auditor.audit(config, **inputs, period="2025-02").data.groups == []
        monkeypatch.delattr(hashlib, "file_digest")
        assert results(config, **inputs, period="2026-02") == alone


def test_an_unreachable_scheduler_is_a_clear_error(population, tmp_path, monkeypatch, unused_port):
    pytest.importorskip("distributed")
    monkeypatch.setattr(dask, "CONNECT_SECONDS", 0.3)
    table, model = population
    table.to_parquet(tmp_path / "data.parquet")
    address = f"tcp://127.0.0.1:{unused_port}"
    with pytest.raises(InputError, match="no Dask scheduler"):
        results(CONFIG, data=tmp_path / "data.parquet", model=model, scheduler=address)
    with pytest.raises(InputError, match="needs Parquet"):
        results(CONFIG, data=table, model=model, scheduler=address)


@pytest.fixture
def unused_port():
    """Bound by this test, and never listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_the_sample_is_unrelated_to_data_that_was_made_with_the_same_seed():
    table = pd.DataFrame({"x": np.random.default_rng(0).random(30_000)})
    config = {"data": {"score": {"column": "x", "better": "higher"}, "features": ["x"]}}
    sample = scan.scan_sample(prepare(config, data=table)).sample
    assert stats.kstest(sample.x[:, 0], "uniform").pvalue > 0.01


def test_each_row_is_scored_once_and_keeps_its_own_score(monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_ROWS", 4_000)
    rng, rows, seen = np.random.default_rng(0), 15_000, []
    table = pd.DataFrame({"race": rng.choice(list("AB"), rows), "x": rng.normal(size=rows)})
    table["x"] += table.race == "A"

    def model(frame):
        seen.append(frame.x.to_numpy().copy())
        return frame.x

    using = {"better": "higher", "threshold": 0}
    config = {"data": {"features": ["x"]}, "protected": ["race"], "model": using}
    with scanned(prepare(config, data=table, model=model), Stages()) as context:
        sampled = context.scan.sample.x[:, 0]
        seen.clear()
        heads = context.tallies.groups["race"].decisions.heads[:-1]
    assert 0 < len(sampled) < rows / 2
    assert sorted([*sampled, *np.concatenate(seen)]) == sorted(table.x)
    assert heads.tolist() == pd.crosstab(table.race, table.x >= 0).to_numpy().tolist()
