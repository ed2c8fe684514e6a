"""LightGBM boosters and their scikit-learn wrappers."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
from scipy.sparse import issparse

from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, by_class, tree_shap_is_quick
from auditor.models.columns import Column, plain_values

_PROBABILITIES = ("binary", "cross_entropy", "multiclass", "multiclassova")
# These put a link between the trees' sum and the number that they predict.
_LINKED = ("poisson", "gamma", "tweedie", "cross_entropy_lambda", "multiclassova")


def _booster_of(model: Any) -> Any:
    return model.booster_ if isinstance(model, lightgbm.LGBMModel) else model


def _entries(text: str, key: str) -> list[str]:
    """The values of a key in the model's text form, which is the only place that has some."""
    return re.findall(rf"^{key}=(.*)$", text, re.MULTILINE)


def adapter_for(model: Any) -> Adapter | None:
    adapter = LightGBMAdapter(model)
    return None if hasattr(model, "classes_") and not adapter.classes else adapter


class LightGBMAdapter(Adapter):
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

    def scores(self, x: Any) -> Any:
        found = self._booster.predict(x, **self._options)
        return found if self.gives == "number" else by_class(found)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._linear_leaves or self._outputs > 2 or self._objective in _LINKED:
            return None
        if not tree_shap_is_quick(self._leaves, step_cost=0.45):
            return None
        # To LightGBM an absent entry is a zero, so a dense copy means the same.
        table = self._booster.predict(x.toarray() if issparse(x) else x, pred_contrib=True)
        return Contributions.of_booster(table, self._outputs, classifies=bool(self.classes))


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
