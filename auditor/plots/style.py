"""What the charts of one report share: wording, features' names and groups' colours."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from auditor.labels import CROSS
from auditor.wording import Catalogue

# Okabe and Ito's palette, without the yellow that is lost on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "♦"), ("v", "▼"), (">", "►"))


class AboutGroup(Protocol):
    @property
    def attribute(self) -> str | None: ...

    @property
    def group(self) -> str | None: ...


OfGroup = TypeVar("OfGroup", bound=AboutGroup)


@dataclass(frozen=True)
class GroupStyle:
    colour: str
    marker: str
    symbol: str
    """The marker as a character, for a key that is set as text."""


PLAIN = GroupStyle("#555555", "o", "●")
GroupStyles = Mapping[tuple[str | None, str | None], GroupStyle]


def group_styles(groups: Mapping[str, Sequence[str]]) -> GroupStyles:
    """By attribute, the first few groups each get a colour and a marker of their own."""
    return {
        (attribute, name): GroupStyle(colour, *marker)
        for attribute, names in groups.items()
        for name, colour, marker in zip(names, COLOURS, MARKERS, strict=False)
    }


def name_of(feature: str, names: Mapping[str, str]) -> str:
    """The plain-language name of a feature, or of a pair."""
    if feature in names:
        return names[feature]
    return CROSS.join(names.get(part, part) for part in feature.split(CROSS))


@dataclass(frozen=True)
class ChartStyle:
    say: Catalogue
    names: Mapping[str, str] = field(default_factory=dict)
    """Features' plain-language names."""
    groups: GroupStyles = field(default_factory=dict)
    dates: Collection[str] = ()
    """The features whose values are days since 1970-01-01."""

    def name(self, feature: str) -> str:
        return name_of(feature, self.names)

    def value(self, feature: str, value: float | str) -> str:
        if feature not in self.dates or isinstance(value, str):
            return self.say.format("number", value)
        from auditor.data.typing.dates import date_label

        return date_label(value)

    def of(self, record: AboutGroup) -> GroupStyle:
        return self.groups.get((record.attribute, record.group), PLAIN)

    def coloured(self, records: Iterable[OfGroup], attribute: str) -> list[OfGroup]:
        """Those of the groups that have a colour of their own, which a chart can tell apart."""
        return [r for r in records if r.attribute == attribute and self.of(r) is not PLAIN]
