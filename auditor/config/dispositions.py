"""The `dispositions` of a config."""

from datetime import date

from auditor.config.yaml_reader import (
    Label,
    Section,
)


class Disposition(Section):
    """A person's decision to accept a finding for a time."""

    id: Label
    reason: Label
    by: Label
    value: float
    """The finding's value when it was accepted."""
    until: date
    """The last day on which the acceptance holds."""
