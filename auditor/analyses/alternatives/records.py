"""A finished search as report.json holds it. Every figure is from the reporting rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from auditor.analyses.alternatives.judging import CURRENT, Candidate
from auditor.analyses.alternatives.paired import CandidateDecisions
from auditor.analyses.alternatives.rows import Pair
from auditor.analyses.alternatives.screen import AdditiveScreen
from auditor.analyses.alternatives.search import Searcher
from auditor.arrays import Z
from auditor.schema.alternatives import Alternative, Price
from auditor.schema.base import Interval
from auditor.stats.two_groups import no_and_yes, rate_ratio

MOST_LEANED_ON = 5
LEAST_SHARE = 0.05


class Recorder:
    def __init__(self, search: Searcher, direction: int) -> None:
        self._search, self._direction, self._bench = search, direction, search.reporting
        self.candidates = list(self._bench.trials)
        """A candidate's number is its place here."""
        self._leans_on = dict(self._leanings())

    def names(self, columns: Sequence[int]) -> list[str]:
        return [self._bench.rows.features[column].name for column in columns]

    def of_group(self, pair: Pair) -> list[Alternative]:
        choosing, least = self._search.choosing, self._search.terms.limits.improvement
        helping = [
            candidate
            for candidate in choosing.changes
            if candidate.change != "penalty" and choosing.gain(candidate, pair) >= least
        ]
        best, narrowest = choosing.best(pair), choosing.narrowest(pair, helping)
        trained = [candidate for candidate in helping if candidate.change == "retrain"]
        nearest = (
            None if best and best.change == "retrain" else choosing.nearest_miss(pair, trained)
        )
        return [
            replace(
                self._record(candidate, pair, is_chosen=candidate == best),
                narrows_most=candidate == narrowest,
                nearest_miss=candidate == nearest,
            )
            for candidate in self.candidates
        ]

    def _record(self, candidate: Candidate, pair: Pair, *, is_chosen: bool) -> Alternative:
        search, bench = self._search, self._bench
        trial, improvement = bench.trials[candidate], bench.improvement(candidate, pair)
        own, other = trial.rates(pair)
        yardstick = bench.yardstick(candidate, pair)
        costs = bench.costs(candidate, yardstick)
        accuracy, auc = costs.get("accuracy"), costs.get("auc")
        is_change = candidate in bench.changes
        objections = bench.objections(candidate, pair, tests=True) if is_change else []
        earlier = search.choosing.objections(candidate, pair, tests=False) if is_change else []
        penalised = (f"{each.attribute}: {each.group}" for each in search.penalised)
        return Alternative(
            candidate.change,
            self.names(candidate.recipe.dropped),
            self._threshold(candidate),
            *pair,
            impact_ratio=trial.ratio(pair).value,
            impact_ratio_interval=self._interval(candidate, pair),
            improvement=improvement.value,
            improvement_interval=improvement.interval,
            selection_rate=trial.rate.value,
            group_selection_rate=own.value,
            reference_selection_rate=other.value,
            accuracy=trial.accuracy.value if accuracy else None,
            auc=trial.auc.value if auc else None,
            agreement=trial.agreement,
            costs_little=not bench.cost_objections(candidate, pair),
            hurts=bench.others(candidate, pair, hurt=True),
            helps=bench.others(candidate, pair, hurt=False),
            recommended=is_chosen and not objections,
            chosen=is_chosen,
            candidate=self.candidates.index(candidate),
            settings=dict(candidate.recipe.settings),
            penalty=dict(zip(penalised, candidate.strengths, strict=False)),
            goal=candidate.goal,
            leans_on=self._leans_on.get(pair, {}) if candidate.strengths else {},
            compared_with=self.candidates.index(yardstick),
            accuracy_change=accuracy.value if accuracy else None,
            accuracy_change_interval=accuracy.interval if accuracy else None,
            auc_change=auc.value if auc else None,
            auc_change_interval=auc.interval if auc else None,
            objections=objections,
            objections_when_choosing=earlier,
        )

    def _threshold(self, candidate: Candidate) -> float | None:
        cut = self._bench.trials[candidate].cut
        if candidate.change == "penalty" and self._search.trainer.learner.output.classes:
            return 0.5  # A saved sum has its cut-off inside.
        return None if np.isnan(cut) else self._direction * cut

    def _interval(self, candidate: Candidate, pair: Pair) -> Interval:
        """For the people sampled and, with cross-fitting, for those trained on (the jackknife)."""
        rows, scores = self._bench.rows, self._search.scores.get(candidate)
        selected = self._bench.trials[candidate].selected.astype(float)
        ratio = rate_ratio(*(no_and_yes(selected[side]) for side in rows.sides(pair)))
        folds = [] if scores is None else list(scores.by_fold)
        again = [CandidateDecisions.at_todays_rate(rows, each).ratio(pair).value for each in folds]
        reach = Z * np.nan_to_num(np.sqrt((len(again) - 1) * np.var(again))) if again else 0.0
        value, low, high = ratio.value[0], ratio.low[0], ratio.high[0]
        return max(value - np.hypot(value - low, reach), 0.0), value + np.hypot(high - value, reach)

    def _leanings(self) -> Iterator[tuple[Pair, dict[str, float]]]:
        """Each feature's share of the lift that a group's shift gives it over its reference."""
        search = self._search
        for recipe, scores in search.trained.items():
            if (pair := recipe.shift_for) and pair in search.penalised:
                screen = AdditiveScreen(self._bench.rows, scores.reporting, [pair], recipe.dropped)
                shares = sorted(screen.shares_of_gap()[0].items(), key=lambda item: -item[1])
                large = [item for item in shares[:MOST_LEANED_ON] if item[1] >= LEAST_SHARE]
                yield pair, {self.names([column])[0]: share for column, share in large}

    def price(self) -> Price | None:
        """Read off the penalised curve, between the two points on either side of the threshold."""
        search, bench = self._search, self._bench
        curve = [Candidate("retrain", search.unchanged)]
        curve += [candidate for candidate in self.candidates if candidate.change == "penalty"]
        if len(curve) == 1:
            return None
        ratios = [min(bench.trials[v].ratio(p).value for p in search.penalised) for v in curve]
        ratio = min(search.terms.threshold, np.nanmax([0, *ratios]))
        end = next((place for place, each in enumerate(ratios) if each >= ratio), 0)
        if not end:
            return None
        around, between = curve[end - 1 : end + 1], ratios[end - 1 : end + 1]
        costs = [bench.costs(candidate, search.terms.baseline) for candidate in around]

        def there(values: Sequence[float]) -> float:
            return float(np.interp(ratio, between, values))

        lost = {measure: -there([each[measure].value for each in costs]) for measure in costs[0]}
        agreement = there([bench.trials[candidate].agreement for candidate in around])
        return Price(ratio, lost.get("accuracy"), lost.get("auc"), agreement)


def result_of(
    records: Sequence[Alternative],
) -> Literal["found", "borderline", "none_found", "cost_unknown"]:
    changes = [record for record in records if record.change not in (CURRENT.change, "baseline")]
    if any(record.recommended for record in changes):
        return "found"
    if any("cost_unknown" in record.objections for record in changes):
        return "cost_unknown"
    is_near = any(record.chosen or not record.objections for record in changes)
    return "borderline" if is_near else "none_found"
