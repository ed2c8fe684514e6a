"""LightGBM boosters and their scikit-learn wrappers."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.sparse import issparse
from scipy.special import expit

from auditor.arrays import Floats
from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, by_class, tree_shap_steps
from auditor.models.adapters.boosters import BoosterAdapter
from auditor.models.adapters.cover import TREES_READ, Trees
from auditor.models.base import ModelSettings
from auditor.models.columns import Column, plain_values

_PROBABILITIES = ("binary", "cross_entropy", "multiclass", "multiclassova")
# These put a link between the trees' sum and the number that they predict.
_LINKED = ("poisson", "gamma", "tweedie", "cross_entropy_lambda", "multiclassova")
_LOG_LINKED = ("poisson", "gamma", "tweedie")
# The two bits of a split's `decision_type` that say what was missing in training.
_GAPS, _NAN_GAPS = 0b1100, 0b1000


def load(path: Path, trust: bool) -> object:
    # As text, since LightGBM aborts the process on Windows line ends or a file cut short.
    text = path.read_text(encoding="utf-8-sig")
    if "\nend of parameters" not in text:
        raise ValueError("the file is cut short")
    return lightgbm.Booster(model_str=text)


def _booster_of(model: Any) -> Any:
    return model.booster_ if isinstance(model, lightgbm.LGBMModel) else model


def _entries(text: str, key: str) -> list[str]:
    """The values of a key in the model's text form, which is the only place that has some."""
    return re.findall(rf"^{key}=(.*)$", text, re.MULTILINE)


def _numbers(text: str, key: str) -> list[Floats]:
    """By tree."""
    return [np.array(entry.split(), np.float64) for entry in _entries(text, key)]


def adapter_for(model: Any, settings: ModelSettings) -> Adapter | None:
    adapter = LightGBMAdapter(model)
    return None if hasattr(model, "classes_") and not adapter.classes else adapter


class LightGBMAdapter(BoosterAdapter):
    """A Booster stops at its best iteration by itself, in scores and in SHAP."""

    def __init__(self, model: Any) -> None:
        self._booster = _booster_of(model)
        text = self._booster.model_to_string()
        self._objective = "".join(_entries(text, "objective")).partition(" ")[0]
        self._leaves = [int(count) for count in _entries(text, "num_leaves")]
        self._linear_leaves = "1" in _entries(text, "is_linear")
        self._outputs = self._booster.num_model_per_iteration()
        settings = model.get_params() if isinstance(model, lightgbm.LGBMModel) else {}
        self._options = {k: v for k, v in settings.items() if k.startswith("pred_early_stop")}
        self.gives = "number"
        if self._objective in _PROBABILITIES and not isinstance(model, lightgbm.LGBMRegressor):
            self._classifies(getattr(model, "classes_", range(max(2, self._outputs))))

    def scores(self, x: Any, offset: Floats | None = None) -> Any:
        if offset is None:
            found = self._booster.predict(x, **self._options)
        else:
            found = self._linked(self._booster.predict(x, raw_score=True) + offset)
        return found if self.gives == "number" else by_class(found)

    def _linked(self, margin: Floats) -> Floats:
        objective = _entries(self._booster.model_to_string(num_iteration=1), "objective")
        stated = "".join(objective)
        if self._objective in ("binary", "cross_entropy"):
            return expit(float(stated.partition("sigmoid:")[2] or 1) * margin)
        if self._objective == "cross_entropy_lambda":
            return np.logaddexp(0, margin)
        if self._objective in _LOG_LINKED:
            return np.exp(margin)
        return margin * np.abs(margin) if stated.endswith("sqrt") else margin

    def first_trees(self) -> Trees | None:
        rounds = max(1, min(TREES_READ, len(self._leaves)) // self._outputs)
        text = self._booster.model_to_string(num_iteration=rounds)
        counts = _numbers(text, "leaf_count")
        if not counts or not all(count.sum() for count in counts):
            return None
        columns = np.concatenate(_numbers(text, "split_feature")).astype(np.int64)
        kinds = np.concatenate(_numbers(text, "decision_type")).astype(np.int64)
        width = self._booster.num_feature()
        return Trees(
            counts,
            lambda x: self._booster.predict(x, num_iteration=rounds, pred_leaf=True),
            np.bincount(columns, minlength=width),
            np.isin(range(width), columns[kinds & _GAPS == _NAN_GAPS]),
        )

    def shows_an_offset(self) -> bool:
        """LightGBM adds the target's average to the first tree, and then notes no shrinkage.

        It skips that given an initial score, and where the average is zero: the root then has
        nothing to correct, or for two classes a weight of ½ × ½ a row.
        """
        text = self._booster.model_to_string(num_iteration=1)
        usual = (
            "boosting: gbdt",
            "boost_from_average: 1",
            "is_unbalance: 0",
            "scale_pos_weight: 1",
            "sigmoid: 1",
        )
        if self._objective not in ("binary", "regression", *_LOG_LINKED):
            return False
        if not all(f"[{setting}]" in text for setting in usual) or self._leaves[0] == 1:
            return False
        shrinkage, value, weight, count = (
            _numbers(text, key)[0]
            for key in ("shrinkage", "internal_value", "internal_weight", "internal_count")
        )
        if shrinkage[0] == 1:
            return False
        if self._objective == "binary":
            return bool(abs(weight[0] / count[0] - 0.25) > 0.005)
        return bool(abs(value[0]) > 0.02 * np.abs(_numbers(text, "leaf_value")[0]).mean())

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._linear_leaves or self._outputs > 2 or self._objective in _LINKED:
            return None
        steps = tree_shap_steps(self._leaves, step_cost=0.45)
        if steps is None:
            return None
        # To LightGBM an absent entry is a zero, so a dense copy means the same.
        table = self._booster.predict(x.toarray() if issparse(x) else x, pred_contrib=True)
        return Contributions.of_booster(table, self._outputs, steps, classifies=bool(self.classes))


def columns_of(model: Any, where: str) -> list[Column]:
    """Named by position where the model has no names."""
    booster = _booster_of(model)
    names = booster.feature_name()
    if names == [f"Column_{i}" for i in range(len(names))]:
        names = range(len(names))
    columns = [Column(name, "number") for name in names]
    if lists := booster.pandas_categorical:
        text = booster.model_to_string(num_iteration=1)
        places = _place_categories(lists, text)
        if places is None:
            raise InputError(
                f"{where}: LightGBM does not record which columns its lists of categories belong "
                "to, and here more than one reading fits. Wrap the model in a `model.function` "
                "that restores the `category` columns."
            )
        for i, levels in zip(places, lists, strict=True):
            columns[i] = Column(names[i], "label", plain_values(levels), "category")
    return columns


def _place_categories(lists: Sequence[Sequence[Any]], text: str) -> list[int] | None:
    """The column of each list of levels. Only their order is stored.

    They are usually the columns declared categorical. But an ordered category is stored as a
    number, and a number can be declared categorical: then only the range of its codes tells.
    """
    ranges = _entries(text, "feature_infos")[0].split()
    stated = re.search(r"^\[categorical_feature: ([\d,]+)\]$", text, re.MULTILINE)
    declared = {int(i) for i in stated[1].split(",")} if stated else set()
    declared |= {i for i, seen in enumerate(ranges) if seen[0] != "[" and seen != "none"}

    def is_declared(column: int, size: int) -> bool:
        codes = re.findall(r"-?\d+", ranges[column])
        return column in declared and all(int(code) < size for code in codes)

    def spans_the_codes(column: int, size: int) -> bool:
        return is_declared(column, size) or ranges[column] == f"[0:{size - 1}]"

    sizes, columns = [len(levels) for levels in lists], range(len(ranges))
    for fits in (is_declared, spans_the_codes):
        earliest = _first_fit(sizes, columns, fits)
        if earliest:
            latest = _first_fit(sizes[::-1], columns[::-1], fits)
            return earliest if earliest == latest[::-1] else None
    return None


def _first_fit(sizes: list[int], columns: range, fits: Callable[[int, int], bool]) -> list[int]:
    remaining = iter(columns)
    places = [next((i for i in remaining if fits(i, size)), -1) for size in sizes]
    return [] if -1 in places else places
