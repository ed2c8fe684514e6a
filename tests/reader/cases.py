"""Tables and models whose truth is known by construction.

Unless a case says otherwise, South is the group that is treated worse and North is its reference.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import norm

REGION = {"protected": ["region"]}
AGAINST_NORTH = {"protected": {"region": {"reference": "North"}}}
APPROVED = {"column": "approved", "favourable": "yes"}
REPAID = {"column": "repaid", "favourable": "yes"}
PEOPLE = 1000
"""In each group, where a case does not give counts."""


@dataclass(frozen=True)
class Case:
    config: dict
    data: pd.DataFrame
    model: Callable | None = None

    def mirrored(self):
        """North and South change places."""
        region = self.data["region"].replace({"North": "South", "South": "North"})
        return replace(self, data=self.data.assign(region=region))


def repeated(columns, rows):
    """Each row's last item says how many people it stands for."""
    return pd.DataFrame([row for *row, count in rows for _ in range(round(count))], columns=columns)


def yes_and_no(*cells, people, rate):
    return [(*cells, "yes", people * rate), (*cells, "no", people * (1 - rate))]


def bell(seed, size=PEOPLE):
    """The standard normal's quantiles, shuffled, so that mean and spread owe nothing to luck."""
    return np.random.default_rng(seed).permutation(norm.ppf((np.arange(size) + 0.5) / size))


def two_regions(**shifts):
    """Independent standard normal features, each moved in the South by its shift."""
    north = pd.DataFrame({name: bell(seed) for seed, name in enumerate(shifts)})
    south = north + pd.Series(shifts)
    return pd.concat(
        [north.assign(region="North"), south.assign(region="South")], ignore_index=True
    )


def scored(data, model, features, protected=AGAINST_NORTH, threshold=None, better="higher", **keys):
    config = {
        "data": {"features": features, **keys},
        "model": {"better": better} | ({} if threshold is None else {"threshold": threshold}),
    }
    return Case(config | protected, data, model)


def selection(**groups):
    """Each group is (people, selection rate)."""
    rows = [row for g, (n, rate) in groups.items() for row in yes_and_no(g, people=n, rate=rate)]
    return Case(REGION | {"data": {"decision": APPROVED}}, repeated(["region", "approved"], rows))


def strata(*cells):
    """Each cell is (region, product, people, selection rate)."""
    rows = [row for *key, n, rate in cells for row in yes_and_no(*key, people=n, rate=rate)]
    config = AGAINST_NORTH | {"data": {"decision": APPROVED, "strata": ["product"]}}
    return Case(config, repeated(["region", "product", "approved"], rows))


def hidden_gap(ratio):
    """South has `ratio` of North's rate for each product, but mostly asks for the easy one."""
    return strata(
        ("North", "card", 250, 0.8),
        ("North", "mortgage", 750, 0.2),
        ("South", "card", 750, 0.8 * ratio),
        ("South", "mortgage", 250, 0.2 * ratio),
    )


def errors(tpr, fpr, repaying):
    """South's rates, and how many of its 2,000 repay. North's are 80%, 20% and 1,000."""
    rows = []
    for region, *rates, good in (("North", 0.8, 0.2, 1000), ("South", tpr, fpr, repaying)):
        rows += yes_and_no(region, "yes", people=good, rate=rates[0])
        rows += yes_and_no(region, "no", people=2000 - good, rate=rates[1])
    config = REGION | {"data": {"decision": APPROVED, "outcome": REPAID}}
    return Case(config, repeated(["region", "repaid", "approved"], rows))


def scores(shift, **score):
    """Normal scores about 600 with a standard deviation of 50. South's are moved by `shift` SD."""
    data = two_regions(score=shift)
    config = REGION | {"data": {"score": {"column": "score", "better": "higher"} | score}}
    return Case(config, data.assign(score=600 + 50 * data["score"]))


CHANCES = [0.2, 0.3, 0.5, 0.7]


def calibration(excess):
    """North repays as often as its scores say, and South by `excess` more often."""
    rows = [
        row
        for region, more in (("North", 0), ("South", excess))
        for chance in CHANCES
        for row in yes_and_no(region, chance, people=500, rate=chance + more)
    ]
    score = {"column": "score", "better": "higher", "threshold": 0.4}
    config = REGION | {"data": {"score": score, "outcome": REPAID}}
    return Case(config, repeated(["region", "score", "repaid"], rows))


def direct_use(penalty):
    """Merit is even from 0 to 1 and 0.7 passes, so a penalty decides for that share of people."""
    merit = (np.arange(PEOPLE) + 0.5) / PEOPLE
    data = pd.DataFrame({"region": np.repeat(["North", "South"], PEOPLE), "merit": [*merit] * 2})

    def model(rows):
        return rows["merit"] - penalty * (rows["region"] == "South")

    return scored(data, model, ["merit", "region"], threshold=0.7)


def proxy(shift):
    """No model. `commute` tells the regions apart with an AUC of Φ(shift / √2)."""
    # Drawn at random: a held-out AUC falls below chance where two groups match value for value.
    tenure = np.random.default_rng(0).normal(size=2 * PEOPLE)
    data = two_regions(commute=shift).assign(tenure=tenure, approved=["yes", "no"] * PEOPLE)
    config = {"data": {"decision": APPROVED, "features": ["commute", "tenure"]}}
    return Case(AGAINST_NORTH | config, data)


WEIGHTS = {"income": 2, "debt": -1, "tenure": 0.5}


def linear_score(rows):
    return 10 + sum(weight * rows[name] for name, weight in WEIGHTS.items())


def linear(income=0, debt=0, **settings):
    """`linear_score`, with South's income and debt moved by so many standard deviations."""
    data = two_regions(income=income, debt=debt, tenure=0)
    return scored(data, linear_score, list(WEIGHTS), **settings)


def mismatch(share):
    """This share of the recorded scores is not the model's."""
    data = pd.DataFrame({"merit": bell(0)})
    data["score"] = data["merit"] + 0.5 * (data.index < share * PEOPLE)
    score = {"column": "score", "better": "higher"}
    return scored(data, lambda rows: rows["merit"], ["merit"], protected={}, score=score)


def grades(**levels):
    """Each grade is (people, share who repay). `branch` says nothing of the outcome."""
    rows = [
        row
        for grade, (people, rate) in levels.items()
        for branch in ("high street", "online")
        for row in yes_and_no(grade, branch, people=people / 2, rate=rate)
    ]
    data = repeated(["grade", "branch", "repaid"], rows).assign(approved="yes")
    data.loc[::2, "approved"] = "no"
    keys = {"outcome": REPAID, "decision": APPROVED, "features": ["grade", "branch"]}
    return Case({"data": keys}, data)


def correlated(rho):
    """The model is income × savings, which are standard normals with this correlation."""
    income, noise = bell(0, 2000), bell(1, 2000)
    data = pd.DataFrame({"income": income, "savings": rho * income + np.sqrt(1 - rho**2) * noise})
    return scored(data, lambda rows: rows["income"] * rows["savings"], list(data), protected={})


def opposing(falling):
    """A dose adds itself to the output, except for this share of rows, where it subtracts."""
    kind = np.where(np.arange(PEOPLE) < falling * PEOPLE, "averse", "keen")
    data = pd.DataFrame({"dose": bell(0), "kind": kind})

    def model(rows):
        return np.where(rows["kind"] == "keen", rows["dose"], -rows["dose"])

    return scored(data, model, list(data), protected={})
