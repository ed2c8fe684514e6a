"""Checks a report's folder, and the inputs of its run, against its manifest."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from auditor.errors import InputError
from auditor.hashing import sha256_of_files
from auditor.storage.locate import places_of
from auditor.storage.manifest import (
    MANIFEST,
    FileState,
    Input,
    Manifest,
    Signed,
    file_state,
    read_manifest,
)
from auditor.storage.read import folder_of, read_report


@dataclass(frozen=True)
class CheckedFile:
    name: str
    path: Path
    state: FileState
    is_required: bool = True
    """Inputs move on after a review. That is no fault, unless they are asked about."""


@dataclass(frozen=True)
class Verification:
    folder: Path
    outputs: list[CheckedFile]
    inputs: list[CheckedFile]
    unlisted: list[str]
    """Files among the outputs that are no part of the report."""
    signed: list[Signed]
    """These are among the outputs."""
    manifest_sha256: str

    def refuse_faults(self) -> None:
        faults = [f"{each.name} is {each.state}" for each in self.outputs if _is_fault(each)]
        faults += [
            f"the {each.name} ({each.path}) is {each.state}"
            for each in self.inputs
            if _is_fault(each)
        ]
        if faults:
            raise InputError(f"{self.folder} does not match its manifest: {'; '.join(faults)}.")


def _is_fault(checked: CheckedFile) -> bool:
    return checked.is_required and checked.state != "unchanged"


def check_folder(
    folder: Path, given: Mapping[str, Path | None], *, all_inputs: bool = False
) -> Verification:
    """`given` says where inputs are now. Those have to be unchanged, or with `all_inputs` all."""
    folder = folder_of(folder)
    manifest = read_manifest(folder)
    inputs = _check_inputs(folder, manifest, given, all_inputs)
    if all_inputs and _is_of_a_period(folder):
        # A log grows. Whether the period's rows are as they were is for the repeat to show.
        inputs = [
            replace(each, is_required=False)
            if (each.name, each.state) == ("data", "changed")
            else each
            for each in inputs
        ]
    for name in sorted({name for name in given if given[name]} - {each.name for each in inputs}):
        raise InputError(f"--{name}: the audit's {name} was not a file, so none can match it.")
    outputs = [
        CheckedFile(name, folder / name, file_state(folder / name, sha256))
        for name, sha256 in (
            manifest.outputs | {each.name: each.sha256 for each in manifest.signed}
        ).items()
    ]
    unlisted = _unlisted_files(folder, [each.name for each in outputs])
    return Verification(
        folder, outputs, inputs, unlisted, manifest.signed, sha256_of_files([folder / MANIFEST])
    )


def _is_of_a_period(folder: Path) -> bool:
    with suppress(InputError):
        return read_report(folder).data.period is not None
    return False


def _unlisted_files(folder: Path, outputs: list[str]) -> list[str]:
    """What else lies among the outputs. Other folders are their owner's business."""
    listed = {Path(name) for name in (MANIFEST, *outputs)}
    places = sorted({folder / name.parent for name in listed})
    found = [path for place in places for path in sorted(place.glob("[!.]*")) if path.is_file()]
    names = [path.relative_to(folder) for path in found]
    return [name.as_posix() for name in names if name not in listed]


def _check_inputs(
    folder: Path, manifest: Manifest, given: Mapping[str, Path | None], all_inputs: bool
) -> list[CheckedFile]:
    """Each input that was a file: at the path that is given, or else wherever it is found."""
    checked: list[CheckedFile] = []
    for name, recorded in manifest.inputs.items():
        if not (recorded.path and recorded.sha256):
            continue
        named = given.get(name)
        beside = [each.path.parent for each in checked]
        paths = [named] if named else places_of(recorded.path, folder, *beside)
        tried = []
        for path in {path.resolve(): path for path in paths or [Path(recorded.path)]}.values():
            state = _input_state(name, path, recorded)
            tried.append(CheckedFile(name, path, state, all_inputs or bool(named)))
            if state == "unchanged":
                break
        checked.append(tried[-1] if tried[-1].state == "unchanged" else tried[0])
    return checked


def _input_state(name: str, path: Path, recorded: Input) -> FileState:
    if not path.is_dir():
        return file_state(path, recorded.sha256)
    from auditor.data import checksum_of
    from auditor.models.formats.checksum import sha256_of_path

    with suppress(InputError):
        found = sha256_of_path(path) if name == "model" else checksum_of(path, recorded.parts)
        if found == recorded.sha256:
            return "unchanged"
    return "changed"
