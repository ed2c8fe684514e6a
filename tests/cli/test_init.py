"""`auditor init` fills in what is sure, and asks the rest."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.helpers.audits import command, finding, group, stored
from tests.helpers.hmda import register

ROWS = 240


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(**columns):
    """Each list is drawn from; anything else is taken as it is."""
    rng = np.random.default_rng(0)
    cells = {
        name: rng.choice(values, ROWS) if isinstance(values, list) else values
        for name, values in columns.items()
    }
    return pd.DataFrame({"pay": rng.normal(50, 9, ROWS).round(1), **cells})


def init(frame, *options):
    """The starter's text, and its settings as they were typed."""
    frame.to_csv("my data.csv", index=False)
    result = command("init", "my data.csv", *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout, yaml.load(result.stdout, yaml.BaseLoader)


def check(text, favourable=""):
    filled = text.replace("favourable:  ", f"favourable: {favourable}")
    Path("audit.yaml").write_text(filled, encoding="utf-8")
    return command("check", "audit.yaml")


SEX, BINARY = ["Female", "Male"], [0, 1]


def test_only_the_favourable_label_is_left_to_fill_in():
    frame = table(sex=SEX, approved=["yes", "no"], repaid=["yes", "no"], **{"use: #1": ["a", "b"]})
    text, config = init(frame)
    assert config["data"]["decision"] == {"column": "approved", "favourable": ""}
    assert config["data"]["outcome"] == {"column": "repaid", "favourable": ""}
    assert config["data"]["features"] == ["pay", "use: #1"]
    assert check(text).exit_code == 2 and "favourable" in check(text).stderr
    assert check(text, "yes").exit_code == 0


@pytest.mark.parametrize(
    ("columns", "listed"),
    [
        ({"default": BINARY, "y": ["no", "yes"]}, ["default: 0, 1", "y: no, yes"]),
        ({"interviewed": BINARY, "hired": BINARY}, ["interviewed: 0, 1", "hired: 0, 1"]),
        ({"target": BINARY}, ["target: 0, 1"]),
        ({"income": ["high", "low"]}, ["income: high, low"]),
        ({"union": BINARY, "Female": BINARY}, ["union: 0, 1"]),
    ],
)
def test_a_target_that_is_not_sure_is_asked_for(columns, listed):
    text, config = init(table(**columns))
    assert config["data"]["decision"]["column"] == "" and "outcome" not in config["data"]
    assert all(f"#   {line}" in text for line in listed) and "#   Female" not in text
    assert "data.decision.column" in check(text).stderr


def test_a_status_of_verdicts_is_a_decision_without_those_who_withdrew():
    frame = table(
        Status=["Hired", "Rejected", "Withdrawn", "In Process"],
        sex=SEX,
        hire_date=["2026-01-05", ""],
    )
    text, config = init(frame)
    assert config["data"]["features"] == ["pay"]
    assert f"{frame.Status.isin(['Hired', 'Rejected']).sum()} people" in check(text, "Hired").stdout


def test_a_file_sorted_by_its_decision_shows_both_labels(monkeypatch):
    monkeypatch.setattr("auditor.data.table.PARTITION_ROWS", 50)
    text, _ = init(table(sex=SEX, hired=["no", "yes"]).sort_values("hired"))
    assert "good for the person: no, yes" in text


@pytest.mark.parametrize(
    "names",
    [
        ["Geschlecht", "Alter", "Staatsangehörigkeit"],
        ["Sexe", "Âge", "Pays d'origine"],
        ["Género", "Edad", "Nacionalidad"],
        ["SEX", "AGEP", "RAC1P", "HISP", "MAR", "DIS"],
        ["EEO Gender", "applicantAge", "Race/Ethnicity", "Protected Veteran Status"],
    ],
)
def test_usual_names_of_attributes(names):
    columns = {name: list("abc") for name in names} | {names[1]: list(range(18, 80))}
    _, config = init(table(**columns, hired=BINARY))
    assert list(config["protected"]) == names
    assert config["protected"][names[1]] == {"bins": ["40", "62"]}


def test_the_age_of_a_thing_and_the_sex_of_someone_else_are_only_suggested():
    frame = table(vehicle_age=list(range(30)), spouse_sex=SEX, q7=["F", "M"], hired=BINARY)
    text, config = init(frame)
    assert not config["protected"]
    assert all(f"#   {name}: " in text for name in ("vehicle_age", "spouse_sex", "q7"))


def test_dummies_are_left_out_and_proxies_are_not():
    frame = table(sex=SEX, race=["Black", "White", "Asian"], age=list(range(18, 50)), hired=BINARY)
    frame = frame.assign(
        is_female=frame.sex == "Female",
        race_Black=(frame.race == "Black").astype(int),
        x9=(frame.race == "Asian").astype(int),
        over_40=frame.age > 40,
        district=frame.race + np.tile(["1", "2"], ROWS // 2),
    )
    _, config = init(frame)
    assert list(config["protected"]) == ["sex", "race", "age"]
    assert config["data"]["features"] == ["pay", "district"]


def test_nobodys_own_values_are_printed():
    frame = table(
        sex=np.array(["Two-spirit", *SEX * ROWS])[:ROWS],
        hired=BINARY,
        months_at_address=list(range(90)),
        product_name=["car", "home"],
        **{"Applicant ID": range(7000, 7000 + ROWS)},
        contact=np.array([f"person{i % 7}@example.org" for i in range(ROWS)]),
        approved_by=["Ada Byron", "Alan Kay"],
        Candidate=["Grace Hopper", "Ada Byron"],
        col9=["John Smith", "Maria Lopez"],
        Nachname=["Meier", "Schulz"],
    )
    text, config = init(frame)
    assert config["data"]["features"] == ["pay", "months_at_address", "product_name"]
    assert not any(
        word in text for word in ("example.org", "Ada", "Meier", "Lopez", "Two-spirit", "7000")
    )


def test_one_odd_cell_spoils_no_other_column():
    frame = table(age=list(range(18, 80)), debt=list(range(99)), term=list(range(99)), hired=BINARY)
    frame = frame.astype({"debt": str, "term": str})
    frame.loc[3, "debt"], frame.loc[5, "term"] = "ask Ada", "Not provided"
    text, config = init(frame)
    assert config["protected"] == {"age": {"bins": ["40", "62"]}}
    assert config["data"]["features"] == ["pay", "term"] and "Ada" not in text
    assert check(text, 1).exit_code == 0


def test_a_date_of_birth_gives_age_bands():
    days = pd.date_range("1950-01-13", periods=ROWS, freq="70D")
    text, config = init(table(DOB=days, hired=BINARY))
    assert config["protected"] == {"age": {"born": "DOB", "bins": ["40", "62"], "as_of": ""}}
    assert "as_of" in check(text, 1).stderr
    text, _ = init(table(DOB=days, application_date=["2026-03-15"], hired=BINARY))
    assert f"62 and over: {(days <= '1964-03-15').sum()}" in check(text, 1).stdout


@pytest.mark.parametrize("separator", [":", "^", "~~"])
def test_a_file_that_was_not_split_gets_no_config(separator):
    with Path("data.txt").open("w") as file:
        file.write("sex,age,pay,hired\n".replace(",", separator))
        file.writelines(f"F,{n},{n},1\n".replace(",", separator) for n in range(30))
    result = command("init", "data.txt")
    assert (result.exit_code, result.stdout) == (2, "") and "split into columns" in result.stderr


def test_a_count_is_sure_only_in_a_table_of_counts():
    counts = pd.DataFrame({"sex": SEX * 2, "hired": [0, 0, 1, 1], "n": [30, 40, 50, 60]})
    text, config = init(counts)
    assert config["data"]["count"] == "n" and "Female, Male" in text
    assert "count" not in init(table(sex=SEX, hired=BINARY, n=[1, 2]))[1]["data"]


def test_a_points_table_is_asked_for_its_direction_and_names_its_own_inputs():
    Path("points.csv").write_text("feature,bin,points\npay,<50,0\npay,50+,20\n")
    text, config = init(table(sex=SEX, other=[1, 2, 3]), "--model", "points.csv")
    assert config["model"] == {"path": "points.csv", "better": ""}
    assert list(config["data"]) == ["path"]
    assert "from 0 to 20" in check(text.replace("better:  ", "better: higher")).stdout


def test_a_profile_gets_what_it_needs_and_no_more():
    frame = table(sex=SEX, race=["Black", "White"], age=[30, 50], hired=BINARY, repaid=BINARY)
    text, config = init(frame, "--profile", "nyc-ll144")
    assert list(config) == ["title", "about", "data", "protected", "profile"]
    assert list(config["data"]) == ["path", "decision"]
    assert config["protected"] == {"sex": {}, "race": {}}
    assert "Local Law 144" in check(text, 1).stdout
    assert (
        "needs race or ethnicity" in init(frame.drop(columns="race"), "--profile", "nyc-ll144")[0]
    )
    assert init(frame, "--profile", "fair-lending")[1]["protected"]["sex"] == {"reference": ""}
    assert "nyc-ll144" in command("init", "my data.csv", "--profile", "nyc-144").stderr


@pytest.mark.parametrize("race", ["derived_race", "applicant_race-1"])
def test_the_hmda_register_goes_from_init_to_a_right_report(race):
    everything = register()
    is_coded = race != "derived_race"
    text, config = init(everything.filter(regex="^(?!derived)") if is_coded else everything)
    assert not {"interest_rate", "denial_reason-1", "purchaser_type"} & {
        *config["data"]["features"]
    }
    # A stand-in would take most of this test's time twice.
    assert check(text.replace("model: {fit", "#") if is_coded else text).exit_code == 0
    assert command("run", "audit.yaml", "--out", "out", "--format", "json").exit_code == 0

    report = stored(Path("out"))
    decided = everything[everything.action_taken <= 3]
    rates = (decided.action_taken < 3).groupby(decided.derived_race).mean()
    black = finding(report, "impact_ratio", attribute=race, group="Black or African American")
    assert (black["reference"], black["status"]) == ("White", "flagged")
    assert black["value"] == pytest.approx(rates["Black or African American"] / rates["White"])
    assert report["rows"]["audited"] == len(decided)
    unknown = (decided.derived_race == "Race Not Available").sum()
    assert group(report, "(missing)", race)["rows"] == unknown
    assert (
        group(report, "(missing)", "applicant_age")["rows"]
        == (decided.applicant_age == "8888").sum()
    )
    kinds = {feature["feature"]: feature["kind"] for feature in report["features"]}
    assert kinds["loan_to_value_ratio"] == kinds["income"] == "number"
    assert kinds["loan_purpose"] == kinds["debt_to_income_ratio"] == "label"


def test_a_country_of_birth_is_origin_and_a_reply_to_an_offer_is_not_your_decision():
    countries = [f"Land {letter}" for letter in "abcdefghijkl"]
    text, config = init(table(country_of_birth=countries, offer_accepted=BINARY))
    assert list(config["protected"]) == ["country_of_birth"]
    assert config["data"]["decision"]["column"] == "" and "#   offer_accepted: 0, 1" in text
