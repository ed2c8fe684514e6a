"""Labels mean what people mean by them."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from dateutil.relativedelta import relativedelta

import auditor
from auditor.data.vocabulary import is_non_answer
from auditor.pipeline.check_inputs import checked
from auditor.pipeline.open_inputs import prepare
from auditor.scan.groups import whole_years
from tests.helpers.audits import DECIDED, audit_counts, counted, finding, group


def read_decisions(labels, favourable, **more):
    """The labels that count as favourable, unfavourable and not recorded."""
    config = {"data": {"decision": {"column": "d", "favourable": favourable, **more}}}
    inputs = prepare(config, data=pd.DataFrame({"d": labels.split("|")}))
    pairs = list(
        zip(inputs.dataset.levels["decision"], inputs.roles.decision.value_of_level, strict=True)
    )
    return [{label for label, value in pairs if str(value) == v} for v in ("1.0", "0.0", "nan")]


def read_groups(labels, name="g", **settings):
    """Each label's group, and the reference."""
    table = pd.DataFrame({name: labels.split("|"), "selected": 1})
    inputs = prepare({"data": DECIDED, "protected": {name: settings}}, data=table)
    [attribute] = inputs.roles.attributes
    codes = attribute.codes(inputs.dataset.partitions[0].read(inputs.roles.role_keys))
    return "|".join([*attribute.groups, "?"][code] for code in codes), attribute.reference


@pytest.mark.parametrize(
    ("labels", "favourable", "expected"),
    [
        ("Y|yes|true|1|N|no|false|0", "yes", "Y|yes|true|1"),
        ("Y|yes|true|1|N|no|false|0", 0, "N|no|false|0"),
        ("T|F|Yes|No", "no", "F|No"),
        ("0|1", "no", "0"),
        ("Y|N", "yes", "Y"),
        ("Y", "yes", "Y"),
        ("1|0", True, "1"),
        ("Ja|Nein|Oui|Non|Sí", "yes", "Ja|Oui|Sí"),
        (
            "Approved|approve|Genehmigt|Declined|Not approved",
            "Approved",
            "Approved|approve|Genehmigt",
        ),
        ("Hired|Offered|Rejected|N", "Hired", "Hired"),
        ("1|2|3|0", 1, "1"),
        ("1|-1", 1, "1"),
        ("A|B|C|F", "A", "A"),
        ("A|AA|AAA", "AAA", "AAA"),
        ("no|none|yes", "yes", "yes"),
        (">50K|<=50K", ">50K", ">50K"),
    ],
)
def test_synonyms_of_the_favourable_label_are_favourable(labels, favourable, expected):
    good = set(expected.split("|"))
    assert read_decisions(labels, favourable) == [good, set(labels.split("|")) - good, set()]


@pytest.mark.parametrize(
    ("labels", "favourable", "asked"),
    [
        ("yes|no|1|2", "yes", "'1', '2'"),
        ("yes|no|1|2", 2, "'yes'"),
        ("Approved|Accepted|Denied", "Approved", "'Accepted'"),
        ("Approved|Y|Denied", "Approved", "'Y'"),
        ("Approved|1|0", 1, "'Approved'"),
        ("Approved|A|Denied|D", "Approved", "'A'"),
        ("Good|G|Bad|B", "G", "'Good'"),
        ("N|No|New|Yes", "No", "'N'"),
    ],
)
def test_a_label_that_may_be_favourable_gets_a_question(labels, favourable, asked):
    with pytest.raises(auditor.InputError, match=f"whether {asked} should count"):
        read_decisions(labels, favourable)


def test_the_configs_lists_keep_synonyms_apart_and_must_be_whole():
    assert read_decisions("yes|Y|no|N", "yes", unfavourable=["Y", "no"])[0] == {"yes"}
    with pytest.raises(auditor.InputError, match="'Withdrawn'"):
        read_decisions("Hired|Rejected|Withdrawn", "Hired", unfavourable="Rejected")
    with pytest.raises(auditor.InputError, match="no label 'yes'"):
        read_decisions("1|2", "yes")


def test_declined_is_a_refusal_in_a_decision():
    assert read_decisions("Approved|Declined|Refused|Not recorded|N/A", "Approved") == [
        {"Approved"},
        {"Declined", "Refused"},
        {"Not recorded", "N/A"},
    ]


@pytest.mark.parametrize(
    ("labels", "settings", "expected"),
    [
        ("F|female|M|Male|X|U", {}, "female|female|Male|Male|X|?"),
        ("w|weiblich|m|männlich|divers", {}, "weiblich|weiblich|männlich|männlich|divers"),
        ("Femme|F|Homme|H", {}, "Femme|Femme|Homme|Homme"),
        ("H|M", {}, "H|M"),
        ("Woman|Female|Man|Trans woman", {}, "Female|Female|Man|Trans woman"),
        ("Y|yes|1|N|0|T|F", {}, "yes|yes|yes|N|N|yes|N"),
        ("Black|African-American|White|Caucasian", {}, "Black|Black|White|White"),
        ("1|2", {}, "1|2"),
        ("A|B|All others", {}, "A|B|All others"),
        ("M|S|D|W", {}, "M|S|D|W"),
        ("W|B|H|A", {}, "W|B|H|A"),
        ("None|Muslim|Declined", {}, "None|Muslim|?"),
        ("None|F|M|Male", {}, "?|F|Male|Male"),
        ("None|F|M", {}, "?|F|M"),
        ("+|-", {}, "+|-"),
        ("F|female|M", {"keep": ["F"]}, "F|female|M"),
        ("F|female|M", {"merge": {"a": "F", "b": "female"}}, "a|b|M"),
        ("F|female|M", {"merge": {"Women": "F"}}, "Women|Women|M"),
        ("F|M|1|2", {"merge": {"Male": 1, "Female": 2}}, "Female|Male|Male|Female"),
        ("F|M|Declined|Unknown", {"keep": "Declined"}, "F|M|Declined|?"),
        ("DE|NA|FR", {"keep": "NA"}, "DE|NA|FR"),
    ],
)
def test_groups(labels, settings, expected):
    assert read_groups(labels, **settings)[0] == expected


@pytest.mark.parametrize(
    ("labels", "asked"),
    [
        ("M|Married|Single", "'M'"),
        ("M|Male|Married|Female", "'M'"),
        ("F|M|1|2", "'1', '2'"),
        ("F|M|0|1", "'0', '1'"),
        ("yes|no|1|2", "'1', '2'"),
        ("H|M|Hombre|Mujer", "'M'"),
        ("W|White|Black", "'W'"),
        ("C|Catholic|J|Jewish", "'C', 'J'"),
        ("DE|NA|FR", "'NA'"),
    ],
)
def test_a_label_that_may_be_another_group_gets_a_question(labels, asked):
    with pytest.raises(auditor.InputError, match=f"meant by {asked}\\."):
        read_groups(labels)


def test_the_reference_may_be_a_synonym_but_not_a_non_answer():
    assert read_groups("F|M", reference="Male")[1] == "M"
    assert read_groups("F|M|male", reference="M")[1] == "male"
    for settings in ({}, {"keep": "Declined"}):
        with pytest.raises(auditor.InputError, match="not known"):
            read_groups("F|M|Declined", reference="Declined", **settings)


def test_what_is_a_non_answer():
    non_answers = """Unknown|Decline to self-identify|Declined to State|I don't wish to answer|N/A|?
        |I do not want to answer|Prefer not to say|I'd rather not say|Not Specified|Undisclosed
        |Race Not Available|Free Form Text Only|No co-applicant|Not applicable|Unknown/Declined
        |Information not provided by applicant in mail, Internet, or telephone application
        |I do not wish to self-identify|Choose not to disclose|Other/Unknown|Patient Refused
        |keine Angabe|Non renseigné|Prefiero no decirlo|NS/NC|(blank)|Did not self identify
        |No answer given|None specified|Not supplied|Information not obtained|Asked but unknown
        |I wish not to disclose|No Race Indicated|9 - Unknown|99=Refused|Unknown (9)|Please select
        |I choose not to provide my race or ethnicity|Unwilling to disclose|<NA>"""
    answers = """None|No|Other|Joint|Not Hispanic or Latino|I am not a protected veteran|No religion
        |No, I do not have a disability|Prefer to self-describe|Non-binary|Not married|Asian/Other
        |White, ethnicity unknown|Two or More Races (Not Hispanic or Latino)|+|<25|A|N|K
        |I do not identify as Hispanic|No disability stated|1 - Male|25 - 45|2 or more|0|-1"""
    assert [label for label in non_answers.split("|") if not is_non_answer(label)] == []
    assert [label for label in answers.split("|") if is_non_answer(label)] == []


def test_hmda_age_codes_are_unknown():
    assert read_groups("<25|25-34|8888|9999", "applicant_age")[0] == "<25|25-34|?|?"


def test_a_report_counts_and_lists_what_was_merged_and_unknown():
    table = counted(F=(10, 50), female=(20, 50), Male=(60, 100), Declined=(90, 100))
    report = audit_counts(table)
    assert finding(report, "impact_ratio", group="female")["value"] == pytest.approx(0.5)
    assert group(report, "(missing)")["rows"] == 100
    assert {note["kind"]: note["details"] for note in report["notes"]} == {
        "synonyms_merged": {"merges": [{"level": "female", "spellings": ["F"]}]},
        "non_answers": {"labels": ["Declined"]},
    }


def test_a_kept_non_answer_is_a_group_but_never_the_reference():
    table = counted(Female=(30, 100), Male=(60, 100), Declined=(180, 200))
    report = audit_counts(table, {"keep": "Declined"})
    assert group(report, "Declined")["rows"] == 200
    assert finding(report, "impact_ratio", group="Female")["reference"] == "Male"


def test_whole_years_agree_with_dateutil():
    rng = np.random.default_rng(0)
    born = rng.integers(-20_000, 10_000, 2_000)
    on = born + (rng.integers(1, 80, 2_000) * 365.25).astype(int) + rng.integers(-2, 3, 2_000)
    days = [np.datetime64(0, "D") + each for each in (born, on)]
    pairs = list(zip(days[0].tolist(), days[1].tolist(), strict=True))
    # dateutil keeps a birthday of 29 February on the 28th.
    usual = np.array([(start.month, start.day) != (2, 29) for start, _ in pairs])
    expected = np.array([relativedelta(end, start).years for start, end in pairs])
    assert (whole_years(born.astype(float), on.astype(float)) == expected)[usual].all()


def age_bands(table, data=None, **settings):
    config = {"data": DECIDED | (data or {}), "protected": {"age": {"bins": [40], **settings}}}
    return checked(prepare(config, data=pd.DataFrame(table).assign(selected=1)))


def test_born_gives_the_age_on_a_day_that_the_config_names():
    table = {"dob": ["1986-06-30", "1986-07-01", "1950-01-01", None]}
    found = age_bands(table, {"features": "dob"}, born="dob", as_of=date(2026, 6, 30))
    assert found.group_sizes["age"] == {"under 40": 1, "40 and over": 2, "(missing)": 1}
    assert found.setup.features[0].attribute == "age"
    with pytest.raises(auditor.InputError, match="as_of"):
        age_bands(table, born="dob")


def test_born_gives_the_age_on_each_rows_date():
    table = {"dob": ["1984-02-29"] * 3, "on": ["2024-02-28", "2024-02-29", None]}
    found = age_bands(table, {"date": "on"}, born="dob")
    assert found.group_sizes["age"] == {"under 40": 1, "40 and over": 1, "(missing)": 1}


@pytest.mark.parametrize("cell", ["2026-07-01", "1900-01-01", 8888, -1])
def test_an_impossible_age_is_refused(cell):
    born = {"born": "age", "as_of": "2026-06-30"} if isinstance(cell, str) else {}
    with pytest.raises(auditor.InputError, match="age under 0 or over 120"):
        age_bands({"age": ["1980-01-01" if born else 30, cell]}, **born)


def test_a_non_answer_among_ages_is_unknown():
    found = age_bands({"age": ["30", "50", "60", "Prefer not to say"]})
    assert found.group_sizes["age"] == {"under 40": 1, "40 and over": 2, "(missing)": 1}


def test_a_formulas_error_is_neither_a_refusal_nor_a_group():
    assert read_decisions("yes|no|#REF!", "yes") == [{"yes"}, {"no"}, {"#REF!"}]
    assert is_non_answer("#DIV/0!")


def test_a_mistaken_day_for_ages_gets_one_message():
    table = pd.DataFrame({"dob": ["1980-01-31"] * 10})
    with pytest.raises(auditor.InputError, match="as_of: found") as refusal:
        age_bands(table, born="dob", as_of="yesterday")
    assert "needs a day" not in str(refusal.value)


@pytest.mark.parametrize("label", ["Auto-Approved", "Approved with conditions", "Aproved"])
def test_a_kind_of_approval_is_not_taken_for_a_refusal(label):
    with pytest.raises(auditor.InputError, match=f"not plain whether '{label}'"):
        read_decisions(f"Approved|Denied|{label}", "Approved")


@pytest.mark.parametrize(
    "labels",
    [
        "Approved|Not approved|Unapproved|Disapproved|Non-approved",
        "Candidate successful|Candidate unsuccessful",
        "Pass|Didn't pass",
        "Prime|Sub-prime",
        "Category A|Category B",
    ],
)
def test_a_plain_opposite_is_a_refusal(labels):
    favourable, *refusals = labels.split("|")
    assert read_decisions(labels, favourable)[1] == set(refusals)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Female|F - Female|Male|2 - Male", "Female|Female|Male|Male"),
        ("White|White (Not Hispanic or Latino)|Asian", "White|White|Asian"),
        ("Hispanic or Latino|Not Hispanic or Latino", "Hispanic or Latino|Not Hispanic or Latino"),
        ("White (UK)|White (USA)|Saint Martin", "White (UK)|White (USA)|Saint Martin"),
        ("F|M|Decline to Answer (United States of America)|-- Select --|TBD", "F|M|?|?|?"),
        ("Yes|No|I decline to self-identify for protected veteran status", "Yes|No|?"),
    ],
)
def test_what_a_system_puts_around_its_labels_changes_no_group(labels, expected):
    assert read_groups(labels)[0] == expected


def test_a_stray_name_is_no_group_and_is_not_quoted():
    with pytest.raises(auditor.InputError, match="seems to be a name") as refusal:
        read_groups("A|B|C|D|Derek Miller")
    assert "Miller" not in str(refusal.value)
    assert read_groups("A|B|C|D|Derek Miller", unknown=["Derek Miller"])[0] == "A|B|C|D|?"
