import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from auditor.analyses.matched_pairs.search import Comparators
from auditor.data import table as table_module
from tests.helpers.audits import command
from tests.helpers.casework import config_for, written

DATA = {
    "id": "file",
    "decision": {"column": "approved", "favourable": "yes"},
    "controls": ["score", "debt", "product"],
}


def loans(rows=3000):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "file": [f"{n:05}" for n in range(rows)],
            "race": rng.choice(["White", "Black", "Declined"], rows, p=[0.7, 0.25, 0.05]),
            "score": rng.normal(700, 50, rows).round(),
            "debt": rng.normal(35, 8, rows).round(1),
            "age": rng.uniform(20, 80, rows).round(),
            "product": rng.choice(["fixed", "=floating"], rows),
            "branch": rng.choice(["North", "South"], rows),
        }
    )
    merit = 1.5 + (table.score - 700) / 50 - (table.debt - 35) / 8 - ((table.age - 50) / 20) ** 2
    return table.assign(approved=np.where(rng.random(rows) < expit(merit), "yes", "no"))


def pairs_of(folder, table, *options, protected=None, **data):
    protected = protected or {"race": {"reference": "White"}}
    config = config_for(folder, table, data=DATA | data, protected=protected)
    ids = {"refused_file": str, "selected_file": str}
    return written("pairs", config, *options, dtype=ids)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_what_comparing_all_with_all_finds(seed):
    rng = np.random.default_rng(seed)
    refused, selected = (rng.normal(size=(n, 4)).round(1) for n in (300, 3000))
    refused[:, 0], selected[:, 0] = refused[:, 0] > 0, selected[:, 0] > 1
    below, above = np.array([0, np.inf, np.inf, 0.55]), np.array([0, 0.15, 0.15, 0.55])
    search = Comparators(refused, below, above, 3)
    for part in np.array_split(np.arange(3000), 2):
        search.offer(selected[part], part)
    apart = selected - refused[:, None]
    fits = ((apart >= -below) & (apart <= above)).all(axis=2)
    expected = np.sort(np.where(fits, np.linalg.norm(apart, axis=2), np.inf))[:, :3]
    assert search.distances == pytest.approx(expected)
    person, rank = np.nonzero(np.isfinite(expected))
    assert fits[person, search.positions[person, rank]].all()


def test_every_refused_member_with_a_weaker_approved_reference_is_paired(tmp_path, monkeypatch):
    monkeypatch.setattr(table_module, "PARTITION_ROWS", 700)
    table = loans()
    where = {"age": {"from": 25}}
    pairs, printed = pairs_of(tmp_path, table, "--tolerance", 0, strata=["branch"], where=where)
    kept = table.query("age >= 25")
    every = kept.query("race == 'Black' and approved == 'no'").merge(
        kept.query("race == 'White' and approved == 'yes'"), on=["product", "branch"]
    )
    every = every.query("score_y <= score_x and debt_y >= debt_x")
    assert set(pairs.refused_file) == set(every.file_x)
    assert set(zip(pairs.refused_file, pairs.selected_file, strict=True)) <= set(
        zip(every.file_x, every.file_y, strict=True)
    )
    for side in ("refused", "selected"):
        own = table.iloc[pairs[f"{side}_row"] - 1]
        assert list(own.file) == list(pairs[f"{side}_file"])
        assert list(own.debt) == list(pairs[f"{side}_debt"])
    assert pairs.query("rank == 1").distance.is_monotonic_increasing
    assert pairs.groupby("refused_file").distance.is_monotonic_increasing.all()
    assert set(pairs.refused_product) == {"fixed", "'=floating"}
    assert set(pairs.match) <= {"weaker", "same"}
    assert list(pairs.weaker_on.str.contains("debt", na=False)) == list(
        pairs.selected_debt > pairs.refused_debt
    )
    assert f"Black beside White: {every.file_x.nunique()} of" in printed


def test_which_way_is_weaker_comes_from_the_decisions(tmp_path):
    table = loans().assign(score=lambda t: -t.score, noise=lambda t: t.index % 7)
    pairs, printed = pairs_of(tmp_path, table, controls=["score", "debt", "age", "noise"])
    assert "score: higher, or at most" in printed and "debt: higher, or at most" in printed
    assert "age: within 1 (neither way" in printed and "direction in doubt" in printed
    assert (pairs.selected_score > pairs.refused_score - 5.5).all()
    assert (pairs.selected_age - pairs.refused_age).abs().max() == 1


def test_a_twin_comes_first_and_a_blank_matches_only_a_blank(tmp_path):
    table = loans()
    table.loc[:299, "debt"] = np.nan
    twins = table.loc[[500, 500]].assign(
        file=["a", "b"], race=["Black", "White"], approved=["no", "yes"], score=701.5
    )
    pairs, _ = pairs_of(tmp_path, pd.concat([table, twins]))
    twin = pairs.query("refused_file == 'a'").iloc[0]
    assert list(twin[["selected_file", "match", "distance"]]) == ["b", "same", 0]
    assert pairs.refused_debt.isna().any()
    assert pairs.refused_debt.isna().equals(pairs.selected_debt.isna())


def test_with_probabilities_only_likely_members_are_paired(tmp_path):
    table = loans().assign(black=lambda t: t.race.map({"Black": 0.9, "White": 0.1}).fillna(0.6))
    race = {"probabilities": {"Black": "black", "White": "white"}, "reference": "White"}
    table["white"] = 1 - table.black
    pairs, printed = pairs_of(tmp_path, table, protected={"inferred": race})
    assert set(table.race[pairs.refused_row - 1]) == {"Black"} and "80% or more" in printed


def test_it_writes_outside_reports_and_overwrites_nothing_unasked(tmp_path, demo):
    config = config_for(tmp_path, loans(300), data=DATA, protected={"race": {}})
    (tmp_path / "link").symlink_to(demo)
    (tmp_path / "mine.csv").write_text("mine")
    for out, complaint in [
        ([demo / "new/pairs.csv"], "inside the report"),
        ([tmp_path / "link/pairs.csv"], "inside the report"),
        ([tmp_path / "mine.csv"], "--overwrite"),
        ([tmp_path / "table.csv", "--overwrite"], "own inputs"),
        ([tmp_path / "pairs.xlsx"], "must end in .csv"),
    ]:
        result = command("pairs", config, "--out", *out)
        assert result.exit_code == 2 and complaint in result.stderr
    dated = loans(300).assign(on="2026-01-05")
    config = config_for(tmp_path, dated, data=DATA | {"date": "on"}, protected={"race": {}})
    assert (
        "no row" in command("pairs", config, "--period", 2020, "--out", tmp_path / "p.csv").stderr
    )
    assert (tmp_path / "mine.csv").read_text() == "mine"
    config = config_for(tmp_path, loans(300), data=DATA | {"controls": []}, protected={"race": {}})
    assert "controls" in command("pairs", config, "--out", tmp_path / "pairs.csv").stderr
    assert not list(tmp_path.glob("*pairs*"))
