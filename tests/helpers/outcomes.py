"""The outcome tests alone, without the analyses that would only take time."""

import pytest

from auditor.analyses.outcomes import by_group
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages
from auditor.schema.base import plain


def outcomes(table, data, protected, live_model=None, **settings):
    """Their part of report.json."""
    config = {"data": data, "protected": protected, **settings}
    with scanned(prepare(config, data=table, model=live_model), Stages(None)) as context:
        result = by_group.run(context)
    return plain({**vars(result.part), "findings": result.findings, "plots": result.plots})


def raised(report, check):
    found = (f for f in report["findings"] if f["status"] in ("flagged", "review"))
    return [f["id"] for f in found if f["check"] == check]


def assert_same(ours, theirs, place="report"):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), place
        for key in ours:
            assert_same(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(ours, list):
        for position, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{place}[{position}]")
    else:
        expected = pytest.approx(theirs, rel=1e-8) if isinstance(ours, float) else theirs
        assert ours == expected, place
