import pytest

import auditor
from auditor.errors import InputError
from tests.helpers.audits import audit_counts, counted
from tests.helpers.quarters import CONFIG, applicants, lender, reviewed

B = "impact_ratio:group:b"
DECISION = {"id": B, "reason": "Retraining", "by": "Risk", "value": 0.7, "until": "2127-06-30"}


def report(chosen, people=10_000, day="2127-06-30", decisions=(), **settings):
    table = counted(A=(people // 2, people), B=(chosen, people))
    contents = audit_counts(table, {"reference": "A"}, dispositions=list(decisions), **settings)
    return reviewed(contents | {"run": contents["run"] | {"time": f"{day}T23:59:59+00:00"}}, [])


def tripped(contents, level):
    return auditor.Report(contents).gate(level)


def stopping(contents, level="flagged"):
    return [finding["id"] for finding in tripped(contents, level)]


@pytest.mark.parametrize(
    ("chosen", "people", "levels"),
    [
        (3500, 10_000, ["flagged", "review", "inconclusive"]),
        (4030, 10_000, ["review", "inconclusive"]),
        (9, 20, ["inconclusive"]),
        (5000, 10_000, []),
    ],
)
def test_the_gate_trips_at_its_level_or_worse(chosen, people, levels):
    contents = report(chosen, people)
    assert [lv for lv in ("flagged", "review", "inconclusive") if stopping(contents, lv)] == levels


def test_an_unknown_level_is_refused():
    with pytest.raises(InputError, match="Did you mean 'flagged'"):
        tripped(report(5000), "flaged")


@pytest.mark.parametrize(
    ("groups", "reason"),
    [({"A": (50, 100)}, "one_group"), ({"A": (0, 100), "B": (0, 100)}, "nobody_selected")],
)
def test_the_gate_never_passes_without_the_required_check(groups, reason):
    decision = DECISION | {"id": "impact_ratio:group"}
    [finding] = tripped(audit_counts(counted(**groups), dispositions=[decision]), "flagged")
    assert (finding["status"], finding["reason"]) == ("not_assessed", reason)


def test_a_profile_s_further_checks_are_required_too():
    found = tripped(report(5000, profile="fair-lending"), "flagged")
    assert {finding["check"] for finding in found} == {"protected_input", "proxy"}


def test_a_required_check_that_left_no_finding_trips_the_gate():
    [finding] = tripped(report(5000) | {"findings": []}, "flagged")
    assert (finding["id"], finding["reason"]) == ("impact_ratio", "did_not_run")


@pytest.mark.parametrize(
    ("chosen", "people", "day", "state"),
    [
        (3500, 10_000, "2127-06-30", "accepted"),
        (3500, 10_000, "2127-07-01", "expired"),
        (3300, 10_000, "2127-06-30", "accepted"),
        (3200, 10_000, "2127-06-30", "grown_worse"),
        (30, 100, "2127-06-30", "accepted"),
        (5, 30, "2127-06-30", "grown_worse"),
    ],
)
def test_an_acceptance_holds_until_it_expires_or_grows_worse(chosen, people, day, state):
    contents = report(chosen, people, day, [DECISION])
    [standing] = contents["review"]["dispositions"]
    assert (standing["state"], standing["status"]) == (state, "flagged")
    assert stopping(contents) == ([] if state == "accepted" else [B])


def test_a_renewal_may_stand_beside_the_expired_decision():
    decisions = [DECISION | {"until": "2127-12-31"}, DECISION]
    assert stopping(report(3500, day="2127-08-01", decisions=decisions)) == []


def test_an_id_may_be_typed_as_the_data_spells_it():
    assert stopping(report(3500, decisions=[DECISION | {"id": "impact_ratio: Group: B"}])) == []


def test_an_id_that_matches_nothing_is_reported_and_accepts_nothing():
    contents = report(3500, decisions=[DECISION | {"id": "impact_ratio:groop:b"}])
    [standing] = contents["review"]["dispositions"]
    assert (standing["state"], standing["nearest"]) == ("matches_nothing", B)
    assert stopping(contents) == [B]


def test_a_finding_that_is_fixed_needs_no_acceptance():
    [standing] = report(5000, decisions=[DECISION])["review"]["dispositions"]
    assert standing["state"] == "not_needed"


@pytest.mark.parametrize("typed", [-0.2, 0.2])
@pytest.mark.parametrize(("value", "state"), [(-0.21, "accepted"), (-0.3, "grown_worse")])
def test_a_gap_may_be_accepted_by_its_size(typed, value, state):
    contents = report(3500, decisions=[DECISION | {"id": "error_rate:group:b", "value": typed}])
    gap = {"check": "error_rate", "value": value, "threshold": 0.1, "standard_error": 0.001}
    result = reviewed(contents | {"findings": [contents["findings"][0] | gap]}, [])
    assert result["review"]["dispositions"][0]["state"] == state


def test_an_accepted_proxy_trips_the_gate_once_the_model_leans_on_it():
    proxy = "proxy:group:b:distance"

    def review(weight, last=None, **changed):
        decision = DECISION | {"id": proxy, "value": 0.92, "until": "2099-01-01"} | changed
        config, table = CONFIG | {"dispositions": [decision]}, applicants(0, segregation=2)
        contents = auditor.audit(config, data=table, model=lender(weight)).contents
        return reviewed(contents, [last] if last else [])

    unused = review(0)
    leant_on = review(-0.5, unused)
    assert proxy not in stopping(unused, "review")
    assert proxy in stopping(leant_on) and proxy in stopping(review(-0.5, leant_on))
    assert proxy not in stopping(review(-0.5, leant_on, reason="Accepted anew"))
    # With no earlier review to tell what was accepted, the entry has to say so.
    assert proxy in stopping(review(-0.5))
    assert proxy not in stopping(review(-0.5, status="flagged"))


@pytest.mark.parametrize(
    ("chosen", "state"), [(15, "accepted"), (12, "accepted"), (0, "grown_worse")]
)
def test_an_acceptance_of_very_few_does_not_cover_nobody(chosen, state):
    contents = report(chosen, 600, decisions=[DECISION | {"value": 0.05}])
    assert contents["review"]["dispositions"][0]["state"] == state


def test_an_acceptance_covers_no_worse_status_than_it_names():
    decision = DECISION | {"value": 0.81, "status": "review"}
    assert stopping(report(4030, decisions=[decision]), "review") == []
    assert stopping(report(3970, decisions=[decision])) == [B]


def test_a_clock_that_is_set_back_revives_no_acceptance(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "315532800")
    table, decision = (
        counted(A=(5000, 10_000), B=(3500, 10_000)),
        DECISION | {"until": "2020-01-01"},
    )
    contents = audit_counts(table, dispositions=[decision])
    assert contents["review"]["dispositions"][0]["state"] == "expired"
    # Nor does drawing or comparing the finished report again.
    assert reviewed(contents, [])["review"]["dispositions"][0]["state"] == "expired"


def test_the_gate_of_an_old_report_knows_that_its_acceptance_has_ended():
    contents = report(3500, decisions=[DECISION])
    contents["review"]["dispositions"][0]["until"] = "2020-01-01"
    assert stopping(contents) == [B]


REMEDY = {"id": B, "remedy": "Retrain", "by": "Retail credit", "due": "2127-06-30"}


@pytest.mark.parametrize(
    ("chosen", "day", "state"),
    [
        (3500, "2127-06-30", "planned"),
        (3500, "2127-07-01", "overdue"),
        (5000, "2127-07-01", "remedied"),
    ],
)
def test_a_remedy_falls_due_and_never_lifts_the_gate(chosen, day, state):
    contents = report(chosen, day=day, decisions=[REMEDY])
    assert contents["review"]["dispositions"][0]["state"] == state
    assert stopping(contents) == ([] if state == "remedied" else [B])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (REMEDY | {"due": None}, "a remedy needs `due`"),
        (DECISION | {"reason": None, "until": None}, "an acceptance needs `reason` and `until`"),
        (DECISION | REMEDY, "write two entries"),
    ],
)
def test_an_entry_that_is_not_filled_in_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        report(3500, decisions=[entry])
