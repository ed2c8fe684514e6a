"""The flip test, or causal discrimination (Galhotra, Brun and Meliou, 2017).

What changes when only a protected attribute does.
"""

from dataclasses import replace

import numpy as np

from auditor.analyses.budget import FLIP_TEST_SHARE
from auditor.analyses.inputs import ModelData
from auditor.analyses.row_sampling import leading_rows, rows_in
from auditor.arrays import Bools, Floats, Ints
from auditor.checks import WORST_FIRST, Status
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.base import Interval
from auditor.schema.findings import Details, Finding
from auditor.schema.protected_input import Flip, FlipEffect
from auditor.stats import two_groups
from auditor.stats.basic import Z
from auditor.stats.ranks import commonest

ROWS_OF_EVERYONE = 5_000
ROWS_A_GROUP = 1_000
FEWEST_ROWS = 10
MOST_LEVELS = 40
MOST_NUMBERS = 11
# No change among this many people rules out an effect on 0.3% of them.
ROWS_TO_CLEAR = 1_000
# A model's arithmetic varies with the batch by about this much, in standard deviations.
ROUNDING = 1e-5


def measure(data: ModelData) -> list[Flip]:
    """One result for each feature that is a protected attribute."""
    protected = {
        column: Flip(feature.attribute, feature.name, bool(column in data.predictor.columns))
        for column, feature in enumerate(data.features)
        if feature.attribute is not None
    }
    allowed = FLIP_TEST_SHARE * data.budget / max(sum(f.is_input for f in protected.values()), 1)
    return [
        _tested(data, flip, column, int(allowed)) if flip.is_input else flip
        for column, flip in protected.items()
    ]


def _values_to_try(data: ModelData, column: int) -> Floats:
    """Anyone's own value is set against these, so a rarer one is tested too if they are drawn."""
    x = data.x[:, column]
    missing = np.isnan(x)
    values = np.unique(x[~missing])
    if data.features[column].levels is not None:
        values, _ = commonest(x, MOST_LEVELS, fewest=1)
    elif len(values) > MOST_NUMBERS:
        shares = np.linspace(0, 1, MOST_NUMBERS)
        values = np.unique(np.quantile(x[~missing], shares, method="nearest"))
    try_missing = missing.sum() >= FEWEST_PEOPLE_NAMED or (missing.any() and len(values) == 1)
    return np.append(values, [np.nan] * bool(try_missing))


def _tested(data: ModelData, flip: Flip, column: int, allowed: int) -> Flip:
    values = _values_to_try(data, column)
    if len(values) < 2:
        return replace(flip, reason="one_value")
    groups = [group for group in data.groups if group.attribute == flip.attribute]
    wanted = [(data.everyone, ROWS_OF_EVERYONE), *((g.rows, ROWS_A_GROUP) for g in groups)]
    chosen = leading_rows(wanted, FEWEST_ROWS, allowed // len(values))
    if chosen is None:
        return replace(flip, reason="budget_too_small")
    rows = rows_in(chosen)
    changes, flipped = _rescore(data, rows, column, values)
    effects = []
    for name, own in zip([None, *(group.name for group in groups)], chosen, strict=True):
        places = np.searchsorted(rows, own)
        effects.append(_effect(data, name, own, changes[places], flipped[places]))
    return replace(
        flip,
        values_tried=len(values),
        rows=len(rows),
        depends=bool(np.nansum(np.abs(changes)) or flipped.any()),
        overall=effects[0],
        by_group=effects[1:],
    )


def _rescore(data: ModelData, rows: Ints, column: int, values: Floats) -> tuple[Floats, Bools]:
    """Each row's change in score at each value (NaN at its own), and whether its decision flips."""
    before, own = data.prediction, data.x[rows, column]
    changes = np.full((len(rows), len(values)), np.nan)
    flipped = np.zeros(len(rows), bool)
    for place, value in enumerate(values):
        others = ~np.isnan(own) if np.isnan(value) else own != value
        if not others.any():
            continue
        x = data.x[rows[others]]
        x[:, column] = value
        after = data.predictor.predict(x)
        changes[others, place] = after.score - before.score[rows[others]]
        if after.decision is not None and before.decision is not None:
            flipped[others] |= after.decision != before.decision[rows[others]]
    changes[np.abs(changes) <= ROUNDING * before.score.std()] = 0
    return data.predictor.description.direction * changes, flipped


def _share(happened: Bools) -> tuple[float, Interval]:
    no, yes = np.bincount(happened, minlength=2).tolist()
    return yes / len(happened), two_groups.rate_interval(no=no, yes=yes)


def _effect(
    data: ModelData, group: str | None, rows: Ints, changes: Floats, flipped: Bools
) -> FlipEffect:
    signed, sizes = np.nanmean(changes, axis=1), np.nanmean(np.abs(changes), axis=1)
    mean, low, high = two_groups.mean(np.array([len(rows), signed.sum(), signed @ signed]))
    effect = FlipEffect(
        group,
        len(rows),
        *_share(sizes > 0),
        float(sizes.mean()),
        float(mean),
        (float(low), float(high)),
    )
    if (decision := data.prediction.decision) is None:
        return effect
    changed, interval = _share(flipped)
    gain = float((flipped & ~decision[rows]).mean())
    return replace(
        effect, decisions_changed=changed, decisions_changed_interval=interval, would_gain=gain
    )


def judge(flips: list[Flip], data: ModelData) -> list[Finding]:
    """One finding for each attribute, from the feature that shows the most."""
    findings = [_finding(flip, data) for flip in flips]
    worst: dict[str | None, Finding] = {}
    for finding in sorted(findings, key=lambda f: (WORST_FIRST.index(f.status), -(f.value or 0))):
        worst.setdefault(finding.attribute, finding)
    return list(worst.values())


def _finding(flip: Flip, data: ModelData) -> Finding:
    """The value is the share of decisions that change, or else of scores."""
    details: Details = {"feature": flip.feature, "is_input": flip.is_input}
    finding = Finding("protected_input", "within", flip.attribute, details=details)
    if flip.reason:
        return replace(finding, status="not_assessed", reason=flip.reason)
    if (effect := flip.overall) is None:
        return finding
    status: Status = "flagged" if flip.depends else "within"
    if not flip.depends and effect.rows < min(ROWS_TO_CLEAR, len(data.everyone)):
        status = "inconclusive"
    value, interval, share_of = effect.scores_changed, effect.scores_changed_interval, "scores"
    if effect.decisions_changed is not None and effect.decisions_changed_interval:
        value, interval = effect.decisions_changed, effect.decisions_changed_interval
        share_of = "decisions"
    return replace(
        finding,
        status=status,
        value=value,
        interval=interval,
        standard_error=(interval[1] - interval[0]) / (2 * Z),
        details=details
        | {
            "share_of": share_of,
            "rows": effect.rows,
            "scores_changed": effect.scores_changed,
            "mean_abs_score_change": effect.mean_abs_score_change,
        },
    )
