"""Partial dependence (Friedman, 2001) of each input, and whether it can be believed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.attribution.additive import Variants, quickest, varied
from auditor.analyses.context import Context, Result, once
from auditor.analyses.effects import ice
from auditor.analyses.effects.ale import LocalSteps
from auditor.analyses.effects.budget import FEWEST_CALLS, Budget, CallPlan
from auditor.analyses.effects.grid import grid_of, shown
from auditor.analyses.effects.interactions import InteractionScreen, pair_effect
from auditor.analyses.effects.permutation_importance import permutation_importance
from auditor.analyses.effects.plot_data import GroupCurves, scatter, some_curves
from auditor.analyses.effects.stepwise_regression import StepwiseRegression
from auditor.analyses.effects.unrealistic_rows import Realism, assess
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN, ModelData
from auditor.analyses.row_sampling import evenly_by_score
from auditor.analyses.sample_data import explainable
from auditor.arrays import Bools, Floats, Ints
from auditor.checks import CHECKS, Status
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.schema.base import Interval
from auditor.schema.effects import (
    Crossing,
    Effect,
    EffectPlot,
    EffectPlots,
    EffectsPart,
    PairEffect,
    PermutationImportance,
)
from auditor.schema.findings import Finding, not_assessed
from auditor.stats.basic import Z, divide, normal_interval
from auditor.stats.two_groups import rate_interval, share_error

JUDGED = ("pdp_correlation", "ice_crossing")
MOST_ROWS = 5_000
# A realistic average over fewer rows is left out.
FEWEST_REALISTIC = 10
# The share of the variance in how rows move that one other input has to explain.
DECIDES_DIRECTION = 0.5


@dataclass(frozen=True)
class PdpResult:
    pdp: list[Effect]
    """The inputs that move the model most come first."""
    skipped: dict[str, str]
    """Inputs that have no effect drawn, with the reason's code."""
    pairs: list[PairEffect]
    skipped_pairs: list[tuple[str, str]]
    """Named pairs that cannot be drawn: no input, no variation or no budget."""
    importance: list[PermutationImportance]
    """Empty without an outcome."""
    plots: list[EffectPlot]
    """For charts only; one for each of `pdp`."""


@once("Measuring feature effects")
def run(context: Context) -> Result[EffectsPart]:
    return effects_of(context)


def effects_of(context: Context, only: Collection[str] | None = None) -> Result[EffectsPart]:
    """With `only`, the curves of those inputs, as the whole audit draws them, and no pairs."""
    subject = explainable(context)
    if subject.data is None:
        assert subject.obstacle
        return Result(EffectsPart(), [not_assessed(c, None, subject.obstacle) for c in JUDGED])
    fitted_on = subject.fitted_on
    more = None if fitted_on is None else context.scan.sample.x[fitted_on[:MOST_ROWS]]
    result = measure(subject.data, context.pairs, only, more)
    part = EffectsPart(
        pdp=result.pdp,
        pdp_pairs=result.pairs,
        skipped_pairs=result.skipped_pairs,
        importance=result.importance,
    )
    return Result(part, judge(result, subject.data), EffectPlots(effects=result.plots))


def measure(
    data: ModelData,
    pairs: Sequence[tuple[str, str]] = (),
    only: Collection[str] | None = None,
    more: Floats | None = None,
) -> PdpResult:
    """`more`: the rows that a stand-in was fitted on, which still show what is realistic."""
    inputs = data.predictor.columns.tolist()
    names = {column: data.features[column].name for column in inputs}
    rows = data.everyone[:MOST_ROWS]
    if len(rows) < FEWEST_TO_EXPLAIN:
        return PdpResult([], dict.fromkeys(names.values(), "too_few_rows"), [], [*pairs], [], [])
    data = replace(data, predictor=quickest(data))
    budget = Budget(data.budget, len(inputs))
    screen = InteractionScreen(data, rows[: budget.screen_rows])
    # Read a column at a time, so kept by column.
    x = np.asfortranarray(data.x[rows])
    grids, sizes, skipped = {}, {}, {}
    for column, calls in budget.for_curves(screen.strongest).items():
        if only is not None and names[column] not in only:
            continue
        sizes[column] = CallPlan(calls)
        feature = data.features[column]
        # Among thousands of levels, it takes the whole sample to find the commonest.
        values = x[:, column] if feature.levels is None else data.x[data.everyone, column]
        grid = grid_of(feature, values, sizes[column].points)
        if len(grid) < 2:
            skipped[names[column]] = "no_values_to_compare"
        elif calls < FEWEST_CALLS:
            skipped[names[column]] = "budget_too_small"
        else:
            grids[column] = grid
    by_input = {inputs.index(column): grid for column, grid in grids.items()}
    known = x if more is None else np.vstack([x, more])[:MOST_ROWS]
    realism = assess([data.features[k] for k in inputs], known[:, inputs], by_input, data.seed)
    groups = GroupCurves(data)
    drawn = [
        _draw(data, rows, x, column, grid, realism[inputs.index(column)], sizes[column], groups)
        for column, grid in grids.items()
    ]

    columns = {name: column for column, name in names.items()}
    named = {
        (a, b): pair_effect(
            data, rows, (columns[a], columns[b]), budget.pairs // len(pairs), chosen=False
        )
        for a, b in pairs
        if a != b and a in columns and b in columns
    }
    surfaces = list(named.values())
    if (
        not pairs
        and only is None
        and (strongest := screen.strongest_pair(list(grids), budget.pairs // 2))
    ):
        surfaces = [pair_effect(data, rows, strongest, budget.pairs // 2, chosen=True)]
    return PdpResult(
        [effect for effect, _ in drawn],
        skipped,
        [surface for surface in surfaces if surface],
        [(a, b) for a, b in pairs if not named.get((a, b))],
        permutation_importance(data, budget.for_importance(screen.strongest)),
        [plot for _, plot in drawn],
    )


def _draw(
    data: ModelData,
    rows: Ints,
    x: Floats,
    column: int,
    grid: Floats,
    realism: Realism,
    sizes: CallPlan,
    groups: GroupCurves,
) -> tuple[Effect, EffectPlot]:
    feature, values = data.features[column], x[:, column]
    is_number = feature.levels is None
    # Only a model that has met missing values is asked about them.
    has_missing = np.count_nonzero(np.isnan(values)) >= FEWEST_PEOPLE_NAMED
    settings = np.append(grid, [np.nan] * int(has_missing))
    scores = data.prediction.score[rows]
    drawn = evenly_by_score(scores, min(sizes.rows(len(settings)), len(scores)))
    spare = sizes.calls - sizes.ale - len(drawn) * len(settings)
    members, added = groups.wanted(rows[drawn], spare // len(grid))
    steps = LocalSteps(x, column, grid, sizes.ale) if is_number else None
    outputs, of_added, *of_steps = varied(
        data.predictor,
        [column],
        Variants(x[drawn], settings[:, None]),
        Variants(data.x[added], grid[:, None]),
        *([steps.variants] if steps else []),
    )
    curves = outputs[:, : len(grid)]
    average, reach = curves.mean(0), Z * ice.standard_error(curves, len(rows))
    is_probability = data.predictor.description.units == "probability"
    bounds = (0, 1) if is_probability else (-np.inf, np.inf)

    marks = realism.unrealistic[: len(x)]
    unrealistic = marks[drawn]
    count = unrealistic.sum(0)
    left = len(drawn) - count
    realistic = divide((curves * ~unrealistic).sum(0), np.where(left < FEWEST_REALISTIC, 0, left))
    ale = ale_error = np.full(len(grid), np.nan)
    if steps:
        ale, ale_error = steps.accumulate(
            of_steps[0], average.mean(), is_probability=is_probability
        )

    mean_unrealistic = float(realism.unrealistic.mean())
    excess = mean_unrealistic - realism.shuffled_share
    warned = _correlation(excess, realism.standard_error, data.thresholds) == "review"
    is_stuck = realism.is_determined or _steps_are_unrealistic(values, grid, marks)
    partners = data.predictor.columns[realism.partners].tolist()
    movement = data.thresholds["ice_movement"] * scores.std()
    effect = Effect(
        feature=feature.name,
        kind="number" if is_number else "label",
        depends_on=[data.features[partner].name for partner in partners],
        grid=shown(feature, grid),
        average=average,
        average_low=(average - reach).clip(*bounds),
        average_high=(average + reach).clip(*bounds),
        realistic=realistic,
        bias=average - realistic,
        unrealistic_share=count / len(drawn),
        unrealistic_count=count,
        mostly_unrealistic=count > left,
        ale=ale,
        ale_standard_error=ale_error,
        rows=len(drawn),
        missing_average=float(outputs[:, -1].mean()) if has_missing else None,
        missing_share=float(np.isnan(values).mean()),
        believe="pdp" if not warned else "ale" if is_number and not is_stuck else "neither",
        realism_rows=len(realism.unrealistic),
        mean_unrealistic=mean_unrealistic,
        shuffled_unrealistic=realism.shuffled_share,
        excess_standard_error=realism.standard_error,
        crossing=_crossing(data, x[drawn], column, curves, movement) if np.ptp(scores) else None,
    )
    return effect, EffectPlot(
        feature.name,
        some_curves(data, column, curves),
        groups.of(members, np.append(rows[drawn], added), np.vstack([curves, of_added])),
        scatter(data, (column, partners[0]), x, marks) if partners else None,
    )


def _crossing(data: ModelData, x: Floats, column: int, curves: Floats, movement: float) -> Crossing:
    """Trees jitter. Unless another input decides the direction, a move must be twice as large."""
    found, large = (ice.crossing(curves, size) for size in (movement, 2 * movement))
    if min(found.rising, found.falling) < data.thresholds["ice_crossing"] / 2:
        return found
    inputs = data.predictor.columns
    regression = StepwiseRegression([data.features[k] for k in inputs], x[:, inputs])
    change = curves[:, found.end] - curves[:, found.start]
    [fit] = regression.fit(change[None], [inputs.tolist().index(column)])
    if fit.explained.max() < DECIDES_DIRECTION:
        return large
    return replace(found, partner=data.features[inputs[fit.explained.argmax()]].name)


def _steps_are_unrealistic(values: Floats, grid: Floats, unrealistic: Bools) -> bool:
    """Whether most rows sit on the grid and cannot move to a neighbour, so that ALE fails too."""
    on = values[:, None] == grid
    stuck = (on[:, :-1] & unrealistic[:, 1:]).sum() + (on[:, 1:] & unrealistic[:, :-1]).sum()
    moves = on[:, :-1].sum() + on[:, 1:].sum()
    return bool(2 * on.sum() > len(values) and 2 * stuck > moves)


def _status(check: str, value: float, interval: Interval, threshold: float) -> Status:
    """Some dependence and some crossing are normal, so neither is raised short of its threshold."""
    past = value >= threshold
    significant = past and interval[0] > 0
    return CHECKS[check].verdict(past=past, clear=interval[1] < threshold, significant=significant)


def _correlation(excess: float, standard_error: float, thresholds: Mapping[str, float]) -> Status:
    return _status(
        "pdp_correlation",
        excess,
        normal_interval(excess, standard_error),
        thresholds["pdp_correlation"],
    )


def judge(result: PdpResult, data: ModelData) -> list[Finding]:
    return [
        *(_judge_correlation(effect, data.thresholds) for effect in result.pdp),
        *(_judge_crossing(effect, data.thresholds) for effect in result.pdp),
        *(
            not_assessed(check, None, reason, feature=feature)
            for check in JUDGED
            for feature, reason in result.skipped.items()
        ),
    ]


def _judge_correlation(effect: Effect, thresholds: Mapping[str, float]) -> Finding:
    excess = effect.mean_unrealistic - effect.shuffled_unrealistic
    low, high = normal_interval(excess, effect.excess_standard_error)
    bias = effect.bias[~np.isnan(effect.bias)]
    return Finding(
        "pdp_correlation",
        _correlation(excess, effect.excess_standard_error, thresholds),
        feature=effect.feature,
        value=excess,
        interval=(low, min(high, 1.0)),
        standard_error=effect.excess_standard_error,
        threshold=thresholds["pdp_correlation"],
        details={
            "depends_on": effect.depends_on,
            "unrealistic_share": effect.mean_unrealistic,
            "shuffled_share": effect.shuffled_unrealistic,
            "largest_bias": float(max(bias, key=abs)) if len(bias) else None,
            "believe": effect.believe,
        },
    )


def _judge_crossing(effect: Effect, thresholds: Mapping[str, float]) -> Finding:
    crossing = effect.crossing
    if crossing is None:
        return not_assessed("ice_crossing", None, "constant_output", feature=effect.feature)
    share = min(crossing.rising, crossing.falling)
    interval = rate_interval(no=(1 - share) * effect.rows, yes=share * effect.rows)
    return Finding(
        "ice_crossing",
        _status("ice_crossing", share, interval, thresholds["ice_crossing"]),
        feature=effect.feature,
        value=share,
        interval=interval,
        standard_error=share_error(share, effect.rows),
        threshold=thresholds["ice_crossing"],
        details={
            "depends_on": [crossing.partner] if crossing.partner else [],
            "rising": crossing.rising,
            "falling": crossing.falling,
            "start": effect.grid[crossing.start],
            "end": effect.grid[crossing.end],
        },
    )
