"""Invented applications and loans with known gaps, and their audits without the other analyses."""

import numpy as np
import pandas as pd
from scipy.special import expit

from auditor.analyses.outcomes import by_group
from auditor.analyses.regression import adjusted_gaps, overrides
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages

DECIDED = {"decision": {"column": "approved", "favourable": 1}}
PRICED = {"score": {"column": "apr", "better": "lower", "unit": "%"}}
CONTROLS = {"controls": ["credit", "ltv", "product"]}
LABELS = {"race": {"reference": "A"}}
PROBABILITIES = {"race": {"probabilities": {"A": "p_a", "B": "p_b"}, "reference": "A"}}

SHAPES = {
    "line": lambda t: -t.credit + 0.5 * t.ltv,
    "square": lambda t: 0.6 * t.credit**2 - 0.6 + 0.5 * t.ltv,
    "cliff": lambda t: 3.0 * (t.credit < -1) + 0.5 * t.ltv,
    "grid": lambda t: 2.5 * (t.credit < -0.5) * (t.ltv > 0.5) - 0.3 * t.credit,
}


def applications(seed, rows=10_000, *, odds=1.0, markup=0.0, shape="line", shift=0.7):
    """A fifth are in B, whose credit is worse. Their probabilities are calibrated, as BISG's."""
    rng = np.random.default_rng(seed)
    chance = rng.beta(0.25, 1, rows)
    is_b = rng.random(rows) < chance
    t = pd.DataFrame({"race": np.where(is_b, "B", "A"), "p_a": 1 - chance, "p_b": chance})
    t["credit"] = rng.normal(size=rows) - shift * is_b
    t["ltv"] = rng.normal(size=rows) + 0.3 * is_b
    t["product"] = np.where(rng.random(rows) < 0.2 + 0.2 * is_b, "fha", "conventional")
    risk = SHAPES[shape](t) + 0.4 * (t["product"] == "fha")
    t["approved"] = (rng.random(rows) > expit(-1.7 + risk + np.log(odds) * is_b)).astype(int)
    t["apr"] = 6 + 0.4 * risk + markup * is_b + rng.normal(0, 0.3, rows)
    return t


def analysed(analysis, table, data, protected=LABELS, model=None, **settings):
    config = {"data": data, "protected": protected, **settings}
    with scanned(prepare(config, data=table, model=model), Stages(None)) as context:
        return analysis.run(context)


def adjusted(table, data=DECIDED | CONTROLS, protected=LABELS, **settings):
    return analysed(adjusted_gaps, table, data, protected, **settings)


def overridden(table, data, protected=LABELS, **settings):
    return analysed(overrides, table, data, protected, **settings)


def inferred(table, data, **settings):
    return analysed(by_group, table, data, PROBABILITIES, **settings)


def of(records, group="B", **fields):
    wanted = {"group": group, **fields}
    [found] = [r for r in records if all(getattr(r, key) == wanted[key] for key in wanted)]
    return found
