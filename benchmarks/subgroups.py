"""How often the search for subgroups raises a finding: python benchmarks/subgroups.py [AUDITS]"""

import sys

import numpy as np
import pandas as pd

import auditor

FEATURES = [f"x{k}" for k in range(10)]


def raised(seed, rows, ratio=1.0, design=None):
    """Four groups, two sexes, 20 segments and ten features; `ratio` holds for 1 in 32 people."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, len(FEATURES))), columns=FEATURES)
    table["group"], table["sex"] = rng.choice([*"ABCD"], rows), rng.choice(["F", "M"], rows)
    table["site"] = rng.integers(20, size=rows).astype(str)
    harmed = (table.group == "B") & (table.sex == "F") & (table.x0 < table.x0.quantile(0.25))
    rate, data = np.where(harmed, 0.5 * ratio, 0.5), {}
    if design == "weights":
        table["weight"], data = rng.lognormal(size=rows), {"weight": "weight"}
    elif design == "repeats":
        table["person"], data = np.arange(rows), {"id": "person"}
        table = table.loc[table.index.repeat(4)]
        rate = np.repeat(rng.beta(rate, 1 - rate), 4)
    table["selected"] = (rng.random(len(table)) < rate) * 1
    data |= {"decision": {"column": "selected", "favourable": 1}, "features": FEATURES}
    config = {"data": data | {"strata": ["site"]}, "protected": ["group", "sex"]}
    return any(each.is_confirmed for each in auditor.audit(config, data=table).data.subgroups)


if __name__ == "__main__":
    audits = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    cases = [(4_000, 1.0, design) for design in (None, "weights", "repeats")]
    for case in [*cases, (32_000, 0.6, None), (32_000, 0.5, None)]:
        count = sum(raised(seed, *case) for seed in range(audits))
        print(f"people, ratio, design {case}: raised in {count} of {audits}", flush=True)
