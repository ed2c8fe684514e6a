import copy

import numpy as np
import pytest
from scipy.stats import norm

import auditor
from auditor.schema.base import plain
from auditor.schema.findings import Finding
from tests.helpers.audits import audit_counts, counted
from tests.helpers.quarters import CONFIG, applicants, lender, reviewed

B = "impact_ratio:group:b"
NAMED = {"reference": "A"}


def rates(protected=None, thresholds=None, **groups):
    return audit_counts(counted(**groups), protected, thresholds=thresholds)


def changes(old, new):
    return {change["id"]: change for change in reviewed(new, [old])["changes"]}


def kinds(old, new):
    return {key: change["change"] for key, change in changes(old, new).items()}


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (590, 360, "new"),
        (420, 240, "worse"),
        (240, 420, "better"),
        (360, 590, "resolved"),
        (360, 370, "unchanged"),
        (470, 490, "unchanged"),
    ],
)
def test_a_change_is_a_tested_difference(before, after, change):
    old, new = (rates(NAMED, A=(600, 1000), B=(chosen, 1000)) for chosen in (before, after))
    assert kinds(old, new) == {B: change}


def test_a_flip_of_status_within_noise_is_unchanged():
    old, new = (rates(NAMED, A=(600, 1000), B=(chosen, 1000)) for chosen in (530, 478))
    change = changes(old, new)[B]
    assert (change["previous_status"], change["status"]) == ("within", "flagged")
    assert change["change"] == "unchanged"


def test_p_is_that_of_the_difference_of_log_ratios_and_is_adjusted():
    old = rates(NAMED, A=(600, 1000), B=(480, 1000), C=(600, 1000))
    new = rates(NAMED, A=(600, 1000), B=(415, 1000), C=(600, 1000))
    # Katz: the variance of a log ratio is the sum of 1 / selected - 1 / people.
    variance = sum(1 / selected - 1 / 1000 for selected in (600, 480, 600, 415))
    expected = 2 * norm.sf(np.log(480 / 415) / np.sqrt(variance))
    change = changes(old, new)[B]
    assert change["p"] == pytest.approx(expected, rel=0.01)
    assert change["adjusted_p"] == pytest.approx(2 * expected, rel=0.01)


def test_more_refusals_are_told_where_the_ratio_of_selections_does_not_show_them():
    old, new = (rates(NAMED, A=(9800, 10_000), B=(chosen, 10_000)) for chosen in (9790, 9300))
    assert kinds(old, new)["denial_ratio:group:b"] == "new"


def test_a_looser_threshold_resolves_nothing():
    groups = {"A": (600, 1000), "B": (420, 1000)}
    result = reviewed(rates(thresholds={"impact_ratio": 0.5}, **groups), [rates(**groups)])
    assert [change["change"] for change in result["changes"]] == ["unchanged"]
    [difference] = result["review"]["differences"]
    assert (difference["kind"], difference["before"], difference["after"]) == (
        "thresholds",
        0.8,
        0.5,
    )


def test_a_smaller_sample_resolves_nothing():
    assert kinds(rates(A=(600, 1000), B=(360, 1000)), rates(A=(6, 10), B=(5, 10))) == {
        B: "unchanged"
    }


def test_a_group_that_has_gone_is_no_longer_assessed():
    old = rates(A=(600, 1000), B=(300, 1000), C=(590, 1000))
    assert kinds(old, rates(A=(600, 1000), C=(590, 1000)))[B] == "no_longer_assessed"
    assert changes(old, rates(B=(300, 1000)))[B]["reason"] == "one_group"


def test_a_gap_is_not_resolved_by_losing_its_reference():
    old = rates(A=(600, 1000), B=(300, 1000), C=(310, 1000))
    change = changes(old, rates(B=(300, 1000), C=(310, 1000)))[B]
    assert (change["change"], change["reason"]) == ("no_longer_assessed", "reference_gone")


def test_a_raised_group_that_becomes_the_reference_is_resolved():
    old, new = rates(A=(600, 1000), B=(360, 1000)), rates(A=(600, 1000), B=(620, 1000))
    assert kinds(old, new) == {B: "resolved"}
    assert changes(old, new)[B]["value"] == pytest.approx(620 / 600)
    assert kinds(new, old)[B] == "new"


def test_a_gap_that_turns_round_is_one_resolved_and_one_new():
    old, new = rates(A=(600, 1000), B=(300, 1000)), rates(A=(300, 1000), B=(600, 1000))
    assert kinds(old, new) == {B: "resolved", "impact_ratio:group:a": "new"}


def test_another_reference_alone_changes_nothing():
    table = applicants(1, 3000, segregation=1.5)
    table.loc[table["income"] > 0.8, "group"] = "C"
    reports = [
        auditor.audit(
            CONFIG | {"protected": {"group": {"reference": name}}}, data=table, model=lender()
        )
        for name in "ABC"
    ]
    for old, new in [(0, 1), (1, 0), (0, 2), (2, 0)]:
        result = reviewed(reports[new].contents, [reports[old].contents])
        moved = [c for c in result["changes"] if c["change"] != "unchanged"]
        assert [c["id"] for c in moved if c["basis"] == "test" or c["change"] == "resolved"] == []
        assert [c["id"] for c in moved if c["check"] in ("impact_ratio", "score_gap")] == []
        assert "reference" in {difference["kind"] for difference in result["review"]["differences"]}


def test_a_rate_of_zero_can_be_compared():
    old, new = rates(A=(100, 200), B=(0, 200)), rates(A=(100, 200), B=(101, 200))
    assert kinds(old, new)[B] == "resolved"
    assert kinds(new, old)[B] == "new"


def test_samples_of_one_population_rarely_show_any_change():
    rng = np.random.default_rng(0)
    people = {"A": 900, "B": 400, "C": 120, "D": 40}
    chance = {"A": 0.6, "B": 0.47, "C": 0.6, "D": 0.58}
    samples = [
        rates(**{g: (rng.binomial(n, chance[g]), n) for g, n in people.items()}) for _ in range(25)
    ]
    pairs = [(old, new) for old in samples for new in samples if old is not new]
    assert np.mean([set(kinds(*pair).values()) != {"unchanged"} for pair in pairs]) <= 0.05


def test_a_proxy_is_worse_once_the_model_leans_on_it():
    table = applicants(1, segregation=1.5)
    unused, used = (auditor.audit(CONFIG, data=table, model=lender(w)).contents for w in (0, -0.5))
    assert kinds(unused, used)["proxy:group:b:distance"] == "worse"
    assert kinds(used, unused)["proxy:group:b:distance"] == "better"


def with_findings(*findings):
    report = rates(A=(600, 1000), B=(600, 1000))
    return report | {"findings": plain(findings)}


def proxy(status, auc, feature, measure=None, **details):
    interval = auc - 0.02, auc + 0.02
    about = "group", "B", feature, measure, "A"
    return Finding("proxy", status, *about, auc, interval, 0.01, 0.7, details=details)


def test_a_pair_that_was_searched_for_and_not_found_is_resolved():
    singles = proxy("within", 0.5, "x"), proxy("within", 0.52, "y")
    pair = proxy("flagged", 0.9, "x × y", "pair", features=("x", "y"))
    assert kinds(with_findings(*singles, pair), with_findings(*singles)) == {pair.id: "resolved"}
    assert kinds(with_findings(*singles), with_findings(*singles, pair)) == {pair.id: "new"}
    gone = with_findings(singles[0])
    assert kinds(with_findings(*singles, pair), gone) == {pair.id: "no_longer_assessed"}


def test_direct_use_is_a_fact_that_needs_no_test():
    used, unused, unsure = (
        with_findings(Finding("protected_input", status, "group"))
        for status in ("flagged", "within", "inconclusive")
    )
    assert kinds(unused, used) == {"protected_input:group": "new"}
    assert kinds(used, unused) == {"protected_input:group": "resolved"}
    assert kinds(used, unsure) == {"protected_input:group": "unchanged"}


def test_a_shift_in_the_group_mix_is_told_and_noise_is_not():
    def mix(people):
        old, new = (
            rates(A=(600, 1000), B=(500, 1000)),
            rates(A=(600, 1000), B=(people // 2, people)),
        )
        found = reviewed(new, [old])["review"]["differences"]
        return {d["group"]: (d["before"], d["after"]) for d in found if d["kind"] == "group_mix"}

    assert mix(250) == {"A": (0.5, 0.8), "B": (0.5, 0.2)}
    assert mix(960) == {}


def test_a_trend_keeps_one_reference_throughout():
    *earlier, last = (rates(A=(600, 1000), B=(chosen, 1000)) for chosen in (630, 300, 660))
    trend = next(t for t in reviewed(last, earlier)["review"]["trends"] if t["id"] == B)
    assert [point["value"] for point in trend["points"]] == pytest.approx([1.05, 0.5, 1.1])
    assert all(p["interval"][0] < p["value"] < p["interval"][1] for p in trend["points"])


def test_reviewing_again_keeps_or_replaces_the_comparison_and_changes_no_input():
    old, new = rates(A=(600, 1000), B=(590, 1000)), rates(A=(600, 1000), B=(300, 1000))
    untouched = copy.deepcopy([old, new])
    once = reviewed(new, [old])
    assert [old, new] == untouched
    assert auditor.Report(once).compare([]).contents == once == reviewed(once, [old])
