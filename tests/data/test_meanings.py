"""Dates, amounts and identifiers are read as people mean them."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import auditor
from auditor.config.data import Data
from auditor.data import open_table
from auditor.data.dataset import ColumnRequest
from auditor.data.typing.dates import date_label, to_days
from auditor.data.typing.identifiers import identifying, names_people
from auditor.data.typing.keys import hashed
from auditor.errors import InputError
from auditor.schema.notes import Note
from tests.helpers.tables import cells, everything, read, refusal, save

MOMENTS = pd.to_datetime(["1965-01-31 00:00", "2001-02-03 00:00", "2024-12-13 00:00"])
DAYS = [(moment.date() - date(1970, 1, 1)).days for moment in MOMENTS]


def column(values):
    return pd.DataFrame({"x": pd.Series(values, dtype=object), "n": 1})


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%d %B %Y"),
        *("%b %d, %Y", "%d%b%Y:%H:%M:%S", "%Y-%m-%dT%H:%M:%S-05:00", "%m/%d/%Y %I:%M %p"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%A, %B %d, %Y", "%Y-%b-%d", "%Y-%m-%d-%H.%M.%S.%f"),
        "%Y年%m月%d日",
    ],
)
def test_dates_in_any_usual_layout(layout):
    assert read(column([*MOMENTS.strftime(layout), "n/a", None]))["x"] == [*DAYS, None, None]


@pytest.mark.parametrize("layout", ["%b-%y", "%m/%Y", "%B %Y"])
def test_a_month_is_its_first_day(layout):
    firsts = [day - moment.day + 1 for day, moment in zip(DAYS, MOMENTS, strict=True)]
    assert read(column(MOMENTS.strftime(layout)))["x"] == firsts


@pytest.mark.parametrize("form", ["frame", "csv", "xlsx", "parquet"])
def test_dates_are_the_same_from_every_source(tmp_path, form):
    frame = pd.DataFrame({"day": MOMENTS.date, "noon": MOMENTS + pd.Timedelta(hours=12)})
    source = save(frame, form, tmp_path)
    assert read(source) == {"day": DAYS, "noon": [day + 0.5 for day in DAYS]}
    assert everything(source).dates == {"day", "noon"}


def test_a_zoned_time_has_the_day_of_its_own_clock():
    late = pd.Timestamp("2027-05-31 23:30", tz="America/New_York")
    (days,) = read(pd.DataFrame({"x": [late]}), "date")["x"]
    assert (date_label(days), days) == ("2027-05-31 23:30", to_days(late))


def test_day_and_month_that_could_be_swapped_get_a_question():
    frame = column(["01/02/1970", "03/02/1970"])
    assert "data.date_order" in refusal(frame)
    assert "1970" not in refusal(frame)
    assert read(frame, date_order="dmy")["x"] == [31, 33]
    assert read(frame, date_order="mdy")["x"] == [1, 60]
    assert read(frame.assign(y="13/01/1970"))["x"] == [31, 33]
    assert "other way round" in refusal(column(["13/01/1970", "01/13/1970"]))


def test_years_of_two_digits_form_one_run():
    assert read(column(["31/01/65", "03/02/01", "13/12/24", "1/1/45"]))["x"][:3] == DAYS


def test_one_customer_of_a_hundred_puts_no_birth_in_the_future():
    this_year = pd.Timestamp.now().year
    years = [this_year - 100, *range(this_year - 99, this_year - 20)]
    days = read(column([f"31/12/{year % 100:02}" for year in years]))["x"]
    assert pd.to_datetime(days, unit="D").year.tolist() == years


@pytest.mark.parametrize("name", ["Hiring Mgr", "Assigned To", "underwriter_1", "MLO", "x7"])
def test_staff_are_people_whatever_their_column_is_called(name):
    assert names_people(name, ["Greg Smith", "Nisha Patel", "Chidi Okafor", "Derek Brown"])
    assert not names_people(name, ["Automatic", "Manual", "Second Line"])
    assert not names_people("secured_by", ["Real Estate", "Motor Vehicle"])


def test_what_is_no_date():
    assert "'soon' is not a date" in refusal(column(["2024-01-01", "2024-01-02", "soon"]))
    assert "is not a date" in refusal(column(["2024-01-01", "2023-02-29"]), "date", only=["x"])
    assert read(column(["1.2.10", "2019-20", "10-20-30-40"]))["x"][0] == "1.2.10"
    assert read(column([19700102]), "date", only=["x"])["x"] == [1]
    assert read(column(["1970-01-02", "9999-12-31"]), missing="9999-12-31")["x"] == [1, None]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["$5,000", "-$20", "($1,200)", "$-3", "0"], [5000, -20, -1200, -3, 0]),
        (["5 000 €", "1.234,50 €", "-2\u00a0€"], [5000, 1234.5, -2]),
        (["52417 USD", "USD 12.5"], [52417, 12.5]),
        (["13.5%", "7 %", "(2%)", "0"], [13.5, 7, -2, 0]),
        (["(5)", "5-", "2.5"], [-5, -5, 2.5]),
        *(
            ([form.format(n) for n in range(30)], list(range(30)))
            for form in ("{} kg", "${}/mo", "£{} p.a.", "{}x", "{}yrs")
        ),
        (["0012.50", "0100.00"], [12.5, 100]),
    ],
)
def test_amounts(written, numbers):
    assert read(column(written))["x"] == numbers


def test_few_amounts_with_a_word_are_labels_and_unclear_money_is_asked_about(tmp_path):
    assert read(column(["36 months", "60 months"]))["x"] == ["36 months", "60 months"]
    assert "data.decimal" in refusal(save(column(["5.000 €", "12.000 €"]), "csv", tmp_path))


def test_amounts_padded_with_zeros_are_numbers_if_the_config_says_so():
    frame = column(["004027", "000015"])
    assert read(frame)["x"] == ["004027", "000015"]
    assert read(frame, types={"x": "number"})["x"] == [4027, 15]


def test_codes_that_start_with_digits_stay_labels():
    codes = [f"{n}{end}" for n in range(1, 30) for end in ("A", "B", "x", "nd")]
    assert read(column(codes))["x"] == codes


@pytest.mark.parametrize(("kind", "cell", "value"), [("number", 41, 41), ("date", "1970-01-03", 2)])
def test_a_non_answer_among_protected_numbers_or_dates_is_missing(kind, cell, value):
    table = open_table(column([cell, "Prefer not to say", "Unknown"]), Data())
    dataset = table.read({"x": ColumnRequest("x", kind, is_protected=True)})
    assert cells(dataset, ["x"])["x"] == [value, None, None]
    assert dataset.notes == [Note("missing_markers", "x", 2)]


def test_missing_codes_belong_to_a_column():
    frame = pd.DataFrame({"a": [4, 5], "b": [4, 5]})
    assert read(frame, missing={"A": 5}) == {"a": [4, None], "b": [4, 5]}
    config = {"data": {"decision": {"column": "a", "favourable": 4}, "missing": {"c": 5}}}
    with pytest.raises(InputError, match="has no column 'c'"):
        auditor.audit(config, data=frame)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a", ["ann@example.org", "bo@example.com"]),
        ("a", ["(555) 010-4477", "+44 20 7946 0958", "020 7946 0000"]),
        ("a", ["ACC00012", "DE89 3704 0044 0532 0130 00", "4111 1111 1111 1111", "123-45-6789"]),
        ("a", ["12 High Street", "Hauptstraße 5", "3 rue Lepic"]),
        ("a", ["Mary Okafor", "Nguyen, John", "Thandiwe Dube", "Oisín Ó Sé"]),
        ("LastName", ["Dube", "Okafor", "Sato", "Kim", "Roy", "Haddad"]),
        ("manager_name", ["Dube", "Sato"]),
        ("Loan Officer", ["Keoni Akana", "Xiomara de Quintero", "Dube, Thandiwe"]),
        ("approved_by", ["kakana", "tdube", "xq", "bll", "oa", "tw"]),
        ("Candidate", ["Dube", "Okafor", "Sato", "Kim", "Roy", "Haddad"]),
        ("customer_id", list("abcdef")),
    ],
)
def test_values_that_identify_people_however_often_they_repeat(name, values):
    assert identifying(name, values, np.full(len(values), 50)).all()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("county_name", ["Cook County", "Los Angeles", "St. Louis", "Kings", "Harris", "Dade"]),
        ("census_tract", ["06037206300", "17031839100"]),
        ("job", ["Sales Manager", "Adm-clerical", "A11", "1000-2000", "10000-20000", "< 1 year"]),
        ("customer", ["New Customer", "Existing Customer"]),
        ("is_manager", ["Yes", "No"]),
        ("telephone", ["yes", "none"]),
        ("branch", ["02134", "90210"]),
        ("city", ["San Jose", "Santa Maria", "St. Paul", "Leeds"]),
    ],
)
def test_ordinary_labels_are_shown(name, values):
    assert not identifying(name, values, np.full(len(values), 50)).any()


@pytest.mark.parametrize(
    ("values", "is_withheld"),
    [
        ([f"+4420794609{n}" for n in range(10, 40)], True),
        (range(4_155_550_101, 4_155_550_131), True),
        (range(1_700_000_001, 1_700_000_031), False),
        ([n * 10**7 for n in range(10, 40)], False),
        ([7**n for n in range(10, 18)], False),
    ],
)
def test_long_numbers_are_withheld_unless_they_are_times_or_amounts(values, is_withheld):
    wanted = {"x": ColumnRequest("x", "either", is_feature=True)}
    dataset = open_table(column(list(values) * 5), Data()).read(wanted)
    assert ("x" in dataset.withheld, "x" in dataset.levels) == (is_withheld, is_withheld)


def test_no_report_holds_a_repeated_identifier():
    rng = np.random.default_rng(0)
    who = np.maximum(np.arange(600) - 99, 0)
    table = pd.DataFrame(
        {
            "g": np.where(who == 0, "B", rng.choice(["A", "B"], 600)),
            "remark": [f"zq{chr(97 + n % 26)}{n}x" for n in who],
            "account_number": 731_904_000 + who,
            "x": rng.normal(size=600),
        }
    )
    config = {
        "data": {"features": list(table)[1:]},
        "protected": ["g"],
        "model": {"better": "higher", "threshold": 0, "budget": 10_000},
    }

    def model(rows):
        return rows.x - (rows.remark == "zqa0x") - (rows.account_number == 731_904_000)

    text = str(auditor.audit(config, data=table, model=model).contents)
    assert "(withheld 1)" in text
    assert "zqa" not in text
    assert "731904" not in text


OFFICERS = pd.DataFrame(
    {
        "officer": ["Keoni Akana", "Thandiwe Dube", "THANDIWE DUBE", "Xiomara Quintero"] * 60,
        "job": ["REQ-10234", "REQ-10235"] * 120,
        "g": ["A. White", "B. Black", "B. Black"] * 80,
        "d": [1, 0, 0, 1, 1] * 48,
    }
)
SURNAMES = "(?i)akana|dube|quintero"


def officers_report(protected="g", **data):
    data = {"decision": {"column": "d", "favourable": 1}, **data}
    return auditor.audit({"data": data, "protected": [protected]}, data=OFFICERS).contents


def test_strata_and_rules_name_no_person_but_still_name_a_job():
    report = officers_report(strata=["officer"], where={"officer": {"not": ["Keoni Akana"]}})
    assert not re.search(SURNAMES, str(report))
    assert {row["stratum"] for row in report["strata"]} == {"(withheld 1)", "(withheld 2)"}
    assert "REQ-10234" in {row["stratum"] for row in officers_report(strata=["job"])["strata"]}


@pytest.mark.parametrize(
    "mistake",
    [
        {"protected": "officer"},
        {"decision": {"column": "officer", "favourable": "yes"}},
        {"where": {"officer": "Keoni"}},
    ],
)
def test_a_message_offers_no_names_as_choices(mistake):
    with pytest.raises(InputError) as refusal:
        officers_report(**mistake)
    assert not re.search(SURNAMES, str(refusal.value))


def test_a_table_given_as_the_config_is_not_quoted(tmp_path):
    with pytest.raises(InputError, match="found text where"):
        auditor.audit(save(OFFICERS, "csv", tmp_path))


def test_a_key_is_the_same_however_it_is_stored():
    text = hashed(pa.array([" 7", "7.0", "a", "a ", "b", "", None]))
    assert text[0] == text[1] == hashed(pa.array([7]))[0] == hashed(pa.array([7.0, 0.5]))[0]
    assert text[2] == text[3] != text[4]
    assert np.isnan(text[5:]).all()
    assert len(set(hashed(pa.array([2**60, 2**60 + 1])))) == 2
