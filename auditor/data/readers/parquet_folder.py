"""Which files make up a Parquet table, and the columns that its folders' names hold."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from auditor.data.typing.cells import tidy
from auditor.errors import InputError

PARQUET_MAGIC = b"PAR1"
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")

_HIVE_MISSING = "__HIVE_DEFAULT_PARTITION__"
_TABLE_LOGS = {"Delta": "_delta_log", "Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie"}


def files_in(path: Path) -> list[Path]:
    """In natural order, so that part-2 comes before part-10."""
    files = list(_walk(path, path, {})) if path.is_dir() else [path]
    above = {folder for file in files for folder in file.resolve().parents} | {path.resolve()}
    for kind, log in _TABLE_LOGS.items():
        if any(any(folder.glob(log)) for folder in above):
            raise InputError(
                f"{path.name} is all or part of a table in {kind} format, whose files also hold "
                "deleted rows. Export its current rows as Parquet, to a folder outside it."
            )
    if not files:
        raise InputError(
            f"{path.name} is a folder with no Parquet files. Name the data file itself."
        )
    return sorted(files, key=lambda f: (re.sub(r"\d+", lambda n: n[0].zfill(20), f.as_posix()), f))


def _walk(folder: Path, root: Path, seen: dict[Path, Path]) -> Iterator[Path]:
    """Follows links. Nothing may be missed or met twice, since the rows would then be wrong."""
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "_")) and "=" not in entry.name:
            continue
        name = entry.relative_to(root)
        if not entry.exists():
            raise InputError(f"{root.name}: the link {name} leads nowhere. Mend or remove it.")
        if not (entry.is_dir() or _is_parquet(entry)):
            continue
        if (first := seen.setdefault(entry.resolve(), name)) != name:
            raise InputError(
                f"{root.name}: {first} and {name} lead to the same rows, which would count twice. "
                "Remove the link."
            )
        yield from _walk(entry, root, seen) if entry.is_dir() else [entry]


def _is_parquet(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in PARQUET_SUFFIXES:
        return path.is_file()
    with path.open("rb") as file:
        return file.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC


def folder_columns(file: Path) -> dict[str, str]:
    """Hive partitioning, as in year=2024/part-0.parquet."""
    pairs = (part.split("=", 1) for part in file.parts[:-1] if "=" in part)
    return {tidy(unquote(name)): "" if v == _HIVE_MISSING else unquote(v) for name, v in pairs}
