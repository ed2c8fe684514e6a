"""manifest.json: the checksums of what a run read and wrote."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from auditor.errors import InputError
from auditor.hashing import sha256_of_bytes, sha256_of_files
from auditor.schema.report import ReportData

MANIFEST = "manifest.json"
REPORT = "report.json"
CAUTION = (
    "Checksums show that a file has changed, not who made it: whoever can alter a file can alter "
    "the manifest too. Keep the manifest's own checksum elsewhere, or sign it."
)

FileState = Literal["unchanged", "changed", "missing"]
# Names come back from disk, and files are removed by them: none may lead out of the folder.
OutputName = Annotated[str, Field(pattern=r"^[^./\\:][^/\\:]*(/[^./\\:][^/\\:]*)*$")]


class Input(BaseModel):
    path: str | None
    sha256: str | None
    """`path` is None for what was passed from Python and not as a file."""
    parts: list[str] = []
    """The files of a folder that the checksum is of, if not all."""


class Signed(BaseModel):
    """A signed copy of the PDF, filed after the run."""

    name: OutputName
    sha256: str
    time: str
    extends_report: bool
    """It begins with report.pdf's very bytes, as a digital signature leaves them."""
    manifest_before: str
    """The manifest's SHA-256 until then, which someone may have kept."""


class Manifest(BaseModel, extra="allow"):
    schema_version: Literal[1]
    caution: str
    time: str
    versions: dict[str, str | None]
    seed: int
    inputs: dict[str, Input]
    outputs: dict[OutputName, str]
    """SHA-256 by path within the folder."""
    signed: list[Signed] = []

    def as_bytes(self) -> bytes:
        return f"{self.model_dump_json(indent=2, exclude_defaults=True)}\n".encode()


def manifest_bytes(files: Mapping[str, bytes], report: ReportData) -> bytes:
    run = report.run
    manifest = Manifest(
        schema_version=1,
        caution=CAUTION,
        time=run.time,
        versions=run.versions,
        seed=report.config.seed,
        inputs={
            name: Input(
                path=run.paths.get(name), sha256=sha256, parts=run.data_parts * (name == "data")
            )
            for name, sha256 in run.hashes.items()
        },
        outputs={name: sha256_of_bytes(files[name]) for name in sorted(files)},
    )
    return manifest.as_bytes()


def read_json(path: Path, newest_version: int) -> dict[str, Any]:
    """One of auditor's own files, if this release can read its format."""
    try:
        contents = from_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except ValueError as error:
        raise InputError(f"{path}: is damaged, as it is not valid JSON ({error}).") from None
    version = contents.get("schema_version") if isinstance(contents, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: was not written by auditor, as it has no `schema_version`.")
    if version > newest_version:
        raise InputError(
            f"{path}: has schema version {version}, from a newer auditor; this release reads up to "
            f"version {newest_version}. Upgrade auditor."
        )
    return contents


def damaged(path: Path, error: ValidationError) -> InputError:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return InputError(f"{path}: is damaged at `{where}` ({first['msg'].lower()}).")


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate(read_json(folder / MANIFEST, newest_version=1))
    except ValidationError as error:
        raise damaged(folder / MANIFEST, error) from None


def file_state(path: Path, sha256: str | None) -> FileState:
    if not path.is_file():
        return "missing"
    return "unchanged" if sha256_of_files([path]) == sha256 else "changed"
