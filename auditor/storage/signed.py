"""Files a signed copy of the PDF in a report's folder, under its manifest."""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from auditor.errors import InputError
from auditor.hashing import sha256_of_bytes
from auditor.storage.manifest import MANIFEST, Signed, read_manifest
from auditor.storage.verify import check_folder
from auditor.storage.write import locked, replace_file

PDF = "report.pdf"
# A reader looks for the header in a file's first kilobyte.
HEADER_WITHIN = 1024


def file_signed(folder: Path, source: Path) -> Signed:
    """No signature is checked. From here on, `verify` shows if the copy changes or goes."""
    found = check_folder(folder, {})
    found.refuse_faults()
    folder = found.folder
    try:
        contents = source.read_bytes()
    except OSError as error:
        raise InputError(f"{source}: cannot be read ({error.strerror}).") from None
    if b"%PDF-" not in contents[:HEADER_WITHIN]:
        raise InputError(f"{source}: is not a PDF. Give the signed copy of {PDF}, or its scan.")
    with locked(folder):
        manifest, sha256 = read_manifest(folder), sha256_of_bytes(contents)
        if PDF not in manifest.outputs:
            raise InputError(
                f"{folder}: has no {PDF} to have been signed. `auditor render` draws it."
            )
        if sha256 == manifest.outputs[PDF]:
            raise InputError(f"{source}: is {PDF} as it was written, so it bears no signature.")
        if same := next((each for each in manifest.signed if each.sha256 == sha256), None):
            return same
        names = (f"report.signed{f'-{n}' if n > 1 else ''}.pdf" for n in count(1))
        signed = Signed(
            name=next(name for name in names if _is_free(folder / name, source)),
            sha256=sha256,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            extends_report=contents.startswith((folder / PDF).read_bytes()),
            manifest_before=sha256_of_bytes((folder / MANIFEST).read_bytes()),
        )
        replace_file(folder / signed.name, contents)
        manifest.signed.append(signed)
        replace_file(folder / MANIFEST, manifest.as_bytes())
    return signed


def _is_free(path: Path, source: Path) -> bool:
    return not path.is_symlink() and (not path.exists() or path.samefile(source))
