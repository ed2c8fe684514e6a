"""A report folder of each format version keeps opening. The fixtures are never written again."""

from pathlib import Path

import numpy as np
import pytest

import auditor
from auditor.demo import applicants
from auditor.schema.report import SCHEMA_VERSION
from tests.helpers.audits import command, group, pdf_pages, stored

FOLDERS = sorted((Path(__file__).parents[1] / "fixtures").glob("report_v*"))
each_version = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def test_the_current_version_has_a_fixture():
    assert FOLDERS[-1].name == f"report_v{SCHEMA_VERSION}"


@each_version
def test_it_verifies_and_gives_its_card(folder):
    assert command("verify", folder).exit_code == 0
    assert "Group B" in command("card", folder).stdout


@each_version
def test_it_renders_whole(folder, tmp_path):
    assert command("render", folder, "--out", tmp_path / "again").exit_code == 0
    assert stored(tmp_path / "again")["groups"] == stored(folder)["groups"]
    text, b = " ".join(pdf_pages(tmp_path / "again")), group(stored(folder), "Group B")
    assert f"({b['selected']} of {b['rows']})" in text
    for section in (
        "Since the last review (Q3)",
        "Like with like",
        "Feature effects",
        "Risk committee",
    ):
        assert section in text


@each_version
def test_a_new_review_compares_with_it(folder):
    table = applicants(3000, 0.3, np.random.default_rng(3))
    config = {
        "data": {"decision": {"column": "repaid", "favourable": "yes"}},
        "protected": {"ethnicity": {"reference": "Group A"}},
    }
    changes = auditor.audit(config, data=table, previous=folder).contents["changes"]
    [ratio] = [change for change in changes if change["id"] == "impact_ratio:ethnicity:group b"]
    assert ratio["previous_value"] == pytest.approx(
        group(stored(folder), "Group B")["impact_ratio"]
    )
    assert ratio["change"] == "resolved"
