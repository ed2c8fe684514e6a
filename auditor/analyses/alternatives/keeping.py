"""Picks the trained candidates that are worth having, and makes a file of each."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from auditor.analyses.alternatives.judging import Candidate
from auditor.analyses.alternatives.paired import CandidateDecisions
from auditor.analyses.alternatives.rows import Pair, SearchRows
from auditor.analyses.alternatives.search import Searcher
from auditor.analyses.alternatives.training import Recipe, thread_pools
from auditor.models.retraining import saving
from auditor.models.retraining.learners import without
from auditor.schema.alternatives import Alternative

MOST_MODELS = 8


def worth_having(records: Sequence[Alternative], threshold: float) -> list[int]:
    """The chosen and the nearest miss; and the mildest penalty that
    brings every group to the threshold, or else the strongest."""
    trained = [record for record in records if record.change in ("retrain", "penalty")]
    wanted = [record.candidate for record in trained if record.chosen]
    wanted += [record.candidate for record in trained if record.nearest_miss]
    penalised = [record for record in trained if record.change == "penalty"]
    short = {record.candidate for record in penalised if not record.impact_ratio >= threshold}
    enough = [record for record in penalised if record.candidate not in short]
    wanted += [record.candidate for record in enough[:1] or penalised[-1:]]
    return [number for number in dict.fromkeys(wanted) if number is not None][:MOST_MODELS]


def save_models(
    search: Searcher,
    candidates: Sequence[Candidate],
    records: list[Alternative],
    audited: SearchRows,
) -> tuple[list[Alternative], dict[str, bytes]]:
    """The records with their `model` and `audited_ratio`, and each file by its path.

    A search keeps only scores, so these few are trained again, from the same seed.
    """
    trainer, files = search.trainer, {}
    fit, table = cache(trainer.fit), trainer.learner.table(audited.features, audited.x)
    for number in worth_having(records, search.terms.threshold):
        candidate = candidates[number]
        with warnings.catch_warnings(), thread_pools().limit(limits=1, user_api="openmp"):
            warnings.simplefilter("ignore")
            parts = _parts(search, candidate)
            scores, reported = (
                np.sum([times * trainer.scores(p, fit(p), rows) for p, times in parts], axis=0)
                for rows in (table, trainer.reporting)
            )
            trial = search.reporting.trials[candidate]
            is_same = np.array_equal(reported >= trial.cut, trial.selected)
            if not (is_same and trainer.learner.is_portable(candidate.recipe.dropped)):
                continue
            file = saving.as_file(_whole(search, candidate, [(fit(p), t) for p, t in parts]))
        if file is None:
            continue
        path = f"models/{candidate.change}-{number}.skops"
        files[path] = file
        saved = CandidateDecisions(audited, scores, scores >= trial.cut)
        records = [
            replace(r, model=path, audited_ratio=saved.ratio(_pair(r)).value)
            if r.candidate == number
            else r
            for r in records
        ]
    return records, files


def _pair(record: Alternative) -> Pair:
    return Pair(record.attribute, record.group, record.reference)


def _parts(search: Searcher, candidate: Candidate) -> list[tuple[Recipe, float]]:
    """The models whose scores add up to the candidate's, each with its weight."""
    shifts = zip(search.penalised, candidate.strengths, strict=False)
    recipe = candidate.recipe
    return [(recipe, 1), *((replace(recipe, shift_for=p), times) for p, times in shifts if times)]


def _whole(search: Searcher, candidate: Candidate, parts: Sequence[tuple[Any, float]]) -> Any:
    (fitted, _), *shifts = parts
    output, cut = search.trainer.learner.output, search.reporting.trials[candidate].cut
    if not shifts:
        return saving.with_cut_off(fitted, output, cut)
    table = without(search.trainer.fitting, candidate.recipe.dropped)
    return saving.summed(fitted, shifts, output, cut, table)
