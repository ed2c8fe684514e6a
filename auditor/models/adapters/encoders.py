"""Pipeline steps from optbinning, category_encoders and feature-engine: what each one records.

They need no adapter, since they follow scikit-learn's conventions. But they know the levels that
they were fitted on, and which column each of their outputs comes from.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from auditor.models.adapters.base import library_of
from auditor.models.columns import Column, plain_values

# Their steps that replace or drop columns one by one, under the same names.
_FEATURE_ENGINE = (
    "encoding",
    "discretisation",
    "imputation",
    "outliers",
    "transformation",
    "selection",
)


@dataclass(frozen=True)
class Step:
    needs: list[Column]
    """For each input: "either" where the step does not tell."""
    outputs: list[tuple[int, bool]] | None
    """For each output, its input and whether its values are untouched. None if unknown."""


def step_of(step: Any) -> Step | None:
    library = library_of(step)
    if library == "optbinning" and type(step).__name__ == "BinningProcess":
        return Step(binned_columns(step), [(i, False) for i in step.get_support(indices=True)])
    if library == "category_encoders" and hasattr(step, "feature_names_out_"):
        return _category_encoder(step)
    if library == "feature_engine" and type(step).__module__.split(".")[1] in _FEATURE_ENGINE:
        return _feature_engine(step)
    return None


def binned_columns(process: Any) -> list[Column]:
    columns = []
    for name, used in zip(process.variable_names, process.get_support(), strict=True):
        binning = process.get_binned_variable(name)
        if getattr(binning, "dtype", "numerical") == "numerical":
            columns.append(Column(str(name), "number", used=bool(used)))
        else:
            levels = _levels(level for levels in binning.splits for level in levels)
            codes = binning.special_codes if binning.special_codes is not None else ()
            groups = codes.values() if isinstance(codes, dict) else [codes]
            # One list of codes serves every column, so only those of the levels' kind apply.
            is_text = any(isinstance(level, str) for level in levels)
            special = _levels(
                code for group in groups for code in np.ravel(np.array(group, object))
            )
            levels += tuple(x for x in special if isinstance(x, str) == is_text and x not in levels)
            columns.append(Column(str(name), "label", levels, used=bool(used)))
    return columns


def _levels(levels: Iterable[Any]) -> tuple[Any, ...]:
    return plain_values(level for level in levels if not pd.isna(level))


def _needs(names: list[Hashable], levels: dict[Hashable, Any]) -> list[Column]:
    """Only text needs telling apart: 10 and 10.0 are one level to these steps."""
    known = {name: _levels(found) for name, found in levels.items()}
    return [
        Column(name, "label", known[name])
        if known.get(name) and all(isinstance(level, str) for level in known[name])
        else Column(name, "either")
        for name in names
    ]


def _category_encoder(step: Any) -> Step:
    names = list(step.feature_names_in_)
    inner = getattr(step, "base_n_encoder", step)
    ordinal = getattr(inner, "ordinal_encoder", None) or inner
    entries: Any = getattr(ordinal, "mapping", None)
    is_listed = isinstance(entries, list)
    levels = {x["col"]: pd.Series(x["mapping"]).index for x in entries} if is_listed else {}
    # One-hot and contrast encoders keep a table of each column's outputs.
    widened = {
        output: entry["col"]
        for entry in (inner.mapping if isinstance(getattr(inner, "mapping", 0), list) else ())
        if isinstance(entry["mapping"], pd.DataFrame)
        for output in entry["mapping"]
    }
    return Step(_needs(names, levels), _outputs(names, step.feature_names_out_, step.cols, widened))


def _feature_engine(step: Any) -> Step:
    names = list(step.feature_names_in_)
    kind = type(step).__name__
    changed = () if ".selection." in type(step).__module__ else getattr(step, "variables_", names)
    levels = getattr(step, "encoder_dict_", {})
    widened = {f"{name}_na": name for name in changed} if "Indicator" in kind else {}
    if kind == "OneHotEncoder":
        widened = {f"{name}_{level}": name for name in changed for level in levels[name]}
    if kind in ("OneHotEncoder", "RareLabelEncoder", "StringSimilarityEncoder"):
        levels = {}  # They keep only some of the levels that they saw.
    return Step(
        _needs(names, levels), _outputs(names, step.get_feature_names_out(), changed, widened)
    )


def _outputs(
    names: list[Hashable], outputs: Any, changed: Any, widened: dict[Any, Hashable]
) -> list[tuple[int, bool]] | None:
    sources = [widened.get(output, output) for output in np.asarray(outputs, object)]
    if not set(sources) <= set(names):
        return None
    return [(names.index(source), source not in changed) for source in sources]
