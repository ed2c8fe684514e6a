"""How often adjusted gaps and overrides are raised, and how far their estimates are off.

Run from the repository's root: python -m benchmarks.adjusted_gaps [AUDITS]
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.helpers import lending
from tests.helpers.lending import CONTROLS, DECIDED, LABELS, PRICED, PROBABILITIES, applications, of

GROUPS = {"labels": LABELS, "probabilities": PROBABILITIES}


def report(name, audits, protected, role, truth, **planted):
    found = [
        of(
            lending.adjusted(
                applications(seed, **planted), role | CONTROLS, protected
            ).part.adjusted
        )
        for seed in range(audits)
    ]
    raised = np.mean([gap.status in ("flagged", "review") for gap in found])
    flagged = np.mean([gap.status == "flagged" for gap in found])
    values = np.array([gap.value for gap in found], float)
    covered = np.mean(
        [g.interval is not None and g.interval[0] <= truth <= g.interval[1] for g in found]
    )
    print(
        f"{name:46} raised {raised:6.1%}  flagged {flagged:6.1%}  covered {covered:6.1%}  "
        f"mean {np.nanmean(values):.4f} ± {np.nanstd(values) / audits**0.5:.4f}  "
        f"straight {np.nanmean(np.array([gap.straight for gap in found], float)):.4f}",
        flush=True,
    )


def overrides(audits):
    """Staff are stricter near the cut-off, where B lies more often; and then with B."""
    data = DECIDED | {"score": {"column": "credit", "better": "higher", "threshold": -1}}
    for kind, protected in GROUPS.items():
        for veto in (0, 0.1):
            found = []
            for seed in range(audits):
                t = applications(seed)
                draws = np.random.default_rng([seed, 1]).random((2, len(t)))
                is_vetoed = (draws[1] < veto) & (t.race == "B")
                t["approved"] = ((draws[0] < expit(4 * (t.credit + 0.7))) & ~is_vetoed) * 1
                findings = lending.overridden(t, data, protected).findings
                found.append(any(finding.is_raised for finding in findings))
            print(
                f"overrides, {kind}, {veto:.0%} of B vetoed: raised {np.mean(found):.1%}",
                flush=True,
            )


def timing(rows=1_000_000):
    t, rng = applications(0, rows, odds=1.6), np.random.default_rng(1)
    more = pd.DataFrame(rng.normal(size=(rows, 17))).add_prefix("x")
    data = {"controls": [*CONTROLS["controls"], *more]}
    for name, role in (("decision", DECIDED), ("price", PRICED)):
        start = time.process_time()
        lending.adjusted(t.join(more), role | data)
        print(f"{name}, 20 controls, {rows:,} rows: {time.process_time() - start:.1f} s of CPU")


def main(audits):
    for kind, protected in GROUPS.items():
        for shape in lending.SHAPES:
            report(f"no gap, decision, {shape}, {kind}", audits, protected, DECIDED, 1, shape=shape)
            report(f"no gap, price, {shape}, {kind}", audits, protected, PRICED, 0, shape=shape)
        report(f"no gap, decision, 500 rows, {kind}", audits, protected, DECIDED, 1, rows=500)
        for odds in (1.6, 3):
            report(f"odds ratio {odds}, {kind}", audits, protected, DECIDED, odds, odds=odds)
        report(f"10 basis points, {kind}", audits, protected, PRICED, 0.1, markup=0.1)
    overrides(audits)
    timing()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
