"""Each group's commonest first reasons for refusal, from the SHAP values that are at hand."""

from collections.abc import Iterator

import numpy as np

from auditor.analyses.attribution.one_decision import NO_REASON, principal_reasons
from auditor.analyses.attribution.shap_by_group import row_values
from auditor.analyses.context import Context, Result, once
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, Group, ModelData
from auditor.analyses.outcomes import by_group
from auditor.analyses.row_sampling import rows_in
from auditor.analyses.sample_data import explainable
from auditor.arrays import Ints
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.refusal_reasons import ReasonShare, RefusalReasonsPart
from auditor.stats.two_groups import rate_interval

NOT_EXPLAINED = NO_REASON - 1
# How many more rows an exact method explains here. A linear model's cost next to nothing.
MORE_LINEAR_ROWS, MORE_TREE_ROWS = 4_000, 100
BACKGROUND_ROWS = 5_000


@once()
def run(context: Context) -> Result[RefusalReasonsPart]:
    data = explainable(context).data
    if not (data and context.scan.predictor and data.prediction.decision is not None):
        return Result(RefusalReasonsPart())
    known, refused = row_values(context), ~data.prediction.decision
    if data.recorded_decision is not None and context.roles.basis != "outcome":
        refused &= ~data.recorded_decision
    members = [(group, group.rows[refused[group.rows]]) for group in _shown_groups(context, data)]
    if known is None or not members:
        return Result(RefusalReasonsPart())
    first = np.full(len(data.x), NOT_EXPLAINED)
    first[known.rows] = principal_reasons(known.attribution.values, known.error)[:, 0]
    allowed = MORE_LINEAR_ROWS if known.attribution.method == "linear" else MORE_TREE_ROWS
    wanting = [rows[first[rows] == NOT_EXPLAINED][: allowed // len(members)] for _, rows in members]
    if len(more := rows_in(wanting)) and not known.error.any():
        background = data.x[data.everyone[:BACKGROUND_ROWS]]
        if exact := data.predictor.exact_shap(data.x[more], background):
            first[more] = principal_reasons(exact.values, np.zeros(1))[:, 0]
    shares = [share for group, rows in members for share in _shares(data, group, first[rows])]
    return Result(RefusalReasonsPart(refusal_reasons=shares))


def _shown_groups(context: Context, data: ModelData) -> list[Group]:
    """Those of single attributes that people are known to belong to, and that nothing hides."""
    labelled = {attribute.name for attribute in context.roles.single_attributes}
    records = by_group.run(context).part.groups if labelled else []
    exact = {(row.attribute, row.group) for row in records if row.disclosure == "exact"}
    return [group for group in data.groups if group.attribute in labelled and group.key in exact]


def _shares(data: ModelData, group: Group, first: Ints) -> Iterator[ReasonShare]:
    # Only the leading rows are a uniform sample: later ones were explained for another group.
    first = first[np.logical_and.accumulate(first != NOT_EXPLAINED)]
    if len(first) < FEWEST_TO_EXPLAIN:
        return
    counts = np.bincount(first[first != NO_REASON], minlength=len(data.features))
    for column in np.argsort(-counts, kind="stable").tolist():
        if (count := int(counts[column])) >= FEWEST_PEOPLE_NAMED:
            interval = rate_interval(no=len(first) - count, yes=count)
            name = data.features[column].name
            yield ReasonShare(*group.key, name, len(first), count / len(first), interval)
