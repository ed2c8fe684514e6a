"""report.json and its typed records say the same, and the format changes only in plain sight."""

import json
import math
from pathlib import Path

import jsonschema
import pytest

from auditor.schema.base import plain
from auditor.schema.report import parse_report
from tests.helpers.audits import command, stored

ROOT = Path(__file__).parents[2]
VERSION_1 = ROOT / "tests" / "fixtures" / "report_v1"


@pytest.fixture(scope="module")
def schema():
    return json.loads(command("schema", "--report").stdout)


def test_reports_validate_against_the_schema(schema, demo):
    for folder in demo, VERSION_1:
        jsonschema.validate(stored(folder), schema)


def test_the_records_hold_all_of_report_json(demo):
    assert plain(parse_report(stored(demo))) == stored(demo)


def test_an_open_end_of_an_interval_is_nan():
    contents = stored(VERSION_1)
    contents["findings"][0]["interval"] = [1.5, None]
    low, high = parse_report(contents).findings[0].interval
    assert low == 1.5 and math.isnan(high)


def test_what_a_later_release_added_is_no_damage():
    contents = stored(VERSION_1)
    contents["findings"][0] |= {"check": "later", "id": "later:a:b:c", "details": {"new": 1}}
    contents["config"]["data"]["later"] = "key"
    contents["profile"]["required_checks"].append("later")
    finding = parse_report(contents | {"later": []}).findings[0]
    assert (finding.id, finding.details) == ("later:a:b:c", {"new": 1})
