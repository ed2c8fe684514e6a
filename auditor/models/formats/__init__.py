"""Every form of model that auditor reads: one entry here, and one module in `adapters/`.

The entry tells a file or a live object apart without importing its library. The module offers

- for files, `load(path, trust)`, which returns the live object;
- for live objects, `columns_of(model, where)` and `adapter_for(model, settings)`, or
  `unwrapped(model)` if they only hold another object.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Format:
    name: str
    """In messages: "cannot load this ..."."""
    module: str
    starts: bytes | None = None
    """A pattern for the start of its files. A file's name says nothing about what loading does."""
    marker: str | None = None
    """The file by which a folder in this format is known."""
    objects: str | None = None
    """A pattern for the start of the full name of its live objects' classes."""
    library: str | None = None
    """As the report names it."""
    runs_code: bool = False
    """Loading any such file can run code. Where only some can, `load` decides by `trust`."""
    extra: str | None = None
    """What to install, as named in pyproject.toml."""
    requires: tuple[str, ...] = ()
    """The modules that the extra brings."""

    def support(self) -> Any:
        return import_module(f"auditor.models.adapters.{self.module}")


# A pickle, plain or as joblib compresses it: zlib, gzip, bz2, xz, lzma, lz4.
_PICKLE = rb"\x80|ccopy_reg\n|\x78[\x01\x5e\x9c\xda]|\x1f\x8b|BZh|\xfd7zXZ|\x5d\x00|\x04\x22M"
_WORKBOOK = rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types|_rels|docProps|xl/|mimetype)"

# The first that fits a file is taken.
FORMATS = (
    Format(
        "XGBoost model",
        "xgboost",
        starts=rb"\s*\{.*learner",
        objects=r"xgboost\.",
        library="XGBoost",
        extra="xgboost",
        requires=("xgboost",),
    ),
    Format(
        "LightGBM model",
        "lightgbm",
        starts=rb"\s*tree\s",
        objects=r"lightgbm\.",
        library="LightGBM",
        extra="lightgbm",
        requires=("lightgbm",),
    ),
    Format(
        "CatBoost model",
        "catboost",
        starts=rb'CBM1|\s*\{.*"(features_info|ctr_data)"',
        objects=r"catboost\.",
        library="CatBoost",
        extra="catboost",
        requires=("catboost",),
    ),
    Format("pickle or compressed file", "pickle", starts=_PICKLE, runs_code=True),
    Format(
        "ONNX model",
        "onnx",
        starts=rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]",
        objects=r"onnx.*\.(ModelProto|InferenceSession)$",
        library="ONNX",
        extra="onnx",
        requires=("onnx", "onnxruntime"),
    ),
    Format(
        "points table",
        "points",
        starts=_WORKBOOK + rb"|\xff\xfe|[^\x00{<]*?(?i:points?|score)",
        objects=r"pandas\.(.*\.)?DataFrame$",
        library="a points table",
    ),
    Format("skops file", "skops", starts=rb"PK\x03\x04"),
    Format(
        "MLflow model",
        "mlflow",
        marker="MLmodel",
        objects=r"mlflow\.pyfunc\.PyFuncModel$",
        extra="mlflow",
        requires=("mlflow",),
    ),
    Format(
        "optbinning scorecard",
        "optbinning",
        objects=r"optbinning\..*\.Scorecard$",
        library="optbinning",
        extra="optbinning",
        requires=("optbinning",),
    ),
    Format(
        "statsmodels result",
        "statsmodels",
        objects=r"statsmodels\..*Results",
        library="statsmodels",
    ),
)


def format_of_file(start: bytes) -> Format | None:
    return next((f for f in FORMATS if f.starts and re.match(f.starts, start, re.DOTALL)), None)


def format_of_class(kind: type) -> Format | None:
    """Of this very class: a user's subclass may predict differently."""
    name = f"{kind.__module__}.{kind.__name__}"
    return next((f for f in FORMATS if f.objects and re.match(f.objects, name)), None)


def support_for(model: object) -> Any | None:
    """The module that offers `columns_of` and `adapter_for` for this model or its base class."""
    form = next(filter(None, map(format_of_class, type(model).__mro__)), None)
    return form.support() if form else None
