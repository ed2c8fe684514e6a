"""A SHA-256 for every model: a file, a folder, a function's source file or a live object."""

import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import pandas as pd
from joblib.hashing import NumpyHasher

from auditor.hashing import sha256_of_files
from auditor.models.load import modules_beside


def sha256_of_path(path: Path) -> str:
    """A folder's covers its files in the order of their names, but not what Python caches there."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return sha256_of_files(f for f in files if f.is_file() and f.parent.name != "__pycache__")


def source_file(reference: str, folder: Path) -> Path | None:
    """Of a `module:function` that has been trusted and imported. A built-in has none."""
    with modules_beside(folder, trust=True):
        try:
            spec = find_spec(reference.partition(":")[0])
        except ValueError:  # A script or a notebook, imported as __main__.
            return None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def sha256_of_object(model: object) -> str:
    """Of its state, so the same in any process with the same versions of Python and libraries."""
    return _StateHasher().hash(model)


class _StateHasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash of a pickle, which would name a function, and not say what it does."""

    def __init__(self) -> None:
        super().__init__(hash_name="sha256")
        self._met: dict[int, object] = {}

    def save(self, thing: Any) -> None:
        if isinstance(thing, ModuleType):
            thing = thing.__name__
        elif isinstance(thing, MethodType):
            thing = (thing.__func__, thing.__self__)
        elif isinstance(thing, partial):
            thing = (thing.func, thing.args, thing.keywords)
        elif isinstance(thing, CodeType):
            thing = (thing.co_code, thing.co_consts, thing.co_names)
        elif isinstance(thing, frozenset):
            thing = set(thing)
        try:
            if isinstance(thing, FunctionType | type) and _is_the_users(thing):
                thing = self._contents(thing)
            elif isinstance(thing, pd.DataFrame | pd.Series):
                # Some models keep their training table, which is slow to pickle cell by cell.
                thing = (pd.util.hash_pandas_object(thing).to_numpy(), list(pd.DataFrame(thing)))
            super().save(thing)
        except Exception:
            # A lock, a connection or a handle: nothing of the model's own.
            super().save(type(thing).__qualname__)

    def _contents(self, thing: Any) -> Any:
        if id(thing) in self._met:
            return thing.__qualname__
        self._met[id(thing)] = thing
        if isinstance(thing, type):
            own = {name: x for name, x in vars(thing).items() if not name.startswith("__")}
            return thing.__qualname__, own, vars(thing).get("__call__"), thing.__bases__
        read = {x: thing.__globals__[x] for x in _names(thing.__code__) if x in thing.__globals__}
        enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, enclosed, read


def _names(code: CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _is_the_users(thing: Any) -> bool:
    """Python's and installed libraries' code goes by its name."""
    home = str(thing.__module__)
    file = getattr(sys.modules.get(home), "__file__", None) or ""
    installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return not (installed or home.partition(".")[0] in sys.stdlib_module_names)
