"""Finds the module for a boosting library, without importing the libraries that are not in use."""

from importlib import import_module
from typing import Any

BOOSTING_LIBRARIES = ("xgboost", "lightgbm", "catboost")


def booster_support(model: object) -> Any | None:
    """The module that offers `columns_of` and `adapter_for` for this model or its base class."""
    for base in type(model).__mro__:
        library = base.__module__.partition(".")[0]
        if library in BOOSTING_LIBRARIES:
            return import_module(f"auditor.models.adapters.{library}")
    return None
