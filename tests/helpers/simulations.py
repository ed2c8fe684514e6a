"""How often the impact-ratio verdict errs. `python -m tests.helpers.simulations` prints it."""

import numpy as np

from auditor.analyses.outcomes.compare_groups import GroupSet, Pairs, Rule, from_sums, judge_groups
from auditor.config.profile import ReferenceRule
from auditor.scan.groups import Everyone
from auditor.stats.two_groups import rate, rate_ratio


def draw(sizes, rates, rng):
    selected = rng.binomial(sizes, rates)
    return np.column_stack([sizes - selected, selected]).astype(float)


def flagged_groups(sizes, rates, rng):
    counts = np.vstack([draw(np.array(sizes), rates, rng), [0, 0]])
    attribute = Everyone("group", tuple(map(str, range(len(sizes)))), None)
    group_set = GroupSet.with_reference(
        attribute, counts.sum(1), rate(counts).value, ReferenceRule()
    )
    rule = Rule("impact_ratio", None, 0.8, "nobody_selected", "flagged")
    judged = judge_groups(Pairs(group_set, from_sums(rate_ratio, counts)), rule)
    return {finding.group for finding in judged if finding.status == "flagged"}


def false_alarms(tries, true_rate):
    rng, sizes = np.random.default_rng(0), np.geomspace(20, 2000, 12).astype(int)
    return np.mean([bool(flagged_groups(sizes, true_rate, rng)) for _ in range(tries)])


def power(tries, people, small_groups):
    rng = np.random.default_rng(0)
    sizes, rates = [people] * 2 + [40] * small_groups, [0.42] + [0.6] * (1 + small_groups)
    return np.mean(["0" in flagged_groups(sizes, rates, rng) for _ in range(tries)])


def coverage(tries, people, rates):
    rng = np.random.default_rng(0)
    ratio = rate_ratio(
        *(draw(np.full(tries, n), p, rng) for n, p in zip(people, rates, strict=True))
    )
    truth = rates[0] / rates[1]
    return np.mean((ratio.low <= truth) & ~(ratio.high < truth))


COVERAGE_CASES = [
    (people, rates)
    for people in [(20, 2000), (40, 80), (500, 500), (5000, 5000)]
    for rates in [(0.42, 0.6), (0.1, 0.1), (0.85, 0.9)]
]

if __name__ == "__main__":
    for true_rate in (0.1, 0.3, 0.6):
        print(f"false alarms at a rate of {true_rate}: {false_alarms(2000, true_rate):.1%}")
    print(f"power, 500 a side: {power(2000, 500, 0):.1%}")
    print(f"power, 5,000 a side and five groups of 40: {power(2000, 5000, 5):.1%}")
    covered = [coverage(20_000, *case) for case in COVERAGE_CASES]
    print(f"coverage: {min(covered):.1%} to {max(covered):.1%}")
