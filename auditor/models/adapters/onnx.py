"""ONNX graphs, run by onnxruntime. A graph is data, unless it reaches outside its own file."""

import os
import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pandas as pd

from auditor.arrays import Ints
from auditor.errors import InputError
from auditor.labels import as_label
from auditor.models.adapters.base import Adapter, by_class, class_labels
from auditor.models.base import ModelSettings
from auditor.models.columns import Column
from auditor.models.load import ADD_TRUST

# An audit sends nothing anywhere. onnxruntime reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # type: ignore[import-untyped]

_STANDARD_DOMAINS = {"", "ai.onnx", "ai.onnx.ml"}


def load(path: Path, trust: bool) -> object:
    model = onnx.load_model_from_string(path.read_bytes())
    parts = list(_parts(model))
    domains = {part.domain for part in parts if isinstance(part, onnx.NodeProto)}
    domains -= _STANDARD_DOMAINS | {function.domain for function in model.functions}
    if domains and not trust:
        raise InputError(
            f"{path}: the graph uses operators from outside the ONNX standard "
            f"({', '.join(sorted(domains))[:80]}), some of which load files or code. {ADD_TRUST}"
        )
    for part in parts:
        if isinstance(part, onnx.TensorProto) and part.data_location == part.EXTERNAL:
            _take_in(part, path)
    return model


def _parts(message: Any) -> Iterator[Any]:
    """Everything within it: subgraphs, functions and attributes can hold tensors and nodes too."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _parts(part)


def _take_in(tensor: Any, path: Path) -> None:
    """Weights in another file count only within an MLflow folder, whose checksum covers them."""
    folder = path.parent.resolve()
    places = [folder / entry.value for entry in tensor.external_data if entry.key == "location"]
    if not (folder / "MLmodel").is_file() or any(x.resolve().parent != folder for x in places):
        raise InputError(
            f"{path}: the graph takes data from another file, which its checksum would not cover "
            "and which could be any file. Save it as one file, with `save_as_external_data=False`."
        )
    onnx.external_data_helper.load_external_data_for_tensor(tensor, str(folder))
    tensor.data_location = tensor.DEFAULT
    del tensor.external_data[:]


def unwrapped(model: Any) -> Any:
    """The graph of a live session."""
    if not isinstance(model, onnxruntime.InferenceSession):
        return model
    if model._model_bytes:
        return onnx.load_model_from_string(model._model_bytes)
    return onnx.load(model._model_path)


def _inputs(model: Any, where: str) -> list[tuple[str, np.dtype[Any], int, int]]:
    """Each one's name, type, number of dimensions and number of columns."""
    weights = {tensor.name for tensor in model.graph.initializer}
    found = []
    for given in (given for given in model.graph.input if given.name not in weights):
        tensor = given.type.tensor_type
        sizes = [size.dim_value for size in tensor.shape.dim]
        if len(sizes) not in (1, 2) or sizes[0] > 1 or 0 in sizes[1:]:
            raise InputError(
                f"{where}: the graph's input {given.name!r} is not any number of rows by a fixed "
                "number of columns. Export it so, or feed it from a `model.function`."
            )
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        found.append((given.name, dtype, len(sizes), [*sizes, 1][1]))
    return found


def columns_of(model: Any, where: str) -> list[Column]:
    """An input for each column gives their names. Wider inputs are filled by position."""
    inputs = _inputs(model, where)
    named = all(width == 1 for *_, width in inputs)
    columns: list[Column] = []
    for name, dtype, _, width in inputs:
        for _ in range(width):
            key = name if named else len(columns)
            is_text = dtype.kind == "O"
            columns.append(
                _text_column(key, _levels(model, name)) if is_text else Column(key, "number")
            )
    return columns


def _levels(model: Any, name: str) -> tuple[str, ...]:
    """Those of every encoder that an input reaches. Nodes are stored in the order that they run."""
    reached, levels = {name}, []
    for node in model.graph.node:
        if not reached.isdisjoint(node.input):
            reached.update(node.output)
            lists = (
                x.strings for x in node.attribute if x.name in ("cats_strings", "keys_strings")
            )
            levels += [text.decode() for texts in lists for text in texts]
    return tuple(dict.fromkeys(levels))


def _text_column(key: str | int, levels: tuple[str, ...]) -> Column:
    """Text tensors have no blank, so converters keep what stood for one in training."""
    blank = next((text for text in ("", "nan", "None") if text in levels), "")
    return Column(key, "label", levels or None, missing=blank)


def adapter_for(model: Any, settings: ModelSettings) -> Adapter:
    return GraphAdapter(model, settings)


def _attributes(model: Any, *names: str) -> list[Any]:
    found = (x for node in model.graph.node for x in node.attribute if x.name in names)
    return [[*(text.decode() for text in x.strings), *x.ints] for x in found]


class GraphAdapter(Adapter):
    def __init__(self, model: Any, settings: ModelSettings) -> None:
        self._graph, self._where = model.SerializeToString(), settings.where
        self._inputs = _inputs(model, self._where)
        self._one_at_a_time = any(
            size.dim_value
            for x in model.graph.input[:1]
            for size in x.type.tensor_type.shape.dim[:1]
        )
        self._read_outputs(model, settings)

    @cached_property
    def _session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # Its messages may quote a cell.
        try:
            return onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
        except Exception as error:
            # Without the place in onnxruntime's own source that it begins with.
            reason = re.sub(r"\S+:\d+ .*?\) ", "", str(error).partition("\n")[0])[:300]
            raise InputError(
                f"{self._where}: onnxruntime cannot run this graph: {reason}"
            ) from error

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def _read_outputs(self, model: Any, settings: ModelSettings) -> None:
        types = {output.name: output.type for output in self._session.get_outputs()}
        numbers = [name for name, kind in types.items() if "float" in kind or "double" in kind]
        labels = [name for name in types if name not in numbers and name != "class_labels"]
        if len(numbers) > 1 or len(labels) > 1:
            raise InputError(
                f"{self._where}: the graph has several outputs ({', '.join(types)}). Return the "
                "one to audit from a `model.function`."
            )
        self._number, self._label = next(iter(numbers), None), next(iter(labels), None)
        stored = _attributes(model, "classlabels_strings", "classlabels_int64s", "classlabels_ints")
        classes = next(filter(None, reversed(stored)), None) or _constant_classes(model)
        self.gives = "number"
        if self._number is None:
            if classes:
                self.gives, self.classes = "labels", class_labels(classes)
            self._number = self._label
            return
        trial = self._trial()
        width = trial.shape[1]
        if self._label is None and width == 1:
            # Nothing says whether one number is a probability, so the config does.
            if settings.favourable and not settings.better:
                self._classifies((0, 1))
            return
        self._classifies(
            classes if classes and len(classes) == max(2, width) else range(max(2, width))
        )
        adds_up = width == 1 or np.allclose(trial.sum(axis=1), 1, atol=1e-3)
        if not (adds_up and (np.abs(trial - 0.5) <= 0.5 + 1e-5).all()):
            self.gives, self.cut = "margins" if width <= 2 else "labels", None
        if self._label is not None:
            self.cut = None  # Its label need not be the likeliest class.

    def _trial(self) -> Any:
        """Its numbers for made-up rows: nothing in a graph says whether they are probabilities."""
        lenient, graph = copy(self), onnx.load_model_from_string(self._graph)
        for node in graph.graph.node:
            for setting in (x for x in node.attribute if x.name == "zeros"):
                setting.i = 1  # An encoder then passes a level that it does not know.
        lenient._graph = graph.SerializeToString()
        made_up = {"O": [""] * 3, "f": [1, 1e3, -1e3]}
        kinds = (dtype.kind for _, dtype, _, width in self._inputs for _ in range(width))
        rows = pd.DataFrame(dict(enumerate(made_up.get(kind, [0, 1, 1]) for kind in kinds)))
        try:
            numbers = lenient.prepare(rows)[0]
        except Exception as error:
            raise InputError(
                f"{self._where}: the graph fails on made-up rows, so what it gives is unknown. "
                "Run it in a `model.function`."
            ) from error
        return numbers[np.isfinite(numbers).all(axis=1)]

    def _tensor(self, cells: pd.DataFrame, dtype: np.dtype[Any]) -> Any:
        if dtype.kind == "O":
            codes, levels = pd.factorize(cells.to_numpy(object).ravel())
            return np.array([*map(as_label, levels), ""], object)[codes].reshape(cells.shape)
        numbers = cells.to_numpy(np.float64)
        if dtype.kind != "f" and (numbers != np.round(numbers)).any():
            raise ValueError("a blank or a fraction where the graph takes whole numbers")
        return numbers.astype(dtype)

    def prepare(self, x: Any) -> tuple[Any, Any]:
        """One run gives both the numbers and the labels."""
        feeds, start = {}, 0
        for name, dtype, dimensions, width in self._inputs:
            tensor = self._tensor(x.iloc[:, start : start + width], dtype)
            feeds[name], start = tensor if dimensions == 2 else tensor[:, 0], start + width
        wanted = [self._number, self._label or self._number]
        step = 1 if self._one_at_a_time else len(x)
        runs = [
            self._session.run(wanted, {name: rows[i : i + step] for name, rows in feeds.items()})
            for i in range(0, len(x), step)
        ]
        numbers = np.concatenate([self._matrix(run[0]) for run in runs]).reshape(len(x), -1)
        return numbers, np.concatenate([np.ravel(run[1]) for run in runs]) if self._label else None

    def _matrix(self, output: Any) -> Any:
        if not isinstance(output, list):
            return output
        # ZipMap gives a dict a row, in an order of its own.
        keys = {as_label(key): key for key in output[0]}
        order = [keys[label] for label in self.classes or keys]
        return np.array([[row[key] for key in order] for row in output], np.float32)

    def scores(self, x: Any) -> Any:
        if self.gives == "number":
            return x[0]
        if self.gives == "labels":
            return np.eye(len(self.classes))[self.choose(x, x[0])]
        if x[0].shape[1] > 1:
            return x[0]
        return np.column_stack([-x[0], x[0]]) if self.gives == "margins" else by_class(x[0][:, 0])

    def choose(self, x: Any, scores: Any) -> Ints:
        if x[1] is None:
            return super().choose(x, scores)
        codes, labels = pd.factorize(x[1])
        return np.array([self.classes.index(label) for label in class_labels(labels)])[codes]


def _constant_classes(model: Any) -> list[Any] | None:
    """Where no operator lists them, skl2onnx looks the label up in a constant."""
    for tensor in model.graph.initializer:
        if tensor.name == "classes":
            return onnx.numpy_helper.to_array(tensor).ravel().tolist()
    return None
