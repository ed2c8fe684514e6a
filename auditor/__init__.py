"""Fairness audits from a YAML file, a table and a model."""

from typing import TYPE_CHECKING, Any

from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.api import Report, audit

__all__ = ["InputError", "Report", "audit"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `auditor --help` loads no heavy library.
    if name in __all__:
        from auditor import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
