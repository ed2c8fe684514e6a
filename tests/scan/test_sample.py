"""The sample follows from the rows' content, and its rows count alike and are independent."""

import numpy as np
import pandas as pd
import pytest

from auditor.data import table as tables
from auditor.errors import InputError
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.scan import scan_sample
from auditor.scan import binning
from tests.helpers.audits import DECIDED
from tests.helpers.outcomes import outcomes


def sample_of(table, size=None, features=("x",), **data):
    config = {"data": DECIDED | {"features": list(features)} | data, "protected": ["g"]}
    return scan_sample(prepare(config, data=table), size=size).sample


def people(rows, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"g": rng.choice(list("AB"), rows), "x": rng.normal(size=rows)})
    return table.assign(z=rng.random(rows), selected=rng.integers(2, size=rows))


@pytest.mark.parametrize("data", [{}, {"weight": "z"}, {"id": "who"}])
@pytest.mark.parametrize("size", [1_000, None])
def test_another_order_gives_the_same_sample(data, size, monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_ROWS", 5_000)
    table = people(20_000).assign(x=lambda t: t.x.round(1), who=lambda t: t.index // 4)
    first, second = (
        sample_of(t, size, **data) for t in (table, table.sample(frac=1, random_state=0))
    )
    assert np.array_equal(first.x, second.x)
    assert np.array_equal(first.everyone, second.everyone)


def test_equal_rows_are_drawn_in_proportion():
    table = people(60_000).assign(x=lambda t: (t.x > 1) * 1.0)
    sample = sample_of(table, 3_000)
    assert len(sample.everyone) == pytest.approx(3_000, abs=10)
    assert sample.x[sample.everyone].mean() == pytest.approx(table.x.mean(), abs=0.003)


def test_rows_are_drawn_in_proportion_to_their_weight_and_seldom_twice():
    table = people(20_000).assign(w=lambda t: np.exp(0.8 * t.x))
    sample = sample_of(table, weight="w")
    drawn = sample.x[sample.everyone, 0]
    assert drawn.mean() == pytest.approx(np.average(table.x, weights=table.w), abs=0.06)
    assert len(set(drawn)) > 0.94 * len(drawn)


def test_each_person_is_drawn_once():
    table = people(600).assign(who=range(600))
    table = pd.concat([table.assign(z=month) for month in range(12)])
    sample = sample_of(table, features=["x", "z"], id="who")
    assert len(set(sample.x[:, 0])) == len(sample.x) == 600
    assert len(set(sample.x[:, 1])) == 12


def test_a_median_that_the_sample_misses_is_found_all_the_same(monkeypatch):
    monkeypatch.setattr(binning, "MEDIAN_WINDOW_ERRORS", 0)
    table = people(3_001).assign(w=lambda t: 1 + (t.z > 0.5))
    report = outcomes(table, {"score": {"column": "x", "better": "higher"}, "weight": "w"}, ["g"])
    assert report["overall"]["median_score"] == pytest.approx(table.x.repeat(table.w).median())


@pytest.mark.parametrize(
    "column", ["applicant_id", "Customer No", "personId", "email", "ID", "row_owner", "k"]
)
def test_repeated_people_are_refused_until_the_config_says(column):
    table = people(300)
    table = pd.concat([table.assign(x=table.x + visit) for visit in range(3)])
    table[column] = [f"p{i}" for i in table.index]
    with pytest.raises(InputError, match=f"`id: {column}`.*`id: none`"):
        sample_of(table)
    assert len(sample_of(table, id="none").x) == 900


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_key_is_found_by_its_values_in_a_shuffled_file(tmp_path, suffix):
    table = people(8_000).assign(k=lambda t: t.index, shop=lambda t: t.index % 500)
    table = pd.concat([table.assign(x=table.x + visit) for visit in range(4)])
    path = tmp_path / f"rows.{suffix}"
    getattr(table.sample(frac=1, random_state=0), f"to_{suffix}")(path, index=False)
    with pytest.raises(InputError, match=r"'k' repeats, 4\.0 times"):
        sample_of(path)


def test_copied_rows_are_refused_without_an_identifier():
    with pytest.raises(InputError, match=r"occur 3\.0 times"):
        sample_of(pd.concat([people(300)] * 3), features=["x", "z"])


@pytest.mark.parametrize(
    "change",
    [
        {"branch_id": lambda t: t.index % 40},
        {"k": lambda t: t.index % 500},
        {"k": lambda t: t.index % 20 * 2 + (t.g == "B")},
        {"k": lambda t: t.index % 200 * 2 + ((t.g == "B") ^ (t.z < 0.03))},
        {"postcode": lambda t: t.index % 200 * 2 + (t.g == "B")},
        {"z": lambda t: t.index % 200 * 2 + (t.g == "B")},
        {"applicant_id": lambda t: t.index.where(t.index > 100, t.index // 2)},
        {"x": lambda t: (t.x * 3).round(), "z": lambda t: (t.z * 9).round()},
        {"x": lambda t: (t.z * 300).round(), "z": lambda t: t.x * 2},
        {"x": lambda t: (t.z * 300).round(), "z": lambda t: (t.g == "B") * 1},
    ],
)
def test_ordinary_repeats_are_no_people(change):
    assert len(sample_of(people(5_000).assign(**change), features=["x", "z"]).x) == 5_000
