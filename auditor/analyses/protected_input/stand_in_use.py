"""Whether what a stand-in imitates uses a protected attribute.

Boosted trees split on any column now and then, so that an output moves proves nothing. The
attribute has to be needed to reproduce rows that the stand-in has not seen.
"""

from dataclasses import replace

import numpy as np

from auditor.analyses.effects.permutation_importance import swapped
from auditor.analyses.inputs import ModelData
from auditor.analyses.protected_input.spelled_out import is_of
from auditor.arrays import Floats, Ints, generator
from auditor.checks import WORST_FIRST, Status, verdict
from auditor.schema.findings import Finding
from auditor.stats.basic import ALPHA, normal_interval, normal_p

MOST_ROWS = 5_000


def judge_again(finding: Finding, data: ModelData, target: Floats) -> Finding:
    """The flip test's finding, with the worst status that any group's held-out rows support."""
    if finding.status == "not_assessed":
        return finding
    own = [k for k, feature in enumerate(data.features) if is_of(feature, finding.attribute or "")]
    groups = [group.rows for group in data.groups if group.attribute == finding.attribute]
    known = (rows[~np.isnan(target[rows])][:MOST_ROWS] for rows in groups or [data.everyone])
    samples = [rows for rows in known if len(rows) > 1]
    statuses = [_status(data, own, rows, target, len(samples)) for rows in samples]
    return replace(finding, status=min(statuses, key=WORST_FIRST.index, default="inconclusive"))


def _status(data: ModelData, columns: list[int], rows: Ints, target: Floats, tests: int) -> Status:
    donors = generator(data.seed, "stand-in use").choice(data.everyone, len(rows))
    [shuffled] = swapped(data.predictor, data.x[rows], data.x[donors], [columns])
    missed = data.prediction.score[rows] - target[rows]
    added = (shuffled - target[rows]) ** 2 - missed**2
    error = added.std(ddof=1) / np.sqrt(len(rows))
    push = data.thresholds["shap_gap"] * np.nanstd(target[data.everyone])
    # What shuffling costs each of two equal groups that are pushed so far apart.
    material = push**2 / 2
    past = bool(added.mean() > material)
    # A stand-in that gets a whole group wrong may just have failed to learn the rule.
    clear = normal_interval(added.mean(), error)[1] <= material and abs(missed.mean()) < push
    significant = past and bool(normal_p(added.mean(), error) * tests < ALPHA)
    return verdict(past=past, clear=bool(clear), significant=significant)
