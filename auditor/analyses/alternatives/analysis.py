"""The search for a less discriminatory alternative: chosen on some rows, reported on others."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from auditor.analyses.alternatives import targets
from auditor.analyses.alternatives.judging import Candidate, Terms
from auditor.analyses.alternatives.keeping import save_models
from auditor.analyses.alternatives.plan import FEWEST_TO_TRAIN, FULL, QUICK, Depth, Plan, plan_rows
from auditor.analyses.alternatives.records import Recorder, result_of
from auditor.analyses.alternatives.rows import Pair, SearchRows, apart_from, rows_of
from auditor.analyses.alternatives.search import Scope, Searcher
from auditor.analyses.alternatives.training import Progress, Trainer, in_threads
from auditor.analyses.budget import ALTERNATIVES_SHARE
from auditor.analyses.context import Context
from auditor.analyses.inputs import ModelData
from auditor.analyses.sample_data import explainable
from auditor.models.retraining.cloning import Untrainable
from auditor.models.retraining.learners import Learner, OwnLearner, ReferenceLearner
from auditor.scan.result import ScanResult
from auditor.schema.alternatives import (
    AlternativeSearch,
    AlternativesPart,
    Limits,
    Search,
    Training,
    Untrained,
)


@dataclass(frozen=True)
class Request:
    is_full: bool = False
    keep: Sequence[str] = ()
    """As the features are named."""
    training: Callable[[], ScanResult] | None = None
    """Samples `model.training`, which is only worth doing if there is a gap."""
    training_sha256: str | None = None
    progress: Progress | None = None


@dataclass(frozen=True)
class Found:
    part: AlternativesPart
    models: dict[str, bytes] = field(default_factory=dict)


def search_alternatives(context: Context, request: Request) -> Found:
    data = explainable(context).data
    if data is None:
        return Found(AlternativesPart())
    limits = Limits(**context.profile.alternatives.model_dump())
    nothing = AlternativeSearch(limits=limits, is_full=request.is_full, kept=list(request.keep))
    if data.prediction.decision is None:
        return _not_searched(nothing, {}, "no_model_decisions")
    raised = targets.raised(context)
    if not raised:
        return _not_searched(nothing, {}, "nothing_flagged")
    with context.stage("Searching for alternatives"):
        audit = _Audit(
            context,
            data,
            request,
            nothing,
            list(dict.fromkeys([*targets.compared(context), *raised])),
        )
        return audit.search(raised)


def _not_searched(
    nothing: AlternativeSearch, reasons: dict[Pair, str | None], reason: str | None = None
) -> Found:
    searches = [Search(*pair, "not_searched", why or reason) for pair, why in reasons.items()]
    ended = replace(nothing, searches=searches, reason=reason or searches[0].reason)
    return Found(AlternativesPart(alternative_search=ended))


def _audited_rows(context: Context, data: ModelData, pairs: Sequence[Pair]) -> SearchRows:
    """Without those that a stand-in was fitted on."""
    scan, fitted_on = context.scan, explainable(context).fitted_on
    if fitted_on is None:
        return rows_of(scan, context.binning.target, pairs)
    prediction = data.predictor.predict(scan.sample.x)
    scan = replace(scan, predictor=data.predictor, prediction=prediction)
    rows = rows_of(scan, context.binning.target, pairs)
    return rows.part(~np.isin(np.arange(len(rows)), fitted_on), len(rows), a_group=len(rows))


class _Audit:
    """One audit's search, from its sample to its records."""

    def __init__(
        self,
        context: Context,
        data: ModelData,
        request: Request,
        nothing: AlternativeSearch,
        pairs: Sequence[Pair],
    ) -> None:
        self._context, self._data, self._request = context, data, request
        self._nothing, self._pairs = nothing, pairs
        self._depth: Depth = FULL if request.is_full else QUICK
        self._rows = _audited_rows(context, data, pairs)
        features = list(enumerate(self._rows.features))
        self._keep = {column for column, feature in features if feature.name in request.keep}
        self._protected = tuple(i for i, f in features if f.attribute and i not in self._keep)

    def search(self, raised: Sequence[Pair]) -> Found:
        reasons = {pair: targets.obstacle(self._rows, pair) for pair in raised}
        pairs = [pair for pair in raised if not reasons[pair]]
        if not pairs:
            return _not_searched(self._nothing, reasons)
        if len(self._protected) == len(self._rows.features):
            return _not_searched(self._nothing, reasons, "nothing_to_change")
        training = self._training_rows()
        for learner in self._own_learner, self._reference_learner:
            with suppress(Untrainable):
                return self._search_with(learner(), training, reasons)
        return _not_searched(self._nothing, reasons, "nothing_to_change")

    def _training_rows(self) -> SearchRows | None:
        """None too where the training table is, but for a few rows, the audited one."""
        if self._request.training is None:
            return None
        given = rows_of(self._request.training(), self._context.binning.target, self._pairs)
        apart = apart_from(given, self._rows)
        is_enough = len(apart.everyone) >= min(len(given.everyone) / 2, FEWEST_TO_TRAIN)
        return apart if is_enough else None

    def _own_learner(self) -> Learner:
        source = self._context.config.model
        # A copy would be trained without them.
        if source.missing not in (None, "none") or source.offset not in (None, "none"):
            raise Untrainable
        return OwnLearner(self._data.predictor.model, self._rows.features, self._data.seed)

    def _reference_learner(self) -> Learner:
        model, features, data = self._data.predictor.model, self._rows.features, self._data
        return ReferenceLearner(model, features, data.seed, self._depth.trees)

    def _search_with(
        self, learner: Learner, training: SearchRows | None, reasons: dict[Pair, str | None]
    ) -> Found:
        data, depth = self._data, self._depth
        most = learner.rows_for(depth.cells)
        if not depth.is_full:
            most = min(most, int(ALTERNATIVES_SHARE * data.budget))
        pairs = [pair for pair, reason in reasons.items() if not reason]
        plan = plan_rows(self._rows, training, pairs, depth, most, data.seed)
        reasons = reasons | {p: "too_few_to_search" for p in pairs if not plan.can_compare(p)}
        if all(reasons.values()):
            return _not_searched(self._nothing, reasons)
        terms = self._terms(plan, [pair for pair in pairs if not reasons[pair]])
        fitting = plan.fitting
        target = fitting.good if learner.output.classes else fitting.outcome
        if not targets.has_outcomes(fitting):
            target = fitting.selected.astype(float)
        cluster = self._context.scan.mapper
        mapper = cluster if depth.is_full and cluster is not map else in_threads
        scope = Scope(depth, self._protected, self._keep, mapper, self._request.progress)
        search = Searcher(Trainer(learner, plan, target, depth.trees), terms, scope)
        search.run()
        return self._recorded(search, reasons, is_from_table=training is not None)

    def _terms(self, plan: Plan, pairs: Sequence[Pair]) -> Terms:
        data = self._data
        measure = targets.cost_measure(self._rows, data.outcome_is_numeric)
        if not all(map(targets.has_outcomes, (plan.fitting, plan.choosing, plan.reporting))):
            measure = "agreement"
        baseline = Candidate("baseline" if self._protected else "retrain")
        threshold = data.thresholds["impact_ratio"]
        return Terms(self._nothing.limits, threshold, measure, pairs, self._pairs, baseline)

    def _recorded(
        self, search: Searcher, reasons: dict[Pair, str | None], *, is_from_table: bool
    ) -> Found:
        plan, terms, learner = search.plan, search.terms, search.trainer.learner
        recorder = Recorder(search, self._data.predictor.description.direction)
        of_group = {pair: recorder.of_group(pair) for pair in terms.targets}
        records = [record for own in of_group.values() for record in own]
        models: dict[str, bytes] = {}
        if self._depth.is_full and not self._context.config.model.fit:
            records, models = save_models(search, recorder.candidates, records, self._rows)
        has_outcomes = targets.has_outcomes(plan.fitting)
        trained = [candidate for candidate in search.choosing.changes if candidate.cut is None]
        dropped = {column for candidate in trained for column in candidate.recipe.dropped}
        summary = replace(
            self._nothing,
            searches=[
                Search(*pair, "not_searched" if reason else result_of(of_group[pair]), reason)
                for pair, reason in reasons.items()
            ],
            features_tried=recorder.names(sorted(dropped)),
            changes_tried=search.thresholds_tried + len(trained),
            cost_measure=terms.cost_measure,
            rows_to_choose=len(plan.choosing),
            rows_to_report=len(plan.reporting),
            too_small_to_check=[p.key for p in self._pairs if not plan.reporting.can_compare(p)],
            training=Training(
                learner.kind,
                learner.name,
                "training_table" if is_from_table else "audited_rows",
                "outcome" if has_outcomes else "decisions",
                len(plan.fitting.with_outcome if has_outcomes else plan.fitting.everyone),
                plan.folds,
                recorder.candidates.index(terms.baseline),
                self._request.training_sha256,
            ),
            sets_screened=search.sets_screened,
            penalised=[pair.key for pair in search.penalised],
            no_penalty=search.no_penalty,
            price=recorder.price(),
            untrained=[
                Untrained(recorder.names(recipe.dropped), dict(recipe.settings))
                for recipe in search.untrained
            ],
        )
        return Found(AlternativesPart(alternatives=records, alternative_search=summary), models)
