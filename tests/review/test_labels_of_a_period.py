"""One config serves every period, though a period may lack a label that it names."""

import pandas as pd
import pytest

import auditor
from auditor.api import repeat_audit
from auditor.storage.verify import check_folder

MAY = [("A", "approved", 60), ("A", "denied", 40), ("B", "approved", 30), ("B", "denied", 70)]
APRIL = [*MAY, ("Cee", "counter", 2), ("Dee", "denied", 1)]
LOG = pd.DataFrame(
    [(day, *row) for day, rows in (("2026-04-09", APRIL), ("2026-05-09", MAY)) for row in rows],
    columns=["day", "g", "d", "n"],
)


def may(favourable="approved", **group):
    data = {"decision": {"column": "d", "favourable": favourable}, "date": "day", "count": "n"}
    return auditor.audit({"data": data, "protected": {"g": group}}, data=LOG, period="2026-05")


@pytest.mark.parametrize(
    "settings",
    [
        {"favourable": ["approved", "counter"]},
        {"merge": {"B": ["B", "Cee"]}},
        {"merge": {"Other": ["Cee", "Dee"]}},
        {"unknown": ["Dee"]},
        {"reference": "Cee"},
    ],
)
def test_a_label_of_another_period(settings, tmp_path):
    report = may(**settings)
    found = next(f for f in report.findings if f["id"] == "impact_ratio:g:b")
    assert (found["value"], found["reference"], found["status"]) == (0.5, "A", "flagged")
    assert not report.contents["attributes"][0]["reference_is_named"]
    stopped = {f["id"] for f in report.gate("flagged")}
    assert ("impact_ratio:g:cee" in stopped) == ("reference" in settings)
    report.save(tmp_path / "r", formats=("html",))


@pytest.mark.parametrize("settings", [{"favourable": ["approved", "cuonter"]}, {"reference": "E"}])
def test_a_label_of_no_period_is_still_a_mistake(settings):
    with pytest.raises(auditor.InputError, match=r"no (label )?'(cuonter|E)'"):
        may(**settings)


@pytest.mark.parametrize("undated", [["denied"], ["approved", "denied"]])
def test_a_date_that_only_the_selected_have(undated):
    more = pd.DataFrame([(None, "B", d, 200) for d in undated], columns=LOG.columns)
    data = {"decision": {"column": "d", "favourable": "approved"}, "date": "day", "count": "n"}
    config, log = {"data": data, "protected": ["g"]}, pd.concat([LOG, more])
    if len(undated) == 2:
        assert auditor.audit(config, data=log, period="2026-05").contents["rows"]["audited"] == 200
    else:
        with pytest.raises(auditor.InputError, match="47% of unfavourable decisions have no date"):
            auditor.audit(config, data=log, period="2026-05")


def test_a_mistyped_allowed_input_is_refused_before_any_model_is_run():
    with pytest.raises(auditor.InputError, match="allowed_input: there is no 'Bee'"):
        may(allowed_input=["Bee"])


def test_a_period_can_be_repeated_after_the_log_has_grown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "audit.yaml").write_text(
        "data: {path: log.csv, date: day, count: n, decision: {column: d, favourable: approved}}\n"
        "protected: [g]"
    )
    LOG.to_csv("log.csv", index=False)
    folder = auditor.audit("audit.yaml", period="2026-05").save("may", formats=())

    def repeated_with(day):
        late = pd.DataFrame([(day, "B", "denied", 50)], columns=LOG.columns)
        pd.concat([LOG, late]).to_csv("log.csv", index=False)
        found = check_folder(folder, {}, all_inputs=True)
        found.refuse_faults()
        return repeat_audit(found, trust_model=False)

    assert "same results. The log has changed since" in repeated_with("2026-06-01")
    with pytest.raises(auditor.InputError, match="a repeat of the audit differs"):
        repeated_with("2026-05-31")


def test_a_period_without_any_decision_leaves_a_record_and_trips_the_gate():
    data = {"decision": {"column": "d", "favourable": "approved"}, "date": "day", "count": "n"}
    log = LOG.assign(d=LOG.d.mask(LOG.day > "2026-05"))
    report = auditor.audit({"data": data, "protected": ["g"]}, data=log, period="2026-05")
    left_out = {each["reason"]: each["count"] for each in report.contents["rows"]["excluded"]}
    assert left_out == {"outside_period": 203, "no_decision": 200}
    assert report.gate("flagged")


@pytest.mark.parametrize("cut_off", [{}, {"threshold": 50}])
def test_a_period_without_any_score_does_too(cut_off, tmp_path):
    data = {"score": {"column": "s", "better": "higher", **cut_off}, "date": "day", "count": "n"}
    LOG.assign(s=LOG.n.mask(LOG.day > "2026-05")).to_csv(log := tmp_path / "log.csv", index=False)
    report = auditor.audit({"data": data, "protected": ["g"]}, data=log, period="2026-05")
    left_out = {each["reason"]: each["count"] for each in report.contents["rows"]["excluded"]}
    assert left_out == {"outside_period": 203, "no_score": 200}
    assert report.gate("flagged")
