"""The `model` block of a config."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from auditor.config.data import Better
from auditor.config.yaml_reader import (
    Labels,
    RelativePath,
    Section,
    SomeLabels,
    mistake,
)


class ModelSource(Section):
    path: RelativePath | None = None
    """The model's file or MLflow folder; relative to this file."""
    function: Annotated[str, Field(pattern=r"^[\w.]+:[\w.]+$")] | None = None
    """A Python callable as `module:function`. Needs --trust-model."""
    fit: Literal["score", "decision", "outcome"] | None = None
    """No model at hand: explain a stand-in fitted to this column."""
    favourable: SomeLabels | None = None
    """The model's favourable class. Default: the outcome's label, or else the decision's."""
    better: Better | None = None
    """For a model that gives a number. Default: the score's direction, or else the outcome's."""
    threshold: float | None = None
    """The cut-off, for a classifier on the favourable probability. Default: the model's own."""
    missing: Annotated[float, Field(allow_inf_nan=False)] | Literal["none"] | None = None
    """For a booster: the number that meant missing in training; 0 for a sparse matrix."""
    offset: str | None = None
    """The column that training added to the margin, such as the logarithm of exposure."""
    training: RelativePath | None = None
    """A table to train alternatives on. Default: a part of the audited rows."""
    keep: Labels = ()
    """Inputs that no alternative drops."""
    budget: Annotated[int, Field(ge=10_000)] = 5_000_000
    """About how many rows the explanations may have the model score. Lower it for a slow model."""

    @model_validator(mode="after")
    def _is_one_source(self) -> Self:
        if sum(source is not None for source in (self.path, self.function, self.fit)) > 1:
            raise mistake("give only one of `path`, `function` and `fit`.")
        if self.favourable and self.better:
            raise mistake("give `favourable` for a classifier or `better` for a number, not both.")
        if self.fit and (self.favourable or self.better or self.threshold is not None):
            raise mistake("a stand-in only explains; set labels and thresholds under `data`.")
        if self.fit and (self.missing is not None or self.offset):
            raise mistake("`missing` and `offset` are for your own model, not for a stand-in.")
        if self.fit and self.training:
            raise mistake("`training` is for your own model, not for a stand-in.")
        return self
