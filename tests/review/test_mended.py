"""Findings that are listed only while they are raised still read as resolved once mended."""

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.helpers.audits import DECIDED, counted


def changes(tmp_path, before, after):
    data = DECIDED | {"count": "n", "strata": ["product"]}
    config = {"data": data, "protected": {"group": {"reference": "A"}}}
    cards = counted(A=(30_000, 50_000), B=(30_000, 50_000)).assign(product="card")
    old, new = (pd.concat([cards, each.assign(product="loan")]) for each in (before, after))
    auditor.audit(config, data=old).save(tmp_path / "old", formats=())
    report = auditor.audit(config, data=new, previous=tmp_path / "old")
    return {c["check"]: c for c in report.contents["changes"] if c["segment"] == "loan"}


def test_a_segments_denial_ratio(tmp_path):
    before, after = (counted(A=(1800, 2000), B=(selected, 2000)) for selected in (1500, 1820))
    change = changes(tmp_path, before, after)["denial_ratio"]
    assert (change["change"], change["value"]) == ("resolved", pytest.approx(180 / 200))


@pytest.mark.parametrize(("selected", "kind"), [(1330, "resolved"), (700, "no_longer_assessed")])
def test_a_segments_blank_decisions(tmp_path, selected, kind):
    blank = pd.DataFrame({"group": ["B"], "selected": np.nan, "n": 1000})
    before = pd.concat([counted(A=(1400, 2000), B=(700, 1000)), blank])
    change = changes(tmp_path, before, counted(A=(1400, 2000), B=(selected, 2000)))["missing_data"]
    assert change["change"] == kind
    assert change["value"] == (pytest.approx(1330 / 1400) if kind == "resolved" else None)
