"""Reviews take all that they know of a check from its entry in the table of checks."""

from dataclasses import replace

import pytest

import auditor
from auditor.checks import CHECKS
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from tests.helpers.audits import audit_counts, command, counted, stored
from tests.helpers.quarters import reviewed

# By scale and bad side: the threshold, and a clean, a bad and a worse value.
KINDS = {
    ("ratio", "lower"): (0.8, 1.0, 0.6, 0.3),
    ("ratio", "higher"): (1.5, 1.0, 2.0, 3.0),
    ("difference", "lower"): (0.1, 0.0, -0.3, -0.6),
    ("difference", "higher"): (0.1, 0.0, 0.3, 0.6),
    ("difference", "either"): (0.1, 0.0, -0.3, -0.6),
    ("size", "higher"): (0.1, 0.0, 0.3, 0.6),
}


@pytest.fixture(scope="module")
def blank():
    return audit_counts(counted(A=(600, 1000), B=(600, 1000)))


@pytest.fixture(params=KINDS, ids="-".join)
def kind(request, monkeypatch):
    scale, worse = request.param
    monkeypatch.setitem(CHECKS, "toy", replace(CHECKS["score_gap"], scale=scale, worse=worse))
    return KINDS[request.param]


def toy(value, kind, group="B", reference="A", segment=None):
    threshold, clean, *_ = kind
    status, interval = "within" if value == clean else "flagged", (value - 0.02, value + 0.02)
    about = "group", group, None, None, reference
    return Finding("toy", status, *about, value, interval, 0.01, threshold, segment=segment)


def holding(blank, *findings, accepted=None):
    decision = {"id": "toy:group:b", "reason": "r", "by": "b", "until": "2999-01-01"}
    config = blank["config"] | {
        "dispositions": [decision | {"value": accepted}] if accepted else []
    }
    return blank | {"findings": plain(findings), "config": config}


def test_worse_is_called_worse(blank, kind):
    clean, bad, worse = (holding(blank, toy(value, kind)) for value in kind[1:])
    steps = [(clean, bad), (bad, worse), (worse, bad), (bad, clean), (bad, bad)]
    found = [reviewed(new, [old])["changes"][0]["change"] for old, new in steps]
    assert found == ["new", "worse", "better", "resolved", "unchanged"]


def test_an_acceptance_covers_its_value_and_better_ones(blank, kind):
    def state(value, accepted):
        contents = reviewed(holding(blank, toy(value, kind), accepted=accepted), [])
        return contents["review"]["dispositions"][0]["state"]

    _, _, bad, worse = kind
    assert [state(bad, bad), state(bad, worse)] == ["accepted", "accepted"]
    assert state(worse, bad) == "grown_worse"


def test_a_segment_is_compared_with_itself(blank, kind):
    _, clean, bad, _ = kind
    old = holding(blank, toy(bad, kind, segment="north"), toy(clean, kind, segment="south"))
    new = holding(blank, toy(clean, kind, segment="north"), toy(bad, kind, segment="south"))
    changes = {c["segment"]: c["change"] for c in reviewed(new, [old])["changes"]}
    assert changes == {"north": "resolved", "south": "new"}


def test_groups_that_change_places_change_nothing(blank, kind):
    spec, bad = CHECKS["toy"], kind[2]
    if spec.scale == "size":
        pytest.skip("a size has no mirror image")
    mirrored = toy(1 / bad if spec.scale == "ratio" else -bad, kind, group="A", reference="B")
    new = holding(blank, replace(mirrored, status="within"))
    [change] = reviewed(new, [holding(blank, toy(bad, kind))])["changes"]
    assert (change["change"], change["value"]) == ("unchanged", pytest.approx(bad))


def test_what_a_later_release_added_survives_a_comparison_and_a_new_drawing(blank, tmp_path):
    later = plain(toy(0.3, (0.1, 0))) | {"check": "later", "id": "later:group:b", "novel": [1]}
    for day in (1, 2):
        run = blank["run"] | {"time": f"2020-01-0{day}T00:00:00+00:00"}
        contents = blank | {"run": run, "findings": [later, *blank["findings"]], "novel": {"a": 1}}
        auditor.Report(contents).save(tmp_path / "reports" / str(day), formats=())
    options = "--previous", tmp_path / "reports", "--out", tmp_path / "again", "--format", "html"
    assert command("render", tmp_path / "reports" / "2", *options).exit_code == 0
    again = stored(tmp_path / "again")
    assert again["novel"] == {"a": 1} and again["findings"][0] == later
    assert [c["basis"] for c in again["changes"] if c["check"] == "later"] == ["not_comparable"]
    assert [f["id"] for f in auditor.Report.load(tmp_path / "again").gate()] == [later["id"]]
