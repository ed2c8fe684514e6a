"""SAS, Stata and SPSS files as tables, through pyreadstat."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from auditor.config.rows import File
from auditor.data.readers.base import Batch, Source, reading
from auditor.data.readers.dataframe import Frame
from auditor.data.typing.cells import tidy
from auditor.errors import InputError
from auditor.schema.notes import Note

_FIRST_ROWS = 2**18
# In the `attrs` of a stored column that is read as value labels, for a model that takes the codes.
CODES_OF_LABELS = "codes of value labels"

READERS = {
    "SAS": "read_sas7bdat",
    "SAS transport": "read_xport",
    "Stata": "read_dta",
    "SPSS": "read_sav",
}


class StatisticalFile(Source):
    fits_in_memory = False

    def __init__(self, path: Path, kind: str, settings: File) -> None:
        try:
            import pyreadstat
        except ImportError:
            raise InputError(
                f"{path.name} is in {kind} format, which needs pyreadstat. "
                "Install it with: pip install 'fairness-auditor[stats]'"
            ) from None
        self.name, self._encoding = path.name, settings.encoding
        self.watch([path])
        self._read = getattr(pyreadstat, READERS[kind])
        self._faults = pyreadstat.ReadstatError, pyreadstat.PyreadstatError
        with reading(f"{self.name}, as {kind},", *self._faults):
            _, about = self._read(path, metadataonly=True, encoding=self._encoding)
        self._stored: list[str] = about.column_names
        self._labels = about.variable_value_labels if settings.value_labels else {}
        self._types: dict[str, pd.Series] = {}
        self.header = [tidy(name) for name in self._stored]

    def _frames(self, columns: Sequence[str], most_rows: int) -> Iterator[pd.DataFrame]:
        from pyreadstat import read_file_in_chunks

        with reading(self.name, *self._faults):
            for frame, _ in read_file_in_chunks(
                self._read, self.files[0], most_rows, usecols=list(columns), encoding=self._encoding
            ):
                yield frame

    def batches(self, names: Sequence[str], most_rows: int) -> Iterator[Batch]:
        columns = [self._stored[self.header.index(name)] for name in names]
        # A number with a label for a code or two, such as 99 for "refused", stays a number.
        labelled = [column for column in columns if column in self._labels]
        for frame in self._frames(labelled, most_rows) if labelled else ():
            labelled = [c for c in labelled if frame[c].dropna().isin(list(self._labels[c])).all()]
        for frame in self._frames(columns or self._stored[:1], most_rows):
            for column in labelled:
                frame[column] = frame[column].map(self._labels[column]).astype("string")
            rows = Frame(frame.infer_objects())
            self._types |= {name: rows.stored(name).iloc[:0].copy() for name in names}
            for column in labelled:
                codes = {label: code for code, label in self._labels[column].items()}
                is_numeric = not any(isinstance(code, str) for code in codes.values())
                if is_numeric and len(codes) == len(self._labels[column]):
                    self._types[tidy(column)].attrs[CODES_OF_LABELS] = codes
            yield from rows.batches(names, most_rows)
        self.notes = [Note("value_labels_read", tidy(column)) for column in labelled]

    def stored(self, name: str) -> pd.Series | None:
        if name not in self._types:
            next(self.batches([name], _FIRST_ROWS), None)
        return self._types.get(name)
