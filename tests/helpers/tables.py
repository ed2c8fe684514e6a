"""Saving small tables, and reading them back as plain lists."""

import pandas as pd
import pytest

from auditor.config.data import Data
from auditor.data import open_table
from auditor.data.dataset import ColumnRequest
from auditor.errors import InputError


def save(frame, form, folder):
    if form == "frame":
        return frame
    path = folder / f"people.{form}"
    writers = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers[form](path, index=False)
    return path


def csv_table(folder, content, name="people.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cells(dataset, keys):
    """Each column as a list, None for missing. Also checks what every Dataset promises."""
    found, rows = {key: [] for key in keys}, 0
    for partition in dataset.partitions:
        frame = partition.read(list(keys))
        assert partition.first_row == rows
        assert frame.index.equals(pd.RangeIndex(len(frame)))
        rows += len(frame)
        for key in keys:
            if key in dataset.levels:
                assert tuple(frame[key].cat.categories) == dataset.levels[key]
            else:
                assert frame[key].dtype == "float64"
            found[key] += [None if pd.isna(value) else value for value in frame[key]]
    assert rows == dataset.rows
    return found


def _whole(source, kind, only, options):
    table = open_table(source, Data(**options))
    wanted = {
        name: ColumnRequest(table.find(name, "config"), kind) for name in only or table.columns
    }
    return table.read(wanted), wanted


def everything(source, kind="either", only=(), **options):
    return _whole(source, kind, only, options)[0]


def read(source, kind="either", only=(), **options):
    return cells(*_whole(source, kind, only, options))


def refusal(source, kind="either", only=(), **options):
    with pytest.raises(InputError) as caught:
        everything(source, kind, only, **options)
    return str(caught.value)
