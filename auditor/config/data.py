"""The `data` block of a config."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, WrapValidator, field_validator, model_validator

from auditor.config.bins import BinSettings
from auditor.config.rows import RowChoice
from auditor.config.yaml_reader import (
    Label,
    Labels,
    RelativePath,
    Section,
    SomeLabels,
    mistake,
)
from auditor.labels import find_label, label_key

MOST_STAGES = 12
MOST_CONTROLS = 40

Better = Literal["higher", "lower"]
_FOR_ALL: TypeAdapter[object] = TypeAdapter(Labels)
_BY_COLUMN: TypeAdapter[object] = TypeAdapter(dict[Label, Labels])


class Outcome(Section):
    """What really happened."""

    column: Label
    favourable: SomeLabels | None = None
    """The label or labels that are good for the person."""
    unfavourable: Labels = ()
    """The other labels. Needed only where auditor asks, or to keep two synonyms apart."""
    better: Better | None = None
    """For a numeric outcome: the direction that is good for the person."""

    @model_validator(mode="after")
    def _says_what_is_good(self) -> Self:
        if (self.favourable is None) == (self.better is None):
            raise mistake(
                "give either `favourable` (the label that is good for the person) or, for a "
                "number, `better: higher` or `better: lower`."
            )
        if self.better and self.unfavourable:
            raise mistake("`unfavourable` is for labels; remove it beside `better`.")
        return self


class Decision(Section):
    """What was decided."""

    column: Label
    favourable: SomeLabels
    """The label or labels that are good for the person."""
    unfavourable: Labels = ()
    """The other labels. Needed only where auditor asks, or to keep two synonyms apart."""


class Score(Section):
    """A recorded score."""

    column: Label
    better: Better
    """The direction that is good for the person."""
    threshold: float | None = None
    """The cut-off; the threshold itself is favourable."""
    unit: Annotated[str, Field(min_length=1, max_length=20)] | None = None
    """Makes it a price or a pay, whose gaps are given in this unit; `%` gives basis points."""
    tolerance: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """The threshold of `adjusted_gap` in the column's own units: 0.05 is 5 basis points of `%`."""


class ColumnType(Section):
    """How the model takes a column. The type alone will do: `zip: text`."""

    type: Literal["text", "trimmed", "integer", "number", "fraction", "boolean", "date"]
    """`trimmed` is text without the spaces around it; `fraction` gives 13.5% as 0.135."""
    blank: Labels = ()
    """Cells that the model is given as blanks."""


def _type_alone(given: object, validate: Any) -> Any:
    return validate({"type": given} if isinstance(given, str) else given)


class Data(RowChoice):
    path: RelativePath | None = None
    """CSV, TSV, Excel or Parquet; relative to this file."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the file does not make it plain."""
    date_order: Literal["dmy", "mdy"] | None = None
    """Whether the day or the month comes first, where the dates do not make it plain."""
    missing: Labels | dict[Label, Labels] = ()
    """Further cell values that mean "missing": a list for every column, or a list for each."""
    types: dict[
        Label,
        Annotated[ColumnType, WrapValidator(_type_alone, json_schema_input_type=ColumnType | str)],
    ] = Field(default_factory=dict)
    """How the model takes a column, where the table does not make it plain."""
    bins: dict[Label, BinSettings] = Field(default_factory=dict)
    """For Information Value: a number's own edges and special codes."""
    outcome: Outcome | None = None
    decision: Decision | None = None
    stages: Annotated[tuple[Decision, ...], Field(max_length=MOST_STAGES)] = ()
    """In place of `decision`: a process's steps, each judged on those who passed the one before."""
    score: Score | None = None
    features: Labels = ()
    """Default: the model's inputs."""
    categorical: Labels = ()
    """Features that are codes although they look like numbers."""
    encodings: dict[Label, SomeLabels] = Field(default_factory=dict)
    """Features to read as one, by name or pattern: `region: ["reg_*"]`. Plain dummies are found."""
    date: Label | None = None
    """The column that says when each row happened, for --period and for results over time."""
    count: Label | None = None
    """A column that says how many people each row stands for."""
    id: Label | None = None
    """The column that names the person, where one may have several rows; `none` if none does."""
    weight: Label | None = None
    """A column of positive weights, such as survey weights or exposure."""
    held_out: bool | None = None
    """Whether these rows were kept out of the model's training."""
    strata: Labels = ()
    """Also compare like with like, within each combination of these columns."""
    controls: Annotated[tuple[Label, ...], Field(max_length=MOST_CONTROLS)] = ()
    """Legitimate factors, numbers or labels, that adjusted gaps hold equal."""

    @field_validator("missing", mode="before")
    @classmethod
    def _one_form_of_missing(cls, given: object) -> object:
        """Or a mistake would be reported once for each form."""
        return (_BY_COLUMN if isinstance(given, Mapping) else _FOR_ALL).validate_python(given)

    @model_validator(mode="after")
    def _roles_fit_together(self) -> Self:
        if self.stages and self.decision:
            raise mistake("give either `decision` or `stages`, whose last step is the decision.")
        if len({label_key(stage.column) for stage in self.stages}) < len(self.stages):
            raise mistake("`stages` lists a column twice.")
        controls = set(map(label_key, self.controls))
        if len(controls) < len(self.controls):
            raise mistake("`controls` lists a column twice.")
        for role in filter(None, self.stages or [self.decision or self.score]):
            if label_key(role.column) in controls:
                raise mistake(
                    f"`controls` holds {role.column!r}, whose gap is what they are to explain."
                )
        if self.score and self.score.tolerance and not controls:
            raise mistake(
                "`score.tolerance` bounds the gap that is left once `controls` are held equal, "
                "and there are none. List them, or remove it."
            )
        if self.id_column and self.count:
            raise mistake(
                "give either `id` or `count`: a row is either one person's or stands for many."
            )
        return self

    @property
    def id_column(self) -> str | None:
        return None if self.id is None or self.id.casefold() == "none" else self.id

    def type_of(self, column: str) -> ColumnType | None:
        position = find_label(column, list(self.types))
        return None if position is None else list(self.types.values())[position]

    def missing_in(self, column: str) -> tuple[str, ...]:
        """What is a blank to the model is missing to the audit too."""
        listed = self.missing
        if isinstance(listed, dict):
            position = find_label(column, list(listed))
            listed = () if position is None else list(listed.values())[position]
        declared = self.type_of(column)
        return tuple(dict.fromkeys((*listed, *(declared.blank if declared else ()))))
