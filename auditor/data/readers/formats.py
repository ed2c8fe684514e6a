"""Which reader a file needs. Its first bytes decide, since exports often call a CSV file .xls."""

import re
import zipfile
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from auditor.config.rows import File
from auditor.data.readers.base import Source, reading
from auditor.data.readers.csv import DelimitedText
from auditor.data.readers.encoding import ZIP_MAGIC, open_bytes
from auditor.data.readers.excel import Workbook
from auditor.data.readers.json_lines import JsonLines
from auditor.data.readers.parquet import Parquet
from auditor.data.readers.parquet_folder import PARQUET_SUFFIXES
from auditor.data.readers.statistical import READERS, StatisticalFile
from auditor.errors import InputError
from auditor.hashing import portable_path

_TEXT = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES = {
    "Parquet": rb"PAR1(?![\t -~])",
    "Excel": rb"\xd0\xcf\x11\xe0",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0",
    "SPSS": rb"\$FL[23]",
    "JSON Lines": _TEXT + rb'\{\s*"',
    # These are only named.
    "JSON": _TEXT + rb"\[\s*[{\[]",
    "HTML": _TEXT
    + rb"(?i:<(?:!doctype html|!--|html|table|head|meta|body|div|style)|MIME-Version)",
    "XML": _TEXT + rb"<(?:\?xml|\w[^<>,;\t]*>\s*<)",
    "ARFF": rb"(?:\s*%[^\n]*\n)*\s*(?i:@relation\s)",
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "SQLite": rb"SQLite format 3\0",
    "DuckDB": rb".{8}DUCK\W",
    "Microsoft Access": rb".{4}Standard (?:Jet|ACE) DB",
    "Feather (Arrow IPC)": rb"ARROW1\0|FEA1\0|\xff\xff\xff\xff",
    "ORC": rb"ORC[\0-\x08\x0a\x0e-\x1f]",
    "Avro": rb"Obj\x01",
    "HDF5": rb"\x89HDF",
    "NumPy": rb"\x93NUMPY",
    "Python pickle": rb"\x80[\x02-\x05]",
    "R data (RDS, RData)": rb"RD[AX][23]\n|X\n\0\0\0",
    "MATLAB": rb"MATLAB \d\.\d MAT",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "7-Zip": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "tar": rb".{257}ustar",
    "zip": ZIP_MAGIC,
}
_ZIPPED_DOCUMENTS = {
    "Excel": ("xl/workbook.xml", "xl/workbook.bin", "content.xml"),
    "Word": ("word/document.xml",),
    "Apple Numbers": ("Index/Document.iwa",),
}


def open_file(path: Path, settings: File, expected: Collection[str] = ()) -> Source:
    """`expected` has the keys of columns that the config names, to tell the sheet and header by."""
    with reading(path.name):
        kind = "Parquet" if path.is_dir() else _format_of(path)
        if kind == "Parquet":
            return Parquet(path)
        if kind == "Excel":
            return Workbook(path, settings, expected)
        if kind == "JSON Lines":
            return JsonLines(path, settings)
        if kind in READERS:
            return StatisticalFile(path, kind, settings)
        if kind is None:
            return DelimitedText(path, settings, expected)
    raise InputError(
        f"{path.name} is in {kind} format, which auditor does not read. "
        "Save its table as CSV, Excel (.xlsx) or Parquet."
    )


def _format_of(path: Path) -> str | None:
    shown = portable_path(path, Path())
    if not path.exists():
        nearest = get_close_matches(path.name, [file.name for file in path.parent.glob("*")], 1)
        advice = f"Did you mean {nearest[0]!r}?" if nearest else "Check its name and folder."
        raise InputError(f"{shown}: there is no such data file. {advice}")
    if not path.is_file():
        raise InputError(f"{shown}: the data is read more than once, so save it as a file first.")
    with path.open("rb") as file:
        start = file.read(1000)
    if start.startswith(ZIP_MAGIC):
        if not zipfile.is_zipfile(path) and path.suffix.lower() != ".zip":
            return "Excel"
        with zipfile.ZipFile(path) as archive:
            members = {name.replace("\\", "/").lower() for name in archive.namelist()}
        for document, marks in _ZIPPED_DOCUMENTS.items():
            if members.intersection(map(str.lower, marks)):
                return document
    with open_bytes(path) as contents:
        unpacked = contents.read(1000)
    # Without its zeros and its mark, UTF-16 starts as any other text does.
    wide = unpacked.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = unpacked[2:].replace(b"\0", b"") if wide else unpacked
    kind = next((name for name, mark in _SIGNATURES.items() if re.match(mark, text, re.S)), None)
    if unpacked != start and kind in ("Parquet", "Excel", "zip", *READERS):
        raise InputError(f"{path.name} holds a compressed {kind} file. Unpack it first.")
    return kind or ("Parquet" if path.suffix.lower() in PARQUET_SUFFIXES else None)
