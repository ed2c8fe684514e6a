"""The config's keys. Their docstrings become the descriptions in `auditor schema`."""

from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from auditor.config.profile import SectionName, Thresholds
from auditor.config.yaml_reader import (
    Label,
    Labels,
    Origin,
    RelativePath,
    Section,
    mistake,
    read_yaml,
    validate,
)
from auditor.errors import Mistakes

MOST_ATTRIBUTES = 12
MOST_GROUPS = 200
MOST_PROBABILITY_GROUPS = 12

Better = Literal["higher", "lower"]
SomeLabels = Annotated[Labels, Field(min_length=1)]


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


class Protected(Section):
    reference: Label | None = None
    """The group that the others are compared with. Default: the profile's rule."""
    bins: Annotated[tuple[float, ...], Field(max_length=MOST_GROUPS - 1)] = ()
    """Band edges for a number: [40, 62] is under 40, 40 to under 62, 62 and over."""
    merge: dict[Label, SomeLabels] = Field(default_factory=dict)
    """A new group's name, and the labels that it takes in."""
    unknown: Labels = ()
    """Labels that mean the group is not known."""
    probabilities: Annotated[dict[Label, Label], Field(max_length=MOST_PROBABILITY_GROUPS)] = Field(
        default_factory=dict
    )
    """In place of a label column: each group, and the column with its probability."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.bins) + bool(self.merge or self.unknown) + bool(self.probabilities) > 1:
            raise mistake("give only one of `bins`, `probabilities` and `merge` or `unknown`.")
        if any(low >= high for low, high in pairwise(self.bins)):
            raise mistake(f"`bins` must rise; found {list(self.bins)}.")
        if len(self.probabilities) == 1:
            raise mistake("`probabilities` needs a column for every group, so at least two.")
        return self


class ModelSource(Section):
    path: RelativePath | None = None
    """The model's file; relative to this file."""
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
        return self


class About(Section):
    """The system under review, for page one, the sign-off block and the model card."""

    name: Label | None = None
    version: Label | None = None
    purpose: Label | None = None
    owner: Label | None = None
    period: Label | None = None
    reviewer: Label | None = None
    data_source: Label | None = None
    in_use_since: Label | None = None


class Disposition(Section):
    """A person's decision to accept a finding for a time."""

    id: Label
    reason: Label
    by: Label
    value: float
    """The finding's value when it was accepted."""
    until: date
    """The last day on which the acceptance holds."""


class Appearance(Section):
    organisation: Label | None = None
    logo: RelativePath | None = None
    """A PNG, JPEG or SVG file."""
    accent: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#1f4e79"
    """A colour such as "#1f4e79", in quotes."""
    introduction: Label | None = None
    sections: tuple[SectionName, ...] | None = None
    """The sections to show after page one. Default: all that have something to say."""
    templates: RelativePath | None = None
    """A folder whose files replace the shipped templates of the same name."""
    paper: Literal["A4", "Letter"] = "A4"

    @model_validator(mode="before")
    @classmethod
    def _colour_is_no_comment(cls, block: object) -> object:
        if isinstance(block, Mapping) and block.get("accent", "") is None:
            raise mistake('`accent` is empty. Put the colour in quotes, as in "#1f4e79".')
        return block


class Config(Section):
    title: Label = "Fairness audit"
    data: Data
    protected: Annotated[dict[Label, Protected], Field(max_length=MOST_ATTRIBUTES)] = Field(
        default_factory=dict
    )
    """Each protected column, with its settings or {}."""
    intersections: tuple[Annotated[Labels, Field(min_length=2)], ...] | None = None
    """Attributes to cross. Default: every pair."""
    model: ModelSource = ModelSource()
    profile: str = "default"
    """A shipped profile's name, or the path of your own."""
    thresholds: Thresholds = Thresholds()
    names: dict[Label, Label] = Field(default_factory=dict)
    """Plain-language names for features."""
    pairs: tuple[tuple[Label, Label], ...] = ()
    """Features to plot together. Default: the pair that interacts most."""
    about: About = About()
    dispositions: tuple[Disposition, ...] = ()
    report: Appearance = Appearance()
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    @field_validator("protected", mode="before")
    @classmethod
    def _names_alone_will_do(cls, given: object) -> object:
        names = [given] if isinstance(given, str) else given
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return dict.fromkeys(names)
        return given

    @model_validator(mode="after")
    def _stand_in_has_its_inputs(self) -> Self:
        target = self.model.fit
        if target and getattr(self.data, target) is None:
            raise mistake(f"`model: {{fit: {target}}}` needs `data.{target}`.")
        if target and not self.data.features:
            raise mistake("a stand-in (`model.fit`) needs `data.features`.")
        return self


ConfigSource = str | PathLike[str] | Mapping[str, Any]


def load_config(source: ConfigSource, mistakes: Mistakes | None = None) -> tuple[Config, Origin]:
    """From a YAML file, or from a dict whose paths are relative to the working folder."""
    settings, origin = (
        (source, Origin()) if isinstance(source, Mapping) else read_yaml(Path(source))
    )
    return validate(Config, settings, origin, mistakes), origin
