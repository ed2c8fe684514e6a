"""Scorecards as a table of points: a row for each feature's range or level, in CSV or Excel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from auditor.arrays import Floats, Ints
from auditor.config.data import Data
from auditor.data.readers.formats import open_file
from auditor.data.typing.cells import spelled
from auditor.errors import InputError
from auditor.labels import as_label, label_key
from auditor.models.adapters.base import Adapter, Contributions, additive
from auditor.models.adapters.points_bins import Bin, number_in, read_bin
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
_UNMATCHED, _OVERLAP = -1, -2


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


@dataclass(frozen=True)
class Characteristic:
    name: str
    bins: Sequence[Bin]
    where: str

    def column(self) -> Column:
        """Ranges suit numbers and banded text alike, so the cells decide. Levels are text."""
        if any(one.ranges for one in self.bins):
            return Column(self.name, "either")
        levels = [
            level for one in self.bins for level in one.levels if level != one.text or not one.takes
        ]
        if all(np.isfinite(number_in(x)) and not re.match(r"0\d", x) for x in levels):
            return Column(self.name, "either")
        return Column(self.name, "label", tuple(dict.fromkeys(levels)))

    def points(self, cells: pd.Series) -> Floats:
        codes, values = pd.factorize(cells)
        if values.dtype.kind in "fiu":
            found = self._of_numbers(np.asarray(values, np.float64))
        else:
            texts = [as_label(value) for value in values]
            found = self._of_texts(texts)
        found = np.where(found == _UNMATCHED, self._taking("other"), found)
        blank = self._taking("missing")
        found = np.append(found, blank if blank >= 0 else self._taking("other"))[codes]
        if (found == _OVERLAP).any():
            self._refuse("fall in two of its bins. Say which ends are included, as in [25, 35).")
        if (found[codes < 0] < 0).any():
            self._refuse("are blank. Add a row whose bin is `missing`.")
        if (found < 0).any():
            self._refuse("fall in none of its bins. Add their bins, or a row whose bin is `other`.")
        return np.array([one.points for one in self.bins])[found]

    def _refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.where}: in the points table's {self.name!r}, some cells {problem}")

    def _taking(self, word: str) -> int:
        return self._only([i for i, one in enumerate(self.bins) if word in one.takes])

    @staticmethod
    def _only(found: list[int]) -> int:
        return _OVERLAP if len(found) > 1 else found[0] if found else _UNMATCHED

    def _of_numbers(self, values: Floats) -> Ints:
        """A number that is listed by itself, such as a code, goes before any range."""
        listed = np.array([np.isin(values, [*map(number_in, one.levels)]) for one in self.bins])
        within = np.zeros_like(listed)
        for hits, one in zip(within, self.bins, strict=True):
            for span in one.ranges:
                hits |= span.holds(values)
        hits = np.where(listed.any(axis=0), listed, within)
        return np.select(
            [hits.sum(axis=0) > 1, hits.any(axis=0)], [_OVERLAP, hits.argmax(axis=0)], _UNMATCHED
        )

    def _of_texts(self, texts: list[str]) -> Ints:
        """As written, else ignoring case and stray spaces, else as the number that it spells."""
        whole: dict[str, list[int]] = {}
        exact: dict[str, list[int]] = {}
        alike: dict[str, list[int]] = {}
        for i, one in enumerate(self.bins):
            whole.setdefault(one.text, []).append(i)
            for level in one.levels:
                exact.setdefault(level, []).append(i)
            for key in set(map(label_key, one.levels)):
                alike.setdefault(key, []).append(i)
        found = np.array(
            [
                self._only(whole.get(x) or exact.get(x) or alike.get(label_key(x), []))
                for x in texts
            ],
            np.int64,
        )
        rest = np.flatnonzero(found == _UNMATCHED)
        truths = {"true": 1.0, "false": 0.0}
        found[rest] = self._of_numbers(
            np.array([truths.get(texts[i].casefold(), number_in(texts[i])) for i in rest])
        )
        return found

    def check_special(self, cells: pd.Series) -> None:
        """optbinning prints a `Special` bin without its codes, which would then fall in a range."""
        if self._taking("special") < 0 or not any(one.ranges for one in self.bins):
            return
        shares = pd.to_numeric(cells, errors="coerce").value_counts() / len(cells)
        edges = [
            x for one in self.bins for r in one.ranges for x in (r.low, r.high) if np.isfinite(x)
        ]
        for value in shares.index[shares >= 0.005]:
            alone = value < 0 and value % 1 == 0 and min(edges, default=0) > 0
            if alone or re.fullmatch(r"-9{2,}\d?|9{3,}\d?", as_label(float(value))):
                self._refuse(
                    f"are {value:.10g}, which may be a code of its `Special` bin. Write the codes "
                    "in place of that word, or delete its row if there are none."
                )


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
    bins: dict[str, list[Bin]] = {}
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
            feature.check_special(x[feature.name])
