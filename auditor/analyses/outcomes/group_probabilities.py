"""The outcome tests where people have group probabilities (such as BISG) and no labels."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from auditor.analyses.context import Context
from auditor.analyses.outcomes import error_rates
from auditor.analyses.outcomes.compare_groups import (
    Compare,
    GroupSet,
    Pairs,
    Rule,
    Standards,
    judge_groups,
    not_within,
)
from auditor.analyses.outcomes.group_table import Columns, group_records
from auditor.analyses.outcomes.inferred_missing import gaps_of
from auditor.analyses.outcomes.missing_data import allowing_for_missing, judge_missing
from auditor.analyses.outcomes.refusals import judge_denials
from auditor.analyses.outcomes.segments import allowing_for_harm
from auditor.analyses.regression.fit import Regression, at_the_same
from auditor.analyses.regression.group_means import GroupMeans, group_means
from auditor.analyses.regression.rows import HEADS, Membership, RegressionRows, every_row
from auditor.analyses.regression.segments import RATE, judge_segments, segment_columns
from auditor.arrays import Floats, Ints
from auditor.models.base import Prediction
from auditor.scan.binning import Binning, oriented_scores
from auditor.scan.roles import ColumnRoles
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.outcomes import AttributeSummary, OutcomesPart
from auditor.stats.basic import divide
from auditor.stats.two_groups import Contrast, Estimate

INSEPARABLE, NO_RATIO = "groups_inseparable", "reference_never_selected"


def assess_inferred(
    context: Context, cannot_run: Mapping[str, str], result: OutcomesPart
) -> list[Finding]:
    roles = context.scan.row_counts.roles
    if not roles.inferred:
        return []
    columns = partial(_columns, roles, context.binning, context.tallies.median)
    rows = every_row(context.scan, columns, needs_model=not roles.score or roles.basis == "model")
    return [
        finding
        for attribute in roles.inferred
        for finding in _Tests(context, rows, Membership(attribute), cannot_run).add_to(result)
    ]


def _columns(
    roles: ColumnRoles,
    binning: Binning,
    median: float,
    frame: pd.DataFrame,
    prediction: Prediction | None,
) -> dict[str, Floats]:
    """The value whose mean each measure is; NaN for the rows that it leaves out."""
    scale, selected, columns = binning.scale, roles.selected(frame, prediction), {}
    is_labelled = roles.outcome and not roles.outcome.is_numeric
    outcome = roles.outcome.values(frame) if roles.outcome and is_labelled else None
    if scale and (scores := oriented_scores(roles, frame, prediction, scale.direction)) is not None:
        columns["score"], columns["square"] = scores - scale.centre, (scores - scale.centre) ** 2
        columns["above"] = np.where(np.isnan(scores), np.nan, scores > median)
        if outcome is not None:
            columns["residual"] = outcome - scale.predicted_outcome(scores)
    if selected is not None and outcome is not None:
        for name, (side, _) in error_rates.ERROR_RATES.items():
            columns[name] = np.where(outcome == side, selected, np.nan)
    columns[RATE] = columns["above"] if selected is None else selected
    return columns | segment_columns(binning.axes, frame, columns[RATE])


class _Tests:
    def __init__(
        self,
        context: Context,
        rows: RegressionRows,
        membership: Membership,
        cannot_run: Mapping[str, str],
    ) -> None:
        self.context, self.rows, self.membership = context, membership.known(rows), membership
        self.audited = rows
        self.cannot_run, self.name = cannot_run, membership.attribute.name
        self.standards = Standards(context.profile, context.thresholds)
        self.has_decisions = context.roles.basis != "score_median"
        measure = None if self.has_decisions else "scoring_rate"
        self.ratio_rule = self.standards.rule("impact_ratio", NO_RATIO, measure)
        self.rates = self._means(RATE)
        everyone = sum(float(block[HEADS].sum()) for block in rows)
        self.people = np.append(self.rates.rows, round(everyone - self.rates.rows.sum()))
        self.group_set = GroupSet.with_reference(
            membership.attribute, self.people, self.rates.weighted, context.profile.reference
        )
        self.columns: Columns = {"rows": self.people, "share": self.people / everyone}

    def add_to(self, result: OutcomesPart) -> list[Finding]:
        group_set, context = self.group_set, self.context
        findings = [not_assessed(check, self.name, why) for check, why in self.cannot_run.items()]
        if context.roles.strata and self.has_decisions:
            findings.append(not_assessed("conditional_impact", self.name, "inferred_groups"))
        findings += [*self._selection(), *self._scores(), *self._errors(), *self._calibration()]
        rule = self.standards.rule("segment_impact", NO_RATIO, self.ratio_rule.measure)
        segments, in_segments = judge_segments(context, self.rows, self.membership, rule)
        result.segments.extend(segments)
        result.groups.extend(group_records(group_set, self.columns))
        result.attributes.append(
            AttributeSummary(
                self.name,
                group_set.reference_name,
                group_set.is_named,
                round(self.people[-1]),
                is_inferred=True,
                scoring_reference=group_set.reference_name if context.binning.scale else None,
            )
        )
        return in_segments + self._qualified(findings, in_segments)

    def _qualified(self, findings: list[Finding], in_segments: list[Finding]) -> list[Finding]:
        """With what is missing judged, and without the passes that it or a segment belies."""
        views = ("impact_ratio", "denial_ratio" if self.has_decisions else "score_gap")
        pooled = [f for f in findings if f.check in views]
        gaps = gaps_of(self.context.scan, self.audited, self.membership, self.group_set, self.rates)
        missing = judge_missing([gaps], [], self.standards.rule("missing_data", NO_RATIO))
        return [
            *allowing_for_missing(allowing_for_harm(pooled, in_segments), missing),
            *missing,
            *(f for f in findings if f.check not in views),
        ]

    def _means(self, key: str, *, is_rate: bool = True) -> GroupMeans:
        return group_means(self.rows, self.membership, key, is_rate=is_rate)

    def _judge(self, means: GroupMeans, compare: Compare, rule: Rule) -> list[Finding]:
        if np.isnan(means.values).all() and means.rows.any():
            return [not_assessed(rule.check, self.name, INSEPARABLE, measure=rule.measure)]
        return self._with_reasons(means, judge_groups(Pairs(self.group_set, compare), rule))

    def _with_reasons(self, means: GroupMeans, findings: list[Finding]) -> list[Finding]:
        is_unknown = np.isnan(means.values) & (means.rows > 0)
        return [
            replace(f, reason=INSEPARABLE) if is_unknown[self.group_set.positions(f)].any() else f
            for f in findings
        ]

    def _against_reference(self, compare: Compare) -> Estimate:
        return Pairs(self.group_set, compare).against_reference()

    def _selection(self) -> list[Finding]:
        if not self.has_decisions:
            return []
        rates, refusals = self.rates, replace(self.rates, values=1 - self.rates.values)
        self.columns |= {
            "selection_rate": rates.estimate(0, 1),
            "impact_ratio": self._against_reference(rates.ratio),
            "difference": self._against_reference(rates.difference),
            "denial_ratio": self._against_reference(refusals.ratio),
            "weighted_rate": rates.weighted,
            "weighted_ratio": divide(rates.weighted, rates.weighted[self.group_set.reference]),
        }
        impacts = self._judge(rates, rates.ratio, self.ratio_rule)
        if np.isnan(rates.values).all():
            return [*impacts, not_assessed("denial_ratio", self.name, INSEPARABLE)]
        pairs = Pairs(self.group_set, refusals.ratio)
        denials = judge_denials(pairs, refusals.values, impacts, self.standards)
        return impacts + self._with_reasons(rates, denials)

    def _scores(self) -> list[Finding]:
        if not (scale := self.context.binning.scale):
            return []
        means, above = self._means("score", is_rate=False), self._means("above")
        squares = self._means("square", is_rate=False).values
        variances = np.maximum(squares - means.values**2, 0)

        def standardised(groups: Ints, others: Ints, growth: Floats) -> Contrast:
            pair = np.array([groups, others])
            pooled = divide((means.rows * variances)[pair].sum(0), means.rows[pair].sum(0))
            found = means.difference(groups, others, growth)
            value, low, high, error = divide(found[:-1], np.sqrt(pooled))
            return Contrast(value, low, high, error, found.p)

        as_given = replace(means, values=scale.direction * (means.values + scale.centre))
        self.columns |= {
            "scored": means.rows,
            "mean_score": as_given.estimate(),
            "smd": self._against_reference(standardised),
            "scoring_rate": above.estimate(0, 1),
            "scoring_ratio": self._against_reference(above.ratio),
        }
        findings = self._judge(
            means, standardised, self.standards.rule("score_gap", "too_few_scores")
        )
        if not self.has_decisions:
            self.columns["weighted_ratio"] = divide(
                above.weighted, above.weighted[self.group_set.reference]
            )
            findings += self._judge(above, above.ratio, self.ratio_rule)
        return findings

    def _errors(self) -> list[Finding]:
        if "error_rate" in self.cannot_run:
            return []
        cells, findings = self.context.tallies.everyone.cells[0], []
        if error_rates.is_one_sided(cells):
            return [not_assessed("error_rate", self.name, "outcomes_on_one_side")]
        for name, (_, undefined) in error_rates.ERROR_RATES.items():
            means = self._means(name)
            self.columns[name] = means.estimate(0, 1)
            findings += self._judge(
                means, means.difference, self.standards.rule("error_rate", undefined, name)
            )
        if error_rates.is_lopsided(cells):
            return [not_within(finding, "lopsided_outcomes") for finding in findings]
        return findings

    def _calibration(self) -> list[Finding]:
        """A score that is off for everyone opens a gap between any groups, so a gap is raised only
        if at least half of it remains at the same score."""
        if "calibration" in self.cannot_run:
            return []
        means, rule = (
            self._means("residual"),
            self.standards.rule("calibration", "too_few_outcomes"),
        )
        self.columns["calibration"] = means.estimate()
        findings = self._judge(means, means.difference, rule)
        if not any(finding.is_raised for finding in findings):
            return findings
        empty = Regression(self.rows, self.rows.having("residual"), self.membership, "residual", [])
        at_one_score = at_the_same(empty, "score").coefficients

        def allowed_for(found: Finding) -> Finding:
            group, other = self.group_set.positions(found)
            if at_one_score[group] - at_one_score[other] >= (found.value or 0) / 2:
                return found
            return replace(found, status="inconclusive", reason="miscalibrated_alike")

        return [allowed_for(finding) if finding.is_raised else finding for finding in findings]
