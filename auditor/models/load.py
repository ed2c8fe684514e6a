"""Reads a model from its file, folder or module. What can run code loads only when trusted."""

import codecs
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from importlib.metadata import version
from pathlib import Path
from typing import Any

from auditor.config.model import ModelSource
from auditor.errors import InputError, suggest
from auditor.models.formats import FORMATS, Format, format_of_file
from auditor.models.formats.unread import unread_file

ADD_TRUST = "If you trust where it came from, add --trust-model."
_BYTES_TO_RECOGNISE = 4096
# How a pickle and a skops file both note it, in every estimator.
_SAVED_WITH = re.compile(rb"_sklearn_version.{1,200}?(\d+\.\d+\.\d+)", re.DOTALL)


@dataclass(frozen=True)
class Saved:
    """A model that another version of scikit-learn saved."""

    model: object
    version: str


@dataclass(frozen=True)
class ModelWithSignature:
    """A model with the names, in order, that a signature beside it gives its columns."""

    model: object
    names: tuple[str, ...]


def other_version(saved_with: str) -> str:
    return (
        f"the model was saved by scikit-learn {saved_with}, and {version('scikit-learn')} is "
        "installed, which may score it differently. Install its own version with: "
        f"pip install scikit-learn=={saved_with} ."
    )


def refuse_other_version(path: Path, contents: bytes) -> None:
    """For a file that failed to load: the version is then the likely cause, whatever the error."""
    noted = _SAVED_WITH.search(contents)
    if noted and noted[1].decode() != version("scikit-learn"):
        raise InputError(f"{path}: {other_version(noted[1].decode())} Under this one it fails.")


def load_model(source: ModelSource, folder: Path, *, trust: bool) -> object:
    """The model of `source.path` or `source.function`, for `adapt`. `folder` is the config's."""
    with warnings.catch_warnings(record=True) as caught, modules_beside(folder, trust):
        # scikit-learn tells of a version mismatch only by a warning.
        warnings.simplefilter("always")
        if source.function is not None:
            model = _load_function(source.function, folder, trust)
        else:
            assert source.path is not None
            model = load_path(source.path, trust)
    versions = [getattr(note.message, "original_sklearn_version", None) for note in caught]
    return next((Saved(model, saved_with) for saved_with in versions if saved_with), model)


def load_path(path: Path, trust: bool) -> object:
    form = _recognise(path)
    if form.runs_code and not trust:
        raise InputError(
            f"{path}: this is a {form.name}, and loading it can run any code. {ADD_TRUST} Or save "
            "it with skops, as ONNX, or in XGBoost's, LightGBM's or CatBoost's own format."
        )
    with _failures_named(f"{path}: cannot load this {form.name}"):
        return form.support().load(path, trust)


def _recognise(path: Path) -> Format:
    if path.is_dir():
        start = b""
        form = next((f for f in FORMATS if f.marker and (path / f.marker).is_file()), None)
    else:
        try:
            with path.open("rb") as file:
                start = file.read(_BYTES_TO_RECOGNISE).removeprefix(codecs.BOM_UTF8)
        except OSError as error:
            siblings = path.parent.glob("*") if isinstance(error, FileNotFoundError) else None
            hint = f" {suggest(path.name, sorted(x.name for x in siblings))}" if siblings else ""
            raise InputError(f"{path}: cannot read the model: {error.strerror}.{hint}") from error
        form = format_of_file(start)
    if form is None:
        raise unread_file(path, start)
    return form


def _load_function(reference: str, folder: Path, trust: bool) -> object:
    if not trust:
        raise InputError(
            f"`model.function` would run the code in {reference!r}. If you trust it, add "
            "--trust-model."
        )
    module, _, name = reference.partition(":")
    with _failures_named(f"`model.function`: cannot import {module!r}, looking first in {folder}"):
        found: Any = import_module(module)
    for part in name.split("."):
        if not hasattr(found, part):
            public = [choice for choice in dir(found) if not choice.startswith("_")]
            raise InputError(f"`model.function`: {module} has no {name!r}. {suggest(part, public)}")
        found = getattr(found, part)
    return found


@contextmanager
def _failures_named(failure: str) -> Iterator[None]:
    """Loading runs other people's parsers and code, which may raise anything."""
    try:
        yield
    except InputError:
        raise
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        advice = "Install it, or put it beside the config."
        if extra := next((form.extra for form in FORMATS if library in form.requires), None):
            advice = f"Install it with: pip install 'fairness-auditor[{extra}]'"
        elif library in sys.modules:
            advice = f"The model may have been saved with another version of {library}."
        raise InputError(f"{failure}: the module {error.name} is missing. {advice}") from error
    except (Exception, SystemExit) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"{failure}: {type(error).__name__}: {reason}") from error


@contextmanager
def modules_beside(folder: Path, trust: bool) -> Iterator[None]:
    """Lets trusted code import from a folder.

    Its modules are forgotten afterwards, so that the next audit's `model.py` is its own.
    """
    if not trust:
        yield
        return
    folder, before = folder.resolve(), set(sys.modules)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            top = folder / name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file == top.with_suffix(".py") or file.is_relative_to(top):
                del sys.modules[name]
