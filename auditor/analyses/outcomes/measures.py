"""A group's own measures: those that need no reference."""

from collections.abc import Container

from auditor.analyses.outcomes import error_rates
from auditor.analyses.outcomes.disclosure import Published
from auditor.analyses.outcomes.group_table import Columns, hidden
from auditor.analyses.outcomes.scores import mean_score
from auditor.scan.binning import ScoreScale
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import NO, UNKNOWN, YES
from auditor.stats.two_groups import mean, rate


def sizes(published: Published, roles: ColumnRoles) -> Columns:
    tally, is_withheld = published.tally, published.rate_cover.withheld
    decisions = tally.decisions
    rows = tally.heads.sum((1, 2)) + tally.left_out * is_withheld
    weight = tally.recorded.weights[:, YES] + tally.left_out * is_withheld
    columns: Columns = {"rows": rows, "share": weight / weight.sum()}
    if tally.left_out.any():
        columns["left_out"] = tally.left_out * ~is_withheld
    if tally.recorded.heads[:, NO].any():
        columns |= hidden({"unrecorded": tally.recorded.heads[:, NO]}, is_withheld)
    design: Columns = {}
    if roles.has_design:
        design["effective_rows"] = decisions.effective.sum(1)
    if roles.id_key:
        design["people"] = decisions.people
    if roles.weight_key:
        design["weight"] = weight * roles.mean_weight
    return columns | hidden(design, is_withheld)


def rates(published: Published, roles: ColumnRoles) -> Columns:
    """Selection and scoring rates."""
    tally, columns, counts = published.tally, Columns(), Columns()
    if roles.basis != "score_median":
        counts["selected"] = tally.decisions.heads[:, YES]
        columns["selection_rate"] = rate(tally.decisions.effective)
    if tally.scores and published.above is not None:
        columns["scored"] = tally.scores.scored
        columns["scoring_rate"] = rate(tally.effective("above", published.above))
        if not roles.weight_key:
            counts["above_median"] = published.above[:, YES]
    return columns | hidden(counts, published.rate_cover.hidden)


def outcomes_and_scores(
    published: Published, roles: ColumnRoles, scale: ScoreScale | None, cannot_run: Container[str]
) -> Columns:
    tally, columns, of_scores, exact_only = published.tally, Columns(), Columns(), Columns()
    if roles.outcome and not roles.outcome.is_numeric:
        exact_only["with_outcome"] = tally.heads[..., :UNKNOWN].sum((1, 2))
        columns["base_rate"] = rate(tally.effective("base_rate", tally.cells.sum(1)[:, :UNKNOWN]))
    if "error_rate" not in cannot_run:
        exact_only |= error_rates.confusion_counts(tally)
        columns |= error_rates.error_columns(tally)
    if scale and (scores := tally.scores):
        of_scores["mean_score"] = mean_score(tally.effective("score", scores.sums), scale)
        columns["auc"] = error_rates.auc_column(tally.effective_ranks(scores.histogram))
        if scores.residuals is not None:
            residuals = tally.effective("residual", scores.residuals)
            if "calibration" not in cannot_run:
                columns["calibration"] = mean(residuals)
            elif scores.actual_to_expected:
                columns |= error_rates.regression_columns(residuals)
                exact_only["with_outcome"] = scores.actual_to_expected.rows
                # A ratio of totals means nothing unless they are of amounts or counts.
                is_positive = scores.actual_to_expected.bottom > 0
                exact_only |= hidden(
                    {"actual_to_expected": scores.actual_to_expected.ratio()}, ~is_positive
                )
    columns = hidden(columns, published.cover.withheld) | hidden(exact_only, published.cover.hidden)
    return columns | hidden(of_scores, published.score_cover.withheld)
