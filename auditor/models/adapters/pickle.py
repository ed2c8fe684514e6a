"""Pickles, plain or as joblib writes them. They may hold a model of any other format."""

from contextlib import suppress
from pathlib import Path

import joblib
from joblib.compressor import _COMPRESSORS

from auditor.models.formats.unread import named_form
from auditor.models.load import refuse_other_version


def load(path: Path, trust: bool) -> object:
    try:
        return joblib.load(path)
    except Exception as error:
        contents = _decompressed(path)
        if refusal := named_form(path, contents[:4096]):
            raise refusal from error
        refuse_other_version(path, contents)
        raise


def _decompressed(path: Path) -> bytes:
    contents = path.read_bytes()
    for compressor in _COMPRESSORS.values():
        if contents.startswith(compressor.prefix):
            with suppress(Exception), path.open("rb") as file:
                return compressor.decompressor_file(file).read()
    return contents
