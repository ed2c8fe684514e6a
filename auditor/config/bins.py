"""One entry of `data.bins`."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from auditor.config.yaml_reader import Section, mistake

MOST_GIVEN = 100


class BinSettings(Section):
    """How a number is binned for Information Value."""

    edges: Annotated[tuple[float, ...], Field(max_length=MOST_GIVEN)] = ()
    """Where ranges meet. Default: deciles."""
    closed: Literal["left", "right"] = "left"
    """`left`: an edge belongs to the range above it. `right`: to the one below."""
    special: Annotated[tuple[float, ...], Field(max_length=MOST_GIVEN)] = ()
    """Codes that get a bin each. With `edges`, there are no others."""

    @model_validator(mode="after")
    def _edges_rise(self) -> Self:
        if any(low >= high for low, high in pairwise(self.edges)):
            raise mistake(f"`edges` must rise; found {list(self.edges)}.")
        return self
