"""From a library's scores to the audit's: the favourable side, the decision and checked SHAP."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from auditor.arrays import Bools, Floats, on_mark, reaches
from auditor.errors import InputError, suggest
from auditor.labels import find_label, label_key
from auditor.models.adapters.base import Adapter, Contributions
from auditor.models.base import Attribution, Model, ModelSettings, Prediction
from auditor.models.columns import Feed
from auditor.models.diagnose import explain_failure, require_finite
from auditor.schema.model import Description

# Room for boosters, which add up hundreds of trees in single precision.
_SHAP_TOLERANCE = 1e-4


class FedModel(Model):
    """A model that is given its columns as it was trained on them."""

    def __init__(self, feed: Feed, settings: ModelSettings) -> None:
        self.inputs = tuple(column.as_input() for column in feed.used)
        self._feed = feed
        self._settings = settings
        self._explains_failures = True

    def unseen_levels(self, name: str, levels: Sequence[str]) -> list[str]:
        column = self._feed.used[self._names().index(name)]
        if column.trained is None or column.kind != "label":
            return []
        positions = column.positions(levels)
        return [level for level, found in zip(levels, positions, strict=True) if found is None]

    def _names(self) -> list[str]:
        return [used.name for used in self.inputs]

    def fed(self, frame: pd.DataFrame) -> Any:
        """The frame as the user's own object is given it."""
        return self._feed(frame, self._names())

    def try_predict(self, frame: pd.DataFrame) -> Prediction | None:
        """On a copy, which keeps nothing that it learns, and spends no time on the cause."""
        trial = copy(self)
        trial._explains_failures = False
        return Model.try_predict(trial, frame)

    def _call(self, call: Any, frame: pd.DataFrame) -> Any:
        """Run the user's model. What it raises is about their model or data, not a bug of ours."""

        def attempt(rows: pd.DataFrame) -> Any:
            return call(self.fed(rows))

        try:
            return attempt(frame)
        except (InputError, KeyboardInterrupt):
            raise
        except BaseException as error:
            cause = "the model failed."
            if self._explains_failures:
                cause = explain_failure(error, attempt, frame[self._names()], self.unseen_levels)
            raise InputError(f"{self._settings.where}: {cause}") from error

    def _decide(self, score: Any, frame: pd.DataFrame, own: Bools | None) -> Prediction:
        require_finite(score, frame, self._names(), self._settings.where)
        exact = np.array(score, np.float64)
        threshold = self._settings.threshold
        if threshold is None:
            return Prediction(exact, own)
        exact = on_mark(exact, threshold)
        return Prediction(exact, reaches(exact, threshold, self.description.direction))


class ScoredModel(FedModel):
    """Any model that an `Adapter` speaks for. `about` gives the description's kind and versions."""

    def __init__(
        self, adapter: Adapter, feed: Feed, settings: ModelSettings, about: Description
    ) -> None:
        super().__init__(feed, settings)
        self._adapter = adapter
        about = replace(about, assumed=about.assumed + adapter.assumed)
        if adapter.gives == "number":
            self._favoured = None
            self.description = describe_number(about, settings)
            return
        self._favoured = favoured = find_favoured(adapter.classes, settings)
        probable = adapter.gives == "probabilities"
        check_threshold(settings, adapter.gives)
        cut = adapter.cut
        if cut is not None and favoured[0]:
            cut = float(probable) - cut
        self.description = replace(
            about,
            units="probability" if probable else "score",
            favourable=tuple(np.array(adapter.classes)[favoured].tolist()),
            rule="own" if settings.threshold is None else "threshold",
            threshold=cut if settings.threshold is None else settings.threshold,
        )

    def predict(self, frame: pd.DataFrame) -> Prediction:
        score, own = self._call(self._score, frame)
        return self._decide(score, frame, own)

    def check_reading(self, frame: pd.DataFrame) -> None:
        self._call(self._adapter.check_reading, frame)

    def _score(self, x: Any) -> tuple[Any, Bools | None]:
        x = self._adapter.prepare(x)
        scores = self._adapter.scores(x)
        favoured = self._favoured
        if favoured is None:
            return one_number_a_row(scores, self._settings.where), None
        if scores.shape[1:] != favoured.shape:
            raise InputError(
                f"{self._settings.where}: the model does not give one score for each of its "
                "classes. Wrap it in a `model.function` that returns the score to audit."
            )
        score = sum(scores[:, position] for position in np.flatnonzero(favoured))
        if self._adapter.gives == "probabilities":
            score = as_probability(score, self._settings.where)
        if self._settings.threshold is not None:
            return score, None
        return score, favoured[self._adapter.choose(x, scores)]

    def exact_shap(self, frame: pd.DataFrame, background: pd.DataFrame) -> Attribution | None:
        wanted = self.description.direction * self.predict(frame).score
        x, others = (self._call(self._adapter.prepare, rows) for rows in (frame, background))
        found = self._adapter.explain(x, others)
        if found is None or (weights := self._weights(found)) is None:
            return None
        baseline = float(found.baseline @ weights)
        values = np.einsum("roc,o->rc", found.values, weights)
        total = baseline + values.sum(axis=1)
        if found.units == "log-odds":
            total = expit(total)
        # Against the spread, not the size: a large offset must not hide a mismatch.
        spread = np.ptp(wanted) if found.units == "score" else 1
        if not np.allclose(total, wanted, rtol=1e-5, atol=_SHAP_TOLERANCE * spread):
            return None
        return Attribution(found.method, found.units, baseline, values, found.steps_a_row)

    def _weights(self, found: Contributions) -> Floats | None:
        """How the library's outputs add up to the favourable one, if they do."""
        outputs = len(found.baseline)
        if self._favoured is None:
            return np.array([float(self.description.direction)]) if outputs == 1 else None
        if found.units == "probability":
            return self._favoured.astype(np.float64)
        # With more classes, the favourable log-odds are no sum of the classes' margins.
        return np.where(self._favoured, 1.0, -1.0)[-outputs:] if len(self._favoured) == 2 else None


def describe_number(about: Description, settings: ModelSettings) -> Description:
    if settings.better is None:
        raise InputError(
            f"{settings.where}: the model gives a number, and nothing says which way is good for "
            "the person. Add `model.better: higher` or `model.better: lower`."
        )
    return replace(
        about,
        direction=1 if settings.better == "higher" else -1,
        rule="none" if settings.threshold is None else "threshold",
        threshold=settings.threshold,
    )


def find_favoured(classes: Sequence[str], settings: ModelSettings) -> Bools:
    """Which classes are favourable. Their order says nothing, so it is never a guess."""
    ask = "Set `model.favourable` to the model's class that is good for the person."
    if not settings.favourable:
        raise InputError(f"{settings.where}: the model is a classifier. {ask} {_listed(classes)}")
    favoured = np.zeros(len(classes), np.bool_)
    for label in settings.favourable:
        position = find_label(label, classes)
        if position is None and {label_key(each) for each in classes} == {"false", "true"}:
            position = find_label({"0": "false", "1": "true"}.get(label_key(label), label), classes)
        if position is None:
            raise InputError(
                f"{settings.where}: the favourable label {label!r} is not one of the model's "
                f"classes. {ask} {_listed(classes)}"
            )
        favoured[position] = True
    if favoured.all():
        raise InputError(
            f"{settings.where}: every class of the model is favourable, so it decides nothing. "
            f"{ask} {_listed(classes)}"
        )
    return favoured


def _listed(classes: Sequence[str]) -> str:
    # All of them: the nearest spelling, `unapproved` for `approved`, may mean the opposite.
    return suggest("", classes)


def check_threshold(settings: ModelSettings, gives: str) -> None:
    if settings.threshold is None:
        return
    if gives == "labels":
        raise InputError(
            f"{settings.where}: the model gives labels and no score. Remove `model.threshold`."
        )
    if gives == "probabilities" and not 0 <= settings.threshold <= 1:
        raise InputError(
            f"{settings.where}: `model.threshold` is {settings.threshold:g}, but it applies to the "
            "probability of the favourable class. Give a value from 0 to 1."
        )


def as_probability(score: Any, where: str) -> Any:
    """Refuse what is no probability, and remove the rounding error of a sum of them."""
    if (np.isfinite(score) & (np.abs(score - 0.5) > 0.5 + 1e-5)).any():
        raise InputError(
            f"{where}: the model's probabilities are not all from 0 to 1. To audit a raw score, "
            "return it from a `model.function` and set `model.better`."
        )
    return np.where(np.isfinite(score), score.clip(0, 1), score)


def one_number_a_row(scores: Any, where: str) -> Any:
    numbers = np.asarray(scores)
    if numbers.size != len(numbers):
        raise InputError(
            f"{where}: the model gives {numbers.size // len(numbers)} numbers a row. Wrap it in a "
            "`model.function` that returns the one to audit."
        )
    return numbers.ravel() if numbers.dtype.kind == "f" else numbers.ravel().astype(np.float64)
