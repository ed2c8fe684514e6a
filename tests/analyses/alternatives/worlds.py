"""Invented lenders whose best alternative is known, and a search without the rest of an audit."""

import numpy as np
import pandas as pd
from scipy.special import expit

from auditor.pipeline.candidates import open_candidates
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages

OUTCOME = {"outcome": {"column": "y", "favourable": 1}}


def lender(rows=8_000, seed=0, weight=0.4, shift=2.0):
    """Merit is alike in both groups. B's area is lower, and `twin` all but repeats it."""
    rng = np.random.default_rng(seed)
    g = rng.choice(["A", "B"], rows, p=[0.65, 0.35])
    area = rng.normal(size=rows) - shift * (g == "B")
    merit = 2 * rng.normal(size=rows)
    return pd.DataFrame(
        {
            "merit": merit,
            "area": area,
            "twin": area + 0.2 * rng.normal(size=rows),
            "g": g,
            "y": (rng.random(rows) < expit(weight * (area + 0.7) + merit)).astype(int),
        }
    )


INPUTS = ["merit", "area", "twin"]


def ratio(selected, g):
    rates = pd.Series(np.asarray(selected, float)).groupby(np.asarray(g)).mean()
    return rates["B"] / rates["A"]


def top(scores, share):
    return scores >= np.quantile(scores, 1 - share)


def config(data=OUTCOME, **settings):
    return {"data": data, "protected": {"g": {"reference": "A"}}, **settings}


def compared(table, model, settings, scheduler=None, **options):
    """Each result's record, and the saved models."""
    inputs = prepare(settings, data=table, model=model)
    candidates = open_candidates(inputs, table, **options)
    with scanned(inputs, Stages(), scheduler) as context:
        return [result.part for result in candidates.results(context)], candidates.models


def search(table, estimator, data=OUTCOME, *, full=False, **settings):
    return compared(table, estimator, config(data, **settings), full_search=full)[0][0]


def recommended(found, group="B"):
    return next((a for a in found.alternatives if a.recommended and a.group == group), None)


def profile(folder, rules):
    path = folder / "profile.yaml"
    path.write_text(f"title: Ours\nas_of: 2027-01-01\nalternatives: {rules}\n")
    return str(path)
