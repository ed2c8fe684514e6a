"""The five functions. `X` is a pandas, polars or Arrow table, or an array.

`y`, `decisions` and `groups` are columns of the same length, or the names of columns in `X`, which
are then no features. `groups` may be several. `reference` names the group that the others are
compared with, or one for each attribute; by default it is chosen as in an audit.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from auditor.analyses import information_value as iv
from auditor.analyses.attribution import shap_by_group as shap
from auditor.analyses.effects import pdp
from auditor.analyses.outcomes import by_group
from auditor.analyses.proxies import detection
from auditor.config.data import Better
from auditor.errors import InputError, suggest
from auditor.standalone.arguments import Arguments
from auditor.standalone.results import (
    InformationValue,
    OutcomesByGroup,
    PartialDependence,
    Proxies,
    ShapByGroup,
)


def information_value(
    X: object,
    y: object,
    favourable: object = 1,
    *,
    better: Better | None = None,
    groups: object = None,
    bins: Mapping[str, Mapping[str, object]] | None = None,
    seed: int = 0,
) -> InformationValue:
    """Information Value and weight of evidence of each feature (Siddiqi, 2006), over every row.

    For a numeric `y`, give `better`: it is then split at its median. With `groups`, the IV within
    each group is measured too. `bins` is as `data.bins`: {"income": {"edges": [...]}}.
    """
    given = Arguments(X)
    good = {"better": better} if better else {"favourable": favourable}
    outcome = {"column": given.column(y, "y"), **good}
    if groups is not None:
        given.protect(groups, None)
    # Naming a stand-in makes the outcome the thing audited. Nothing here has it fitted.
    with given.context(
        {"outcome": outcome, "bins": bins},
        using={"fit": "outcome"},
        needs_bins=True,
        intersections=[],
        seed=seed,
    ) as context:
        return InformationValue(iv.run(context), context)


def shap_by_group(
    model: object,
    X: object,
    groups: object,
    favourable: object = 1,
    *,
    reference: object = None,
    better: Better | None = None,
    threshold: float | None = None,
    budget: int | None = None,
    seed: int = 0,
) -> ShapByGroup:
    """Mean SHAP values (Lundberg and Lee, 2017) of each group, from one baseline for all.

    Positive is favourable. For a model that gives a number, `better` says which way that is.
    `budget` is about how many rows the model may be asked to score in a whole audit.
    """
    given = Arguments(X)
    given.protect(groups, reference)
    using = _model_settings(favourable, better, budget) | {"threshold": threshold}
    with given.context({}, model, using=using, seed=seed) as context:
        return ShapByGroup(shap.run(context), context)


def find_proxies(X: object, groups: object, *, reference: object = None, seed: int = 0) -> Proxies:
    """The cross-validated AUC with which features tell each group from its reference.

    Each feature is tried alone, in pairs and with all the others. The default reference is the
    largest group.
    """
    given = Arguments(X)
    given.protect(groups, reference)
    # No decisions are at stake, which is as if everyone were selected.
    everyone = given.column(np.ones(len(given.table), np.int8), "selected")
    with given.context({"decision": {"column": everyone, "favourable": 1}}, seed=seed) as context:
        return Proxies(detection.run(context), context)


def partial_dependence(
    model: object,
    X: object,
    features: str | Iterable[str] | None = None,
    favourable: object = 1,
    *,
    better: Better | None = None,
    budget: int | None = None,
    seed: int = 0,
) -> PartialDependence:
    """Partial dependence (Friedman, 2001) with ICE and ALE, and a check that it can be believed.

    `features` defaults to all of the model's inputs. A curve is warned of where it rests on rows
    that could not exist, given the other columns of `X`.
    """
    given = Arguments(X)
    using = _model_settings(favourable, better, budget)
    with given.context({}, model, using=using, seed=seed) as context:
        assert context.scan.predictor
        inputs = [context.roles.features[k].name for k in context.scan.predictor.columns]
        named = [features] if isinstance(features, str) else features
        wanted = inputs if named is None else [str(name) for name in named]
        for name in wanted:
            if name not in inputs:
                choices = suggest(name, inputs)
                raise InputError(f"features: {name!r} is no input of the model. {choices}")
        return PartialDependence(pdp.effects_of(context, wanted), context)


def outcomes_by_group(
    decisions: object,
    groups: object,
    favourable: object = 1,
    *,
    outcomes: object = None,
    reference: object = None,
) -> OutcomesByGroup:
    """Selection rates and adverse impact ratios, with intervals, by group and intersection.

    With `outcomes`, what really happened in the same labels, error rates are compared too.
    """
    given = Arguments()
    data = {"decision": {"column": given.column(decisions, "decisions"), "favourable": favourable}}
    if outcomes is not None:
        data["outcome"] = {"column": given.column(outcomes, "outcomes"), "favourable": favourable}
    given.protect(groups, reference)
    with given.context(data) as context:
        return OutcomesByGroup(by_group.run(context), context)


def _model_settings(
    favourable: object, better: Better | None, budget: int | None
) -> dict[str, object]:
    good: Mapping[str, object] = {"better": better} if better else {"favourable": favourable}
    return {**good, "budget": budget}
