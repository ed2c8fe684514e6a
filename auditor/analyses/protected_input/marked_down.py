"""Where an attribute is a lawful input: whether a protected group is marked down for it.

Regulation B lets a scoring system use age unless those of 62 and over get a negative factor
(12 CFR 1002.6(b)(2)). Each member is scored again with the values of someone in another group.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from auditor.analyses.budget import FLIP_TEST_SHARE
from auditor.analyses.effects.permutation_importance import swapped
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, Group, ModelData
from auditor.analyses.protected_input.flip_test import ROUNDING
from auditor.analyses.protected_input.spelled_out import is_of
from auditor.arrays import ALPHA, Floats, generator
from auditor.checks import verdict
from auditor.schema.findings import Finding
from auditor.stats.basic import holm, normal_interval, normal_p
from auditor.stats.two_groups import rate_interval, share_error

MEASURE = "marked_down"
MOST_ROWS = 1_000
SLICES = 3
# A mean loss smaller than this, in standard deviations of the score, is a tree model's jitter.
MATERIAL = 0.02


def judge(
    data: ModelData, attribute: str, protected: Sequence[str], *, is_banded: bool
) -> Iterator[Finding]:
    """The value is the share of the group who would score better as members of the best-off.

    A band is judged in slices, so that credit for its youngest hides no loss for its oldest.
    """
    inputs = data.predictor.columns.tolist()
    columns = [k for k in inputs if is_of(data.features[k], attribute)]
    groups = {group.name: group for group in data.groups if group.attribute == attribute}
    rows = min(MOST_ROWS, int(FLIP_TEST_SHARE * data.budget / 2 / max(len(groups), 1) ** 2))
    for name in protected:
        if name not in groups or rows < FEWEST_TO_EXPLAIN:
            reason = "budget_too_small" if name in groups else "too_few_to_explain"
            yield Finding(
                "protected_input", "not_assessed", attribute, name, measure=MEASURE, reason=reason
            )
            continue
        others = [group for group in groups.values() if group.name != name]
        if is_banded:
            others = [group for group in others if group.name not in protected] or others
        gains = np.array([_gains(data, groups[name], other, columns, rows) for other in others])
        order = np.argsort(data.x[groups[name].rows[:rows], columns[0]], kind="stable")
        parts = min(SLICES, len(order) // FEWEST_TO_EXPLAIN) if is_banded else 1
        slices = [own[some] for own in gains for some in np.array_split(order, parts)]
        means = np.array([each.mean() for each in slices])
        errors = np.array([each.std(ddof=1) / np.sqrt(len(each)) for each in slices])
        worst, material = int(means.argmax()), MATERIAL * data.prediction.score.std()
        best, past = worst // parts, bool(means[worst] > material)
        better = int((gains[best] > 0).sum())
        yield Finding(
            "protected_input",
            verdict(
                past=past,
                clear=all(
                    normal_interval(m, e)[1] <= material for m, e in zip(means, errors, strict=True)
                ),
                significant=past and bool(holm(normal_p(means, errors))[worst] < ALPHA),
            ),
            attribute,
            name,
            measure=MEASURE,
            reference=others[best].name,
            value=better / gains.shape[1],
            interval=rate_interval(no=gains.shape[1] - better, yes=better),
            standard_error=share_error(better / gains.shape[1], gains.shape[1]),
            details={
                "feature": data.features[columns[0]].name,
                "is_input": True,
                "rows": gains.shape[1],
                "mean_score_change": float(gains[best].mean()),
            },
        )


def _gains(data: ModelData, group: Group, other: Group, columns: list[int], most: int) -> Floats:
    rows = group.rows[:most]
    donors = generator(data.seed, MEASURE, *group.key, other.name).choice(other.rows, len(rows))
    [after] = swapped(data.predictor, data.x[rows], data.x[donors], [columns])
    gains = data.predictor.description.direction * (after - data.prediction.score[rows])
    return np.where(np.abs(gains) <= ROUNDING * data.prediction.score.std(), 0, gains)
