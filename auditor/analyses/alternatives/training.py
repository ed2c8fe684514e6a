"""Trains candidates side by side, and keeps their scores on rows that they did not see."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from auditor.analyses.alternatives.plan import Plan
from auditor.analyses.alternatives.rows import Pair
from auditor.arrays import Floats, Ints
from auditor.models.retraining.cloning import Settings, Untrainable
from auditor.models.retraining.learners import Learner, without

MOST_THREADS = 8
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Recipe:
    """One model to train. Columns are positions among the model's inputs."""

    dropped: tuple[int, ...] = ()
    settings: Settings = ()
    shift_for: Pair | None = None
    """In place of the outcome, it learns the penalty's shift for this group."""


@dataclass(frozen=True)
class Scores:
    """Higher is favourable."""

    choosing: Floats
    reporting: Floats
    by_fold: Floats
    """Folds by reporting rows: how far the scores depend on the rows that were trained on."""

    def plus(self, other: "Scores", times: float) -> "Scores":
        return Scores(
            self.choosing + times * other.choosing,
            self.reporting + times * other.reporting,
            self.by_fold + times * other.by_fold,
        )


class Trainer:
    """It pickles, so that a cluster can do the work."""

    def __init__(self, learner: Learner, plan: Plan, target: Floats, trees: int) -> None:
        """`target` is for the fitting rows, and NaN where there is nothing to learn."""
        self.learner, self.plan, self._target, self._trees = learner, plan, target, trees
        self.fitting = learner.table(plan.fitting.features, plan.fitting.x)
        self.reporting = learner.table(plan.reporting.features, plan.reporting.x)
        self._choosing = self.fitting
        if plan.fold is None:
            self._choosing = learner.table(plan.choosing.features, plan.choosing.x)

    def fit(self, recipe: Recipe, fold: int | None = None) -> Any:
        rows = self.plan.fitting.everyone
        if fold is not None and self.plan.fold is not None:
            rows = rows[self.plan.fold[rows] != fold]
        if recipe.shift_for:
            table = self.fitting.iloc[rows]
            booster = self.learner.booster(
                table, recipe.dropped, classifies=False, trees=self._trees
            )
            return booster.fit(without(table, recipe.dropped), self._shift(recipe.shift_for, rows))
        rows = rows[~np.isnan(self._target[rows])]
        table = self.fitting.iloc[rows].reset_index(drop=True)
        return self.learner.fit(table, self._target[rows], recipe.dropped, recipe.settings)

    def _shift(self, pair: Pair, rows: Ints) -> Floats:
        """One over the group's share for its members, less the same for the reference's."""
        own, other = (np.isin(rows, side) for side in self.plan.fitting.sides(pair))
        return len(rows) * (own / max(own.sum(), 1) - other / max(other.sum(), 1))

    def scores(self, recipe: Recipe, fitted: Any, table: pd.DataFrame) -> Floats:
        table = without(table, recipe.dropped)
        if recipe.shift_for:
            return np.asarray(fitted.predict(table))
        return self.learner.output.scores(fitted, table)

    def __call__(self, job: tuple[Recipe, int | None]) -> tuple[Floats, Floats] | None:
        """The scores of the rows to choose on that it did not see, and of those to report on."""
        (recipe, fold), folds = job, self.plan.fold
        unseen = self._choosing if folds is None else self._choosing[folds == fold]
        try:
            with thread_pools().limit(limits=1, user_api="openmp"):
                fitted = self.fit(recipe, fold)
                held = self.scores(recipe, fitted, unseen) if len(unseen) else np.empty(0)
                reported = self.scores(recipe, fitted, self.reporting)
        except Untrainable:
            return None
        except Exception:
            # The user's estimator may refuse anything. A failure of our own learner is a bug.
            if self.learner.kind == "own" and not recipe.shift_for:
                return None
            raise
        return (held, reported) if np.isfinite(np.append(held, reported)).all() else None

    def train(
        self, recipes: Sequence[Recipe], mapper: Mapper, progress: Progress | None = None
    ) -> dict[Recipe, Scores]:
        """Those that the learner refuses are left out."""
        folds = [*range(self.plan.folds), None]
        jobs, done = [(recipe, fold) for recipe in recipes for fold in folds], {}
        # Recorded too, since threads of scikit-learn reset the filters under each other.
        with warnings.catch_warnings(record=True):
            warnings.simplefilter("ignore")
            for job, result in zip(jobs, mapper(self, jobs), strict=True):
                done[job] = result
                if progress:
                    progress(len(done), len(jobs))
        results = {recipe: [done[recipe, fold] for fold in folds] for recipe in recipes}
        return {recipe: self._joined(parts) for recipe, parts in results.items() if all(parts)}

    def _joined(self, parts: Sequence[tuple[Floats, Floats]]) -> Scores:
        *folds, (choosing, reporting) = parts
        if folds:
            choosing = np.empty(len(self.plan.choosing))
            for fold, (held, _) in enumerate(folds):
                choosing[self.plan.fold == fold] = held
        by_fold = np.array([reported for _, reported in folds]).reshape(-1, len(reporting))
        return Scores(choosing, reporting, by_fold)


@cache
def thread_pools() -> Any:
    """Found once, as that takes longer than a small fit."""
    import sklearn.ensemble  # noqa: F401  # loads the OpenMP library that is to be limited
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def in_threads(work: Callable[[Any], Any], jobs: Sequence[Any]) -> Iterator[Any]:
    """Threads, since a user's own classes may not be importable in another process."""
    from joblib import cpu_count

    thread_pools()
    pool = ThreadPoolExecutor(min(cpu_count(), MOST_THREADS))
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
