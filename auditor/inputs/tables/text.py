"""A file's bytes as text."""

import codecs
import gzip
import io
from pathlib import Path
from typing import IO, TextIO

from auditor.errors import InputError
from auditor.inputs.tables.cells import UNDECODABLE

_GZIP_MAGIC = b"\x1f\x8b"
_SAMPLE_BYTES = 1 << 20
_SAMPLES_SEARCHED = 64
# What Windows and Excel write, commonest first. A few accents fit several of them equally well.
_ENCODINGS = [
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "cp950", "cp1253", "cp1254"),
    *("cp1255", "cp1256", "cp1257", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
]
_MARK_UNDECODABLE = "auditor.mark"

# A bad byte matters only if it is in a column that the audit uses.
codecs.register_error(_MARK_UNDECODABLE, lambda error: (UNDECODABLE, error.end))


def _open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        zipped = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    return gzip.open(path) if zipped else path.open("rb")  # type: ignore[return-value]


def open_text(path: Path, encoding: str) -> TextIO:
    """Unzipped, decoded, and with one kind of line end."""
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    return io.TextIOWrapper(_open_bytes(path), codec, _MARK_UNDECODABLE)


def encoding_of(path: Path, given: str | None) -> str:
    if given:
        try:
            "".encode(given)
            return codecs.lookup(given).name.removesuffix("-sig")
        except (LookupError, ValueError):
            raise InputError(
                f"data.encoding: {given!r} is not a text encoding. "
                "Common ones are utf-8, utf-16, cp1252 and cp1250."
            ) from None
    sample = _telling_sample(path)
    as_utf8 = sample.decode(errors="ignore")
    wide = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    # Mostly sound UTF-8 is UTF-8 with a few bad bytes; any code page would garble all of it.
    if len(sample) - len(as_utf8.encode()) <= wide and not _is_wide(sample):
        return "utf-8"

    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not (best := matches.best()):
        raise InputError(
            f"{path.name} is not CSV, Excel or Parquet, or its text encoding is unusual. "
            "Save it as UTF-8, or set `data.encoding`."
        )
    fitting = {name for m in matches if m.chaos <= best.chaos for name in m.could_be_from_charset}
    return codecs.lookup("cp1252" if "cp1252" in fitting else best.encoding).name


def _is_wide(sample: bytes) -> bool:
    """UTF-16 has a zero byte beside each digit and separator."""
    return sample.count(0) > len(sample) // 8


def _telling_sample(path: Path) -> bytes:
    """The first lines that are not plain ASCII, since only they say anything about the encoding."""
    with _open_bytes(path) as file:
        for index in range(_SAMPLES_SEARCHED):
            sample = file.read(_SAMPLE_BYTES)
            if index == 0 and _is_wide(sample):
                return sample
            sample += file.readline(_SAMPLE_BYTES)
            if not sample.isascii():
                return b"\n".join(line for line in sample.splitlines() if not line.isascii())
    return b""
