import re
from datetime import date
from html import unescape

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import auditor
from auditor.errors import InputError
from auditor.report.sections.public_summary import a_year_after
from auditor.scan.summary_counts import exact_median
from tests.helpers.audits import command, group

EEO_1 = {"unless": {"column": "hispanic", "labels": "yes", "group": "Hispanic or Latino"}}


def text_of(path):
    body = path.read_text("utf-8").partition("<body")[2]
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


def applicants(rows=900):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "sex": rng.choice(["Female", "Male", "Declined"], rows, p=[0.45, 0.45, 0.1]),
            "race": rng.choice(["White", "Asian", "Samoan", ""], rows, p=[0.6, 0.3, 0.01, 0.09]),
            "hispanic": rng.choice(["Y", "Yes", "No", ""], rows, p=[0.1, 0.1, 0.7, 0.1]),
            "age": rng.integers(20, 70, rows),
            "family": rng.choice(["Sales", "<b>Tech"], rows),
            "score": rng.integers(0, 100, rows),
        }
    )
    interview = rng.choice(["pass", "fail", ""], rows, p=[0.5, 0.3, 0.2])
    screen = np.where(table.score >= 40, "pass", "fail")
    return table.assign(screen=screen, interview=np.where(screen == "pass", interview, ""))


def audited(table, data, **protected):
    config = {"profile": "nyc-ll144", "data": data, "protected": {"sex": {}, **protected}}
    return auditor.audit(config, data=table)


@pytest.fixture(scope="module")
def funnel():
    data = {
        "score": {"column": "score", "better": "higher"},
        "stages": [{"column": name, "favourable": "pass"} for name in ("screen", "interview")],
        "strata": ["family"],
    }
    race = EEO_1 | {"exclude": {"Samoan": "Too few for a steady rate"}}
    return audited(applicants(), data, race=race, age={"bins": [40]})


def test_each_family_and_stage_is_counted_as_pandas_counts_it(funnel):
    table = applicants().replace({"sex": {"Declined": None}, "race": {"": None}})
    table.loc[table.hispanic.isin(["Y", "Yes"]), "race"] = "Hispanic or Latino"
    table["sex × race"] = table.sex + " × " + table.race
    table["above"] = np.where(table.score > table.score.median(), "pass", "fail")
    table["whole"] = table.interview.where(table.screen == "pass", "fail")
    rows = pd.DataFrame(funnel.contents["public_summary"]["categories"]).fillna({"group": "?"})
    tables = rows.fillna({"level": "", "stage": ""}).groupby(
        ["level", "kind", "stage", "attribute"]
    )
    assert len(tables) == 3 * 4 * 3
    for (level, kind, stage, attribute), found in tables:
        own = table[table.family == level] if level else table
        own = own[own.screen == "pass"] if stage == "interview" else own
        result = own["above" if kind == "scoring" else stage or "whole"]
        counts = pd.crosstab(own[attribute].fillna("?"), result)
        counts = counts.reindex(index=found.group, columns=["pass", "fail", ""], fill_value=0)
        assert list(found.people) == list(counts["pass"] + counts["fail"])
        assert list(found.without_result) == list(counts[""])
        assert found.people.sum() + found.without_result.sum() == len(own)
        rates = (counts["pass"] / (counts["pass"] + counts["fail"])).where(counts.index != "?")
        assert list(found.rate) == pytest.approx(list(rates), nan_ok=True)
        rates = rates.where(~rates.index.str.contains("Samoan"))
        assert list(found.impact_ratio) == pytest.approx(list(rates / rates.max()), nan_ok=True)


def test_the_document_stands_alone_and_the_manifest_covers_it(funnel, tmp_path):
    folder = funnel.save(tmp_path / "report", formats=["html"])
    text, day = text_of(folder / "public-summary.html"), funnel.data.run.time[:10]
    assert "900 people were assessed" in text and text.count("Too few for a steady rate") == 1
    assert f"To be repeated by {a_year_after(date.fromisoformat(day))}" in text
    assert "Family “<b>Tech”: selection rates at the stage “interview”" in text
    assert not re.search(r"(?i)flagged|inconclusive|finding|\bage\b|\bfair\b|compliant", text)
    assert command("verify", folder).exit_code == 0
    (folder / "public-summary.html").write_text("changed")
    assert command("verify", folder).exit_code != 0


def test_the_rules_worked_example(public_data, tmp_path):
    table = pd.read_csv(public_data / "ll144_counts.csv")
    data = {"decision": {"column": "selected", "favourable": 1}, "count": "n"}
    folder = audited(table, data, race_ethnicity={}).save(tmp_path / "report", formats=["pdf"])
    pages = PdfReader(folder / "public-summary.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "2,571 people were assessed" in text
    assert "Female 1,181 555 47.0% 0.979 Male 1,390 667 48.0% 1.000" in text
    for race, ratios in {
        "Hispanic or Latino": (0.841, 0.827),
        "White": (1, 0.981),
        "Black or African American": (0.806, 0.876),
        "Native Hawaiian or Pacific Islander": (0.815, 0.898),
        "Asian": (0.997, 0.877),
        "Native American or Alaska Native": (0.878, 0.789),
        "Two or More Races": (0.866, 0.860),
    }.items():
        for sex, ratio in zip(("Male", "Female"), ratios, strict=True):
            assert re.search(rf"{sex} × {race} \d+ \d+ \S+% {ratio:.3f}", text)


def test_a_second_column_joins_its_synonym_and_its_labels_are_checked():
    table = applicants().replace({"race": {"Samoan": "Hispanic"}})
    data = {"decision": {"column": "screen", "favourable": "pass"}}
    found = group(audited(table, data, race=EEO_1).contents, "Hispanic or Latino")
    assert found["rows"] == (table.hispanic.isin(["Y", "Yes"]) | (table.race == "Hispanic")).sum()
    with pytest.raises(InputError, match="unless"):
        audited(table, data, race={"unless": EEO_1["unless"] | {"labels": "Mexican"}})


@pytest.mark.parametrize("rows", [1, 2, 7, 500])
def test_the_median_is_numpys(rows):
    rng = np.random.default_rng(rows)
    values, counts = rng.normal(size=rows).round(2), rng.integers(1, 4, rows).astype(float)
    batches = [(values[::2], counts[::2]), (values[1::2], counts[1::2])]
    batches.append((np.array([np.nan, 9.0]), np.array([5.0, 0])))
    assert exact_median(lambda: batches) == np.median(np.repeat(values, counts.astype(int)))


def test_a_year_after_a_leap_day_is_not_late():
    assert a_year_after(date(2028, 2, 29)) == date(2029, 2, 28)


def test_a_scoring_rate_is_never_called_a_selection_rate(tmp_path):
    data = {"score": {"column": "score", "better": "lower"}, "strata": ["family"]}
    report = audited(applicants(), data, race={})
    folder = report.save(tmp_path / "report", formats=["html"])
    assert not re.search("(?i)select", text_of(folder / "public-summary.html"))
    for page in (text_of(folder / "report.html"), (folder / "card.md").read_text("utf-8")):
        assert not re.findall("(?i).{40}selection rate.{40}", page)
    women = applicants().query("sex == 'Female'").score
    [first, *_] = report.data.public_summary.categories
    assert first.rate == pytest.approx((women < applicants().score.median()).mean())


@pytest.mark.parametrize(
    ("race", "labels"),
    [("eeo", ["White", "Asian"]), ("eeo", ["W1", "A2"]), ("hispanic_origin", ["Yes", "No"])],
)
def test_an_internal_attribute_is_not_published_whatever_race_is_called(race, labels):
    rng = np.random.default_rng(0)
    columns = {"gender": ["Male", "Female"], race: labels, "disability": ["Y", "N"], "d": [0, 1]}
    table = pd.DataFrame({name: rng.choice(values, 400) for name, values in columns.items()})
    config = {"profile": "nyc-ll144", "protected": ["gender", race, "disability"]}
    report = auditor.audit(
        config | {"data": {"decision": {"column": "d", "favourable": 1}}}, data=table
    )
    published = {row.attribute for row in report.data.public_summary.categories}
    assert published == {"gender", race, f"gender × {race}"}
