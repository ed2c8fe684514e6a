"""Simulated audits with plain rows, weights and repeated people. benchmarks/ runs many more."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from auditor.stats.effective_size import PersonSums, at_effective_size
from auditor.stats.two_groups import rate_ratio
from tests.helpers.audits import DECIDED
from tests.helpers.outcomes import outcomes, raised

DESIGNS = {
    "plain": {},
    "weights": {"weight": "w"},
    "people": {"id": "who"},
    "both": {"weight": "w", "id": "who"},
}
CHECKS = ("impact_ratio", "segment_impact", "denial_ratio", "missing_data", "higher_bar")
COVERAGE_CASES = [
    (people, rates)
    for people in [(40, 400), (100, 100), (1_000, 1_000)]
    for rates in [(0.42, 0.6), (0.1, 0.1), (0.85, 0.9)]
]


def rows_of(people, design, rng):
    """Each row's person, weight and luck. A person has 1 to 11 rows, which share most of it."""
    keys = DESIGNS[design]
    who = np.repeat(np.arange(people), rng.integers(1, 12, people) if "id" in keys else 1)
    weights = rng.lognormal(0, 0.8 * ("weight" in keys), people)[who]
    return who, weights, 0.8 * rng.normal(size=people)[who] + 0.6 * rng.normal(size=len(who))


def false_alarms(design, tries, people=4_000):
    """Four groups fare alike in 20 segments; groups and decisions go missing by chance."""
    rng, counts = np.random.default_rng(0), dict.fromkeys((*CHECKS, "a pass withdrawn"), 0)
    for _ in range(tries):
        who, w, luck = rows_of(people, design, rng)
        g = rng.choice(["A", "B", "C", "D", None], people, p=[0.4, 0.25, 0.15, 0.08, 0.12])[who]
        site = rng.integers(20, size=people)[who]
        selected = luck < ndtri(0.3 + site / 35)
        table = pd.DataFrame({"who": who, "w": w, "g": g, "site": site, "selected": selected * 1.0})
        table["selected"] = table.selected.mask((rng.random(people) < 0.1)[who])
        table["y"] = np.where(selected, (rng.random(people) < 0.8)[who], np.nan)
        data = DECIDED | DESIGNS[design] | {"outcome": {"column": "y", "favourable": 1}}
        report = outcomes(table, data | {"strata": ["site"]}, ["g"])
        for check in CHECKS:
            counts[check] += bool(raised(report, check))
        reasons = {found["reason"] for found in report["findings"]}
        counts["a pass withdrawn"] += "segments_disagree" in reasons
    return {check: count / tries for check, count in counts.items()}


def power(design, tries):
    """A ratio of 0.6 in one of 20 segments, with 1,000 people a side and the reference at 50%."""
    rng, found = np.random.default_rng(0), 0
    groups = np.concatenate([np.repeat(list("ABCD"), 1_000), np.tile(list("ABCD"), 19 * 50)])
    sites = np.concatenate([np.zeros(4_000, int), np.repeat(np.arange(1, 20), 200)])
    for _ in range(tries):
        who, w, luck = rows_of(len(groups), design, rng)
        selected = luck < ndtri(np.where((groups == "B") & (sites == 0), 0.3, 0.5))[who]
        table = pd.DataFrame({"who": who, "w": w, "g": groups[who], "site": sites[who]})
        data = DECIDED | DESIGNS[design] | {"strata": ["site"]}
        report = outcomes(table.assign(selected=selected * 1), data, ["g"])
        found += "segment_impact:g:b:0" in raised(report, "segment_impact")
    return found / tries


def coverage(design, tries, people, rates):
    """Of the impact ratio's interval."""
    rng, sides = np.random.default_rng(0), []
    for size, rate in zip(people, rates, strict=True):
        who, w, luck = rows_of(tries * size, design, rng)
        rows, bottom, top = (
            np.bincount(who, terms).reshape(tries, size)
            for terms in (np.ones(len(who)), w, w * (luck < ndtri(rate)))
        )
        terms = (rows, rows > 0, bottom, top, top, bottom**2, bottom * top, top**2)
        sums = PersonSums(*(each.sum(1).astype(float) for each in terms))
        sides.append(at_effective_size(np.column_stack([sums.bottom - sums.top, sums.top]), sums))
    ratio, truth = rate_ratio(*sides), rates[0] / rates[1]
    return np.mean((ratio.low <= truth) & ~(ratio.high < truth))
