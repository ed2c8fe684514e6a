"""statsmodels results, fitted with or without a formula. Columns go by name."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from auditor.errors import InputError
from auditor.models.adapters.base import Adapter, Contributions, Unstored, additive, by_class
from auditor.models.base import ModelSettings
from auditor.models.columns import Column, Feed, plain_values


def _is_a(thing: object, *names: str) -> bool:
    return any(base.__name__ in names for base in type(thing).__mro__)


def _terms(results: Any) -> tuple[list[Hashable], int | None]:
    """The columns of its design matrix, by position where it had no names, and the constant's."""
    model, data = results.model, results.model.data
    if data.xnames is None:  # `remove_data` takes the names too.
        return list(range(len(results.params))), data.const_idx
    names = list(data.xnames[: model.k_vars] if _is_a(model, "OrderedModel") else data.xnames)
    if model.exog is not None:
        # Some models list a further parameter here, such as the negative binomial's alpha.
        names = names[: model.exog.shape[1]]
    at = getattr(data, "const_idx", None)
    is_ones = at is not None and (model.exog is None or (model.exog[:, at] == 1).all())
    constant = int(at) if at is not None and is_ones else None
    return (names if _is_a(data, "PandasData") else list(range(len(names)))), constant


def columns_of(results: Any, where: str) -> list[Column]:
    model = results.model
    if _is_a(model, "TimeSeriesModel"):
        raise InputError(
            f"{where}: a statsmodels {type(model).__name__} does not score a table row by row. "
            "Score it in a `model.function`."
        )
    if not hasattr(model, "formula"):
        names, constant = _terms(results)
        return [Column(name, "number") for i, name in enumerate(names) if i != constant]
    terms = str(model.formula).partition("~")[2] or " ".join(model.data.xnames)
    frame = pd.DataFrame(model.data.frame)
    used = [x for x in frame if re.search(rf"(?<![\w.]){re.escape(str(x))}(?![\w(])", terms)]
    # A name that appears only within a longer, quoted one is not used.
    quoted = {x for _, x in re.findall(r"""Q\(\s*(["'])(.*?)\1\s*\)""", terms)}
    bare = re.sub(r"""(["']).*?\1""", "", terms)
    return [_column(frame[name]) for name in used if name in quoted or str(name) in bare]


def _column(trained: pd.Series) -> Column:
    if isinstance(trained.dtype, pd.CategoricalDtype):
        return Column(trained.name, "label", plain_values(trained.cat.categories))
    if pd.api.types.infer_dtype(trained) == "string":
        return Column(trained.name, "label", plain_values(trained.dropna().unique()))
    return Column(trained.name, "number" if trained.dtype.kind == "f" else "either")


def adapter_for(results: Any, settings: ModelSettings) -> Adapter:
    return ResultsAdapter(results, settings)


def _classes(model: Any) -> Sequence[Any]:
    if _is_a(model, "MultinomialModel"):
        return [_level(name) for name in model._ynames_map.values()]
    if _is_a(model, "OrderedModel"):
        return list(model.labels)
    if not (_is_a(model, "BinaryModel") or _is_a(getattr(model, "family", None), "Binomial")):
        return ()
    names = model.data.ynames if hasattr(model, "formula") else None
    if isinstance(names, list) and all(name.endswith("]") for name in names):
        # A formula makes two columns of a label, and the model is of the first.
        return [_level(name) for name in reversed(names)]
    return (0, 1)


def _level(name: Any) -> Any:
    within = re.fullmatch(r".*?\[(.*)\]", str(name))
    return within[1] if within else name


class ResultsAdapter(Adapter):
    def __init__(self, results: Any, settings: ModelSettings) -> None:
        self._results, self._model = results, results.model
        self._has_formula = hasattr(self._model, "formula")
        self._offset: Hashable | None = None
        self._names: list[Hashable] = []
        self.gives = "number"
        classes = _classes(self._model)
        if len(classes) > 2 or (classes and (settings.favourable or not settings.better)):
            self._classifies(classes)

    def fed(
        self, columns: list[Column], unstored: Unstored, where: str, *, named: bool
    ) -> tuple[Adapter, Feed]:
        replace(unstored, offset=None).refuse(where)
        # `remove_data` leaves None in the place of one that there was.
        kept = {x: getattr(self._model, x, 0) for x in ("offset", "exposure")}
        is_stripped = self._model.exog is None
        had = [x for x, value in kept.items() if np.any(value) or (is_stripped and value is None)]
        if had and unstored.offset is None:
            raise InputError(
                f"{where}: the model was fitted with an {had[0]}. Name the column that holds it as "
                "`model.offset` (for an exposure, its logarithm), or set `model.offset: none`."
            )
        self._names = [column.name for column in columns]
        self._offset = unstored.offset or None
        if self._offset and self._offset not in self._names:
            columns = [*columns, Column(self._offset, "number")]
        return self, Feed(columns, named=True)

    def _design(self, x: pd.DataFrame) -> Any:
        if self._has_formula:
            return x
        matrix, constant = x[self._names].to_numpy(np.float64), _terms(self._results)[1]
        return matrix if constant is None else np.insert(matrix, constant, 1, axis=1)

    def scores(self, x: Any) -> Any:
        offset = {"offset": x[self._offset].to_numpy(np.float64)} if self._offset else {}
        found = np.asarray(self._results.predict(self._design(x), **offset))
        return found if self.gives == "number" else by_class(found)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        """For a linear predictor; the caller finds out whether the link is the assumed one."""
        weights, (names, constant) = np.asarray(self._results.params), _terms(self._results)
        if self._has_formula or self._offset or weights.shape != (len(names),):
            return None
        intercept = 0.0 if constant is None else weights[constant]
        weights = weights if constant is None else np.delete(weights, constant)
        terms = (rows.to_numpy(np.float64) * weights for rows in (x, background))
        found = additive(next(terms), next(terms), intercept)
        return replace(found, method="linear", units="log-odds" if self.classes else "score")
