"""Scorecards as a table of points: a row for each feature's range or level, in CSV or Excel."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from auditor.arrays import Floats
from auditor.config.data import Data
from auditor.data.readers.formats import open_file
from auditor.data.typing.cells import spelled
from auditor.errors import InputError
from auditor.labels import as_label, label_key
from auditor.models.adapters.base import Adapter, Contributions, additive
from auditor.models.adapters.points_bins import PointsBin, number_in, read_bin
from auditor.models.adapters.points_feature import Characteristic
from auditor.models.base import ModelSettings
from auditor.models.columns import Column
from auditor.models.formats.unread import named_form

_HEADINGS = {
    "feature": ("feature", "variable", "characteristic", "predictor", "column", "factor"),
    "bin": ("bin", "range", "level", "attribute", "value", "category", "band", "range or level"),
    "points": ("points", "score", "point"),
    "from": ("from", "lower", "min", "low"),
    "to": ("to", "upper", "max", "high", "under"),
}
_BASE = re.compile(r"\(?(base|basis|intercept|constant|const)[ _]?(points|score)?\)?")
_MOST_BINS = 10_000


def load(path: Path, trust: bool) -> object:
    with path.open("rb") as file:
        start = file.read(4096)
    if refusal := named_form(path, start):
        raise refusal
    table = _as_text(path)
    _read(table, str(path))
    return table


def _as_text(path: Path) -> pd.DataFrame:
    """By the readers of any table, but untyped: `None` and `missing` are bins here."""
    source = open_file(path, Data(), {name for names in _HEADINGS.values() for name in names})
    batches = source.batches(list(filter(None, source.header)), _MOST_BINS + 1)
    parts, rows = [], 0
    for batch in batches:
        if (rows := rows + batch.rows) > _MOST_BINS:
            raise InputError(f"{path}: a points table may have {_MOST_BINS:,} rows at most.")
        columns = ((name, *spelled(cells)) for name, cells in batch.columns.items())
        parts.append(pd.DataFrame({x: np.array([*texts, ""])[at] for x, texts, at in columns}))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def columns_of(model: Any, where: str) -> list[Column]:
    return [feature.column() for feature in _read(model, where)[0]]


def adapter_for(model: Any, settings: ModelSettings) -> Adapter:
    return PointsAdapter(*_read(model, settings.where))


def _heading(table: pd.DataFrame, role: str) -> list[pd.Series]:
    keys = {label_key(str(name).replace("_", " ")): name for name in table}
    return [table[keys[key]] for key in _HEADINGS[role] if key in keys]


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple) or np.ndim(cell):
        return "%,%".join(map(as_label, cell))
    return "" if pd.isna(cell) else as_label(cell).strip()


def _bin_texts(table: pd.DataFrame) -> list[str] | None:
    named, low, high = (_heading(table, role) for role in ("bin", "from", "to"))
    spans = []
    if low and high:
        ends = [(_text(a), _text(b)) for a, b in zip(low[0], high[0], strict=True)]
        # Where one bin starts as another ends, the shared number is the upper bin's.
        features = _heading(table, "feature")[0].map(lambda x: _text(x) or None).ffill()
        starts = set(zip(features, (a for a, _ in ends), strict=True))
        spans = [
            f"[{a};{b}{')' if a != b and (name, b) in starts else ']'}" if a or b else ""
            for name, (a, b) in zip(features, ends, strict=True)
        ]
    columns = [*([spans] if spans else []), *([*map(_text, column)] for column in named)]
    return [next(filter(None, row), "") for row in zip(*columns, strict=True)] if columns else None


def _read(table: pd.DataFrame, where: str) -> tuple[list[Characteristic], float]:
    """The characteristics, and the points that everybody gets."""
    features, points = _heading(table, "feature"), _heading(table, "points")
    texts = _bin_texts(table) if features else None
    if not points or texts is None:
        raise InputError(
            f"{where}: this is a table, and a table is a model only as a points table, with "
            "columns headed `feature`, `bin` and `points`."
        )
    bins: dict[str, list[PointsBin]] = {}
    base, name = 0.0, ""
    for row, (feature, text, given) in enumerate(
        zip(features[0], texts, points[0], strict=True), 1
    ):
        # A sheet often names a feature once, in a merged cell or a row of its own.
        name, worth = _text(feature) or name, number_in(_text(given))
        if not text and not _text(given):
            continue
        is_base = _BASE.fullmatch(label_key(name)) is not None
        if not np.isfinite(worth) or not (is_base or (name and text)):
            raise InputError(
                f"{where}: data row {row} of the points table needs a feature, a bin and a number "
                "of points. Points for everybody go in a row whose feature is `base`."
            )
        if is_base:
            base += worth
        else:
            bins.setdefault(name, []).append(read_bin(text, worth))
    if not bins:
        raise InputError(f"{where}: the points table has no bins.")
    return [Characteristic(name, found, where) for name, found in bins.items()], base


class PointsAdapter(Adapter):
    def __init__(self, features: list[Characteristic], base: float) -> None:
        self._features, self._base, self.gives = features, base, "number"

    def prepare(self, x: Any) -> Floats:
        return np.column_stack([feature.points(x[feature.name]) for feature in self._features])

    def scores(self, x: Any) -> Any:
        return self._base + x.sum(axis=1)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        return additive(x, background, self._base)

    def check_reading(self, x: Any) -> None:
        for feature in self._features:
            feature.check_reading(x[feature.name])
