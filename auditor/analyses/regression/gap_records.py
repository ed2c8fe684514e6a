"""What report.json keeps of an adjustment: gaps raw and adjusted, the steps between, proxies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import logit

from auditor.analyses.outcomes.compare_groups import not_within, with_details
from auditor.analyses.regression.adjustment import Adjustment
from auditor.analyses.regression.comparisons import as_ratio
from auditor.analyses.regression.decomposition import Decomposition, decompose
from auditor.analyses.regression.fit import Fit, Regression, contrast_of
from auditor.arrays import ALPHA
from auditor.data.controls import Control
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.findings import Details, Finding
from auditor.schema.regression import (
    AdjustedGap,
    AdjustedModel,
    AdjustedPart,
    AdjustedStep,
    ControlProxy,
)
from auditor.stats.basic import normal_interval
from auditor.stats.two_groups import Contrast

MOST_STEPS = 7
CLOSE_PROXY = 0.9
MOST_LACKING = 0.25
# Groups that are not judged for these reasons still have their raw gap and their proxies shown.
OF_THE_CONTROLS = {"controls_reveal_group", "poor_overlap", "separation", "controls_decide"}


class GapRecords:
    def __init__(
        self, adjustment: Adjustment, raw: Regression, model: AdjustedModel, proxy_limit: float
    ) -> None:
        self.adjustment, self.raw, self.model = adjustment, raw, model
        self.proxy_limit, self.is_decision = proxy_limit, adjustment.rule.is_ratio
        self.sizes = adjustment.regression.sizes
        self.on_complete_rows = adjustment.regression.with_terms([]).linear_fit
        self._decomposed = cache(self._decompose)
        self._gaps: dict[str | None, AdjustedGap] = {}

    def with_statuses(self, findings: Sequence[Finding]) -> Iterator[AdjustedGap]:
        """The gaps, once all that can take a pass back is known."""
        for found in findings:
            if gap := self._gaps.get(found.group):
                yield replace(gap, status=found.status, reason=found.reason)

    def findings(self, part: AdjustedPart) -> list[Finding]:
        """Adds their proxies and steps to `part`."""
        findings = []
        charted: list[tuple[AdjustedGap, int, int]] = []
        for finding in self.adjustment.findings():
            if not (pair := self.adjustment.group_set.positions(finding)):
                findings.append(finding)
                continue
            record = self._record(finding, *pair)
            if record.value is not None or finding.reason in OF_THE_CONTROLS:
                proxies = list(self._proxies(record, *pair))
                part.control_proxies.extend(proxies)
                record = self._with_raw(record, *pair)
                finding = self._qualified(finding, record, proxies, *pair)
            if record.value is not None and (finding.is_raised or self._is_behind(*pair)):
                charted.append((record, pair[0], pair[1]))
            self._gaps[finding.group] = record
            findings.append(finding)
        sizes = {
            control: sum(
                abs(self._decomposed(None, other).parts[control.key][group])
                * self.sizes.rows[group]
                for _, group, other in charted
            )
            for control in self.adjustment.controls
        }
        order = sorted(sizes, key=lambda control: (-round(sizes[control], 9), control.name))
        for each in charted:
            part.adjusted_steps.extend(self._steps(order, *each))
        return findings

    def _decompose(self, keys: frozenset[str] | None, other: int) -> Decomposition:
        """With the terms that are made of these controls alone, or with all."""
        fit = self.adjustment.chosen
        if keys is not None:
            terms = [term for term in fit.regression.terms if keys >= set(term.keys)]
            fit = self.adjustment.fit(fit.regression.with_terms(terms), fit)
        return decompose(fit, other)

    def _shown(self, value: float | None) -> float | None:
        """From the measure that is judged."""
        return value if value is None or self.is_decision else value / self.adjustment.scale

    def _record(self, finding: Finding, group: int, other: int) -> AdjustedGap:
        adjustment, names = self.adjustment, self.adjustment.group_set.groups

        def value_of(each: Finding | None) -> float | None:
            return self._shown(each.value) if each and each.reference == finding.reference else None

        record = AdjustedGap(
            attribute=self.model.attribute,
            group=names[group],
            reference=names[other],
            measure=self.model.measure,
            raw=None,
            value=value_of(finding),
            rows=round(self.sizes.rows.sum()),
            group_rows=round(self.sizes.rows[group]),
            points=finding.details.get("points"),
            form="curved" if adjustment.chosen is adjustment.curved else "straight",
            straight=value_of(adjustment.on_straight_lines.get(finding.group)),
            curved=value_of(adjustment.on_curves.get(finding.group)),
            status=finding.status,
        )
        if finding.interval is None:
            return record
        ends = (
            finding.interval
            if self.is_decision
            else np.divide(finding.interval, self.adjustment.scale)
        )
        record = replace(record, interval=(min(ends), max(ends)))
        if not self.is_decision:
            return record
        whole = self._decomposed(None, other)
        error = np.sqrt(
            whole.gradient[group] @ adjustment.chosen.covariance @ whole.gradient[group]
        )
        points = float(whole.gap[group])
        return replace(record, points=points, points_interval=normal_interval(points, error))

    def _difference(self, fit: Fit, group: int, other: int) -> Contrast:
        people = fit.regression.sizes.people
        return contrast_of(fit.coefficients, fit.covariance, people, group, other)

    def _in_the_measure(self, fit: Fit, group: int, other: int) -> Contrast | None:
        """From the groups' own means. None where there is no odds ratio."""
        if not self.is_decision:
            return self._difference(fit, group, other)
        rates = fit.coefficients[[group, other]].round(9)
        if not ((rates > 0) & (rates < 1)).all():
            return None
        pair, slope = [group, other], 1 / (rates * (1 - rates))
        covariance = fit.covariance[np.ix_(pair, pair)] * np.outer(slope, slope)
        odds = logit(fit.coefficients[pair])
        return as_ratio(contrast_of(odds, covariance, fit.regression.sizes.people[pair], 0, 1))

    def _with_raw(self, record: AdjustedGap, group: int, other: int) -> AdjustedGap:
        fit = self.raw.linear_fit
        if not self.raw.is_separable[[group, other]].all():
            return record
        if self.is_decision:
            record = replace(record, raw_points=float(self._difference(fit, group, other).value))
        if raw := self._in_the_measure(fit, group, other):
            interval = (float(raw.low), float(raw.high))
            record = replace(record, raw=float(raw.value), raw_interval=interval)
        return record

    def _is_behind(self, group: int, other: int) -> bool:
        raw = self._difference(self.raw.linear_fit, group, other)
        return bool(raw.value * self.adjustment.scale > 0 and raw.p < ALPHA)

    def _proxies(self, record: AdjustedGap, group: int, other: int) -> Iterator[ControlProxy]:
        for control in self.adjustment.controls:
            auc, low = self.adjustment.likeness.aucs(control, group, other)
            # Clear of chance by half as much as the limit is.
            if auc >= self.proxy_limit and low >= (0.5 + self.proxy_limit) / 2:
                yield ControlProxy(
                    attribute=record.attribute,
                    group=record.group,
                    reference=record.reference,
                    measure=record.measure,
                    control=control.name,
                    auc=auc,
                )

    def _qualified(
        self,
        finding: Finding,
        record: AdjustedGap,
        proxies: Sequence[ControlProxy],
        group: int,
        other: int,
    ) -> Finding:
        details: Details = {"raw": record.raw, "curved": record.form == "curved"}
        details |= {"points": record.points} if self.is_decision else {"amount": record.value}
        if self._is_behind(group, other) and any(proxy.auc >= CLOSE_PROXY for proxy in proxies):
            finding = not_within(finding, "control_is_proxy")
        if self._gap_may_lie_in_rows_left_out(group, other):
            finding = not_within(finding, "controls_lacking")
        return with_details(finding, details)

    def _gap_may_lie_in_rows_left_out(self, group: int, other: int) -> bool:
        """Many of either group lack a control, or without them the raw gap is far smaller."""
        pair, rule = [group, other], self.adjustment.rule
        if (self.sizes.rows[pair] < (1 - MOST_LACKING) * self.raw.sizes.rows[pair]).any():
            return True
        before, after = (
            self._in_the_measure(fit, *pair) for fit in (self.raw.linear_fit, self.on_complete_rows)
        )
        if before is None or after is None:
            return False
        if self.is_decision:
            return bool(before.value / after.value > np.sqrt(rule.threshold))
        return bool((before.value - after.value) * self.adjustment.scale > rule.threshold / 2)

    def _steps(
        self, order: Sequence[Control], record: AdjustedGap, group: int, other: int
    ) -> Iterator[AdjustedStep]:
        def step(controls: Sequence[Control], gap: float, part: float) -> AdjustedStep:
            return AdjustedStep(
                attribute=record.attribute,
                group=record.group,
                measure=record.measure,
                controls=[control.name for control in controls],
                gap=gap,
                part=part,
            )

        whole, pair = self._decomposed(None, other), [group, other]
        start = float(self._difference(self.raw.linear_fit, *pair).value)
        # A step for a handful of rows would give their results away.
        lacking = (self.raw.sizes.rows - self.sizes.rows)[pair].round()
        if lacking.any() and not ((lacking > 0) & (lacking < FEWEST_PEOPLE_NAMED)).any():
            complete = float(self._difference(self.on_complete_rows, *pair).value)
            yield step([], complete, start - complete)
            start = complete
        alone = len(order) if len(order) <= MOST_STEPS else MOST_STEPS - 1
        sets = list(filter(None, [*([control] for control in order[:alone]), list(order[alone:])]))
        parts = np.array(
            [sum(whole.parts[control.key][group] for control in each) for each in sets]
        )
        if abs(parts).sum():
            parts += (start - whole.gap[group] - parts.sum()) * abs(parts) / abs(parts).sum()
        for place, (controls, part) in enumerate(zip(sets, parts, strict=True), 1):
            keys = frozenset(c.key for c in order[:place]) if place < len(sets) else None
            so_far = self._decomposed(keys, other)
            yield step(controls, float(so_far.gap[group]), float(part))
