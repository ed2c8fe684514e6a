"""The keys under `data` that say which rows and columns make up the table."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from math import isfinite
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from auditor.config.yaml_reader import Label, Labels, RelativePath, Section, SomeLabels, mistake

BOUNDS = ("from", "over", "to", "under")


def bound_value(text: str) -> float | datetime:
    """An end of a range: a plain number, or an ISO 8601 date with or without a time."""
    with suppress(ValueError):
        if isfinite(number := float(text)):
            return number
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text)).tzinfo is None:
            return moment
    raise mistake(
        f"found {text!r}. Write a plain number such as 1000.5, or a date such as 2027-05-31 "
        "or 2027-05-31 14:00, with no time zone."
    )


def _checked_bound(text: str) -> str:
    bound_value(text)
    return text


Bound = Annotated[Label, AfterValidator(_checked_bound)]


class RowCondition(Section):
    """What a column must hold for its row to be kept. A label or a list alone means `in`."""

    model_config = ConfigDict(serialize_by_alias=True)

    in_: SomeLabels | None = Field(None, alias="in")
    """Keep rows with one of these labels."""
    not_: SomeLabels | None = Field(None, alias="not")
    """Leave out rows with one of these labels."""
    from_: Bound | None = Field(None, alias="from")
    """At least this number or date."""
    over: Bound | None = None
    """More than this number, or after this date."""
    to: Bound | None = None
    """At most this number or date. A date without a time takes in its whole day."""
    under: Bound | None = None
    """Less than this number, or before this date."""
    blank: bool | None = None
    """Whether rows with no value are kept. Default: only by `not`. Alone, true keeps no others."""

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, block: object) -> object:
        """In place of the usual check of keys, since some of these are Python's own words."""
        if not isinstance(block, Mapping):
            return {} if block is None else {"in": block}
        keys = tuple(field.alias or name for name, field in cls.model_fields.items())
        given = {str(key).strip().lower(): value for key, value in block.items()}
        if any(key.isdecimal() and value is None for key, value in given.items()):
            raise mistake("a comma splits a number here. Write it as in 1000.5.")
        return {key: value if key in keys else keys for key, value in given.items()}

    @property
    def bounds(self) -> dict[str, str]:
        ends = zip(BOUNDS, (self.from_, self.over, self.to, self.under), strict=True)
        return {key: text for key, text in ends if text is not None}

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        ends = {key: bound_value(text) for key, text in self.bounds.items()}
        if not (ends or self.in_ or self.not_) and self.blank is None:
            raise mistake("give the labels to keep, or `not`, `from`, `under` or `blank`.")
        if self.in_ and (ends or self.not_):
            raise mistake("a list of labels to keep cannot have `not` or a range beside it.")
        for pair in (BOUNDS[:2], BOUNDS[2:]):
            if ends.keys() >= set(pair):
                raise mistake(f"give `{pair[0]}` or `{pair[1]}`, not both.")
        if len({type(end) for end in ends.values()}) > 1:
            raise mistake("one end of the range is a number and the other a date.")
        values: list[Any] = list(ends.values())
        if values != sorted(values):
            raise mistake("the range ends before it begins.")
        return self


def _names_on_both_sides(given: object) -> object:
    if isinstance(given, Mapping):
        return given
    names = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(name, Mapping | list) for name in names):
        raise mistake("give a column, a list of columns, or {name here: name there}.")
    return {name: name for name in names}


class File(Section):
    """How to read a file."""

    sheet: Label | None = None
    """Which sheet, where a workbook has several with data."""
    encoding: str | None = None
    """The text encoding, where the file does not make it plain."""
    footer: Annotated[int, Field(ge=0, le=1000)] | None = None
    """How many rows at the end are totals or notes, to be skipped. 0: every row is data."""
    same_name: dict[Label, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)
    """For a name that the header has more than once: which to use, counted from the left."""
    value_labels: bool = True
    """Stata and SPSS: read a column's value labels in place of its codes."""


class Join(File):
    """A second table, with at most one row for each key."""

    path: RelativePath | None = None
    """Required; relative to this file."""
    on: Annotated[
        dict[Label, Label],
        BeforeValidator(
            _names_on_both_sides, json_schema_input_type=str | list[str] | dict[str, str]
        ),
        Field(min_length=1),
    ]
    """The key: a column, a list of columns, or {name in the data: name in the second table}."""
    columns: Labels = ()
    """The columns to take from there, in place of any of the same name. Default: all."""

    @model_validator(mode="before")
    @classmethod
    def _on_is_a_word(cls, block: object) -> object:
        """Other YAML readers than ours take the key `on` for true."""
        if not isinstance(block, Mapping):
            return block
        return {"on" if key is True else key: value for key, value in block.items()}


class RowChoice(File):
    where: dict[
        Label,
        Annotated[
            RowCondition,
            BeforeValidator(lambda given: given, json_schema_input_type=RowCondition | Labels),
        ],
    ] = Field(default_factory=dict)
    """The rows to audit: for each column, the labels to keep, those to leave out, or a range."""
    join: Join | None = None
    """A second table with more columns about the same rows, such as demographics."""
