"""Are outcomes unequal? Every measure and verdict for each group, from the tallies."""

from collections.abc import Mapping
from functools import partial
from itertools import product

import numpy as np

from auditor.analyses.context import Context, Result, once
from auditor.analyses.outcomes import error_rates, scores, selection_rates
from auditor.analyses.outcomes.compare_groups import GroupSet, Pairs, Rule, from_sums, judge_groups
from auditor.analyses.outcomes.group_probabilities import assess_inferred
from auditor.analyses.outcomes.group_table import Columns, group_records, measures_of
from auditor.arrays import Floats
from auditor.config.profile import Profile
from auditor.labels import CROSS, FEWEST_PEOPLE_NAMED, MISSING
from auditor.scan.binning import ScoreScale
from auditor.scan.groups import EVERYONE, Attribute, Crossed, Inferred
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import UNKNOWN, YES, Tallies
from auditor.schema.findings import Finding, not_assessed
from auditor.schema.outcomes import (
    AttributeSummary,
    OutcomePlots,
    OutcomesPart,
    Overall,
    StratumRate,
)
from auditor.stats.two_groups import mean, mean_difference, rate, rate_ratio

MOST_STRATA_LISTED = 50


@once("Testing outcomes")
def run(context: Context) -> Result[OutcomesPart]:
    tests = OutcomeTests(
        context.roles, context.tallies, context.binning.scale, context.profile, context.thresholds
    )
    part = tests.run()
    findings = tests.findings + [
        not_assessed("impact_ratio", name, "too_many_groups") for name in context.too_large_to_cross
    ]
    if not context.config.protected:
        findings.append(not_assessed("impact_ratio", None, "no_protected"))
    return Result(part, findings, tests.plots)


class OutcomeTests:
    """A measure and its verdict rest on the same table of pairs, so they are made together."""

    def __init__(
        self,
        roles: ColumnRoles,
        tallies: Tallies,
        scale: ScoreScale | None,
        profile: Profile,
        thresholds: Mapping[str, float],
    ) -> None:
        self.roles, self.tallies, self.scale = roles, tallies, scale
        self.profile, self.thresholds = profile, thresholds
        self.median = scores.median(tallies["near_median", EVERYONE.name]) if scale else np.nan
        self.has_decisions = roles.basis != "score_median"
        self.has_labelled_outcome = roles.outcome is not None and not roles.outcome.is_numeric
        self.cannot_run = self._reasons()
        self.findings: list[Finding] = []
        self.plots = OutcomePlots()

    def run(self) -> OutcomesPart:
        result = OutcomesPart(overall=self._overall())
        for attribute in self.roles.attributes:
            self._assess(attribute, result)
        for inferred in self.roles.inferred:
            self._assess_inferred(inferred, result)
        return result

    def _reasons(self) -> dict[str, str]:
        """Why a check cannot run on these inputs. The first reason that holds is given."""
        roles, scale = self.roles, self.scale
        no_outcome = roles.outcome is None or (
            self.has_labelled_outcome
            and not self.tallies["cells", EVERYONE.name][..., :UNKNOWN].any()
        )
        blanks_beside_one_outcome = bool(
            roles.outcome
            and roles.outcome.has_one_kind
            and self.tallies["cells", ""][..., UNKNOWN].any()
        )
        obstacles: list[tuple[str, str, bool]] = [
            ("conditional_impact", "no_decisions", bool(roles.strata) and not self.has_decisions),
            ("error_rate", "no_outcome", no_outcome),
            ("error_rate", "numeric_outcome", not self.has_labelled_outcome),
            ("error_rate", "blanks_beside_one_outcome", blanks_beside_one_outcome),
            ("error_rate", "no_decisions", roles.basis in ("score_median", "outcome")),
            ("score_gap", "no_score", scale is None),
            ("calibration", "no_score", scale is None),
            ("calibration", "no_outcome", no_outcome),
            ("calibration", "numeric_outcome", not self.has_labelled_outcome),
            ("calibration", "blanks_beside_one_outcome", blanks_beside_one_outcome),
            ("calibration", "score_not_probability", not (scale and scale.is_probability)),
        ]
        return {check: reason for check, reason, holds in reversed(obstacles) if holds}

    def _overall(self) -> Overall:
        cells = self.tallies["cells", EVERYONE.name]
        columns = self._own_measures(EVERYONE, self._above_median(EVERYONE))
        judged = self.has_labelled_outcome and "error_rate" not in self.cannot_run
        refused, selected = error_rates.outcome_coverage(cells[0]) if judged else (None, None)
        return Overall(
            **measures_of(columns, 0),
            median_score=self.scale.direction * self.median if self.scale else None,
            outcome_known_if_refused=refused,
            outcome_known_if_selected=selected,
            outcomes_are_lopsided=bool(judged and error_rates.is_lopsided(cells[0])),
        )

    def _decisions(self, attribute: Attribute) -> Floats:
        return self.tallies["cells", attribute.name].sum(2)[:, :UNKNOWN]

    def _above_median(self, attribute: Attribute) -> Floats | None:
        """People by group, at or below the median score and above it; None without scores."""
        if not self.scale:
            return None
        near_median = self.tallies["near_median", attribute.name]
        return scores.counts_above(near_median, self.median, len(attribute.groups) + 1)

    def _own_measures(self, attribute: Attribute, above: Floats | None) -> Columns:
        """Those that need no reference."""
        cells = self.tallies["cells", attribute.name]
        people = cells.sum((1, 2))
        columns: Columns = {"rows": people, "share": people / people.sum()}
        if self.has_decisions:
            counts = self._decisions(attribute)
            columns |= {"selected": counts[:, YES], "selection_rate": rate(counts)}
        if self.has_labelled_outcome:
            known = cells.sum(1)[:, :UNKNOWN]
            columns |= {"with_outcome": known.sum(1), "base_rate": rate(known)}
        if "error_rate" not in self.cannot_run:
            columns |= error_rates.confusion_columns(cells)
        if self.scale and above is not None:
            columns |= {
                "scored": above.sum(1),
                "above_median": above[:, YES],
                "scoring_rate": rate(above),
                "mean_score": scores.mean_score(self.tallies["scores", attribute.name], self.scale),
                "auc": error_rates.auc_column(self.tallies["histogram", attribute.name]),
            }
        if (residuals := self.tallies.get(("residuals", attribute.name))) is not None:
            if "calibration" not in self.cannot_run:
                columns["calibration"] = mean(residuals)
            elif not self.has_labelled_outcome:
                columns |= error_rates.regression_columns(residuals)
        return columns

    def _group_set(self, attribute: Attribute, counts: Floats) -> GroupSet:
        people = self.tallies["cells", attribute.name].sum((1, 2))
        return GroupSet.with_reference(
            attribute, people, rate(counts).value, self.profile.reference
        )

    def _assess(self, attribute: Attribute, result: OutcomesPart) -> None:
        above = self._above_median(attribute)
        counts = self._decisions(attribute) if self.has_decisions else above
        assert counts is not None
        group_set = self._group_set(attribute, counts)
        by_score = None if above is None else self._group_set(attribute, above)
        columns = self._own_measures(attribute, above) | selection_rates.unknown_columns(
            counts, group_set
        )
        for measures, findings in (
            self._test_selection(attribute, group_set),
            self._test_scores(attribute, group_set, above, by_score),
            self._test_errors(attribute, group_set),
        ):
            columns |= measures
            self.findings.extend(findings)
        self.findings.extend(
            not_assessed(check, attribute.name, reason) for check, reason in self.cannot_run.items()
        )
        parts = tuple(p.name for p in attribute.parts) if isinstance(attribute, Crossed) else ()
        result.attributes.append(
            AttributeSummary(
                attribute.name,
                group_set.reference_name,
                group_set.is_named,
                unknown=int(self.tallies["cells", attribute.name][-1].sum()),
                parts=parts,
                scoring_reference=by_score.reference_name if by_score else None,
            )
        )
        result.groups.extend(group_records(group_set, columns))
        if parts:
            return
        result.strata.extend(self._stratum_rates(attribute))
        if self.scale:
            charted = (self.tallies["histogram", attribute.name], group_set, self.scale)
            self.plots.threshold_curves.extend(scores.threshold_curves(*charted))
            self.plots.calibration_curves.extend(scores.calibration_curves(*charted))
            self.plots.score_spreads.extend(scores.score_spreads(*charted))

    def _test_selection(
        self, attribute: Attribute, group_set: GroupSet
    ) -> tuple[Columns, list[Finding]]:
        if not self.has_decisions:
            return {}, []
        counts = self._decisions(attribute)
        ratios = Pairs(group_set, from_sums(rate_ratio, counts))
        rule = selection_rates.ratio_rule(self.thresholds["impact_ratio"], counts)
        columns, findings = (
            selection_rates.selection_columns(counts, ratios),
            judge_groups(ratios, rule),
        )
        if (strata := self.tallies.get(("strata", attribute.name))) is not None:
            adjusted = selection_rates.stratified_pairs(strata, group_set)
            columns |= selection_rates.strata_columns(strata, adjusted)
            findings += selection_rates.judge_strata(adjusted, strata, ratios, findings, rule)
        return columns, findings

    def _test_scores(
        self,
        attribute: Attribute,
        group_set: GroupSet,
        above: Floats | None,
        by_score: GroupSet | None,
    ) -> tuple[Columns, list[Finding]]:
        if above is None or by_score is None:
            return {}, []
        standardised = partial(mean_difference, standardised=True)
        gaps = Pairs(group_set, from_sums(standardised, self.tallies["scores", attribute.name]))
        rule = Rule("score_gap", None, self.thresholds["score_gap"], "too_few_scores")
        findings = judge_groups(gaps, rule)

        ratios = Pairs(by_score, from_sums(rate_ratio, above))
        if not self.has_decisions or "scoring_rate" in self.profile.required_tables:
            rule = selection_rates.ratio_rule(
                self.thresholds["impact_ratio"], above, "scoring_rate"
            )
            findings += judge_groups(ratios, rule)
        columns: Columns = {
            "smd": gaps.against_reference(),
            "scoring_ratio": ratios.against_reference(),
        }
        return columns, findings

    def _test_errors(
        self, attribute: Attribute, group_set: GroupSet
    ) -> tuple[Columns, list[Finding]]:
        columns: Columns = {}
        findings = []
        if "error_rate" not in self.cannot_run:
            cells = self.tallies["cells", attribute.name]
            findings += error_rates.judge_error_rates(
                cells, group_set, self.thresholds["error_rate"]
            )
            columns["equalised_odds"] = error_rates.equalised_odds(cells, group_set)
        if "calibration" not in self.cannot_run:
            findings += error_rates.judge_calibration(
                self.tallies["residuals", attribute.name],
                self.tallies["histogram", attribute.name],
                group_set,
                self.thresholds["calibration"],
            )
        return columns, findings

    def _stratum_rates(self, attribute: Attribute) -> list[StratumRate]:
        strata = self.tallies.get(("strata", attribute.name))
        if strata is None:
            return []
        levels = [(*levels, MISSING) for levels in self.roles.strata.values()]
        names = [CROSS.join(combination) for combination in product(*levels)]
        sizes = strata.sum((0, 2))
        largest = np.argsort(-sizes, kind="stable")[:MOST_STRATA_LISTED]
        return [
            StratumRate(attribute.name, group, names[s], int(no + yes), int(yes), yes / (no + yes))
            for s in sorted(largest[sizes[largest] >= FEWEST_PEOPLE_NAMED])
            for g, (group, (no, yes)) in enumerate(
                zip(attribute.groups, strata[:-1, s], strict=True)
            )
            if no + yes and strata[g].sum() >= FEWEST_PEOPLE_NAMED
        ]

    def _assess_inferred(self, attribute: Inferred, result: OutcomesPart) -> None:
        checks: list[str] = ["error_rate", "score_gap", "calibration"]
        if self.roles.strata:
            checks.append("conditional_impact")
        self.findings.extend(not_assessed(c, attribute.name, "inferred_groups") for c in checks)
        if not self.has_decisions:
            self.findings.append(not_assessed("impact_ratio", attribute.name, "no_decisions"))
            return
        group_set, columns, findings = assess_inferred(
            attribute, self.tallies, self.profile.reference, self.thresholds["impact_ratio"]
        )
        unknown = int(self.tallies["no_memberships", attribute.name].sum())
        result.attributes.append(
            AttributeSummary(
                attribute.name,
                group_set.reference_name,
                group_set.is_named,
                unknown,
                is_inferred=True,
            )
        )
        result.groups.extend(group_records(group_set, columns))
        self.findings.extend(findings)
