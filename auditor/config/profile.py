"""A profile: one rulebook's thresholds, reference rule, required checks and citations."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from auditor.config.yaml_reader import Section, read_yaml, validate
from auditor.errors import InputError, suggest
from auditor.findings import Check
from auditor.resources import PROFILES

Share = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]

SectionName = Literal[
    "changes",
    "outcomes",
    "public_summary",
    "causes",
    "alternatives",
    "iv",
    "shap",
    "proxies",
    "pdp",
    "evidence",
    "rulebook",
    "methods",
    "sign_off",
]


class Thresholds(Section):
    """Whatever is left out comes from the profile, and then from the default profile."""

    impact_ratio: Share | None = None
    """Lowest acceptable ratio of selection rates, raw or within strata."""
    error_rate: Share | None = None
    """Largest acceptable difference in true or false positive rate."""
    calibration: Share | None = None
    """Largest acceptable difference between groups in observed minus predicted rate."""
    score_gap: Positive | None = None
    """Largest acceptable standardised mean difference."""
    proxy: Annotated[float, Field(gt=0.5, le=1)] | None = None
    """Held-out AUC from which a feature counts as a proxy."""
    proxy_gap_share: Share | None = None
    """Share of a flagged gap from which a weaker proxy is raised too."""
    shap_gap: Positive | None = None
    """Difference in mean SHAP, in standard deviations of the model's output."""
    decision_gap: Share | None = None
    """Part of the gap in decisions from which the model leans on a feature."""
    suspicious_iv: Positive | None = None
    """Information Value above which leakage is suspected."""
    pdp_correlation: Share | None = None
    """Unrealistic share in excess of the shuffled column's."""
    ice_crossing: Share | None = None
    """Share of rows that must rise, and share that must fall."""
    ice_movement: Positive | None = None
    """What counts as a rise or a fall, in standard deviations of the model's output."""
    score_mismatch: Share | None = None
    """Share of rows on which the model may miss the recorded score."""
    drift: Positive | None = None
    """Population stability index."""

    def given(self) -> dict[str, float]:
        return self.model_dump(exclude_none=True)


class ReferenceRule(Section):
    """How the reference is chosen where the config names none."""

    rule: Literal["highest_rate", "largest"] = "highest_rate"
    naming: Literal["allowed", "required", "refused"] = "allowed"
    """Whether the config may, must or must not name a reference itself."""
    fewest_people: Annotated[int, Field(ge=1)] = 30
    smallest_share: Annotated[float, Field(ge=0, lt=1)] = 0
    """A group with a smaller share of all people is shown, but nobody is measured against it."""


class Requirement(Section):
    """One thing that the rulebook asks for."""

    asks: str
    citation: str | None = None
    section: SectionName | None = None
    """The section that answers it; none means that it is not covered."""
    check: Check | None = None
    """The check that has to have run for the section to answer it."""


class Profile(Section):
    title: str
    as_of: date
    """When the rulebook was last read."""
    status: str | None = None
    """The rule's last known legal state."""
    citations: tuple[str, ...] = ()
    thresholds: Thresholds = Thresholds()
    threshold_sources: dict[str, str] = Field(default_factory=dict)
    """Who set a threshold. One without a source is reported as auditor's convention."""
    reference: ReferenceRule = ReferenceRule()
    required_checks: tuple[Check, ...] = ()
    """A gate does not pass unless these could run."""
    required_tables: tuple[Literal["intersections", "scoring_rate", "public_summary"], ...] = ()
    allows_inferred_groups: bool = True
    requirements: tuple[Requirement, ...] = ()


def load_profile(name: str, folder: Path, where: str) -> Profile:
    """A shipped profile by its name, or the user's own file, relative to `folder`."""
    shipped = {path.stem: path for path in sorted(PROFILES.glob("*.yaml"))}
    path = shipped.get(name, folder / name)
    if not path.is_file():
        raise InputError(
            f"{where}: {name!r} is neither a profile nor a file. {suggest(name, shipped)}"
        )
    settings, origin = read_yaml(path)
    profile = validate(Profile, settings, origin)
    for key in profile.threshold_sources.keys() - Thresholds.model_fields.keys():
        at = origin.at("threshold_sources", key)
        raise InputError(f"{at}: unknown threshold. {suggest(key, Thresholds.model_fields)}")
    return profile


def thresholds_in_force(profile: Profile, overrides: Thresholds) -> dict[str, float]:
    default = load_profile("default", PROFILES, "profile")
    return default.thresholds.given() | profile.thresholds.given() | overrides.given()
