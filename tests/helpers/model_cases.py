"""A small table with every type of column, and ways to hand it to a model as the audit does."""

import numpy as np
import pandas as pd
from scipy.special import expit

from auditor.config.model import ModelSource
from auditor.labels import as_label
from auditor.models.adapt import adapt
from auditor.models.base import ModelSettings
from auditor.models.load import load_model

NUMBERS = ["my income", "debt", "children"]
LABELS = ["region", "grade", "owner"]


def applicants(rows=400):
    """Text, whole-number and boolean labels, none of them in sorted order of effect."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "my income": rng.normal(size=rows),
            "region": rng.choice(["north", "east", "south", "01"], rows),
            "debt": rng.normal(size=rows),
            "grade": rng.choice([10, 2, 7], rows),
            "children": rng.integers(0, 4, rows),
            "owner": rng.random(rows) < 0.4,
        }
    )
    margin = (
        1.5 * table["my income"]
        - table.debt
        + table.region.map({"north": 1.5, "east": -1.5, "south": 0, "01": 0.7})
        + table.grade.map({10: -1, 2: 0, 7: 1})
        + table.owner
        - 0.3 * table.children
    )
    return table, (margin + rng.logistic(size=rows)).to_numpy()


TABLE, AMOUNT = applicants()
PLAIN = TABLE[NUMBERS]
CATEGORIES = TABLE.astype({"grade": "category"}).assign(
    region=pd.Categorical(TABLE.region, ["south", "01", "north", "east"])
)
REPAID = (AMOUNT > 0).astype(int)
# The favourable class sorts first, so it is not the second column of probabilities.
VERDICT = np.where(REPAID, "approved", "denied")
TIER = np.digitize(AMOUNT, [-1, 1])


def reading(favourable=None, better=None, threshold=None, features=()):
    labels = (favourable,) if isinstance(favourable, str) else favourable
    return ModelSettings(labels, better, threshold, tuple(features), "audit.yaml")


def adapted(model, favourable=None, table=TABLE, **settings):
    found = adapt(model, reading(favourable, **settings))
    found.bind(list(table), "audit.yaml")
    return found


def loaded(path, trust=False):
    return load_model(ModelSource.model_construct(path=path), path.parent, trust=trust)


def as_read(model, table):
    """As a reader gives it, with the columns and each column's levels in another order."""
    rng = np.random.default_rng(1)
    frame = {}
    for used in rng.permutation(model.inputs):
        values = table[used.name].reset_index(drop=True)
        if used.kind == "number":
            frame[used.name] = values.astype(float)
        elif used.levels is None:
            frame[used.name] = values
        else:
            labels = values.astype(object).map(as_label, na_action="ignore")
            levels = rng.permutation(labels.dropna().unique()).tolist()
            frame[used.name] = pd.Categorical(labels, levels)
    return pd.DataFrame(frame)


def predicted(model, table):
    return model.predict(as_read(model, table))


def explained(model, table):
    frame = as_read(model, table)
    return model.exact_shap(frame, frame)


def total(attribution):
    """What the values add up to, as a probability where they are log-odds."""
    summed = attribution.baseline + attribution.values.sum(axis=1)
    return expit(summed) if attribution.units == "log-odds" else summed


def names(model):
    return [used.name for used in model.inputs]
