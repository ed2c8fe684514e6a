"""How an audit was set up: the run, its rows, and the part that each column played."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from auditor.config.profile import Profile
from auditor.config.rows import RowCondition
from auditor.config.settings import Config
from auditor.schema.base import Number
from auditor.schema.model import Description
from auditor.schema.notes import Note

Basis = Literal["decision", "score_threshold", "model", "score_median", "outcome"]
"""What a selection rate counts. With `score_median` there are no decisions, only scoring rates."""


@dataclass(frozen=True)
class Run:
    """All that may differ between two runs on the same inputs."""

    time: str
    """In ISO 8601, with its zone."""
    versions: dict[str, str | None]
    durations: dict[str, float]
    """Seconds, by stage."""
    paths: dict[str, str | None]
    """From the working folder, or else from the config's, or else a bare name."""
    hashes: dict[str, str | None]
    """SHA-256, by input."""
    data_parts: list[str] = field(default_factory=list)
    """The files of a Parquet folder that were read, if rules left its other files unread."""


@dataclass(frozen=True)
class Exclusion:
    """People who were read and not audited. Each counts under one reason only."""

    reason: str
    """`where`, `outside_period`, `no_date`, or `no_` and the role that was blank."""
    count: int
    column: str | None = None
    rule: RowCondition | None = None
    """What the column had to hold. Labels that could be identifiers are not given."""


@dataclass(frozen=True)
class JoinSummary:
    """Of the people whom the rules kept. The unmatched stay, with blanks in these columns."""

    table: str
    on: list[str]
    columns: list[str]
    matched: int
    unmatched: int


@dataclass(frozen=True)
class Rows:
    """People, but for `table_rows`: with `data.count`, one row stands for many."""

    read: int
    audited: int
    excluded: list[Exclusion]
    table_rows: int
    sampled: int
    join: JoinSummary | None = None


@dataclass(frozen=True)
class RoleSummary:
    column: str
    favourable: list[str]
    unfavourable: list[str]
    not_recorded: list[str]
    better: Literal["higher", "lower"] | None
    threshold: float | None


@dataclass(frozen=True)
class RoleSummaries:
    outcome: RoleSummary | None
    decision: RoleSummary | None
    score: RoleSummary | None


@dataclass(frozen=True)
class FeatureSummary:
    feature: str
    name: str
    """In plain language."""
    kind: Literal["number", "label", "date"]
    levels: int | None
    missing_share: Number
    is_model_input: bool
    attribute: str | None
    """The protected attribute that this very column is, if any."""


class NamedProfile(Profile):
    name: str


@dataclass(frozen=True, kw_only=True)
class SetupPart:
    title: str
    rows: Rows
    basis: Basis
    roles: RoleSummaries
    features: list[FeatureSummary]
    model: Description | None
    """The user's own."""
    notes: list[Note]
    profile: NamedProfile
    thresholds: Mapping[str, float]
    config: Config
