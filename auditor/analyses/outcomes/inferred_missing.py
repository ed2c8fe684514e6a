"""What is missing, where people have group probabilities: blank results are regressed on them."""

from functools import partial

import numpy as np
import pandas as pd

from auditor.analyses.outcomes.compare_groups import GroupSet
from auditor.analyses.outcomes.disclosure import to_five_people
from auditor.analyses.outcomes.missing_data import Counts, Gaps, in_all_rows
from auditor.analyses.regression.group_means import GroupMeans, group_means
from auditor.analyses.regression.rows import HEADS, Membership, RegressionRows, every_row
from auditor.analyses.regression.segments import RATE
from auditor.arrays import Floats
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.models.base import Prediction
from auditor.scan.result import ScanResult
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import YES
from auditor.stats.basic import divide

RECORDED = "recorded"


def gaps_of(
    scan: ScanResult,
    audited: RegressionRows,
    membership: Membership,
    group_set: GroupSet,
    rates: GroupMeans,
) -> Gaps:
    roles, sizes = scan.row_counts.roles, rates.rows
    recorded = Counts(*[np.zeros((membership.size + 1, 2))] * 2)
    if roles.has_unrecorded:
        read = membership.known(every_row(scan, partial(_recorded, roles), with_unrecorded=True))
        shares = group_means(read, membership, RECORDED, is_rate=True)
        recorded = _counts(shares, shares.rows)
        sizes = recorded.weights[:-1, YES]
    decisions, unknown = _counts(rates, sizes), np.zeros(2)
    rows = people = squares = 0.0
    for block in audited.having(RATE).where(lambda each: np.isnan(each[membership.keys[0]])):
        unknown += np.bincount(block[RATE].astype(int), block.weights, 2)
        rows += float(block[HEADS].sum())
        people += float(audited.people(block, np.ones(len(block))))
        squares += float((audited.by_person(block, np.ones(len(block))) ** 2).sum())
    if people >= FEWEST_PEOPLE_NAMED:
        decisions.weights[-1] = to_five_people(unknown, np.array(people))
        decisions.effective[-1] = unknown * unknown.sum() / squares
    return in_all_rows(group_set, decisions, recorded, round(rows))


def _recorded(roles: ColumnRoles, frame: pd.DataFrame, _: Prediction | None) -> dict[str, Floats]:
    return {RECORDED: np.sign(roles.audited(frame))}


def _counts(means: GroupMeans, sizes: Floats) -> Counts:
    """The effective size is that of a binomial rate with the regression's variance."""
    share, variance = np.clip(means.values, 0, 1), np.diag(means.covariance)
    # A rate of 0 or 1 has no binomial variance, so it is taken a standard error inwards.
    spread = np.maximum(share * (1 - share), np.sqrt(variance))
    worth = np.fmin(divide(spread, variance), means.people)
    split = np.column_stack([1 - share, share])
    return Counts(*(np.vstack([np.nan_to_num(split * n[:, None]), [0, 0]]) for n in (sizes, worth)))
