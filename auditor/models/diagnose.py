"""Says why a model could not score a table. Libraries' own messages quote people's cells."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from auditor.data.typing.identifiers import identifying, look_personal
from auditor.errors import InputError

Unseen = Callable[[str, Sequence[str]], list[str]]


def explain_failure(
    error: BaseException,
    attempt: Callable[[pd.DataFrame], Any],
    frame: pd.DataFrame,
    unseen: Unseen,
) -> str:
    """Find the cause by trial: start from a harmless row, and spoil one cell at a time."""

    if isinstance(error, SystemExit):
        return f"the model ended the program{_place(error)}. It must return a result for each row."

    def fails(row: pd.DataFrame) -> bool:
        try:
            attempt(row)
        except (Exception, SystemExit):
            return True
        return False

    harmless = pd.DataFrame({name: _harmless_cell(frame[name], unseen) for name in frame})
    suspects = [suspect for name in frame for suspect in _suspects(frame[name], unseen)]
    if not fails(harmless):
        for cell, cause in suspects:
            row = harmless.copy()
            row[cell.name] = cell.array
            if fails(row):
                return cause
    else:
        # A column may hold nothing but suspects, and then no row is harmless.
        for name in harmless:
            for _, cause in _suspects(harmless[name], unseen):
                return cause
    return _describe(error, frame)


def _unseen_rows(values: pd.Series, unseen: Unseen) -> pd.Series:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return pd.Series(False, values.index)
    return values.isin(unseen(values.name, list(values.cat.categories)))


def _infinite(values: pd.Series) -> pd.Series:
    is_float = values.dtype.kind == "f"
    return values.isin([np.inf, -np.inf]) if is_float else pd.Series(False, values.index)


def _harmless_cell(values: pd.Series, unseen: Unseen) -> pd.Series:
    odd = values.isna() | _infinite(values) | _unseen_rows(values, unseen)
    return values.iloc[[odd.argmin()]].reset_index(drop=True)


def _suspects(values: pd.Series, unseen: Unseen) -> Iterator[tuple[pd.Series, str]]:
    """One cell of each kind that models refuse, and what to say if it is the cause."""
    column = f"the column {values.name!r}"
    if len(cell := values[_unseen_rows(values, unseen)][:1]):
        level = "a level" if _is_personal(values, cell.iloc[0]) else f"the level {cell.iloc[0]!r}"
        yield (
            cell,
            f"{column} holds {level}, which the model was not trained on and "
            "refuses. Correct its spelling, or leave those rows out of the table. If it was a "
            "blank in training, list it under `data.missing` (from a typed source, blank it).",
        )
    if len(cell := values[values.isna()][:1]):
        yield (
            cell,
            f"{column} has missing values, which the model refuses. Fill them as was done in "
            "training, or leave those rows out of the table.",
        )
    if len(cell := values[_infinite(values)][:1]):
        yield cell, f"{column} has infinite values, which the model refuses. Correct those rows."


def _is_personal(values: pd.Series, level: str) -> bool:
    rows = values.value_counts()
    hidden = identifying(str(values.name), list(rows.index), rows.to_numpy())
    return bool(hidden[rows.index.get_loc(level)] or look_personal([level])[0])


def _place(error: BaseException) -> str:
    places = traceback.extract_tb(error.__traceback__)
    foreign = [
        place for place in places if Path(__file__).parent not in Path(place.filename).parents
    ]
    return f" in {Path(foreign[0].filename).name}, line {foreign[0].lineno}" if foreign else ""


def _describe(error: BaseException, frame: pd.DataFrame) -> str:
    advice = "Call the model on the table yourself to see its message, which may quote a cell."
    if isinstance(error, KeyError | AttributeError):
        advice = f"It is given only these columns: {', '.join(frame)}. {advice}"
    return f"the model raised {type(error).__name__}{_place(error)}. {advice}"


def require_finite(score: Any, frame: pd.DataFrame, names: Sequence[str], where: str) -> None:
    unusable = ~np.isfinite(score)
    if not unusable.any():
        return
    gaps = [repr(name) for name in names if frame[name][unusable].isna().any()]
    hint = f" Those rows have missing values in {', '.join(gaps)}." if gaps else ""
    raise InputError(
        f"{where}: the model's score is missing or infinite for some rows.{hint} "
        "Make the model score them, or leave them out of the table."
    )
