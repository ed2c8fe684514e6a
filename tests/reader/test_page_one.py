"""Page one: what a director learns from it, and that each sentence is true of the findings."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import auditor
from auditor.checks import RAISED
from auditor.report import html
from tests.helpers.audits import pdf_pages

from . import cases
from .page import hue
from .wording import LOWER, numbers, says

GAP = cases.selection(North=(1000, 0.6), East=(400, 0.6), South=(500, 0.3))
LONG = "Native Hawaiian or Other Pacific Islander (Not Hispanic or Latino)"


def test_the_box_says_who_by_how_many_people_why_and_what_to_decide(read):
    page = read(replace(cases.linear(income=-0.9, debt=0), config=cases.linear().config))
    assert says(page.conclusion, "South", LOWER, "North", "people", "why", "income", "to decide")
    assert not re.search(r"interval|AUC|p [<=]|ratio", page.conclusion)
    page = read(GAP)
    assert says(page.conclusion, "South", LOWER, "North", 30, 60, (0.6 - 0.3) * 500, "people")


@pytest.mark.parametrize(("rows_each", "unit"), [(1, "people"), (2, "cases")])
def test_rows_are_called_people_unless_someone_has_several(read, rows_each, unit):
    data = GAP.data.assign(person=np.arange(len(GAP.data)) // rows_each)
    page = read(replace(GAP, data=data), data={"decision": cases.APPROVED, "id": "person"})
    assert f"a shortfall of about 150 {unit}" in page.box[0]


def test_the_chart_shows_the_main_gap(read):
    panel = read(GAP)["summary"].chart("region").panel()
    south, north = panel.row("South"), panel.row("North")
    assert (south.bar.end, north.bar.end) == (approx(30, abs=0.3), approx(60, abs=0.3))
    assert (hue(south.bar.colour), hue(north.bar.colour)) == ("red", "grey")
    assert (south.printed.value, north.printed.value) == (30, 60)


def test_a_gap_that_is_not_one_of_rates_has_its_chart_too(read):
    panel = read(cases.calibration(0.15))["summary"].chart("calibration").panel()
    assert panel.row("South").mark() == approx(0.15, abs=0.005)


@pytest.mark.parametrize(
    ("column", "labels", "words", "said"),
    [
        ("status", ["Hired", "Rejected"], {}, "would be hired rather than rejected"),
        ("approved", ["yes", "no"], {}, "would be approved as well"),
        ("denied", ["no", "yes"], {}, "would be selected rather than denied"),
        ("approved", ["no", "yes"], {}, "would be selected as well"),
        ("not_approved", ["yes", "no"], {}, "would be selected as well"),
        ("x", ["1", "0"], {"selected": "insured"}, "would be insured as well"),
    ],
)
def test_the_users_own_words_are_used_where_they_are_sure(read, column, labels, words, said):
    decided = GAP.data.approved.map(dict(zip(["yes", "no"], labels, strict=True)))
    case = replace(GAP, data=GAP.data[["region"]].assign(**{column: decided}))
    decision = {"column": column, "favourable": labels[0]}
    page = read(case, data={"decision": decision}, report={"words": words})
    assert said in page.key_findings[0].body


def test_a_real_gap_within_the_threshold_is_not_called_no_gap(read):
    page = read(cases.selection(North=(9000, 0.5), South=(9000, 0.43), Isle=(12, 0.5)))
    assert says(page.conclusion, "South", LOWER, "North", 43, 50, "within the threshold")
    assert not re.search(r"No gap(?![^.]*threshold)", page.conclusion)
    assert says(page.conclusion, "1", "inconclusive") and "Every check" not in page["summary"].text


@pytest.mark.parametrize("south", [0.6, 0.4])
def test_a_named_reference_leads_no_story(read, south):
    case = cases.selection(North=(3000, 0.6), Isle=(300, 0.95), South=(2000, south))
    page = read(case, **cases.AGAINST_NORTH)
    assert not any(says(told.headline, "North", LOWER) for told in page.key_findings)
    assert page.conclusion.startswith("South" if south < 0.6 else "No group")
    aside = page["summary"].paragraph("named reference:")
    assert says(aside, "flagged", "North", LOWER, "Isle", 60, 95)


def test_the_worst_segment_is_named(read):
    cells = [("North", kind, 1000, 0.6) for kind in ("card", "loan", "mortgage")]
    cells += [("South", "card", 1000, 0.4), ("South", "loan", 1000, 0.6)]
    page = read(cases.strata(*cells, ("South", "mortgage", 1000, 0.2)))
    assert says(page.conclusion, "mortgage", "South") and not says(page.conclusion, "card")


def test_a_feature_is_not_blamed_for_what_the_model_did_not_decide(read):
    data = cases.two_regions(income=-0.15)
    vetoed = (data.region == "South") & (np.arange(len(data)) % 2 == 0)
    data["approved"] = np.where((data.income >= 0) & ~vetoed, "yes", "no")
    case = cases.scored(
        data, lambda x: x["income"], ["income"], threshold=0, decision=cases.APPROVED
    )
    page = read(case)
    assert says(page.conclusion, "why", "overrides", "to decide")
    assert not says(page.conclusion, "why", "income")


def test_remarks_take_one_line_and_are_told_in_full_behind_it(read):
    data = GAP.data.assign(letter=GAP.data.approved)
    page = read(replace(GAP, data=data), data={"decision": cases.APPROVED, "features": ["letter"]})
    assert says(page["summary"].paragraph("remarks"), "possible leakage", "letter")
    assert "suspiciously" not in page["summary"].text and "suspiciously" in page["findings"].text


def test_everyone_who_was_read_is_accounted_for(read):
    data = GAP.data.assign(channel="web")
    data.loc[:99, "channel"], data.loc[100:149, "approved"] = "test", None
    data.loc[150:169, "approved"] = "withdrawn"
    decision = cases.APPROVED | {"unfavourable": ["no", "withdrawn"]}
    page = read(replace(GAP, data=data), data={"decision": decision, "where": {"channel": "web"}})
    scope = page["summary"].paragraph("^audited")
    assert says(scope, 1900, "read", 1750, 100, "channel", 50, "no decision", "withdrawn")
    assert "Only rows where “channel” is “web” were kept." in page["methods"].text
    assert says(page["summary"].paragraph("not examined"), "region", "strata", "no outcome")


def test_an_input_that_changes_nothing_is_a_caution(read):
    data = cases.two_regions(income=0, debt=0)
    text = read(cases.scored(data, lambda x: x["income"], ["income", "debt"]))["summary"].text
    assert says(text, "not confirmed") and says(text, "given", "debt", "changed no score")


def test_no_label_and_no_id_is_cut(read):
    page = read(cases.selection(**{"North": (1000, 0.6), LONG: (500, 0.3)}))
    assert LONG in page.conclusion and "…" not in page["summary"].text + page["findings"].text
    assert f"impact_ratio:region:{LONG.lower()}" in page["findings"].text


def test_page_one_is_laid_out_again_where_the_estimate_was_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "size_to_fit", lambda *_: 15)
    config = GAP.config | {"report": {"sections": []}}
    folder = auditor.audit(config, data=GAP.data).save(tmp_path / "out", formats=["pdf"])
    first, second, *_ = pdf_pages(folder)
    assert "To decide:" in first and "Not examined" in first and "Contents" in second


def generated(seed):
    """Groups that range from a handful to thousands, and from level to far apart."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([300, 3000, 20000]))
    table = pd.DataFrame(
        {"ward": rng.choice(["Ash", "Elm", "Oak", "Yew"], rows, p=[0.5, 0.3, 0.17, 0.03])}
    )
    table["shift"] = rng.choice(["Day", "Night"], rows)
    rate = table.ward.map(
        dict(zip(["Ash", "Elm", "Oak", "Yew"], rng.choice([0.6, 0.52, 0.4], 4), strict=True))
    )
    rate -= rng.choice([0, 0.06, 0.2]) * (table["shift"] == "Night")
    table["approved"] = np.where(rng.random(rows) < rate, "yes", "no")
    protected = {"ward": {"reference": "Ash"} if seed % 2 else {}, "shift": {}}
    return cases.Case({"data": {"decision": cases.APPROVED}, "protected": protected}, table)


@pytest.mark.parametrize("seed", range(12))
def test_each_claim_holds_of_the_table_and_the_findings(read, seed):
    case = generated(seed)
    page = read(case, report={"sections": []})
    text, findings = page["summary"].text, page.json["findings"]
    ratios = {f["group"]: f for f in findings if f["check"] == "impact_ratio"}
    table = case.data.assign(both=case.data.ward + " × " + case.data["shift"])
    decisions = {
        name: rows.approved == "yes"
        for column in ("ward", "shift", "both")
        for name, rows in table.groupby(column)
    }
    name = "(" + "|".join(sorted(decisions, key=len, reverse=True)) + ")"
    share = r"([\d.]+)%"
    rounded = {row["group"] for row in page.json["groups"] if row["disclosure"] == "rounded"}
    checked = []

    def claims(pattern):
        found = re.findall(pattern, text)
        checked.extend(found)
        return found

    short = rf"{name} \([^)]*\) is approved less often than {name}: {share} against {share}, "
    for group, reference, ours, theirs, people in claims(short + r"a shortfall of about ([\d,]+)"):
        low, high = decisions[group].mean(), decisions[reference].mean()
        assert low < high and numbers(f"{ours} {theirs}") == [100 * low, 100 * high]
        assert numbers(people)[0].number == round((high - low) * len(decisions[group]))
    for rate, group, yes, total in claims(rf"{share} of {name} \(([\d,]+) of ([\d,]+)\)"):
        own = decisions[group]
        assert numbers(rate) == [100 * own.mean()]
        assert [each.number for each in numbers(f"{yes} {total}")] == [own.sum(), len(own)]
    for group, ratio, reference, side in claims(
        rf"{name} has a ratio of ([\d.]+) to {name} \([^)]*\)(, under|;)"
    ):
        if {group, reference} & rounded:
            assert "moved towards the average" in text
            continue
        true = decisions[group].mean() / decisions[reference].mean()
        assert numbers(ratio) == [true] and (true < 0.8) == (side != ";")
    for verb, status in (
        ("flags", "flagged"),
        ("puts", "review"),
        ("inconclusive", "inconclusive"),
    ):
        for others in claims(rf"The impact ratio check (?:is )?also {verb} ([^.]*)\."):
            assert {ratios[group]["status"] for group in re.findall(name, others)} == {status}
    for groups in claims(r"The gaps? for ([^.]*) looks? beyond the threshold, but could be chance"):
        for group in re.findall(name, groups):
            assert ratios[group]["status"] == "inconclusive" and ratios[group]["value"] < 0.8
    for group in claims(rf"The gap for {name} \([^)]*\) is more than chance explains, but within"):
        assert ratios[group]["status"] == "within" and ratios[group]["details"]["p"] < 0.05
    for attributes in claims(r"Selection rates differ by (.*?) beyond the threshold"):
        flagged = {f["attribute"] for f in ratios.values() if f["status"] == "flagged"}
        assert set(re.split(", | and ", attributes)) <= flagged
    for count in claims(r"(\d+) results? (?:is|are) inconclusive"):
        assert int(count) == sum(f["status"] == "inconclusive" for f in findings)
    if claims("No gap beyond the threshold was found"):
        assert not any(f["status"] in RAISED for f in ratios.values())
    assert checked and "Likewise" not in text
