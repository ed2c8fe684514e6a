"""Whose gaps a search is to narrow, and what its outcomes can tell of the cost."""

from collections.abc import Collection, Mapping

import numpy as np

from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.analyses.context import Context
from auditor.analyses.outcomes import by_group
from auditor.checks import RAISED, WORST_FIRST
from auditor.scan.groups import Crossed
from auditor.schema.alternatives import CostMeasure
from auditor.stats.basic import auc_of_scores

# Of each outcome, and of outcomes among the refused, for a cost to be measured.
FEWEST_OF_EACH = 10
# Outcomes that are this much rarer among the refused are strays, such as overrides.
LEAST_COVER_OF_REFUSED = 0.1
# Under these, changing the model would not change the recorded decisions, or most of their gap.
LEAST_AUC_FOR_DECISIONS = 0.75
LEAST_SHARE_OF_GAP = 0.5


def compared(context: Context) -> list[Pair]:
    """Every group of a single attribute, against its finding's reference."""
    singles = {attribute.name for attribute in context.roles.single_attributes}
    return _pairs(context, singles, {"impact_ratio": WORST_FIRST, "score_gap": WORST_FIRST})


def raised(context: Context) -> list[Pair]:
    """Those whose gap is to be narrowed, against the reference of the finding that says so.

    A flagged intersection is among them only where none of its parts is.
    """
    singles = {attribute.name for attribute in context.roles.single_attributes}
    pairs = _pairs(context, singles, {"impact_ratio": RAISED, "score_gap": ["flagged"]})
    told = {pair.attribute for pair in pairs}
    crossed = {
        attribute.name
        for attribute in context.roles.attributes
        if isinstance(attribute, Crossed) and not told & {part.name for part in attribute.parts}
    }
    return pairs + _pairs(context, crossed, {"impact_ratio": ["flagged"]})


def _pairs(
    context: Context, attributes: Collection[str], statuses: Mapping[str, Collection[str]]
) -> list[Pair]:
    findings = by_group.run(context).findings if attributes else []
    pairs: dict[tuple[str, str], Pair] = {}
    for check in statuses:
        for f in findings:
            is_wanted = f.check == check and f.status in statuses[check] and not f.segment
            if is_wanted and f.attribute in attributes and f.attribute and f.group and f.reference:
                pairs.setdefault((f.attribute, f.group), Pair(f.attribute, f.group, f.reference))
    return list(pairs.values())


def obstacle(rows: SearchRows, pair: Pair) -> str | None:
    if not rows.can_compare(pair):
        return "too_few_to_search"
    own, other = rows.sides(pair)
    gap = rows.selected[other].mean() - rows.selected[own].mean()
    if gap <= 0:
        return "no_gap_in_model"
    if (recorded := rows.recorded) is None:
        return None
    follows = auc_of_scores(recorded[rows.everyone], rows.scores[rows.everyone])[0]
    whole_gap = recorded[other].mean() - recorded[own].mean()
    if follows < LEAST_AUC_FOR_DECISIONS or gap < LEAST_SHARE_OF_GAP * whole_gap:
        return "gap_not_from_model"
    return None


def has_outcomes(rows: SearchRows) -> bool:
    good = rows.good[rows.with_outcome]
    return bool(min(good.sum(), len(good) - good.sum()) >= FEWEST_OF_EACH)


def cost_measure(rows: SearchRows, is_numeric: bool) -> CostMeasure:
    """Where only the approved have an outcome, it says nothing of who else might be."""
    approved = (rows.selected if rows.recorded is None else rows.recorded)[rows.everyone]
    known = ~np.isnan(rows.good[rows.everyone])
    if known[~approved].sum() < FEWEST_OF_EACH or known[
        ~approved
    ].mean() < LEAST_COVER_OF_REFUSED * known.sum() / max(approved.sum(), 1):
        return "approved_only"
    return "outcome_above_median" if is_numeric else "outcome"
