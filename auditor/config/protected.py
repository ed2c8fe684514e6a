"""One entry of the `protected` block of a config."""

from datetime import date
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from auditor.config.yaml_reader import (
    Label,
    Labels,
    Section,
    SomeLabels,
    mistake,
)

MOST_GROUPS = 200
MOST_PROBABILITY_GROUPS = 12


class Unless(Section):
    """A second column that comes first, as Hispanic origin does before race in EEO-1 categories."""

    column: Label
    """The second column."""
    labels: SomeLabels
    """Whoever has one of these in that column is in `group`, whatever else is known of them."""
    group: Label
    """The name of their group, which the first column may or may not have."""


class Protected(Section):
    reference: Label | None = None
    """The group that the others are compared with. Default: the profile's rule."""
    bins: Annotated[tuple[float, ...], Field(max_length=MOST_GROUPS - 1)] = ()
    """Band edges for a number: [40, 62] is under 40, 40 to under 62, 62 and over."""
    born: Label | None = None
    """A column with the date of birth. `bins` then band the age in whole years."""
    as_of: date | None = None
    """With `born`: the day on which ages are taken. Default: each row's `data.date`."""
    merge: dict[Label, SomeLabels] = Field(default_factory=dict)
    """A new group's name, and the labels that it takes in."""
    unknown: Labels = ()
    """Labels that mean the group is not known, besides non-answers such as "Declined"."""
    keep: Labels = ()
    """Labels that stay groups of their own, though they look like non-answers or synonyms."""
    unless: Unless | None = None
    """A second column whose labels put people in one group, such as Hispanic or Latino."""
    exclude: dict[Label, Label] = Field(default_factory=dict)
    """Where the profile allows: a group under 2% to leave out of the ratios, and the reason."""
    probabilities: Annotated[dict[Label, Label], Field(max_length=MOST_PROBABILITY_GROUPS)] = Field(
        default_factory=dict
    )
    """In place of a label column: each group, and the column with its probability."""
    columns: Labels = ()
    """Other inputs that spell out the attribute, such as dummies. Plain ones are found anyway."""
    allowed_input: Annotated[bool | SomeLabels, Field(union_mode="left_to_right")] = False
    """The law lets the model use it, so long as these groups are not marked down. `true`: the
    highest band, or else every group but the reference."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        has_labels = bool(self.merge or self.unknown or self.keep)
        if bool(self.bins) + has_labels + bool(self.probabilities) > 1:
            raise mistake(
                "give only one of `bins`, `probabilities` and `merge`, `unknown` or `keep`. "
                "A number's codes for unknown go under `data.missing`."
            )
        if self.unless and (self.bins or self.probabilities):
            raise mistake("`unless` is for a column of labels, not for `bins` or `probabilities`.")
        if self.born and not self.bins:
            raise mistake("`born` needs `bins`, the ages at which bands begin, such as [40, 62].")
        if self.as_of and not self.born:
            raise mistake("`as_of` is the day on which ages are taken, so it needs `born`.")
        if any(low >= high for low, high in pairwise(self.bins)):
            raise mistake(f"`bins` must rise; found {list(self.bins)}.")
        if len(self.probabilities) == 1:
            raise mistake("`probabilities` needs a column for every group, so at least two.")
        return self
