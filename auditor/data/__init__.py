"""CSV, Excel, Parquet and DataFrames, all read into the same typed columns."""

from pathlib import Path

import pandas as pd

from auditor.config.data import Data
from auditor.data.readers.base import Source, reading
from auditor.data.readers.csv import DelimitedText
from auditor.data.readers.dataframe import Frame
from auditor.data.readers.excel import WORKBOOK_MAGIC, Workbook
from auditor.data.readers.parquet import PARQUET_MAGIC, PARQUET_SUFFIXES, Parquet
from auditor.data.table import Table
from auditor.errors import InputError, suggest

__all__ = ["Table", "open_table"]


def open_table(source: Path | pd.DataFrame, settings: Data) -> Table:
    """Finds the header. The rows wait for `Table.read`."""
    if isinstance(source, pd.DataFrame):
        return Table(Frame(source), settings)
    with reading(source.name):
        return Table(_open_path(source, settings), settings)


def _open_path(path: Path, settings: Data) -> Source:
    if path.is_dir():
        return Parquet(path)
    if not path.exists():
        beside = sorted(file.name for file in path.parent.glob("*"))
        raise InputError(f"{path}: there is no such data file. {suggest(path.name, beside)}")
    if not path.is_file():
        raise InputError(f"{path}: the data is read more than once, so save it as a file first.")
    # The first bytes decide, since exports often call a CSV file .xls, or the reverse.
    with path.open("rb") as file:
        start = file.read(4)
    if start == PARQUET_MAGIC or path.suffix.lower() in PARQUET_SUFFIXES:
        return Parquet(path)
    if start in WORKBOOK_MAGIC:
        return Workbook(path, settings)
    return DelimitedText(path, settings)
