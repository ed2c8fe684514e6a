"""Reads a model from its file or module. What can run code loads only when it is trusted."""

import codecs
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from auditor.config.model import ModelSource
from auditor.errors import InputError, suggest
from auditor.models.adapters import skops_allowlist
from auditor.models.adapters.boosters import BOOSTING_LIBRARIES

_SAFE_FORMATS = "skops, or XGBoost's, LightGBM's or CatBoost's own format"
_ZLIB_STARTS = (b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")
# A pickle, plain or as joblib compresses it: zlib, gzip, bz2, xz, lzma, lz4.
_PICKLE_STARTS = (
    b"\x80",
    *_ZLIB_STARTS,
    b"\x1f\x8b",
    b"BZh",
    b"\xfd7zXZ",
    b"\x5d\x00",
    b"\x04\x22M",
)


@dataclass(frozen=True)
class Saved:
    """A model that another version of scikit-learn saved."""

    model: object
    version: str


def load_model(source: ModelSource, folder: Path, *, trust: bool) -> object:
    """The model of `source.path` or `source.function`, for `adapt`. `folder` is the config's."""
    if source.function is not None:
        return _load_function(source.function, folder, trust)
    assert source.path is not None
    path = source.path
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        siblings = path.parent.glob("*") if isinstance(error, FileNotFoundError) else None
        hint = f" {suggest(path.name, sorted(x.name for x in siblings))}" if siblings else ""
        raise InputError(f"{path}: cannot read the model: {error.strerror}.{hint}") from error
    form, load = _recognise(start, path, trust)
    with (
        _failures_named(f"{path}: cannot load this {form}"),
        _modules_beside(folder, trust),
        warnings.catch_warnings(record=True) as caught,
    ):
        # scikit-learn tells of a version mismatch only by a warning.
        warnings.simplefilter("always")
        model = load(path)
    versions = [getattr(note.message, "original_sklearn_version", None) for note in caught]
    return next((Saved(model, version) for version in versions if version), model)


def _recognise(start: bytes, path: Path, trust: bool) -> tuple[str, Callable[[Path], object]]:
    """By content: a name says nothing about what loading a file would do."""
    text = start.removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith(b"PK\x03\x04"):
        return "skops file", lambda file: _load_skops(file, trust)
    if start.startswith(b"CBM1"):
        return "CatBoost model", lambda file: _load_catboost(file, "cbm")
    if text.startswith(b"{") and b"learner" in text:
        return "XGBoost model", _load_xgboost
    if text.startswith(b"{") and (b'"features_info"' in text or b'"ctr_data"' in text):
        return "CatBoost model", lambda file: _load_catboost(file, "json")
    if text.split()[:1] == [b"tree"]:
        return "LightGBM model", _load_lightgbm
    if not start.startswith((*_PICKLE_STARTS, b"ccopy_reg\n")):
        raise InputError(
            f"{path}: this is not a model file that auditor reads. Save the model with "
            f"{_SAFE_FORMATS} (`save_model`), or wrap it in a `model.function`."
        )
    if not trust:
        raise InputError(
            f"{path}: this is a pickle or a compressed file, and loading it can run any code. If "
            f"you trust where it came from, add --trust-model. Or save it with {_SAFE_FORMATS}."
        )
    return "pickle", import_module("joblib").load


def _load_xgboost(path: Path) -> object:
    import xgboost

    # From bytes, since XGBoost would choose its parser by the file's extension.
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    return xgboost.Booster(model_file=bytearray(content))


def _load_lightgbm(path: Path) -> object:
    import lightgbm

    # As text, since LightGBM aborts the process on Windows line ends or a file cut short.
    text = path.read_text(encoding="utf-8-sig")
    if "\nend of parameters" not in text:
        raise ValueError("the file is cut short")
    return lightgbm.Booster(model_str=text)


def _load_catboost(path: Path, form: str) -> object:
    import catboost

    return catboost.CatBoost().load_model(str(path), format=form)


def _load_skops(path: Path, trust: bool) -> object:
    import skops.io

    listed = skops.io.get_untrusted_types(file=path)
    if not trust and (unknown := sorted(set(listed) - skops_allowlist.ALLOWED)):
        raise InputError(
            f"{path}: the model holds {', '.join(unknown[:5])}, which is not on the list of what "
            "is known to be harmless. If you trust where it came from, add --trust-model."
        )
    return skops.io.load(path, trusted=listed)


def _load_function(reference: str, folder: Path, trust: bool) -> object:
    if not trust:
        raise InputError(
            f"`model.function` would run the code in {reference!r}. If you trust it, add "
            "--trust-model."
        )
    module, _, name = reference.partition(":")
    failure = f"`model.function`: cannot import {module!r}, looking first in {folder}"
    with _failures_named(failure), _modules_beside(folder, trust):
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
        if library in BOOSTING_LIBRARIES:
            advice = f"Install it with: pip install 'fairness-auditor[{library}]'"
        elif library in sys.modules:
            advice = f"The model may have been saved with another version of {library}."
        raise InputError(f"{failure}: the module {error.name} is missing. {advice}") from error
    except (Exception, SystemExit) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"{failure}: {type(error).__name__}: {reason}") from error


@contextmanager
def _modules_beside(folder: Path, trust: bool) -> Iterator[None]:
    """Lets trusted code import from the config's folder.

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
