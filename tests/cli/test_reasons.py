import re

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression

import auditor
from tests.helpers.audits import command
from tests.helpers.casework import config_for, written

FEATURES = ["income", "debt", "late"]
NAMES = {"income": "Income", "debt": "Debt ratio", "late": "Late payments"}
RULE = """
import numpy as np
def score(rows):
    return 1 / (1 + np.exp(-rows.income / 10 + 5 + rows.debt * (1 + rows.late)))
"""


@pytest.fixture
def table():
    rng, rows = np.random.default_rng(0), 400
    table = pd.DataFrame(
        {
            "file": ["=1+1", *(f"{n:04}" for n in range(1, rows))],
            "income": rng.normal(60, 15, rows).round(2),
            "debt": rng.normal(0.3, 1, rows).round(3),
            "late": rng.poisson(1, rows),
        }
    )
    table.loc[0, "income"] = 1
    merit = table.income / 15 - table.debt - table.late / 2 + rng.normal(size=rows)
    return table.assign(repaid=(merit > 3).astype(int))


def test_a_linear_models_reasons_are_its_largest_terms_and_a_veto_gets_none(tmp_path, table):
    model = LogisticRegression().fit(table[FEATURES], table.repaid)
    skops.io.dump(model, tmp_path / "model.skops")
    passes = model.predict(table[FEATURES]) == 1
    table["approved"] = np.where(passes & (table.index % 5 > 0), "yes", "no")
    data = {"id": "file", "decision": {"column": "approved", "favourable": "yes"}}
    used = {"path": "model.skops", "favourable": 1}
    config = config_for(tmp_path, table, data=data, model=used, names=NAMES)
    reasons, printed = written("explain", config, "--refused", dtype=str)

    refused = table[table.approved == "no"]
    assert list(reasons.file) == ["'=1+1", *refused.file[1:]]
    assert list(reasons.row.astype(int) - 1) == list(refused.index)
    vetoed = passes[refused.index]
    assert reasons.reason_1[vetoed].isna().all() and f"approved them: {vetoed.sum()}" in printed
    assert reasons.note[vetoed].str.contains("did not refuse").all()
    terms = ((table[FEATURES] - table[FEATURES].mean()) * model.coef_).loc[refused.index[~vetoed]]
    own, first = reasons[~vetoed], terms.idxmin(axis=1)
    assert list(own.reason_1) == list(first.map(NAMES))
    assert list(own.value_1) == [str(table.at[row, name]) for row, name in first.items()]
    assert list(own.contribution_1.astype(float)) == pytest.approx(list(terms.min(axis=1)), 1e-4)
    assert list(own.filter(like="reason_").count(axis=1)) == list((terms < 0).sum(axis=1))


def test_the_file_agrees_with_one_row_for_a_model_that_only_predicts(tmp_path, table):
    (tmp_path / "rule.py").write_text(RULE)
    used = {"function": "rule:score", "better": "higher", "threshold": 0.5, "budget": 10_000}
    data = {"features": FEATURES, "where": {"late": {"under": 3}}}
    config = config_for(tmp_path, table, data=data, model=used, names=NAMES)
    reasons, _ = written("explain", config, "--refused", "--trust-model", dtype=str)
    for _, person in reasons.iloc[[3, -1]].iterrows():
        picture = ["--out", tmp_path / "why.svg", "--overwrite", "--trust-model"]
        printed = command("explain", config, "--row", person.row, *picture).stdout
        found = re.findall(r"^  \d\. (.+) = (.+): −([\d.]+)", printed, re.MULTILINE)
        assert len(found) == person.filter(like="reason_").count() > 0
        for place, (name, value, size) in enumerate(found, 1):
            assert (name, value) == (person[f"reason_{place}"], person[f"value_{place}"])
            assert -float(size) == pytest.approx(float(person[f"contribution_{place}"]), 0.01)


def test_without_a_threshold_a_high_score_gets_no_reason(tmp_path, table):
    (tmp_path / "plain.py").write_text("def score(rows): return rows.income - rows.debt")
    data = {"features": FEATURES, "decision": {"column": "repaid", "favourable": 1}}
    used = {"function": "plain:score", "better": "higher"}
    config = config_for(tmp_path, table, data=data, model=used)
    reasons, _ = written("explain", config, "--refused", "--trust-model")
    is_high = ((table.income - table.debt).rank() > len(reasons))[reasons.row - 1].to_numpy()
    assert is_high.any() and reasons.reason_1[is_high].isna().all()
    assert list(reasons.note.str.contains("whoever refused")) == list(is_high)


def test_it_needs_one_of_row_and_refused(tmp_path, table):
    config = config_for(tmp_path, table, data={"decision": {"column": "repaid", "favourable": 1}})
    assert "either --row" in command("explain", config).stderr
    assert "either --row" in command("explain", config, "--row", 1, "--refused").stderr


def test_the_report_gives_each_groups_first_reasons_as_the_file_does(tmp_path, table):
    model = LogisticRegression().fit(table[FEATURES], table.repaid)
    skops.io.dump(model, tmp_path / "model.skops")
    table["race"] = np.where(table.debt > 0.8, "Black", "White")
    passes = (model.predict(table[FEATURES]) == 1) & (table.index % 5 > 0)
    config = config_for(
        tmp_path,
        table.assign(approved=passes.astype(int)),
        data={"id": "none", "decision": {"column": "approved", "favourable": 1}},
        model={"path": "model.skops", "favourable": 1},
        protected={"race": {}},
        names=NAMES,
    )
    reasons = written("explain", config, "--refused")[0].dropna(subset="reason_1")
    counts = pd.crosstab(table.race[reasons.row - 1].to_numpy(), reasons.reason_1)
    report = auditor.audit(config)
    found = {(each.group, NAMES[each.feature]): each.share for each in report.data.refusal_reasons}
    shares = counts.div(counts.sum(axis=1), axis=0).stack()[counts.stack() >= 5]
    assert found == pytest.approx(shares.to_dict())
    page = (report.save(tmp_path / "report", formats=["html"]) / "report.html").read_text("utf-8")
    section = page.partition('<section id="refusal_reasons">')[2]
    assert re.search(rf"Black.*?Debt ratio.*?{found['Black', 'Debt ratio']:.1%}", section)


def test_under_a_high_cut_off_everyone_refused_has_a_reason(tmp_path, table):
    model = LogisticRegression().fit(table[FEATURES], table.repaid)
    skops.io.dump(model, tmp_path / "model.skops")
    used = {"path": "model.skops", "favourable": 1, "threshold": 0.97}
    reasons, _ = written("explain", config_for(tmp_path, table, model=used), "--refused")
    assert reasons.reason_1.notna().all()

    terms = table[FEATURES] * model.coef_[0]
    is_selected = model.predict_proba(table[FEATURES])[:, 1] >= 0.97
    above_average = (terms > terms.mean()).all(axis=1) & ~is_selected
    own = reasons.set_index(reasons.row - 1)[above_average[~is_selected]]
    assert len(own) > 5 and own.note.str.contains("those selected").all()
    expected = (terms - terms[is_selected].mean())[above_average]
    assert list(own.reason_1) == list(expected.idxmin(axis=1))
    assert list(own.contribution_1) == pytest.approx(list(expected.min(axis=1)), rel=1e-3)
