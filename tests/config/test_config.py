"""Configs as people type them, and profiles."""

import json
import re

import pandas as pd
import pytest

import auditor
from auditor.config.settings import Config, load_config
from auditor.errors import InputError
from auditor.resources import PROFILES
from tests.helpers.audits import audit_counts, counted, finding, group

CLEAN = """\
data:
  decision: {column: selected, favourable: yes}
protected:
  country: {reference: NO}
"""


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "audit.yaml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        auditor.audit(path, **options)
    return str(caught.value)


@pytest.mark.parametrize("label", ["yes", "NO", "010", "18:25", "1e3", "1.50", "true", "None"])
def test_a_label_is_what_was_typed(written, label):
    config, _ = load_config(written(CLEAN.replace("yes", label)))
    assert config.data.decision.favourable == (label,)


def test_010_is_not_the_label_10(written):
    table = pd.DataFrame({"selected": ["010", "10", "10", "10"] * 10, "country": ["NO", "SE"] * 20})
    report = auditor.audit(written(CLEAN.replace("yes", "010")), data=table).contents
    assert (group(report, "NO")["selected"], group(report, "SE")["selected"]) == (10, 0)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("favourable", "favorable"), "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (f"---\n{CLEAN}model:\nreport:\n...\n", "utf-8"),
        (CLEAN.replace("yes", "['yes']"), "utf-8"),
        (CLEAN.replace("protected", "Protected"), "utf-8"),
        (CLEAN.replace("  ", "\u00a0\u00a0"), "utf-8"),
    ],
)
def test_other_ways_to_save_the_same_config(written, text, encoding):
    expected = load_config(written(CLEAN))[0]
    assert load_config(written(text, encoding))[0] == expected


def test_protected_may_be_a_plain_list(written):
    config, _ = load_config(written("data: {}\nprotected: [sex, race]\n"))
    assert list(config.protected) == ["sex", "race"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "protected: {}\n", "line 3, protected: given again on line 5"),
        (CLEAN.replace("yes", "yes, favorable: no"), "favourable: given again"),
        (
            CLEAN.replace("decision", "decison"),
            "line 2, data.decison: unknown key. Did you mean 'decision'?",
        ),
        (
            CLEAN + "model: {fit: outcomes}\n",
            "model.fit: found 'outcomes'. Did you mean 'outcome'?",
        ),
        (CLEAN + "thresholds: {impact_ratio: 80}\n", "impact_ratio: found '80'"),
        (CLEAN + "thresholds: {impact_ratio: .nan}\n", "impact_ratio: found '.nan'"),
        (CLEAN + "model: {path: m.json, threshold: inf}\n", "finite"),
        (CLEAN + "model: {path: m.json, threshold: 0,5}\n", "decimal point"),
        (CLEAN.replace("reference: NO", "bins: [62, 40]"), "must rise"),
        (CLEAN.replace(", favourable: yes", ""), "data.decision.favourable: is required"),
        (CLEAN.replace("yes", ">50K"), "line 2: not valid YAML"),
        (CLEAN.replace("  ", "\t"), "Indent with spaces"),
        (CLEAN + "trust_model: true\n", "unknown key"),
        (CLEAN + "report:\n  accent: #aa0000\n", "quotes"),
        (CLEAN + "profile: nyc-ll-144\n", "Did you mean 'nyc-ll144'?"),
        ("", "the file is empty"),
        ("- a\n", "`key: value` settings are expected"),
        ("data: " + "[" * 5000, "nested more than"),
        ("data: &a [*a]", "expands to more than"),
        (
            "a: &a [x, x, x, x, x, x, x, x, x]\n"
            + "".join(
                f"{b}: &{b} [{', '.join([f'*{a}'] * 9)}]\n"
                for a, b in zip("abcdefgh", "bcdefghi", strict=True)
            ),
            "expands to more than",
        ),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(written, text, message):
    path = written(text)
    found = refusal(path)
    assert message in found
    assert found.startswith(str(path))


def test_all_unknown_columns_are_reported_at_once(written):
    table = pd.DataFrame({"Selectd": ["yes"], "county": ["NO"]})
    first, second = refusal(written(CLEAN), data=table).splitlines()
    assert "line 2, data.decision" in first and "Did you mean 'Selectd'?" in first
    assert "line 4, protected.country" in second and "Did you mean 'county'?" in second


def test_all_unknown_labels_are_reported_at_once(written):
    table = pd.DataFrame({"selected": ["up", "down"], "country": ["Norway", "Sweden"]})
    first, second = refusal(written(CLEAN), data=table).splitlines()
    assert "has no label 'yes'" in first and "'down', 'up'" in first
    assert "there is no 'NO'" in second


@pytest.mark.parametrize("people", [60, 5000])
def test_an_identifier_is_no_protected_attribute(written, people):
    table = pd.DataFrame({"selected": "yes", "country": [f"id-{i}" for i in range(people)]})
    message = refusal(written(CLEAN.replace("reference: NO", "")), data=table)
    assert "identifier" in message and "id-1" not in message


@pytest.mark.parametrize("count", [-1, 1.5, None])
def test_a_count_is_a_whole_number_of_people(count):
    table = counted(A=(5, 10), B=(5, 10)).astype({"n": float})
    table.loc[2, "n"] = count
    with pytest.raises(InputError, match=r"row 3.*whole number of people"):
        audit_counts(table)


def test_schema_describes_the_keys():
    schema = json.dumps(Config.model_json_schema())
    assert '"additionalProperties": false' in schema and "threshold itself is favourable" in schema


@pytest.mark.parametrize("path", sorted(PROFILES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_profile_runs_and_maps_its_rulebook(path):
    protected = {"reference": "A"} if path.stem == "fair-lending" else {}
    report = audit_counts(counted(A=(600, 1000), B=(300, 1000)), protected, profile=path.stem)
    assert finding(report, "impact_ratio", group="B")["status"] == "flagged"
    assert report["profile"]["citations"] and report["profile"]["requirements"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", report["profile"]["as_of"])


def test_a_users_own_profile_and_an_override(tmp_path):
    profile = tmp_path / "strict.yaml"
    profile.write_text("title: Ours\nas_of: 2026-01-01\nthresholds: {impact_ratio: 0.9}\n")
    table = counted(A=(6000, 10000), B=(5100, 10000))

    def status(**settings):
        return finding(audit_counts(table, **settings), "impact_ratio", group="B")["status"]

    assert status() == "within"
    assert status(profile=str(profile)) == "flagged"
    assert status(profile=str(profile), thresholds={"impact_ratio": 0.7}) == "within"


@pytest.mark.parametrize(
    ("profile", "protected", "message"),
    [("fair-lending", {}, "needs a named"), ("nyc-ll144", {"reference": "B"}, "its own rule")],
)
def test_a_profile_decides_whether_references_are_named(profile, protected, message):
    with pytest.raises(InputError, match=message):
        audit_counts(counted(A=(5, 10), B=(5, 10)), protected, profile=profile)


def test_a_key_a_column_and_a_label_are_reported_together(written):
    table = pd.DataFrame({"selected": ["up", "down"], "county": ["NO", "SE"]})
    lines = refusal(written(CLEAN + "sead: 1\nmodel: {fit: sore}\n"), data=table).splitlines()
    for line, words in zip(
        lines, ["'score'?", "'seed'?", "'county'?", "no label 'yes'"], strict=True
    ):
        assert words in line
