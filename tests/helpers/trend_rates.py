"""How often a year of monthly reviews tells of slow change. benchmarks/reviews.py prints it."""

import numpy as np

from auditor.review.finding_changes import changes_since_baseline
from auditor.review.same_reference import Readings
from auditor.review.trends import Series, trends_over
from auditor.schema.report import parse_report
from tests.helpers.audits import audit_counts, counted

SLIDE = np.linspace(1, 0.67, 12)


def audits(count, ratio, rng, rate=0.6, people=1500, groups="B", wobble=0.0):
    """Whole audits of fresh samples. `wobble` is the spread of the true ratio between months."""
    found = []
    for _ in range(count):
        chances = {"A": rate} | {name: rate * ratio * rng.lognormal(0, wobble) for name in groups}
        table = counted(**{g: (rng.binomial(people, p), people) for g, p in chances.items()})
        report = parse_report(audit_counts(table))
        found.append(Readings(report, like=report))
    return found


def ever_told(months):
    """Whether some review finds a trend, and whether some finds a change since the baseline."""
    years = [Series(months[:end], range(end), 0) for end in range(3, len(months) + 1)]
    since = (changes_since_baseline(months[0], month) for month in months[2:])
    return (
        any(trend.direction for series in years for trend in trends_over(series)),
        any(c.basis == "test" and c.change != "unchanged" for changes in since for c in changes),
    )


def false_alarms(series, pool, ratio=1.0, **population):
    """The share of unchanging years with a trend, with a change since the baseline, with either."""
    rng = np.random.default_rng(0)
    months = audits(pool, ratio, rng, **population)
    told = np.array([ever_told(list(rng.choice(months, 12, replace=False))) for _ in range(series)])
    return *told.mean(0), told.any(1).mean()


def power(series, pool, by_month=9, **population):
    """The share of slides from 1.00 to 0.67 whose trend is told by that month."""
    rng = np.random.default_rng(1)
    months = [audits(pool, ratio, rng, **population) for ratio in SLIDE[:by_month]]
    return np.mean([ever_told([rng.choice(each) for each in months])[0] for _ in range(series)])
