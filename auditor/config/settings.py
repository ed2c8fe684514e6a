"""The config's keys. Their docstrings become the descriptions in `auditor schema`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from auditor.config.data import Data
from auditor.config.dispositions import Disposition
from auditor.config.model import ModelSource
from auditor.config.profile import Thresholds
from auditor.config.protected import Protected
from auditor.config.report import About, Appearance
from auditor.config.review import ReviewSettings
from auditor.config.yaml_reader import (
    Label,
    Labels,
    Origin,
    Section,
    mistake,
    read_yaml,
    validate,
)
from auditor.errors import Mistakes

MOST_ATTRIBUTES = 12


class Config(Section):
    title: Label = "Fairness audit"
    """The report's heading."""
    data: Data
    """The table, and the part that each of its columns plays."""
    protected: Annotated[dict[Label, Protected], Field(max_length=MOST_ATTRIBUTES)] = Field(
        default_factory=dict
    )
    """Each protected column, with its settings or {}."""
    intersections: tuple[Annotated[Labels, Field(min_length=2)], ...] | None = None
    """Attributes to cross. Default: every pair."""
    model: ModelSource = ModelSource()
    """The model, and which of its outputs is favourable."""
    profile: str = "default"
    """A shipped profile's name, or the path of your own."""
    thresholds: Thresholds = Thresholds()
    names: dict[Label, Label] = Field(default_factory=dict)
    """Plain-language names for features."""
    pairs: tuple[tuple[Label, Label], ...] = ()
    """Features to plot together. Default: the pair that interacts most."""
    about: About = About()
    dispositions: tuple[Disposition, ...] = ()
    review: ReviewSettings = ReviewSettings()
    report: Appearance = Appearance()
    """The look and the wording of the documents."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """Of every sample. The same inputs and seed give the same report."""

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
