"""Files about single people: outside any report, whole or not at all, and for their owner only."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from auditor.errors import InputError
from auditor.storage.manifest import MANIFEST, REPORT
from auditor.storage.write import explained


def check_private(path: Path, suffix: str, overwrite: bool) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(
            f"--out: this is written as {suffix[1:].upper()}, so {path} must end in {suffix}."
        )
    with explained(path):
        for folder in path.resolve().parents:
            if (folder / REPORT).exists() and (folder / MANIFEST).exists():
                raise InputError(
                    f"--out: {path} is inside the report {folder.name}, which is made to be passed "
                    "around. This file is about single people, so choose a place outside it."
                )
        if path.is_dir():
            raise InputError(f"--out: {path} is a folder. Name a file.")
        if path.exists() and not overwrite:
            raise InputError(f"--out: {path} already exists. Add --overwrite to replace it.")


@contextmanager
def private_file(path: Path, overwrite: bool, inputs: Iterable[Path | None]) -> Iterator[BinaryIO]:
    """`inputs` are never replaced, even with `overwrite`."""
    target = path.resolve()
    if any(each and each.resolve() == target for each in inputs):
        raise InputError(f"--out: {path} is one of the audit's own inputs. Choose another file.")
    with explained(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, unfinished = mkstemp(prefix=f".{target.name}-", dir=target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
            check_private(path, path.suffix.lower(), overwrite)
            Path(unfinished).replace(target)
        finally:
            Path(unfinished).unlink(missing_ok=True)
