"""Champion and challenger: two models on the same rows, by paired tests."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from auditor.analyses.alternatives import paired, targets
from auditor.analyses.alternatives.paired import CandidateDecisions, Statistic
from auditor.analyses.alternatives.plan import QUICK, Plan
from auditor.analyses.alternatives.rows import Pair, SearchRows, rows_of
from auditor.analyses.alternatives.training import Recipe, Trainer, in_threads
from auditor.analyses.context import Context
from auditor.analyses.inputs import FEWEST_TO_EXPLAIN
from auditor.arrays import ALPHA, Ints
from auditor.models.retraining.learners import ReferenceLearner
from auditor.scan.result import ScanResult
from auditor.schema.challenger import (
    Challenge,
    ChallengerPart,
    Change,
    Measure,
    PairedMeasure,
    Swap,
)
from auditor.stats.basic import holm

MOST_PROXY_GROUPS = 8
# What each measure is at its best. None: neither way is better.
BEST: dict[Measure, float | None] = {
    "selection_rate": None,
    "accuracy": 1,
    "auc": 1,
    "impact_ratio": 1,
    "impact_ratio_at_same_rate": 1,
    "score_gap": 0,
    "tpr_gap": 0,
    "fpr_gap": 0,
    "proxy_auc": 0.5,
}
Measured = tuple[Pair | None, Statistic, Statistic]


def compare(
    context: Context, first: ScanResult, second: ScanResult, sha256: str | None
) -> ChallengerPart:
    """The two scans hold the same rows in the same order."""
    assert second.predictor
    rows, theirs = (rows_of(scan, context.binning.target) for scan in (first, second))
    current, other = (
        CandidateDecisions.of_today(rows),
        CandidateDecisions(rows, theirs.scores, theirs.selected),
    )
    every = targets.compared(context)
    pairs = [pair for pair in every if rows.can_compare(pair)]
    decides = [bool(s.prediction and s.prediction.decision is not None) for s in (first, second)]
    is_numeric = bool(context.roles.outcome and context.roles.outcome.is_numeric)

    def both(measure: Callable[[CandidateDecisions], Statistic]) -> list[Measured]:
        return [(None, measure(current), measure(other))]

    def by_pair(
        measure: Callable[[CandidateDecisions, Pair], Statistic], of: CandidateDecisions = other
    ) -> list[Measured]:
        return [(pair, measure(current, pair), measure(of, pair)) for pair in pairs]

    found: dict[Measure, list[Measured]] = {"score_gap": by_pair(CandidateDecisions.score_gap)}
    if targets.has_outcomes(rows):
        found["auc"] = both(lambda model: model.auc)
    if decides[0]:
        same_rate = CandidateDecisions.at_todays_rate(rows, other.scores)
        found["impact_ratio_at_same_rate"] = by_pair(CandidateDecisions.ratio, same_rate)
    if all(decides):
        found["selection_rate"] = both(lambda model: model.rate)
        found["impact_ratio"] = by_pair(CandidateDecisions.ratio)
        if "auc" in found and not is_numeric:
            found["accuracy"] = both(lambda model: model.accuracy)
            found["tpr_gap"] = by_pair(lambda model, pair: _error_gap(model, pair, 1))
            found["fpr_gap"] = by_pair(lambda model, pair: _error_gap(model, pair, 0))
    before, after = ([feature.name for feature in each.features] for each in (rows, theirs))
    if {*before} != {*after}:
        found["proxy_auc"] = _proxies((first, second), (rows, theirs), pairs, context.config.seed)
    is_decided = decides[0] or rows.recorded is not None
    return ChallengerPart(
        challenger=[each for name in BEST for each in _tested(name, found.get(name, []))],
        challenge=Challenge(
            second.predictor.description,
            sha256,
            len(rows),
            [name for name in after if name not in before],
            [name for name in before if name not in after],
            [feature.name for feature in theirs.features if feature.attribute],
            list(_swaps(current, other)) if all(decides) else [],
            [pair.key for pair in every if pair not in pairs],
            approved_only="auc" in found
            and is_decided
            and targets.cost_measure(rows, is_numeric) == "approved_only",
        ),
    )


def _error_gap(model: CandidateDecisions, pair: Pair, outcome: int) -> Statistic:
    own, other = model.rates(pair, outcome)
    return own - other


def _tested(measure: Measure, found: Sequence[Measured]) -> Iterator[PairedMeasure]:
    p_values = holm([(after - before).p for _, before, after in found])
    for (pair, before, after), p in zip(found, p_values, strict=True):
        change = _change(measure, before.value, after.value, p)
        interval = (after - before).interval
        attribute, group, reference = pair or (None, None, None)
        figures = before.value, after.value, interval, float(p)
        yield PairedMeasure(measure, attribute, group, reference, *figures, change)


def _change(measure: Measure, before: float, after: float, p: float) -> Change:
    best = BEST[measure]
    if np.isnan(p):
        return "not_assessed"
    if p >= ALPHA:
        return "unchanged"
    if best is None:
        return "changed"
    if measure.startswith("impact_ratio"):
        before, after = (ratio if ratio <= 1 else 1 / ratio for ratio in (before, after))
    return "improved" if abs(after - best) < abs(before - best) else "worsened"


def _swaps(current: CandidateDecisions, other: CandidateDecisions) -> Iterator[Swap]:
    rows = current.rows
    net = other.selected.astype(float) - current.selected

    def among(attribute: str | None, group: str | None, own: Ints) -> Swap:
        gain, lose = (float((net[own] == side).mean()) for side in (1, -1))
        return Swap(attribute, group, len(own), gain, lose, paired.mean(rows, net, own).interval)

    if len(rows.everyone) >= FEWEST_TO_EXPLAIN:
        yield among(None, None, rows.everyone)
    for key, members in rows.members.items():
        if len(members) >= FEWEST_TO_EXPLAIN:
            yield among(*key, members)


def _proxies(
    scans: Sequence[ScanResult], readings: Sequence[SearchRows], pairs: Sequence[Pair], seed: int
) -> list[Measured]:
    """How well each model's inputs tell a group from its reference, on rows held out from that."""
    is_held = readings[0].lots(seed, "challenger") < 0.5
    most = min(QUICK.cells // 2 // len(rows.features) for rows in readings)
    areas = []
    for scan, rows in zip(scans, readings, strict=True):
        assert scan.predictor
        fitting, held = rows.part(~is_held, most), rows.part(is_held, QUICK.rows_to_report)
        able = [p for p in pairs if fitting.can_compare(p) and held.can_compare(p)]
        recipes = {pair: Recipe(shift_for=pair) for pair in able[:MOST_PROXY_GROUPS]}
        learner = ReferenceLearner(scan.predictor.model, rows.features, seed, QUICK.trees)
        trainer = Trainer(learner, Plan(fitting, held, held), fitting.good, QUICK.trees)
        scores = trainer.train(list(recipes.values()), in_threads)
        areas.append(
            {p: paired.auc(held, scores[r].reporting, *held.sides(p)) for p, r in recipes.items()}
        )
    return [(pair, area, areas[1][pair]) for pair, area in areas[0].items()]
