"""MLflow model folders. MLmodel says which file holds the model, and that file is read as any
other would be: by its content, and with trust if it needs it. Only other flavours need MLflow."""

import json
import os
from pathlib import Path
from typing import Any

import yaml

from auditor.errors import InputError
from auditor.models.load import ADD_TRUST, ModelWithSignature, load_path, modules_beside

# The key under which each flavour names its file.
_FILES = {
    "sklearn": "pickled_model",
    "xgboost": "data",
    "lightgbm": "data",
    "catboost": "data",
    "onnx": "data",
    "statsmodels": "data",
}
_NARROW = {"integer": "int32", "float": "float32"}


def load(path: Path, trust: bool) -> object:
    about = yaml.safe_load((path / "MLmodel").read_bytes())
    flavours = about["flavors"]
    known = next((name for name in _FILES if name in flavours), None)
    if known is None:
        return _load_python_function(path, list(flavours), trust)
    flavour = flavours[known]
    file = _within(path, flavour[_FILES[known]])
    if not file.is_file():
        raise InputError(f"{path}: MLmodel names {file.name}, which is not a file there.")
    with modules_beside(_within(path, flavour.get("code") or "code"), trust):
        return _signed(load_path(file, trust), about)


def _signed(model: object, about: dict[str, Any]) -> object:
    """An estimator that was fitted on an array has its columns' names only in the signature."""
    inputs = json.loads((about.get("signature") or {}).get("inputs") or "[]")
    names = tuple(each.get("name") for each in inputs if each["type"] != "tensor")
    return (
        ModelWithSignature(model, names)
        if names and all(isinstance(x, str) for x in names)
        else model
    )


def _within(folder: Path, name: str) -> Path:
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"{folder}: MLmodel names a file outside the folder, which its checksum would not "
            "cover. Copy the whole model into the folder."
        )
    return folder / name


def _load_python_function(path: Path, flavours: list[str], trust: bool) -> object:
    if not trust:
        raise InputError(
            f"{path}: this MLflow model ({', '.join(flavours)}) is loaded by running its code. "
            + ADD_TRUST
        )
    # An audit sends nothing anywhere.
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    import mlflow.pyfunc

    return mlflow.pyfunc.load_model(str(path.resolve()))


def unwrapped(model: Any) -> object:
    """The library's own model where there is one, since MLflow's `predict` gives only labels."""
    if model.metadata.flavors.keys() & _FILES.keys():
        raw = model.get_raw_model()
        return _signed(raw, model.metadata.to_dict()) if raw is not None else PythonFunction(model)
    return PythonFunction(model)


class PythonFunction:
    """With the names that its signature gives its columns."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._narrow: dict[str, str] = {}
        schema = model.metadata.get_input_schema()
        if schema is not None and schema.has_input_names() and not schema.is_tensor_spec():
            self.feature_names_in_ = schema.input_names()
            types = {each.name: getattr(each.type, "name", "") for each in schema.inputs}
            self._narrow = {name: _NARROW[kind] for name, kind in types.items() if kind in _NARROW}

    def predict(self, rows: Any) -> Any:
        """MLflow refuses 64 bits where its signature has 32, which text cannot tell apart."""
        casts = {
            name: dtype
            for name, dtype in self._narrow.items()
            if rows[name].dtype.kind in "if" and (dtype == "float32" or _fits_32_bits(rows[name]))
        }
        return self._model.predict(rows.astype(casts) if casts else rows)


def _fits_32_bits(numbers: Any) -> bool:
    return bool(numbers.notna().all() and ((numbers % 1 == 0) & (numbers.abs() < 2**31)).all())
