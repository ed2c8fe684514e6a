"""Which rows train, choose and report; and the paired test."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import bootstrap, ttest_rel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from auditor.analyses.alternatives.paired import CandidateDecisions, cut_for
from auditor.analyses.alternatives.plan import FULL, QUICK, plan_rows
from auditor.analyses.alternatives.rows import Pair, SearchRows, rows_of
from auditor.errors import InputError
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.scan import scan_sample
from auditor.schema.information_value import IvTarget
from tests.analyses.alternatives.worlds import INPUTS, OUTCOME, config, lender, recommended, search


@pytest.mark.parametrize("depth", [QUICK, FULL])
@pytest.mark.parametrize("design", ["id", "weight"])
def test_one_persons_rows_stay_on_one_side(design, depth):
    people = lender(3_000).assign(times=np.where(np.arange(3_000) < 40, 4, 1))
    model = LogisticRegression().fit(people[INPUTS], people.y)
    table, data = people, {"weight": "times"}
    if design == "id":
        table, data = people.loc[people.index.repeat(people.times)].reset_index(), {"id": "index"}
        table["area"] += np.arange(len(table)) * 1e-6
    scan = scan_sample(prepare(config(OUTCOME | data), data=table, model=model))
    rows = rows_of(scan, IvTarget("outcome"))
    plan = plan_rows(rows, None, [Pair("g", "B", "A")], depth, 10_000, seed=0)
    # Merit tells who someone is.
    parts = [plan.reporting.x[:, 0], plan.fitting.x[:, 0], plan.choosing.x[:, 0]]
    if plan.fold is not None:
        parts[1:] = [parts[1][plan.fold == fold] for fold in range(plan.folds)]
    assert len(set(rows.x[:, 0])) < len(rows) - 50
    assert sum(len(set(part)) for part in parts) == len(set(np.concatenate(parts)))


def test_weights_apply():
    """Weighted, B is as if its lower areas were rare."""
    table = lender(30_000, weight=1)
    table["w"] = np.where(table.area < -2, 0.2, 1.0)
    model = LogisticRegression().fit(table[INPUTS], table.y)
    rates = table.assign(s=model.predict(table[INPUTS]) * table.w).groupby("g")[["s", "w"]].sum()
    weighted = rates.s.B / rates.w.B / (rates.s.A / rates.w.A)
    today = search(table, model, OUTCOME | {"weight": "w"}).alternatives[0]
    assert today.impact_ratio == approx(weighted, abs=0.035)


class TestATrainingTable:
    @pytest.fixture
    def world(self):
        past, now = (lender(9_000, seed, weight=0.25, shift=2.5) for seed in (1, 2))
        return past, now, LogisticRegression().fit(past[INPUTS], past.y)

    def found(self, world, folder, training):
        training.to_csv(folder / "train.csv", index=False)
        return search(world[1], world[2], model={"training": folder / "train.csv"})

    def test_every_audited_row_is_then_reported_on(self, world, tmp_path):
        found = self.found(world, tmp_path, world[0])
        ended = found.alternative_search
        assert (ended.training.source, ended.rows_to_report) == ("training_table", 9_000)
        assert recommended(found).features == ["area", "twin"]

    def test_without_groups_the_audited_rows_choose(self, world, tmp_path):
        ended = self.found(world, tmp_path, world[0].drop(columns="g")).alternative_search
        assert (ended.training.rows, ended.rows_to_choose) == (9_000, 4_500)

    def test_audited_rows_in_it_are_not_trained_on(self, world, tmp_path):
        past, now, _ = world
        mixed = pd.concat([past[:3_000], now]).round(6)
        world = past, now.round(6), world[2]
        ended = self.found(world, tmp_path, mixed).alternative_search
        assert ended.training.rows + ended.rows_to_choose == 3_000
        ended = self.found(world, tmp_path, world[1]).alternative_search
        assert (ended.training.source, ended.rows_to_report) == ("audited_rows", 4_500)

    def test_a_missing_column_is_named(self, world, tmp_path):
        with pytest.raises(InputError, match=r"model\.training.*'twin'"):
            self.found(world, tmp_path, world[0].drop(columns="twin"))


@pytest.fixture(scope="module")
def two_models():
    table = lender(1_200, weight=1)
    size, y = len(table), table.y.to_numpy(float)
    first, second = (table.merit + table.area).to_numpy(), (table.merit + table.area / 2).to_numpy()
    members = {("g", name): np.flatnonzero(table.g == name) for name in "AB"}
    every, x = np.arange(size), np.zeros((size, 0))
    rows = SearchRows([], x, every, every, members, y, y, first, first > 0, None, y * np.nan)
    return table, CandidateDecisions.of_today(rows), CandidateDecisions(rows, second, second > 0)


def test_the_change_in_accuracy_has_the_paired_t_tests_error(two_models):
    table, before, after = two_models
    test = ttest_rel(*(1.0 * (each.selected == table.y) for each in (after, before)))
    change = after.accuracy - before.accuracy
    assert change.value / change.error == approx(test.statistic)


@pytest.mark.parametrize("measure", ["ratio", "score_gap", "auc"])
def test_other_changes_have_the_bootstraps_error(two_models, measure):
    table, before, after = two_models
    is_b, y, pair = (table.g == "B").to_numpy(), table.y.to_numpy(), Pair("g", "B", "A")

    def plain(model, rows):
        scores, b = model.scores[rows], is_b[rows]
        if measure == "ratio":
            return (scores[b] > 0).mean() / (scores[~b] > 0).mean()
        if measure == "auc":
            return roc_auc_score(y[rows], scores)
        pooled = (scores[b].var() * b.sum() + scores[~b].var() * (~b).sum()) / (len(b) - 2)
        return (scores[b].mean() - scores[~b].mean()) / np.sqrt(pooled)

    def difference(rows):
        return plain(after, rows) - plain(before, rows)

    ours = [m.auc if measure == "auc" else getattr(m, measure)(pair) for m in (after, before)]
    every = np.arange(len(y))
    again = bootstrap([every], difference, n_resamples=200, method="basic", random_state=0)
    assert (ours[0] - ours[1]).value == approx(difference(every))
    assert (ours[0] - ours[1]).error == approx(again.standard_error, rel=0.15)


def test_equal_scores_get_equal_decisions():
    scores = np.array([1.0, 2, 2, 2, 2, 3])
    assert [cut_for(scores, places) for places in (1, 2, 4, 5)] == [2.5, 2.5, 1.5, 1.5]
