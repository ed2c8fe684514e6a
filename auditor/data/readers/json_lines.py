"""JSON Lines as a table: one object on each line, with its keys as the columns."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from auditor.config.rows import File
from auditor.data.readers.base import Batch, Source, check_single_valued
from auditor.data.readers.encoding import encoding_of, open_text
from auditor.data.typing.cells import from_objects, tidy
from auditor.errors import InputError

ROWS_AT_ONCE = 20_000


class JsonLines(Source):
    fits_in_memory = False

    def __init__(self, path: Path, settings: File) -> None:
        self.name = path.name
        self.watch([path])
        self._encoding = encoding_of(path, settings.encoding or "utf-8")
        # Writers leave out a key that has no value, so one row is not enough.
        self._head = [record for _, record in islice(self._records(), ROWS_AT_ONCE)]
        self._keys = list(dict.fromkeys(key for record in self._head for key in record))
        self.header = [tidy(key) for key in self._keys]

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with open_text(self.files[0], self._encoding) as file:
            for number, line in enumerate(file, 1):
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = None
                if isinstance(record, dict):
                    yield number, record
                elif line.strip():
                    raise InputError(
                        f"{self.name}, line {number:,}: not a whole JSON object. auditor reads "
                        "JSON Lines, with one object on each line, and no other JSON."
                    )

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        keys = {name: self._keys[self.header.index(name)] for name in names}
        records = self._records()
        while run := list(islice(records, min(most_rows, ROWS_AT_ONCE))):
            values = {name: [record.get(key) for _, record in run] for name, key in keys.items()}
            yield Batch(len(run), {name: self._cells(name, v) for name, v in values.items()})

    def _cells(self, name: str, values: list[object]) -> pa.Array:
        kinds = set(map(type, values)) - {type(None)}
        if kinds & {list, dict}:
            check_single_valued(self.name, name, pa.list_(pa.null()))
        try:
            is_uniform = len(kinds) == 1 or kinds == {int, float}
            return pa.array(values) if is_uniform else from_objects(values)
        except (pa.ArrowInvalid, OverflowError):
            return from_objects(values)

    def stored(self, name: str) -> pd.Series:
        key = self._keys[self.header.index(name)]
        return pd.Series([record.get(key) for record in self._head]).iloc[:0]

    def locate(self, row: int) -> str:
        number, _ = next(islice(self._records(), row, None))
        return f"{self.name}, line {number:,}"
