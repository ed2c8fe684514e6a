"""A file's bytes as text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, TextIO, cast

from auditor.data.typing.cells import UNDECODABLE
from auditor.errors import InputError

ZIP_MAGIC = b"PK\x03\x04"

_UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh91AY": bz2.open, b"\xfd7zXZ": lzma.open}
_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl")
_SAMPLE_BYTES = 1 << 20
_SAMPLES_SEARCHED = 64
_ENCODINGS = [
    *(f"cp{page}" for page in (932, 949, 950, *range(1250, 1258))),
    *("gb18030", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
]
# Accents and signs that stand among plain letters, as they do in Western European text.
_WESTERN = re.compile(
    r"(?!.*[^\0-~]{3}|[À-ÿ]{2}$)[¡¿]?[\0-~À-ÏÑ-Üß-ïñ-üœ€£§°ºª²½µ©®™´«»–—‘’“”„…•\xa0]*"
)
_NEARLY_ALL = 0.9
_WORD_BREAKS = bytes.maketrans(b',;"', b"   ")
_MARK_UNDECODABLE = "auditor.mark"

# A bad byte matters only if it is in a column that the audit uses.
codecs.register_error(_MARK_UNDECODABLE, lambda error: (UNDECODABLE, error.end))


def open_bytes(path: Path) -> IO[bytes]:
    """Unpacked, if it is compressed."""
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(ZIP_MAGIC):
        with zipfile.ZipFile(path) as archive:
            try:
                return archive.open(_only_table(path.name, archive.namelist()))
            except RuntimeError:
                raise InputError(
                    f"{path.name} has a password or an unusual compression. Unzip it first."
                ) from None
    unpack = next((call for magic, call in _UNPACKERS.items() if start.startswith(magic)), open)
    return cast(IO[bytes], unpack(path, "rb"))  # type: ignore[operator]


def _only_table(archive: str, members: list[str]) -> str:
    # macOS adds a hidden twin of each file.
    files = [m for m in members if not (m.endswith("/") or PurePosixPath(m).name.startswith("."))]
    tables = [name for name in files if name.lower().endswith(_TABLE_SUFFIXES)] or files
    if len(tables) != 1:
        raise InputError(
            f"{archive} is a zip archive of {len(files):,} files. Unzip it and name the table."
        )
    return tables[0]


def open_text(path: Path, encoding: str) -> TextIO:
    """Unpacked, decoded, and with one kind of line end."""
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    return io.TextIOWrapper(open_bytes(path), codec, _MARK_UNDECODABLE)


def utf8_blocks(path: Path, encoding: str, size: int) -> Iterator[bytes]:
    """The text of `open_text` in runs of whole lines. ASCII is passed on without decoding it."""
    decode = codecs.getincrementaldecoder("utf-8-sig" if encoding == "utf-8" else encoding)(
        _MARK_UNDECODABLE
    )
    rest = b""
    with open_bytes(path) as file:
        while block := file.read(size):
            if not (encoding == "utf-8" and block.isascii() and decode.getstate() == (b"", 0)):
                block = decode.decode(block).encode(errors="replace")
            # A carriage return at the very end may be half of a Windows line end.
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
            if end or len(rest) > max(size, _SAMPLES_SEARCHED * _SAMPLE_BYTES):
                yield _one_line_end(b"".join((rest, memoryview(block)[:end])))
                rest = b""
            rest += block[end:]
    if rest := rest + decode.decode(b"", final=True).encode():
        yield _one_line_end(rest + b"\n")


def _one_line_end(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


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
    if not _is_wide(sample):
        as_utf8 = sample.decode(errors="ignore")
        accents = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
        # Mostly sound UTF-8 is UTF-8 with a few bad bytes; any code page would garble all of it.
        if len(sample) - len(as_utf8.encode()) <= accents:
            return "utf-8"
        # A table has too few words for statistics to tell the commonest code page from its kin.
        words = sample.decode("cp1252", "replace").split(" ")
        if sum(bool(_WESTERN.fullmatch(word)) for word in words) >= _NEARLY_ALL * len(words):
            return "cp1252"

    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    best = matches.best()
    rivals = [
        m for m in matches if best and m.chaos <= best.chaos and m.coherence >= best.coherence
    ]
    # With no clear answer, the bytes are marked, and refused if the audit needs them.
    return codecs.lookup(rivals[0].encoding).name if len(rivals) == 1 else "utf-8"


def _is_wide(sample: bytes) -> bool:
    """UTF-16 has a zero byte beside each digit and separator."""
    marked = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return marked or sample.count(0) > len(sample) // 8


def _telling_sample(path: Path) -> bytes:
    """The first words that are not plain ASCII: only they say anything about the encoding."""
    with open_bytes(path) as file:
        for index in range(_SAMPLES_SEARCHED):
            sample = file.read(_SAMPLE_BYTES)
            if index == 0 and _is_wide(sample):
                return sample
            sample += file.readline(_SAMPLE_BYTES)
            if not sample.isascii():
                words = dict.fromkeys(sample.translate(_WORD_BREAKS).split())
                return b" ".join(word for word in words if not word.isascii())
    return b""
