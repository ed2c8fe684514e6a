"""Disaggregated evaluation: every measure and verdict for each group, from the tallies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from auditor.analyses.context import Context, Result, once
from auditor.analyses.outcomes import error_rates, measures, refusals, scores, selection_rates
from auditor.analyses.outcomes.compare_groups import (
    GroupSet,
    Pairs,
    Standards,
    from_sums,
    judge_groups,
    not_within,
    with_details,
)
from auditor.analyses.outcomes.disclosure import Published, as_they_are, publishable
from auditor.analyses.outcomes.group_probabilities import assess_inferred
from auditor.analyses.outcomes.group_table import Columns, group_records, hidden, measures_of
from auditor.analyses.outcomes.missing_data import (
    Counts,
    Gaps,
    allowing_for_blank_scores,
    allowing_for_missing,
    in_all_rows,
    in_segments,
    judge_missing,
    with_blank_scores,
)
from auditor.analyses.outcomes.obstacles import obstacles
from auditor.analyses.outcomes.segments import (
    SegmentTable,
    allowing_for_harm,
    allowing_for_segments,
    judge_segments,
    segment_names,
    untold_harms,
    with_worst_stage,
    without_usual_months,
)
from auditor.analyses.outcomes.waiting import STILL_WAITING, allowing_for_waiting
from auditor.arrays import Floats
from auditor.scan.groups import Attribute, Crossed
from auditor.scan.segments import StagesInStrata, Strata
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.outcomes import AttributeSummary, OutcomePlots, OutcomesPart, Overall
from auditor.stats.two_groups import mean_difference, rate, rate_ratio

Assessed = tuple[Columns, list[Finding]]


@once("Testing outcomes")
def run(context: Context) -> Result[OutcomesPart]:
    tests = OutcomeTests(context)
    part = tests.run()
    findings = tests.findings + [
        not_assessed("impact_ratio", name, "too_many_groups") for name in context.too_large_to_cross
    ]
    if not context.config.protected:
        findings.append(not_assessed("impact_ratio", None, "no_protected"))
    return Result(part, findings, tests.plots)


class OutcomeTests:
    """A measure and its verdict rest on the same table of pairs, so they are made together."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.roles, self.tallies = context.scan.row_counts.roles, context.tallies
        self.scale, self.axes = context.binning.scale, context.binning.axes
        self.standards = Standards(context.profile, context.thresholds)
        self.median = self.tallies.median
        self.has_decisions = self.roles.basis != "score_median"
        self.cannot_run = obstacles(self.roles, self.scale, self.tallies.everyone)
        self.strata = next(
            (a for a in self.axes if isinstance(a, Strata) and a.keys == tuple(self.roles.strata)),
            None,
        )
        self.blank_strata = selection_rates.blank_by_decision(
            self.tallies.groups[attribute.name]
            for attribute in self.roles.single_attributes
            if self.has_decisions
        )
        self.held_out = context.config.data.held_out
        self.scores_are_the_models = context.scan.predictor is not None and not self.roles.score
        self.overall = self._overall()
        self.findings: list[Finding] = []
        self.plots = OutcomePlots()

    def run(self) -> OutcomesPart:
        result, gaps = OutcomesPart(overall=self.overall), []
        published = publishable(self.roles, self.tallies, self.median)
        for attribute in self.roles.attributes:
            own = published[attribute.name]
            group_set = self._assess(attribute, own, result)
            decisions = own.tally.decisions
            if not self.has_decisions and own.above is not None:
                decisions = replace(decisions, weights=own.above)
            unknown = int(decisions.heads[-1].sum())
            found = in_all_rows(
                group_set, Counts.of(decisions), Counts.of(own.tally.recorded), unknown
            )
            gaps.append(replace(found, is_crossed=isinstance(attribute, Crossed)))
        self._qualify_pooled_figures(published, gaps, result)
        self.findings += assess_inferred(self.context, self.cannot_run, result)
        if self.roles.is_one_period:
            self.findings = without_usual_months(self.findings)
        self.findings = [self._qualified(finding) for finding in self.findings]
        return result

    def _overall(self) -> Overall:
        everyone = self.tallies.everyone
        cells, judged = everyone.cells[0], "error_rate" not in self.cannot_run
        refused, selected = error_rates.outcome_coverage(cells) if judged else (None, None)
        return Overall(
            **measures_of(self._own_measures(as_they_are(everyone, self.median)), 0),
            median_score=self.scale.direction * self.median if self.scale else None,
            outcome_known_if_refused=refused,
            outcome_known_if_selected=selected,
            outcomes_are_lopsided=bool(judged and error_rates.is_lopsided(cells)),
            fit_suggests_training=self.scores_are_the_models
            and self.scale is not None
            and everyone.scores is not None
            and error_rates.fit_suggests_training(everyone, self.scale, bool(self.held_out)),
        )

    def _own_measures(self, own: Published) -> Columns:
        return (
            measures.sizes(own, self.roles)
            | measures.rates(own, self.roles)
            | measures.outcomes_and_scores(own, self.roles, self.scale, self.cannot_run)
        )

    def _group_set(self, attribute: Attribute, own: Published, counts: Floats) -> GroupSet:
        tally, rule = own.tally, self.standards.profile.reference
        rows, rates = tally.heads.sum((1, 2)) + tally.left_out, rate(counts).value
        found = GroupSet.with_reference(attribute, rows, rates, rule, tally.decisions.people)
        return found.without(own.rate_cover.withheld)

    def _assess(self, attribute: Attribute, own: Published, result: OutcomesPart) -> GroupSet:
        counts = own.tally.decisions.weights if self.has_decisions else own.above
        assert counts is not None
        group_set = self._group_set(attribute, own, counts)
        by_score = None if own.above is None else self._group_set(attribute, own, own.above)
        private = group_set.without(own.cover.withheld)
        columns = self._own_measures(own)
        compared = selection_rates.unknown_columns(counts, group_set)
        for more, findings in (
            self._test_selection(own, group_set),
            self._test_scores(own, group_set.without(own.score_cover.withheld), by_score),
            self._test_errors(own, private),
        ):
            compared |= more
            self.findings.extend(
                with_details(f, {"rounded": True})
                if own.rate_cover.rounded[group_set.positions(f)].any()
                else f
                for f in findings
            )
        columns |= hidden(compared, np.isin(np.arange(len(counts)), list(group_set.skipped)))
        self.findings.extend(
            not_assessed(check, attribute.name, reason) for check, reason in self.cannot_run.items()
        )
        parts = tuple(p.name for p in attribute.parts) if isinstance(attribute, Crossed) else ()
        disclosure = [own.rate_cover.disclosure(group) for group in range(len(counts))]
        records = group_records(group_set, columns, disclosure, attribute.excluded)
        result.groups.extend(records)
        result.attributes.append(
            AttributeSummary(
                attribute.name,
                group_set.reference_name,
                group_set.is_named,
                unknown=sum(record.rows for record in records if record.is_unknown),
                parts=parts,
                scoring_reference=by_score.reference_name if by_score else None,
            )
        )
        if not parts:
            if self.strata and self.has_decisions:
                result.strata.extend(selection_rates.stratum_rates(attribute, self.strata, own))
            self._add_plots(own, private.without(own.cover.hidden))
        return group_set

    def _add_plots(self, own: Published, group_set: GroupSet) -> None:
        if not (self.scale and own.tally.scores):
            return
        histogram = own.tally.scores.histogram * ~own.cover.hidden[:, None, None]
        effective, charted = own.tally.effective("above", histogram), (group_set, self.scale)
        if histogram.any():
            self.plots.threshold_curves.extend(
                scores.threshold_curves(histogram, effective, *charted)
            )
            by_outcome = own.tally.effective("base_rate", histogram)
            self.plots.calibration_curves.extend(scores.calibration_curves(by_outcome, *charted))
            self.plots.score_spreads.extend(scores.score_spreads(effective, *charted))

    def _test_selection(self, own: Published, group_set: GroupSet) -> Assessed:
        if not self.has_decisions:
            return {}, []
        decisions, standards = own.tally.decisions, self.standards
        counts, overall_rate = decisions.effective, self.overall.selection_rate or 0
        ratios = Pairs(group_set, from_sums(rate_ratio, counts))
        impacts = judge_groups(ratios, selection_rates.ratio_rule(standards, counts))
        columns, findings = refusals.assess_refusals(counts, group_set, impacts, standards)
        shares = selection_rates.selection_columns(decisions, overall_rate, ratios)
        columns |= hidden(shares, own.rate_cover.withheld)
        if self.strata:
            # A sum over strata of products gives no cell away, so it rests on the exact tallies.
            strata = self.tallies.groups[group_set.attribute].segments[self.strata].weights
            adjusted = selection_rates.stratified_pairs(strata, decisions.design, group_set)
            figures = selection_rates.strata_columns(strata, adjusted)
            judged = selection_rates.judge_strata(adjusted, strata, ratios, impacts, standards)
            if self.blank_strata:
                figures, judged = selection_rates.only_if_raised(figures, judged, group_set)
            columns |= figures
            findings += judged
        return columns, impacts + findings

    def _test_scores(
        self, own: Published, group_set: GroupSet, by_score: GroupSet | None
    ) -> Assessed:
        if own.tally.scores is None or own.above is None or by_score is None:
            return {}, []
        sums = own.tally.effective("score", own.tally.scores.sums)
        gaps = Pairs(group_set, from_sums(partial(mean_difference, standardised=True), sums))
        measurable = group_set.able_to_measure(sums[:, 0])
        judged = gaps if measurable is group_set else replace(gaps, group_set=measurable)
        findings = judge_groups(judged, self.standards.rule("score_gap", "too_few_scores"))
        findings = [with_blank_scores(found, group_set, own.tally) for found in findings]
        findings = allowing_for_blank_scores(findings, findings)

        above = own.tally.effective("above", own.above)
        ratios = Pairs(by_score, from_sums(rate_ratio, above))
        if not self.has_decisions or "scoring_rate" in self.standards.profile.required_tables:
            rule = selection_rates.ratio_rule(self.standards, above, "scoring_rate")
            findings += judge_groups(ratios, rule)
        return {
            "smd": gaps.against_reference(),
            "scoring_ratio": ratios.against_reference(),
        }, findings

    def _test_errors(self, own: Published, group_set: GroupSet) -> Assessed:
        tally, columns, findings = own.tally, Columns(), []
        if "error_rate" not in self.cannot_run:
            findings += error_rates.judge_error_rates(tally, group_set, self.standards)
            findings += refusals.judge_higher_bar(tally, group_set, self.standards)
            columns["equalised_odds"] = error_rates.equalised_odds(tally, group_set)
        if "calibration" not in self.cannot_run:
            assert tally.scores and tally.scores.residuals is not None
            residuals = tally.effective("residual", tally.scores.residuals)
            findings += error_rates.judge_calibration(
                residuals, tally.scores.histogram, group_set, self.standards
            )
        return columns, findings

    def _segment_tables(
        self,
        published: Mapping[str, Published],
        *,
        of_refusals: bool = False,
        stages_in_strata: bool = False,
    ) -> list[SegmentTable]:
        rule, is_closer = self.standards.profile.reference, of_refusals or stages_in_strata
        return [
            SegmentTable(
                attribute, axis, decisions, own.segment_covers[axis], rule, of_refusals=of_refusals
            )
            for attribute in (self.roles.single_attributes if is_closer else self.roles.attributes)
            for own in [published[attribute.name]]
            for axis, decisions in own.tally.segments.items()
            if isinstance(axis, StagesInStrata) == stages_in_strata
            and not (isinstance(axis, Strata) and len(axis.keys) > 1)
        ]

    def _closer_look(
        self, published: Mapping[str, Published], harms: list[Finding], pooled: Sequence[Finding]
    ) -> list[Finding]:
        """Adds to the segments' findings. A later stage can make up for an earlier one within a
        job, and a product that nearly everyone gets has an impact ratio near 1, however uneven its
        refusals."""
        if not self.has_decisions:
            return harms
        impact = self.standards.rule("segment_impact", "reference_never_selected")
        denial = self.standards.rule("denial_ratio", "reference_never_refused")
        _, by_stage = judge_segments(self._segment_tables(published, stages_in_strata=True), impact)
        _, refusals = judge_segments(self._segment_tables(published, of_refusals=True), denial)
        found = [with_worst_stage(finding, by_stage) for finding in harms]
        found += untold_harms(by_stage, impact, [*pooled, *found])
        return found + untold_harms(refusals, denial, [*pooled, *found])

    def _qualify_pooled_figures(
        self, published: Mapping[str, Published], gaps: Sequence[Gaps], result: OutcomesPart
    ) -> None:
        """Judges the segments and what is missing, and takes back the passes that they belie."""
        measure, undefined = (
            None if self.has_decisions else "scoring_rate",
            "reference_never_selected",
        )
        rule, tables = self.standards.rule, self._segment_tables(published)
        # The other view of the same results: refusals, or without decisions the mean score.
        other_view = "denial_ratio" if self.has_decisions else "score_gap"
        ratios: list[Finding] = []
        views: list[Finding] = []
        others: list[Finding] = []
        for found in self.findings:
            is_ratio = found.check in ("impact_ratio", "conditional_impact")
            rest = views if found.check == other_view else others
            (ratios if is_ratio and found.measure == measure else rest).append(found)
        rows, harms = judge_segments(tables, rule("segment_impact", undefined, measure))
        names, gaps = segment_names({table.axis for table in tables}), list(gaps)
        for table in tables:
            recorded = published[table.attribute.name].tally.recorded_in.get(table.axis)
            gaps += in_segments(table, names[table.axis], recorded)
        missing = judge_missing(gaps, ratios, rule("missing_data", undefined))
        harms = self._closer_look(published, harms, [*ratios, *views])
        ratios, views, harms = map(self._allowing_for_waiting, (ratios, views, harms))
        ratios = allowing_for_harm(ratios, [f for f in harms if f.check == "segment_impact"])
        ratios = allowing_for_segments(ratios, tables, rows, self.tallies)
        judged = allowing_for_missing([*ratios, *harms, *allowing_for_harm(views, harms)], missing)
        judged = [
            not_within(f, selection_rates.BLANK_STRATUM)
            if f.details.get("column") in self.blank_strata
            else f
            for f in judged
        ]
        doubted = {
            (f.attribute, f.group, f.segment)
            for f in judged
            if f.segment and f.reason in ("uneven_missing_data", STILL_WAITING)
        }
        result.segments.extend(
            replace(row, status="inconclusive")
            if (row.attribute, row.group, row.segment) in doubted
            or (row.status == "within" and row.column in self.blank_strata)
            else row
            for row in rows
        )
        self.findings = [*judged, *missing, *others]

    def _allowing_for_waiting(self, findings: list[Finding]) -> list[Finding]:
        attributes, tallies = {a.name: a for a in self.roles.attributes}, self.tallies.groups
        return [
            allowing_for_waiting(f, attributes[f.attribute], tallies[f.attribute], self.standards)
            if self.roles.stages and f.attribute
            else f
            for f in findings
        ]

    def _qualified(self, finding: Finding) -> Finding:
        if self.roles.weight_key and finding.group:
            finding = with_details(finding, {"weighted": True})
        if finding.check in ("error_rate", "calibration"):
            if self.held_out is False:
                return not_within(finding, "training_rows")
            if self.overall.fit_suggests_training:
                return not_within(finding, "fit_suggests_training")
        return finding
