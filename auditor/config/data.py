"""The `data` block of a config."""

from typing import Literal, Self

from pydantic import model_validator

from auditor.config.yaml_reader import (
    Label,
    Labels,
    RelativePath,
    Section,
    SomeLabels,
    mistake,
)

Better = Literal["higher", "lower"]


class Outcome(Section):
    """What really happened."""

    column: Label
    favourable: SomeLabels | None = None
    """The label or labels that are good for the person."""
    better: Better | None = None
    """For a numeric outcome: the direction that is good for the person."""

    @model_validator(mode="after")
    def _says_what_is_good(self) -> Self:
        if (self.favourable is None) == (self.better is None):
            raise mistake(
                "give either `favourable` (the label that is good for the person) or, for a "
                "number, `better: higher` or `better: lower`."
            )
        return self


class Decision(Section):
    """What was decided."""

    column: Label
    favourable: SomeLabels
    """The label or labels that are good for the person."""


class Score(Section):
    """A recorded score."""

    column: Label
    better: Better
    """The direction that is good for the person."""
    threshold: float | None = None
    """The cut-off; the threshold itself is favourable."""


class Data(Section):
    path: RelativePath | None = None
    """CSV, TSV, Excel or Parquet; relative to this file."""
    sheet: Label | None = None
    """Which sheet, where a workbook has several with data."""
    encoding: str | None = None
    """The text encoding, where the file does not make it plain."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the file does not make it plain."""
    missing: Labels = ()
    """Further cell values that mean "missing", in any column."""
    outcome: Outcome | None = None
    decision: Decision | None = None
    score: Score | None = None
    features: Labels = ()
    """Default: the model's inputs."""
    categorical: Labels = ()
    """Features that are codes although they look like numbers."""
    count: Label | None = None
    """A column that says how many people each row stands for."""
    strata: Labels = ()
    """Also compare like with like, within each combination of these columns."""
