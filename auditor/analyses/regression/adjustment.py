"""One decision or price, regressed on one attribute and the controls, and what stands in the way.

Numbers enter as straight lines, as an examiner would have them, and then as curves. Where curves
fit better and change any group's result, theirs is the one that is judged.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.special import chdtrc

from auditor.analyses.outcomes.compare_groups import GroupSet, Rule
from auditor.analyses.regression.comparisons import judged
from auditor.analyses.regression.fit import Fit, Regression, contrast_of, variance_between
from auditor.analyses.regression.likeness import Likeness
from auditor.analyses.regression.logistic import logistic
from auditor.analyses.regression.rows import Block
from auditor.analyses.regression.terms import ROWS_FOR_KNOTS, LinearTerm, curves, indicators, line
from auditor.arrays import ALPHA
from auditor.data.controls import Control
from auditor.schema.findings import Details, Finding
from auditor.stats.basic import divide

FEWEST_EVENTS_A_COLUMN = 2
LEAST_OVERLAP = 0.1
# Of a log odds ratio. A single refusal gives an error of about 1.
WILD_ERROR, WILD_SIZE = 2.5, np.log(1_000)
# A mean deviance under this leaves practically no decision in doubt.
SETTLED = 0.01
SURE = 0.001


class Adjustment:
    """`scale` turns a coefficient into the measure that is judged, in which higher is worse."""

    def __init__(
        self,
        empty: Regression,
        controls: Sequence[Control],
        group_set: GroupSet,
        rule: Rule,
        scale: float,
    ) -> None:
        self.controls, self.group_set, self.rule, self.scale = controls, group_set, rule, scale
        self._some: Block = empty.rows.thinned((c.key for c in controls), ROWS_FOR_KNOTS)
        self.terms = [
            indicators(self._some, c.key, len(c.levels)) if c.levels else line(self._some, c.key)
            for c in controls
        ]
        self.regression = empty.with_terms(self.terms)
        self.likeness = Likeness(self.regression, controls, self._some)

    def fit(self, regression: Regression, near: Fit | None = None) -> Fit:
        return logistic(regression, near=near) if self.rule.is_ratio else regression.linear_fit

    @cached_property
    def events(self) -> float:
        """What a regression has to learn from: the rarer decision, or else every row."""
        sizes, total = self.regression.sizes, self.regression.products[: self.regression.groups, -1]
        share = total.sum() / sizes.weight.sum()
        return float(sizes.rows.sum() * (min(share, 1 - share) if self.rule.is_ratio else 1))

    @property
    def has_enough(self) -> bool:
        return self.events >= FEWEST_EVENTS_A_COLUMN * self.regression.rank

    @cached_property
    def straight(self) -> Fit:
        return self.fit(self.regression)

    @cached_property
    def curved(self) -> Fit | None:
        regression, weight = self.regression, self.regression.sizes.weight

        def strength(term: LinearTerm) -> float:
            column = regression.places[term].start
            mean = weight @ regression.means[:, column] / weight.sum()
            variance = regression.products[column, column] / weight.sum() - mean**2
            return float(self.straight.fitted[column] ** 2 * variance)

        lines = sorted(
            (t for t in self.terms if isinstance(t, LinearTerm)), key=strength, reverse=True
        )
        bent = regression.with_terms([*self.terms, *curves(self._some, lines, self.events)])
        has_room = regression.rank < bent.rank <= self.events / FEWEST_EVENTS_A_COLUMN
        return self.fit(bent, self.straight) if has_room else None

    @cached_property
    def curvature_p(self) -> float | None:
        if self.curved is None:
            return None
        gain = self.straight.deviance - self.curved.deviance
        if not self.rule.is_ratio:
            freedom = self.regression.sizes.rows.sum() - self.curved.regression.rank
            noise = np.finfo(float).eps * 100 * self.regression.products[-1, -1]
            gain *= float(np.nan_to_num(divide(freedom, self.curved.deviance + noise)))
        return float(chdtrc(self.curved.regression.rank - self.regression.rank, max(gain, 0)))

    @cached_property
    def _apart(self) -> set[int]:
        """The groups that hardly overlap with the reference. Probabilities do not show it."""
        group_set, rows = self.group_set, self.regression.sizes.rows
        if self.regression.membership.is_inferred or not rows[group_set.reference]:
            return set()
        others = set(np.flatnonzero(rows).tolist()) - {group_set.reference, *group_set.skipped}
        return {g for g in others if self.likeness.overlap(g, group_set.reference) < LEAST_OVERLAP}

    @cached_property
    def on_straight_lines(self) -> dict[str | None, Finding]:
        return {finding.group: finding for finding in self._findings(self.straight)}

    @cached_property
    def on_curves(self) -> dict[str | None, Finding]:
        return {f.group: f for f in self._findings(self.curved)} if self.curved else {}

    @cached_property
    def chosen(self) -> Fit:
        if self.curved is None or self.curvature_p is None or self.curvature_p >= ALPHA:
            return self.straight
        straight, curved = self.on_straight_lines, self.on_curves
        is_alike = straight.keys() == curved.keys() and not any(
            _differ(straight[group], curved[group]) for group in straight
        )
        return self.straight if is_alike else self.curved

    def findings(self) -> list[Finding]:
        found = self.on_curves if self.chosen is self.curved else self.on_straight_lines
        return [self._despite_separation(finding, self.chosen) for finding in found.values()]

    def _findings(self, fit: Fit) -> list[Finding]:
        values, covariance = self.scale * fit.coefficients, self.scale**2 * fit.covariance
        people, obstacle = self.regression.sizes.people, partial(self._obstacle, fit)
        return judged(self.group_set, self.rule, values, covariance, people, obstacle)

    def _obstacle(self, fit: Fit, group: int, other: int) -> str | None:
        regression, pair = fit.regression, (group, other)
        if regression.reveals_group(*pair):
            return "controls_reveal_group"
        if self._apart & set(pair):
            return "poor_overlap"
        if not regression.tells_apart(*pair):
            return "groups_inseparable"
        if not fit.is_logistic:
            return None
        size = abs(fit.coefficients[group] - fit.coefficients[other])
        if size < WILD_SIZE and variance_between(fit.bread, *pair) < WILD_ERROR**2:
            return None
        if fit.deviance < SETTLED * regression.sizes.weight.sum():
            return "controls_decide"
        return "groups_inseparable" if regression.membership.is_inferred else "separation"

    def _despite_separation(self, finding: Finding, fit: Fit) -> Finding:
        """A group held to a cut-off of its own has no odds ratio, and is the plainest case of all.

        It is flagged if a likelihood-ratio test needs the groups, and a linear probability model
        finds this one refused more often.
        """
        if finding.reason not in ("separation", "controls_decide"):
            return finding
        regression, sizes = fit.regression, fit.regression.sizes
        linear = regression.linear_fit
        group, other = self.group_set.positions(finding)
        gap = contrast_of(linear.coefficients, linear.covariance, sizes.people, group, other)
        groups = int(np.count_nonzero(sizes.people))
        if gap.value <= 0 or gap.p * groups * (groups - 1) / 2 >= ALPHA:
            return finding
        design_effect = divide(sizes.squared_weight.sum(), sizes.everyone)
        gain = (logistic(regression, by_group=False).deviance - fit.deviance) / design_effect
        if chdtrc(groups - 1, max(float(gain), 0)) >= SURE:
            return finding
        details: Details = {"points": float(gap.value)}
        return replace(finding, status=self.rule.at_worst, reason="separation", details=details)


def _differ(straight: Finding, curved: Finding) -> bool:
    if (straight.status, straight.reference) != (curved.status, curved.reference):
        return True
    if straight.interval is None or curved.value is None:
        return False
    return not straight.interval[0] <= curved.value <= straight.interval[1]
