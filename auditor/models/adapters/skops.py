"""skops files. Without trust, only those that hold data and nothing that could be made to act.

A list of harmless types is not enough: a `partial`, a scorer or a stack of models calls whatever
its state names. So the file's nodes are checked before anything is built from them, and the built
objects are checked before any of their methods is called.
"""

import json
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import skops.io

from auditor.errors import InputError
from auditor.models.adapters import skops_allowlist as allowed
from auditor.models.formats.unread import unread_file
from auditor.models.load import ADD_TRUST, refuse_other_version


def load(path: Path, trust: bool) -> object:
    with ZipFile(path) as archive:
        if "schema.json" not in archive.namelist():
            raise unread_file(path)
        schema = archive.read("schema.json")
    try:
        if trust:
            return skops.io.load(path, trusted=skops.io.get_untrusted_types(file=path))
        return _load_data(path, json.loads(schema, object_hook=_without_distributions))
    except Exception:
        refuse_other_version(path, schema)
        raise


def _load_data(path: Path, schema: dict[str, Any]) -> object:
    """From a copy with this very schema, so that what is checked is what is built."""
    copy = BytesIO()
    with ZipFile(path) as archive, ZipFile(copy, "w") as written:
        for name in set(archive.namelist()):
            written.writestr(
                name, json.dumps(schema) if name == "schema.json" else archive.read(name)
            )
    listed = skops.io.get_untrusted_types(data=copy.getvalue())
    _refuse(path, _unsafe_nodes(schema, listed))
    model = skops.io.loads(copy.getvalue(), trusted=listed)
    _refuse(path, _unsafe_state(model))
    return model


def _without_distributions(node: dict[str, Any]) -> dict[str, Any]:
    """A random search keeps those that it drew from. Predicting does not need them, and SciPy
    builds one by executing text from its state."""
    if _name(node).startswith("scipy.stats._distn_infrastructure.rv_"):
        return {
            "__loader__": "JsonNode",
            "__module__": "builtins",
            "__class__": "str",
            "content": "null",
        }
    return node


def _refuse(path: Path, unsafe: Iterator[str]) -> None:
    if found := sorted(set(unsafe)):
        raise InputError(
            f"{path}: the model holds {', '.join(found[:5])}, which is not on the list of what is "
            f"known to be harmless. {ADD_TRUST}"
        )


def _name(node: dict[str, Any]) -> str:
    return f"{node.get('__module__')}.{node.get('__class__')}"


def _unsafe_nodes(schema: Any, beyond_skops_list: list[str]) -> Iterator[str]:
    """A node's loader says whether its name is imported, called or filled with state."""
    yield from set(beyond_skops_list) - allowed.NAMES
    seen: dict[Any, tuple[str, str]] = {}
    waiting = [schema]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        if not isinstance(node, dict):
            continue
        waiting += node.values()
        loader, name = node.get("__loader__"), _name(node)
        if not isinstance(loader, str) or loader == "CachedNode":
            continue
        if not allowed.may_load(loader, name, on_skops_list=name not in beyond_skops_list):
            yield name
        # skops puts the first node with an id in the place of every later one.
        if node.get("__id__") and seen.setdefault(node["__id__"], (loader, name)) != (loader, name):
            yield f"{name} under another object's id"
        if loader == "PartialNode" and not _checks_an_array(node["content"]):
            yield "functools.partial"


def _checks_an_array(parts: dict[str, Any]) -> bool:
    """The one `partial` of ordinary models: HistGradientBoosting's, with native categories."""
    function = parts["func"]
    return (function["__loader__"], _name(function)) == ("FunctionNode", allowed.ARRAY_CHECK)


def _unsafe_state(model: object) -> Iterator[str]:
    seen: dict[tuple[int, str], object] = {}
    waiting: list[tuple[Any, str]] = [(model, "")]
    while waiting:
        value, slot = waiting.pop()
        if (id(value), slot) in seen:
            continue
        seen[id(value), slot] = value
        if isinstance(value, np.ndarray):
            waiting += [(item, slot) for item in value.flat] if value.dtype.kind in "OUS" else []
        elif isinstance(value, list | tuple | set):
            waiting += [(item, slot) for item in value]
        elif isinstance(value, dict):
            waiting += [(item, slot) for item in (*value, *value.values())]
        elif not allowed.may_stand_in(slot, value):
            shown = value if isinstance(value, str) else getattr(value, "__name__", None)
            yield f"{str(shown or type(value).__name__)[:40]!r} as `{slot or 'the model'}`"
        if isinstance(value, partial):
            waiting += [(value.keywords, "keywords")]
            yield from ["functools.partial"] if value.args or vars(value) else []
        elif hasattr(value, "__dict__") and not allowed.is_named(value):
            state = vars(value)
            hidden = [key for key in state if key in allowed.METHODS and callable(state[key])]
            yield from (f"a replacement for the method `{key}`" for key in hidden)
            if isinstance(state.get("memory"), str):
                # A cache is of use only in fitting, which would read and write pickles there.
                state["memory"] = None
            waiting += [(item, str(key)) for key, item in state.items()]
