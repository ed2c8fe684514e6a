"""Two models on the same rows."""

import numpy as np
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from auditor.errors import InputError
from tests.analyses.alternatives.worlds import OUTCOME, compared, config, lender, ratio


@pytest.fixture(scope="module")
def table():
    table = lender(5_000)
    return table.assign(zone=np.where(table.area < -1, "south", "north"))


@pytest.fixture(scope="module")
def blind(table):
    return LogisticRegression().fit(table[["merit"]], table.y)


@pytest.fixture(scope="module")
def zoned(table):
    columns = make_column_transformer((OneHotEncoder(), ["zone"]), remainder="passthrough")
    return make_pipeline(columns, LogisticRegression()).fit(table[["zone", "merit"]], table.y)


def challenge(table, current, challenger, settings=None):
    part = compared(table, current, settings or config(), challenger=challenger)[0][1]
    return {each.measure: each for each in part.challenger}, part.challenge


def test_the_figures_are_each_models_own_on_the_table(table, blind, zoned):
    found, about = challenge(table, blind, zoned)
    before, after = blind.predict(table[["merit"]]), zoned.predict(table[["zone", "merit"]])
    scores = zoned.predict_proba(table[["zone", "merit"]])[:, 1]
    impact = found["impact_ratio"]
    assert (impact.current, impact.challenger) == approx(
        [ratio(d, table.g) for d in (before, after)]
    )
    assert found["accuracy"].challenger == approx((after == table.y).mean())
    assert found["auc"].challenger == approx(roc_auc_score(table.y, scores))
    changes = {
        name: found[name].change for name in ("impact_ratio", "score_gap", "proxy_auc", "auc")
    }
    assert changes == dict.fromkeys(changes, "worsened") | {"auc": "improved"}
    # With one yes-or-no clue, the AUC is the mean of the two groups' chances of being told right.
    told = (table.zone == "south") == (table.g == "B")
    assert found["proxy_auc"].challenger == approx(told.groupby(table.g).mean().mean(), abs=0.03)
    assert (about.inputs_added, about.inputs_removed) == (["zone"], [])
    [of_b] = [swap for swap in about.swaps if swap.group == "B"]
    is_b = table.g == "B"
    assert (of_b.gain, of_b.lose) == approx(
        [(after > before)[is_b].mean(), (after < before)[is_b].mean()]
    )


def test_the_other_way_round_it_is_an_improvement(table, blind, zoned):
    found, about = challenge(table, zoned, blind)
    assert (found["impact_ratio"].change, about.inputs_removed) == ("improved", ["zone"])


def test_a_model_is_unchanged_against_itself(table, zoned):
    found, about = challenge(table, zoned, zoned)
    assert {each.change for each in found.values()} == {"unchanged"}
    assert {(swap.gain, swap.lose) for swap in about.swaps} == {(0, 0)}


def test_scores_without_decisions_are_still_compared(table):
    settings = config(OUTCOME | {"features": ["merit", "area"]}, model={"better": "higher"})
    found, about = challenge(table, lambda t: t.merit, lambda t: t.merit + t.area, settings)
    # B is 2 lower in the second score, whose variance is 4 + 1.
    assert found["score_gap"].challenger == approx(-2 / np.sqrt(5), abs=0.08)
    assert (found.keys(), about.swaps) == ({"auc", "score_gap"}, [])


def test_mistakes_name_the_option(table, blind, zoned, tmp_path):
    with pytest.raises(InputError, match=r"--challenger.*'zone'"):
        challenge(table.drop(columns="zone"), blind, zoned)
    with pytest.raises(InputError, match=r"--challenger.*cannot read"):
        challenge(table, blind, tmp_path / "absent.skops")
    with pytest.raises(InputError, match="--challenger: there is no current model"):
        challenge(table, None, zoned, config({"decision": {"column": "y", "favourable": 1}}))
