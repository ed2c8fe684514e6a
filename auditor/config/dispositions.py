"""The `dispositions` of a config."""

from datetime import date
from typing import Literal, Self

from pydantic import model_validator

from auditor.checks import CHECKS
from auditor.config.yaml_reader import Label, Section, mistake


class Disposition(Section):
    """A person's decision on a finding: to accept it for a time, or to have it remedied."""

    id: Label
    by: Label
    """Who accepts it, or who will remedy it."""
    reason: Label | None = None
    """Why it is accepted."""
    value: float | Literal["none"] | None = None
    """The finding's value when it was accepted; `none` if it had none."""
    status: Literal["flagged", "review", "inconclusive"] | None = None
    """The finding's status when it was accepted. No worse one is covered."""
    until: date | None = None
    """The last day on which the acceptance holds."""
    remedy: Label | None = None
    """What will be done about it. This does not lift the gate."""
    due: date | None = None
    """The last day for the remedy."""

    @model_validator(mode="after")
    def _accepts_or_remedies(self) -> Self:
        given = {key for key, value in self if value is not None}
        is_remedy = bool(given & {"remedy", "due"})
        if is_remedy and given & {"reason", "value", "status", "until"}:
            raise mistake(
                "give `reason`, `value` and `until` to accept a finding, or `remedy` and `due` to "
                "have it remedied. For both, write two entries."
            )
        needed = ("remedy", "due") if is_remedy else ("reason", "value", "until")
        if missing := " and ".join(f"`{key}`" for key in needed if key not in given):
            raise mistake(f"{'a remedy' if is_remedy else 'an acceptance'} needs {missing}.")
        check, *parts = self.id.casefold().split(":")
        if isinstance(self.value, float) and abs(self.value) > 1 and (spec := CHECKS.get(check)):
            measure = next((part for part in parts[2:] if part in spec.measures), None)
            if spec.of_measure(measure).style in ("points", "percent"):
                raise mistake(
                    f"`value` is a share, as in report.json: write {self.value / 100:g} for "
                    f"{self.value:g} points or per cent."
                )
        return self
