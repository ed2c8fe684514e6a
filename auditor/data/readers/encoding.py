"""A file's bytes as text."""

import codecs
import gzip
import io
import re
from pathlib import Path
from typing import IO, TextIO

from auditor.data.typing.cells import UNDECODABLE
from auditor.errors import InputError

_GZIP_MAGIC = b"\x1f\x8b"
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
    with _open_bytes(path) as file:
        for index in range(_SAMPLES_SEARCHED):
            sample = file.read(_SAMPLE_BYTES)
            if index == 0 and _is_wide(sample):
                return sample
            sample += file.readline(_SAMPLE_BYTES)
            if not sample.isascii():
                words = dict.fromkeys(sample.translate(_WORD_BREAKS).split())
                return b" ".join(word for word in words if not word.isascii())
    return b""
