"""The one interface behind which every kind of model sits."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from auditor.arrays import Bools, Floats, Ints
from auditor.data.dataset import ModelInput as ModelInput
from auditor.data.features import Decoder, Feature
from auditor.errors import InputError, suggest
from auditor.labels import label_key
from auditor.progress import advance
from auditor.schema.model import Description

# Bounds the memory of one model call, whatever the number of features.
CELLS_PER_CALL = 4_000_000
# Libraries add up in single precision, and in an order that depends on the size of the batch.
_ARITHMETIC = 1e-5


@dataclass(frozen=True)
class ModelSettings:
    """What the config says about the model's output. `favourable` and `better` may both be set."""

    favourable: tuple[str, ...] | None
    better: Literal["higher", "lower"] | None
    threshold: float | None
    features: tuple[str, ...]
    """The columns, in order, of a model that has no names for them."""
    where: str
    """Starts every message."""


@dataclass(frozen=True)
class Prediction:
    score: Floats
    """A classifier's probability of the favourable classes, or else the model's own number."""
    decision: Bools | None
    """True is favourable. None where there is neither a class nor a threshold."""

    def __getitem__(self, rows: Ints) -> "Prediction":
        return Prediction(self.score[rows], None if self.decision is None else self.decision[rows])

    @staticmethod
    def joined(parts: Sequence["Prediction"]) -> "Prediction":
        decisions = [part.decision for part in parts if part.decision is not None]
        return Prediction(
            np.concatenate([part.score for part in parts]),
            np.concatenate(decisions) if decisions else None,
        )


def scores_differ(one: Floats, other: Floats) -> Bools:
    """By more than arithmetic does, which is little against both their size and their spread."""
    allowed = _ARITHMETIC * np.ptp(one) + np.finfo(np.float32).eps * 4 * abs(one)
    return abs(one - other) > allowed


def differ(one: Prediction, other: Prediction) -> Bools:
    scores = scores_differ(one.score, other.score)
    if one.decision is None or other.decision is None:
        return scores
    return scores | (one.decision != other.decision)


@dataclass(frozen=True)
class Attribution:
    """SHAP values, signed so that positive is favourable: baseline + a row's sum = its output."""

    method: str
    units: Literal["log-odds", "probability", "score"]
    baseline: float
    values: Floats
    """Rows by features."""
    steps_a_row: float = 0
    """What an exact method costs, in steps of a tree."""


class Model(ABC):
    """Columns are found by name, and further ones are ignored.

    A `number` input is float, a `label` one categorical, and an `either` one the table's own cells.
    """

    description: Description
    """A function's `units` and `threshold` are final only once it has made a prediction."""
    inputs: tuple[ModelInput, ...]
    path: Path | None = None
    """The file or folder that it was read from."""
    sha256: str | None = None
    estimator: object | None = None
    """The user's own object."""
    draws_lots = False
    """Whether these decisions stand in for the object's own, which are random."""

    def bind(self, columns: Sequence[str], where: str) -> None:
        """Respell the names of `inputs` as the table's header has them. Call it before reading."""
        names = [_find_column(used.name, columns, where) for used in self.inputs]
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(
                f"{where}: two of the model's inputs both match the column {twice[0]!r}. "
                "Give the table a column for each, spelled as the model has it."
            )
        self.inputs = tuple(
            replace(used, name=name) for used, name in zip(self.inputs, names, strict=True)
        )

    def unseen_levels(self, name: str, levels: Sequence[str]) -> list[str]:
        """Those of an input's levels that the model was not trained on, where it tells."""
        return []

    @abstractmethod
    def predict(self, frame: pd.DataFrame) -> Prediction: ...

    def try_predict(self, frame: pd.DataFrame) -> Prediction | None:
        """None where `predict` would refuse."""
        try:
            return self.predict(frame)
        except InputError:
            return None

    def check_reading(self, frame: pd.DataFrame) -> None:
        """Refuses rows of the table that show it to be read otherwise than in training."""
        return

    def exact_shap(self, frame: pd.DataFrame, background: pd.DataFrame) -> Attribution | None:
        """Tree or linear SHAP in the order of `inputs`, only if it adds up to `predict`."""
        return None


def _find_column(name: str, columns: Sequence[str], where: str) -> str:
    if name in columns:
        return name
    # LightGBM stores `my a` as `my_a`.
    for key in (label_key, lambda text: label_key(text.replace("_", " "))):
        alike = [column for column in columns if key(column) == key(name)]
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise InputError(
                f"{where}: the model's input {name!r} could be the column {alike[0]!r} or "
                f"{alike[1]!r}. Rename the right one to {name!r}."
            )
    raise InputError(
        f"{where}: the model needs the column {name!r}, which the table does not have. "
        + suggest(name, columns)
    )


class Predictor:
    """A model bound to the audit's features, so that analyses deal in matrices alone."""

    def __init__(self, model: Model, features: Sequence[Feature]) -> None:
        self.model = model
        names = [feature.name for feature in features]
        self.columns = np.array([names.index(used.name) for used in model.inputs], np.int64)
        """The columns of the matrix that the model is given."""
        self.frame = Decoder(features)
        """From a matrix to what `Model` takes."""

    @property
    def description(self) -> Description:
        return self.model.description

    def predict(self, x: Floats) -> Prediction:
        step = max(1, CELLS_PER_CALL // x.shape[1])
        parts = []
        for start in range(0, len(x), step):
            parts.append(self.model.predict(self.frame(x[start : start + step])))
            advance(len(parts[-1].score), "scored")
        return Prediction.joined(parts)

    def try_predict(self, x: Floats) -> Prediction | None:
        """In one call, however many the rows."""
        return self.model.try_predict(self.frame(x))

    def exact_shap(self, x: Floats, background: Floats) -> Attribution | None:
        """As `Model.exact_shap`, with a column for every feature: zero where it is no input."""
        found = self.model.exact_shap(self.frame(x), self.frame(background))
        if found is None:
            return None
        values = np.zeros(x.shape)
        values[:, self.columns] = found.values
        return replace(found, values=values)
