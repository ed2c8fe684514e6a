"""The `review` block of a config."""

from typing import Annotated

from pydantic import Field

from auditor.config.period import Length
from auditor.config.yaml_reader import Label, Labels, Section


class ReviewSettings(Section):
    """How a run stands among the other reviews of its system."""

    baseline: Label | None = None
    """The period, or the name of the folder, of the review to measure slow change from.
    Default: the first."""
    formerly: Labels = ()
    """Earlier names or titles of this system, so that its reviews under them still count."""
    every: Length | None = None
    """How often a review is due. Default: the length of its period."""
    due_within_days: Annotated[int, Field(ge=0, le=366)] = 14
    """After the end of a period. Past that, `auditor overview` shows the review as late."""
