"""XGBoost boosters and their scikit-learn wrappers."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import xgboost
from scipy.special import softmax

from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, by_class, tree_shap_is_quick
from auditor.models.base import ModelInput
from auditor.models.columns import Column

_PROBABILITIES = ("binary:logistic", "multi:softprob", "multi:softmax")
# These put a link between the trees' sum and the number that they predict.
_LINKED = ("reg:logistic", "reg:gamma", "reg:tweedie", "count:", "survival:", "binary:hinge")


def _booster_of(model: Any) -> Any:
    return model.get_booster() if isinstance(model, xgboost.XGBModel) else model


def adapter_for(model: Any) -> Adapter | None:
    adapter = XGBoostAdapter(model)
    return None if hasattr(model, "classes_") and not adapter.classes else adapter


class XGBoostAdapter(Adapter):
    def __init__(self, model: Any) -> None:
        self._booster = _booster_of(model)
        learner = json.loads(self._booster.save_config())["learner"]
        self._objective = learner["objective"]["name"]
        self._linear = learner["gradient_booster"]["name"] == "gblinear"
        self._outputs = max(1, int(learner["learner_model_param"]["num_class"]))
        self._missing = getattr(model, "missing", np.nan)
        # A Booster ignores where early stopping ended; its wrapper does not.
        best = None if self._linear else self._booster.attr("best_iteration")
        self._trees = (0, 0 if best is None else int(best) + 1)
        self.gives = "number"
        if self._objective in _PROBABILITIES and not isinstance(model, xgboost.XGBRegressor):
            self._classifies(range(max(2, self._outputs)))

    def scores(self, x: Any) -> Any:
        margins = self._objective == "multi:softmax"
        if self._linear:
            found = self._from_matrix(x, output_margin=margins)
        else:
            found = self._booster.inplace_predict(
                x,
                iteration_range=self._trees,
                predict_type="margin" if margins else "value",
                missing=self._missing,
                validate_features=False,
            )
        if self.gives == "number":
            return found
        if found.ndim == 2 and self._outputs == 1:
            return found[:, :0]  # Several labels at once: its columns are not classes.
        return softmax(found, axis=1) if margins else by_class(found)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._linear or self._outputs > 2 or self._objective.startswith(_LINKED):
            return None
        used = self._booster[: self._trees[1]] if self._trees[1] else self._booster
        if not tree_shap_is_quick((tree.count("leaf=") for tree in used.get_dump()), step_cost=1.3):
            return None
        table = self._from_matrix(x, pred_contribs=True)
        return Contributions.of_booster(table, self._outputs, classifies=bool(self.classes))

    def _from_matrix(self, x: Any, **options: bool) -> Any:
        types = self._booster.feature_types if isinstance(x, np.ndarray) else None
        matrix = xgboost.DMatrix(
            x, missing=self._missing, feature_types=types, enable_categorical=True
        )
        return self._booster.predict(
            matrix, iteration_range=self._trees, validate_features=False, **options
        )


def columns_of(model: Any, where: str) -> list[Column]:
    """Named by position where the model has no names."""
    booster = _booster_of(model)
    names = booster.feature_names or range(booster.num_features())
    types = booster.feature_types or ()
    columns = [Column(name, "number") for name in names]
    if "c" not in types:
        return columns
    stored = _stored_categories(booster)
    for i in (i for i, kind in enumerate(types) if kind == "c"):
        if stored:
            columns[i] = _label_column(names[i], stored[i], where)
        elif booster.feature_names:
            raise InputError(
                f"{where}: the model does not record the categories of {names[i]!r}, only their "
                "codes. Train it on a DataFrame with XGBoost 3.1 or later, or wrap it in a "
                "`model.function` that restores the categories."
            )
    return columns


def _stored_categories(booster: Any) -> Any:
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    return trees.get("gbtree", trees)["model"].get("cats", {}).get("enc")


@cache
def _stores_whole_labels() -> bool:
    """XGBoost 3.2 takes a label's length in letters for its length in bytes, and 3.4 does not."""
    rows = xgboost.DMatrix(pd.DataFrame({"a": pd.Categorical(["é"])}), [0], enable_categorical=True)
    return len(_stored_categories(xgboost.train({}, rows, 1))[0]["values"]) == len("é".encode())


def _label_column(name: Hashable, stored: dict[str, Any], where: str) -> Column:
    if "offsets" not in stored:
        return Column(name, "label", tuple(stored["values"]), "category", refuses_unseen=True)
    spans = list(pairwise(stored["offsets"]))
    data = bytes(value % 256 for value in stored["values"])
    if data.isascii() or _stores_whole_labels():
        levels = tuple(data[start:end].decode(errors="replace") for start, end in spans)
        return Column(name, "label", levels, "category", refuses_unseen=True)
    return _CutColumn.of(name, data, spans, where)


@dataclass(frozen=True)
class _CutColumn(Column):
    """Labels beyond ASCII, of which XGBoost 3.2 stores one byte for each character.

    So the end of the list is lost. The last levels are told by their length and by what is left
    of them, and `trained` holds made-up levels that XGBoost stores in just the same way.
    """

    remains: tuple[bytes, ...] = ()
    """What is left of each of the last levels."""
    where: str = ""

    @classmethod
    def of(cls, name: Hashable, data: bytes, spans: list[tuple[int, int]], where: str) -> Self:
        text = data.decode(errors="ignore")
        broken = data[len(text.encode()) :]
        endings = (b"", b"\xa0", b"\x80", b"\xa0\x80", b"\x80\x80", b"\x90\x80\x80")
        mended = next(filter(None, ((broken + x).decode(errors="ignore") for x in endings)), "")
        filled = text + mended + "".join(chr(0xF0000 + i % 0xFFFE) for i in range(len(data)))
        remains = tuple(
            text[start:].encode() + broken if start <= len(text) else b""
            for start, end in spans
            if end > len(text)
        )
        levels = tuple(filled[start:end] for start, end in spans)
        return cls(
            name, "label", levels, "category", refuses_unseen=True, remains=remains, where=where
        )

    def as_input(self) -> ModelInput:
        return ModelInput(str(self.name), "label")

    def positions(self, levels: Sequence[str]) -> list[int | None]:
        found = super().positions(levels)
        trained = self.trained or ()
        lost = [
            (position, remains, len(trained[position]))
            for position, remains in enumerate(self.remains, len(trained) - len(self.remains))
        ]
        for position, remains, length in lost:
            fitting = [
                i
                for i, level in enumerate(levels)
                if found[i] is None and len(level) == length and level.encode().startswith(remains)
            ]
            twins = sum(other[1:] == (remains, length) for other in lost)
            if fitting and len(fitting) * twins > 1:
                raise InputError(
                    f"{self.where}: XGBoost cuts short categories that are not ASCII, and those of "
                    f"{self.name!r} can no longer be told apart. Wrap the model in a "
                    "`model.function` that restores them in the order of training."
                )
            if fitting:
                found[fitting[0]] = position
        return found
