"""Which candidates are tried: all that might help in a full search, and else those to be quoted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from auditor.analyses.alternatives import penalty
from auditor.analyses.alternatives.judging import CURRENT, Bench, Candidate, Terms
from auditor.analyses.alternatives.paired import CandidateDecisions, cut_for
from auditor.analyses.alternatives.plan import Depth
from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.analyses.alternatives.screen import AdditiveScreen
from auditor.analyses.alternatives.training import (
    Mapper,
    Progress,
    Recipe,
    Scores,
    Trainer,
    in_threads,
)
from auditor.models.retraining.cloning import Untrainable
from auditor.stats.ranks import decimals_for

THRESHOLDS_EACH_WAY = 5
MOST_SINGLES = 30
MOST_STEPS = 8
FEWEST_TO_STEER = 150


@dataclass(frozen=True)
class Scope:
    depth: Depth
    protected: tuple[int, ...]
    """The columns that every candidate drops."""
    keep: Collection[int] = ()
    mapper: Mapper = in_threads
    progress: Progress | None = None


class Searcher:
    """Decides what to try on the choosing rows alone. It only fills `reporting`."""

    def __init__(self, trainer: Trainer, terms: Terms, scope: Scope) -> None:
        self.trainer, self.terms, self.scope, self.plan = trainer, terms, scope, trainer.plan
        self.choosing = Bench(self.plan.choosing, terms)
        self.reporting = Bench(self.plan.reporting, terms)
        self.scores: dict[Candidate, Scores] = {}
        self.trained: dict[Recipe, Scores] = {}
        self.untrained: list[Recipe] = []
        self.penalised: list[Pair] = []
        self.no_penalty: Literal["not_needed", "no_groups_in_training", "no_effect"] | None = None
        self.sets_screened = self.thresholds_tried = 0
        self.unchanged = Recipe(scope.protected)

    def run(self) -> None:
        """Raises `Untrainable` if the learner refuses to train, or to drop inputs."""
        is_full, baseline = self.scope.depth.is_full, self.terms.baseline
        shortlist, drops = self._drops()
        recipes = list(dict.fromkeys([baseline.recipe, self.unchanged, *drops]))
        self._train([*recipes, *(self._shifts() if is_full else [])])
        fewer = [recipe for recipe in drops if not recipe.settings and recipe != self.unchanged]
        is_rigid = self.trainer.learner.kind == "own" and not self.trained.keys() & fewer
        if (fewer and is_rigid) or not {baseline.recipe, self.unchanged} <= self.trained.keys():
            raise Untrainable
        # Today's model may look at a protected attribute, and then so would another threshold.
        if not self.scope.protected:
            self._add_thresholds()
        for recipe in recipes:
            if recipe in self.trained:
                candidate = baseline if recipe == baseline.recipe else Candidate("retrain", recipe)
                self._add(candidate, self.trained[recipe], is_suspect=recipe in shortlist)
        if is_full or not all(map(self._is_settled, self.terms.targets)):
            self._add_penalties()
        else:
            self.no_penalty = "not_needed"

    def _is_settled(self, pair: Pair) -> bool:
        ways = CURRENT, self.choosing.best(pair) or CURRENT
        return max(self.choosing.parity(way, pair) for way in ways) >= self.terms.threshold

    def _train(self, recipes: Sequence[Recipe]) -> None:
        if new := [recipe for recipe in recipes if recipe not in self.trained]:
            self.trained |= self.trainer.train(new, self.scope.mapper, self.scope.progress)
            self.untrained += [r for r in new if r not in self.trained and not r.shift_for]

    def _add(self, candidate: Candidate, scores: Scores, *, is_suspect: bool = False) -> None:
        plain = Candidate("retrain", self.unchanged)
        self.scores[candidate] = scores
        for bench, own in (self.choosing, scores.choosing), (self.reporting, scores.reporting):
            bench.trials[candidate] = CandidateDecisions.at_todays_rate(bench.rows, own)
            if not is_suspect and candidate != plain:
                bench.also_retrained[candidate] = plain

    def _recipe(self, columns: Collection[int]) -> Recipe:
        return Recipe(tuple(sorted({*self.scope.protected, *columns})))

    def _drops(self) -> tuple[list[Recipe], list[Recipe]]:
        """Those that carry today's gap, and all that are to be trained."""
        rows, scope, targets = self.plan.choosing, self.scope, self.terms.targets
        screen = AdditiveScreen(
            rows, pd.Series(rows.scores).rank().to_numpy(), targets, scope.protected
        )
        paths = [list(screen.path(scope.keep, among)) for among in self._aims()]
        steps = list({frozenset(step): step for path in paths for step in path}.values())
        self.sets_screened = len(steps)
        shortlist = self._promising(screen, steps)
        if not scope.depth.is_full:
            return shortlist, shortlist
        if self.terms.cost_measure != "agreement":
            of_outcome = AdditiveScreen(rows, rows.good, targets, scope.protected)
            paths.append(list(of_outcome.path(scope.keep, self._aims()[0])))
        singles = [(column,) for column in screen.by_weight if column not in scope.keep]
        sets = [*singles[:MOST_SINGLES], *screen.twins(scope.keep)[:MOST_STEPS]]
        sets += [step for path in paths for step in _spread_along(path)]
        drops = [r for r in map(self._recipe, sets) if len(r.dropped) < rows.x.shape[1]]
        simpler = [
            replace(recipe, settings=settings)
            for settings in self.trainer.learner.simpler_settings(self.trainer.fitting)
            for recipe in (self.unchanged, *shortlist[:1])
        ]
        return shortlist, [*drops, *shortlist, *simpler]

    def _promising(self, screen: AdditiveScreen, path: Sequence[tuple[int, ...]]) -> list[Recipe]:
        """The steps that would be chosen if the approximation were the model; else the nearest
        miss, so that its cost is known."""
        rows, whole = self.plan.choosing, Candidate("baseline")
        bench = Bench(rows, replace(self.terms, baseline=whole, everyone_else=()))
        steps = [Candidate("retrain", self._recipe(step)) for step in path]
        for candidate in whole, *steps:
            scores = screen.scores(candidate.recipe.dropped)
            bench.trials[candidate] = CandidateDecisions.at_todays_rate(rows, scores)
        chosen = []
        for pair in self._foremost(self.terms.targets, rows) if steps else ():
            least = self.terms.limits.improvement
            helping = [step for step in steps if bench.gain(step, pair, whole) >= least]
            best = bench.best(pair) or bench.nearest_miss(pair, helping) or steps[0]
            chosen.append(best.recipe)
        return list(dict.fromkeys(chosen))

    def _add_thresholds(self) -> None:
        rows, reach = self.plan.choosing, self.terms.limits.selection_rate
        scores = rows.scores[rows.everyone]
        # Short of the limit, since the rate moves a little differently on other rows.
        steps = np.arange(1, THRESHOLDS_EACH_WAY + 1) * 0.9 * reach / THRESHOLDS_EACH_WAY
        rates = rows.selected[rows.everyone].mean() + np.append(-steps[::-1], steps)
        decimals = decimals_for((scores.std() or 1) / 100)
        cuts = {round(cut_for(scores, round(rate * len(scores))), decimals) for rate in rates}
        tried = Bench(rows, self.terms)
        for cut in sorted(cuts):
            trial = CandidateDecisions(rows, rows.scores, rows.scores >= cut, cut)
            if 0 < abs(trial.rate.value - tried.trials[CURRENT].rate.value) <= reach:
                tried.trials[Candidate("threshold", cut=cut)] = trial
        shown = tried.changes
        self.thresholds_tried = len(shown)
        if shown and not self.scope.depth.is_full:
            best = (tried.best(p) or tried.narrowest(p, shown) for p in self.terms.targets)
            shown = list(dict.fromkeys(filter(None, best)))
        for candidate in shown:
            for bench in self.choosing, self.reporting:
                own, cut = bench.rows, tried.trials[candidate].cut
                bench.trials[candidate] = CandidateDecisions(
                    own, own.scores, own.scores >= cut, cut
                )

    def _foremost(self, pairs: Sequence[Pair], *parts: SearchRows) -> list[Pair]:
        """Those furthest behind. A small group's noise would steer all, so it counts only alone."""

        def size(pair: Pair) -> int:
            return min(np.isin(rows.members[pair.key], rows.everyone).sum() for rows in parts)

        large = [pair for pair in pairs if size(pair) >= FEWEST_TO_STEER] or pairs
        behind = sorted(large, key=lambda pair: self.choosing.parity(CURRENT, pair))
        return behind[: self.scope.depth.most_groups]

    def _aims(self) -> list[list[int]]:
        """The targets that each path of the screen is for: all together, then each alone."""
        targets = self.terms.targets
        places = [targets.index(pair) for pair in self._foremost(targets, self.plan.choosing)]
        return [places, *([place] for place in places if len(places) > 1)]

    def _shifts(self) -> list[Recipe]:
        pairs = list(filter(self.plan.fitting.can_compare, self.terms.targets))
        if not self.scope.depth.is_full:
            pairs = [p for p in pairs if self.choosing.parity(CURRENT, p) < self.terms.threshold]
        pairs = self._foremost(pairs, self.plan.fitting, self.plan.choosing)
        return [replace(self.unchanged, shift_for=pair) for pair in pairs]

    def _add_penalties(self) -> None:
        recipes = self._shifts()
        if not recipes:
            self.no_penalty = "no_groups_in_training"
            return
        self._train(recipes)
        if not all(recipe in self.trained for recipe in recipes):
            self.no_penalty = "no_effect"
            return
        pairs = [recipe.shift_for for recipe in recipes if recipe.shift_for]
        start = Candidate("retrain", self.unchanged)
        lowest = min(self.choosing.parity(start, pair) for pair in pairs)
        step = 0.05 if self.scope.depth.is_full else 0.1
        shifts = np.array([self.trained[recipe].choosing for recipe in recipes])
        goals = penalty.goals(lowest, self.terms.threshold, step)
        base = self.trained[self.unchanged]
        for goal, found in penalty.strengths(
            self.plan.choosing, base.choosing, shifts, pairs, goals
        ):
            scores = base
            for recipe, strength in zip(recipes, found, strict=True):
                scores = scores.plus(self.trained[recipe], strength)
            strengths = tuple(found.tolist())
            self._add(Candidate("penalty", self.unchanged, goal=goal, strengths=strengths), scores)
            self.penalised = pairs
        if not self.penalised:
            self.no_penalty = "not_needed" if lowest >= self.terms.threshold else "no_effect"


def _spread_along(path: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    if len(path) <= MOST_STEPS:
        return list(path)
    return [
        path[i - 1] for i in np.unique(np.geomspace(1, len(path), MOST_STEPS).round().astype(int))
    ]
