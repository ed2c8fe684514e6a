"""Any small table ends in a valid report or a clear refusal."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import auditor
from auditor.errors import InputError
from auditor.report.render import documents
from auditor.schema.report import parse_report
from auditor.wording import catalogue

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

FAIR_REFUSALS = "nothing to audit|nobody to audit|group is known|one kind only|totals row|opposite"
NUMBERS = st.sampled_from([0.0, 1.0, 2.0, -1.5, 0.25, 1e-9, 1e9, np.nan])
LABELS = st.sampled_from(["a", "b", "B ", "NA", "<x>", "$x$", "é", None])


@st.composite
def tables(draw):
    rows = draw(st.sampled_from([120, 300, 45, 7, 2, 1]))
    rng = np.random.default_rng(draw(st.integers(0, 9)))

    def column(cells):
        choices = draw(
            st.lists(cells, min_size=1, max_size=4) | st.lists(cells, min_size=3, max_size=4)
        )
        return [choices[i] for i in rng.integers(len(choices), size=rows)]

    return pd.DataFrame(
        {
            "group": column(LABELS),
            "age": column(NUMBERS),
            "label": column(LABELS),
            "number": np.array(column(NUMBERS)) + draw(st.sampled_from([0, 1])) * rng.random(rows),
            "score": column(NUMBERS),
            "decided": column(st.sampled_from(["yes", "no", "yes", "no", None])),
            "outcome": column(st.sampled_from([1.0, 0.0, 1.0, 0.0, np.nan])),
            "n": column(st.sampled_from([1, 0, 30])),
        }
    )


@st.composite
def configs(draw):
    roles = {
        "decision": {"column": "decided", "favourable": "yes"},
        "outcome": {"column": "outcome"}
        | draw(st.sampled_from([{"favourable": 1}, {"better": "lower"}])),
        "score": {
            "column": "score",
            "better": "lower",
            "threshold": draw(st.sampled_from([None, 1])),
        },
        "count": "n",
        "strata": ["label"],
    }
    data = {key: role for key, role in roles.items() if not draw(st.booleans())}
    protected = draw(st.sampled_from([{"group": {}}, {"group": {}, "age": {"bins": [1]}}, {}]))
    fit = draw(st.sampled_from([None, *sorted(data.keys() & {"decision", "outcome", "score"})]))
    live = not fit and draw(st.booleans())
    return {
        "data": data | {"features": ["label", "number"]},
        "protected": protected,
        "model": {"budget": 20_000, "fit": fit}
        | ({"better": "higher", "threshold": 0.5} if live else {}),
    }


def formula(frame):
    return frame["number"].astype(float).fillna(0) + 0.3 * (frame["label"] == "a")


def outcome_of(config, data):
    try:
        model = formula if "threshold" in config["model"] else None
        return auditor.audit(config, data=data, model=model)
    except InputError as error:
        assert re.search(FAIR_REFUSALS, str(error))
        return None


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(seeded, max_examples=80)
@given(tables(), configs())
def test_any_small_table_gives_a_valid_report_or_a_refusal(table, config):
    if report := outcome_of(config, table):
        contents = json.loads(json.dumps(report.contents, allow_nan=False))
        ids = [finding["id"] for finding in contents["findings"]]
        assert len(ids) == len(set(ids))
        for finding in contents["findings"]:
            if finding["status"] == "not_assessed":
                assert catalogue().has(f"reasons.{finding['reason']}")
            elif finding["check"] != "protected_input":
                assert finding["value"] is not None
        for summary in contents["attributes"]:
            groups = (g for g in contents["groups"] if g["attribute"] == summary["attribute"])
            assert sum(group["rows"] for group in groups) == contents["rows"]["audited"]
        page = documents(parse_report(contents), ["html"], None).files["report.html"].decode()
        assert "<x>" not in page


@settings(seeded, max_examples=20)
@given(tables(), configs())
def test_column_order_and_file_format_change_nothing(tmp_path_factory, table, config):
    folder, backwards = tmp_path_factory.mktemp("formats"), table[table.columns[::-1]]
    backwards.to_csv(folder / "data.csv", index=False)
    backwards.to_parquet(folder / "data.parquet")
    reports = [outcome_of(config, data) for data in (table, *sorted(folder.iterdir()))]
    first, *others = (report and report.contents | {"run": None} for report in reports)
    assert others == [first, first]
