"""Fairness audits from a YAML file, a table and a model; or one analysis at a time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.api import Report, audit
    from auditor.standalone.functions import (
        find_proxies,
        information_value,
        outcomes_by_group,
        partial_dependence,
        shap_by_group,
    )

__all__ = [
    "InputError",
    "Report",
    "audit",
    "find_proxies",
    "information_value",
    "outcomes_by_group",
    "partial_dependence",
    "shap_by_group",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `auditor --help` loads no heavy library.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "api" if name in ("Report", "audit") else "standalone.functions"
    return getattr(import_module(f"auditor.{module}"), name)


def __dir__() -> list[str]:
    return __all__
