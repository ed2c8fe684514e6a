"""The `about` and `report` blocks of a config."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, model_validator

from auditor.checks import SectionName
from auditor.config.yaml_reader import (
    Label,
    RelativePath,
    Section,
    mistake,
)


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


class Words(Section):
    """What page one calls the two decisions, as in "30% are approved". Default: the decision's own
    labels or column name, where these are common words for them."""

    selected: Label | None = None
    refused: Label | None = None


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
    words: Words = Words()
    language: Annotated[str, Field(pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$")] = "en"
    """A language tag such as de or pt-BR. Its sentences are in `locale/` of the templates."""
    paper: Literal["A4", "Letter"] = "A4"

    @model_validator(mode="before")
    @classmethod
    def _colour_is_no_comment(cls, block: object) -> object:
        if isinstance(block, Mapping) and block.get("accent", "") is None:
            raise mistake('`accent` is empty. Put the colour in quotes, as in "#1f4e79".')
        return block
