"""What is known of whether the model under audit is the one in use, and is given what it needs."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ModelChecks:
    scores: Literal["confirmed", "contradicted", "not_recorded"]
    """Whether the model reproduces `data.score`, by the threshold of `score_mismatch`."""
    rows_compared: int = 0
    idle_inputs: list[str] = field(default_factory=list)
    """Inputs for which no other row's value changed any score that was tried."""
    draws_lots: bool = False
    """Its own decisions are random, so its probabilities were cut at the model's `threshold`."""


@dataclass(frozen=True, kw_only=True)
class ModelChecksPart:
    model_checks: ModelChecks | None = None
    """None without the user's own model."""
