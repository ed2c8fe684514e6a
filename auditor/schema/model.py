"""The model under audit, or the stand-in that was fitted in its place."""

from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict

from auditor.schema.base import Number

Assumption = Literal["order", "missing", "offset"]


@dataclass(frozen=True)
class Description:
    """What the report says about the model."""

    kind: str
    """Such as `XGBClassifier` or `Pipeline(ColumnTransformer, LogisticRegression)`."""
    library: str
    units: Literal["probability", "score"]
    direction: Literal[1, -1]
    """-1 where a lower score is favourable."""
    favourable: tuple[str, ...] = ()
    rule: Literal["threshold", "own", "none"] = "none"
    """How a score becomes a decision: by the config's threshold, or by the model's own rule."""
    threshold: float | None = None
    """The config's, or the model's own where it has one on this score."""
    library_version: str | None = None
    saved_with_version: str | None = None
    assumed: tuple[Assumption, ...] = ()
    """What its scores depend on, and neither the model nor the config records."""


@dataclass(frozen=True)
class StandIn:
    fitted_to: Literal["score", "decision", "outcome"]
    training_rows: int
    held_out_rows: int
    measure: Literal["r2", "auc"]
    fidelity: Number
    """On the held-out rows."""
    lowest_fidelity: Number
    """Fitted to an outcome it imitates no model, and need only be clear of chance."""


class ScoreMismatchDetails(TypedDict, total=False):
    rank_correlation: float | None


@dataclass(frozen=True, kw_only=True)
class ExplainedModelPart:
    stand_in: StandIn | None = None
    explained_model: Description | None = None
