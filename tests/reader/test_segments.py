"""What the reader is told of segments, stages, weights and errors in the outcome's own labels."""

import html
import re

import pandas as pd

import auditor
from tests.helpers.audits import DECIDED, counted


def text_of(table, data, folder):
    config = {"data": data | {"count": "n"}, "protected": {"group": {"reference": "A"}}}
    saved = auditor.audit(config, data=table).save(folder / "report", formats=("html",))
    page = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]+>", " ", (saved / "report.html").read_text())
    return " ".join(html.unescape(page).split())


def test_the_worst_segment_comes_first_and_the_pooled_ratio_says_why_it_is_no_pass(tmp_path):
    card = counted(A=(9600, 16000), B=(9600, 16000)).assign(product="card", w=2)
    mortgage = counted(A=(2400, 4000), B=(1200, 4000)).assign(product="mortgage", w=1)
    data = DECIDED | {"strata": ["product"], "weight": "w"}
    text = text_of(pd.concat([card, mortgage]), data, tmp_path)
    worst = "Where product is mortgage, B (group) is behind A: 30% against 60%"
    assert f"{worst}, a shortfall of about 30 per 100." in text[:1500]
    assert "No pass for B. The pooled figure is clear of the threshold" in text
    assert "weighted by “w”; counts are not" in text


def test_a_funnel_names_the_stage_at_which_a_group_falls_behind(tmp_path):
    paths = [("no", None), ("yes", "no"), ("yes", "yes")]
    people = {"A": [200, 400, 400], "B": [200, 600, 200]}
    rows = [(g, *path, n) for g in people for path, n in zip(paths, people[g], strict=True)]
    table = pd.DataFrame(rows, columns=["group", "screen", "offer", "n"])
    stages = [{"column": column, "favourable": "yes"} for column in ("screen", "offer")]
    text = text_of(table, {"stages": stages}, tmp_path)
    assert "80.0% of 1,000 ratio 1.00 ■ 25.0% of 800 ratio 0.50 offer" in text


def test_a_gap_that_comes_from_those_who_wait_is_put_down_to_them_and_not_to_chance(tmp_path):
    paths = [("no", None), ("yes", "no"), ("yes", "yes"), ("yes", None)]
    people = {"A": [1000, 500, 500, 0], "B": [1000, 200, 200, 600]}
    rows = [(g, *path, n) for g in people for path, n in zip(paths, people[g], strict=True)]
    table = pd.DataFrame(rows, columns=["group", "screen", "offer", "n"])
    stages = [{"column": column, "favourable": "yes"} for column in ("screen", "offer")]
    text = text_of(table, {"stages": stages}, tmp_path)
    assert "Too many still wait at a stage for every selection rate to be judged." in text
    assert "would not be if those who wait at a stage fared like the rest of their group" in text
    assert "could be chance" not in text and "No gap beyond" not in text


def test_a_gap_in_one_job_is_traced_to_its_stage_there(tmp_path):
    paths = [("no", None), ("yes", "no"), ("yes", "yes")]
    people = {
        ("A", "driver"): [200, 400, 400],
        ("B", "driver"): [600, 200, 200],
        ("A", "clerk"): [2000, 4000, 4000],
        ("B", "clerk"): [2000, 4000, 4000],
    }
    rows = [(*who, *path, n) for who in people for path, n in zip(paths, people[who], strict=True)]
    table = pd.DataFrame(rows, columns=["group", "job", "screen", "offer", "n"])
    stages = [{"column": column, "favourable": "yes"} for column in ("screen", "offer")]
    page_one = text_of(table, {"stages": stages, "strata": ["job"]}, tmp_path)[:2000]
    assert (
        "Why: Where job is driver, the stage that holds B back most is “screen”, which 40% of "
        "those who reach it pass, against 80% of A."
    ) in page_one
    assert (
        "To decide: Review what the stage “screen” asks of people where job is driver" in page_one
    )


def test_propublicas_error_rates_are_given_in_the_outcomes_own_labels(tmp_path):
    cells = [(1, 0), (0, 0), (1, 1), (0, 1)]
    people = {"A": [1139, 349, 461, 505], "B": [990, 805, 532, 1369]}
    rows = [(g, *cell, n) for g in people for cell, n in zip(cells, people[g], strict=True)]
    table = pd.DataFrame(rows, columns=["group", "selected", "recid", "n"])
    text = text_of(table, DECIDED | {"outcome": {"column": "recid", "favourable": 0}}, tmp_path)
    assert "although “recid” is “0” (the false negative rate): B 44.85%; A 23.45%." in text


def test_the_group_behind_a_reference_that_is_itself_behind_leads(tmp_path):
    table = counted(A=(3000, 5000), B=(2080, 4000), C=(800, 1000))
    text = text_of(table, DECIDED, tmp_path)
    assert text.index("B (group) is selected less often than A") < text.index("A (group) is")
    assert "B (group) is further behind C than the reference is." in text
