"""Whether what a stand-in imitates uses a protected attribute.

Boosted trees split on any column now and then, so that an output moves proves nothing. The
attribute has to be needed to reproduce rows that the stand-in has not seen.
"""

from dataclasses import replace

import numpy as np

from auditor.analyses.importance import swapped
from auditor.analyses.study import ModelStudy
from auditor.arrays import Floats, generator
from auditor.findings import Finding, verdict
from auditor.stats import normal_interval

MOST_ROWS = 10_000


def judge_again(finding: Finding, study: ModelStudy, target: Floats) -> Finding:
    """The flip test's finding, with the status that the held-out rows support."""
    if finding.status != "flagged":
        return finding
    rows = study.everyone[~np.isnan(target[study.everyone])][:MOST_ROWS]
    x, truth = study.x[rows], target[rows]
    own = [k for k, feature in enumerate(study.features) if feature.attribute == finding.attribute]
    donors = x[generator(study.seed, "stand-in use").permutation(len(rows))]
    [shuffled] = swapped(study.predictor, x, donors, [own])
    added_error = (shuffled - truth) ** 2 - (study.prediction.score[rows] - truth) ** 2
    low, high = normal_interval(added_error.mean(), added_error.std() / np.sqrt(len(rows)))
    # What shuffling costs where two equal groups are pushed `shap_gap` apart.
    material = study.thresholds["shap_gap"] ** 2 / 2 * truth.var()
    past = bool(added_error.mean() > material)
    status = verdict(past=past, clear=high <= material, significant=past and low > 0)
    return replace(finding, status=status)
