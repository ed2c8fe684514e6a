"""Turns a function's arguments into the table and the config of an audit."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.analyses.context import Context
from auditor.errors import InputError, suggest
from auditor.pipeline.open_inputs import prepare
from auditor.pipeline.run import scanned
from auditor.pipeline.stages import Stages

# A message about a config key is about the argument of the same name.
_CONFIG_KEY = re.compile(r"^config, (?:[^:\n]*\.)?([^.:\n]+):", re.M)
_SETTING = re.compile(r"`(?:model|data)\.(favourable|better|threshold|types)\b")


class Arguments:
    """The columns of X, and those that are given beside it, as one table. None is changed."""

    def __init__(self, X: object = None) -> None:
        self.table = pd.DataFrame() if X is None else _as_frame(X, "X")
        self.features = [str(name) for name in self.table.columns]
        self._index = X.index if isinstance(X, pd.DataFrame) else None
        self._protected: dict[str, dict[str, Any]] = {}

    def column(self, given: object, argument: str) -> str:
        """The name in the table of a column that is given by its values, or by its name in X."""
        if isinstance(given, str):
            return self._named(given, argument)
        frame = self._beside(given, argument)
        if frame.shape[1] != 1:
            raise InputError(f"{argument}: one column is expected, not {frame.shape[1]}.")
        name = argument
        while name in self.table:
            name += "_"
        self.table[name] = frame.iloc[:, 0]
        return name

    def protect(self, groups: object, reference: object) -> None:
        """`groups` is one or more columns, or their names in X."""
        given = [groups] if isinstance(groups, str) else groups
        if isinstance(given, list) and given and all(self._is_name(name) for name in given):
            names = [self._named(name, "groups") for name in given]
        elif (
            isinstance(given, list)
            and given
            and all(np.ndim(each) == 1 and hasattr(each, "name") for each in given)
        ):
            names = [self._attribute(*next(self._beside(each, "groups").items())) for each in given]
        elif isinstance(groups, str):
            names = [self._named(groups, "groups")]
        else:
            names = [self._attribute(*each) for each in self._beside(groups, "groups").items()]
        if not isinstance(reference, Mapping):
            if reference is not None and len(names) > 1:
                raise InputError("reference: with several attributes, give {attribute: group}.")
            reference = {names[0]: reference}
        for name in reference.keys() - set(names):
            raise InputError(f"reference: {name!r} is no attribute. {suggest(str(name), names)}")
        self._protected = {name: {"reference": reference.get(name)} for name in names}

    @contextmanager
    def context(
        self,
        data: Mapping[str, object],
        model: object = None,
        *,
        needs_bins: bool = False,
        **config: object,
    ) -> Iterator[Context]:
        config |= {"data": {"features": self.features, **data}, "protected": self._protected}
        config["model"] = config.pop("using", {})
        try:
            inputs = prepare(config, data=self.table, model=model)
            with scanned(inputs, Stages()) as context:
                yield replace(context, needs_bins=needs_bins)
        except InputError as error:
            message = _SETTING.sub(r"`\1", _CONFIG_KEY.sub(r"\1:", str(error)))
            raise InputError(message) from error.__cause__

    def _is_name(self, name: object) -> bool:
        return isinstance(name, str) and name in self.table

    def _named(self, name: str, argument: str) -> str:
        if name not in self.table:
            choices = suggest(name, self.features)
            raise InputError(f"{argument}: X has no column {name!r}. {choices}")
        self.features = [feature for feature in self.features if feature != name]
        return name

    def _attribute(self, name: object, values: pd.Series) -> str:
        if str(name) not in self.table:
            self.table[str(name)] = values
        elif not self.table[str(name)].astype(object).equals(values.astype(object)):
            raise InputError(f"groups: X has a column {name!r} with other values. Rename one.")
        return str(name)

    def _beside(self, given: object, argument: str) -> pd.DataFrame:
        """Rows are matched by position, unless two indexes say that the order differs."""
        frame = _as_frame(given, argument)
        if self.table.shape[1] and len(frame) != len(self.table):
            raise InputError(f"{argument}: {len(frame):,} rows, where {len(self.table):,} are due.")
        if isinstance(given, pd.Series | pd.DataFrame):
            own, first = given.index, given.index if self._index is None else self._index
            if not own.equals(first) and own.isin(first).all():
                raise InputError(
                    f"{argument}: its index has the first argument's labels in another "
                    "order. Match them by label with .loc, or by position with .to_numpy()."
                )
            self._index = first
        return frame


def _as_frame(given: Any, argument: str) -> pd.DataFrame:
    """A frame of our own, on a fresh index, that shares the data where it can."""
    if isinstance(given, pd.DataFrame):
        frame = given.rename(columns=str)
    elif isinstance(given, Mapping):
        frame = pd.DataFrame({str(k): _as_frame(v, argument).iloc[:, 0] for k, v in given.items()})
    elif hasattr(given, "columns") and hasattr(given, "__arrow_c_stream__"):
        frame = pa.table(given).to_pandas()
    elif isinstance(given, pd.Series | pd.Categorical) or np.ndim(given) == 1:
        name = getattr(given, "name", None)
        if not isinstance(given, pd.Series) and hasattr(given, "__arrow_c_stream__"):
            given = pa.chunked_array(given).to_pandas()
        frame = pd.DataFrame({argument if name in (None, "") else str(name): given})
    elif np.ndim(given) == 2:
        frame = pd.DataFrame(given).add_prefix("x" if argument == "X" else argument)
    else:
        raise InputError(
            f"{argument}: a table or a column is expected, not {type(given).__name__}."
        )
    return frame.reset_index(drop=True)
