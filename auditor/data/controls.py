"""The legitimate factors of `data.controls`, as a partition's frame holds them."""

from dataclasses import dataclass

import pandas as pd

from auditor.arrays import Floats
from auditor.data.features import to_codes


def control_key(name: str) -> str:
    return f"control:{name}"


@dataclass(frozen=True)
class Control:
    name: str
    plain_name: str
    levels: tuple[str, ...] | None
    """None for a number or a date."""
    is_date: bool = False
    attribute: str | None = None
    """The protected attribute that this very column is, if any."""

    @property
    def key(self) -> str:
        return control_key(self.name)

    def values(self, frame: pd.DataFrame) -> Floats:
        """A number, or a label's position in `levels`; NaN where it is missing."""
        return to_codes(frame[self.key])
