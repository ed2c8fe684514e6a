"""A profile: one rulebook's thresholds, reference rule, required checks and citations."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, create_model

from auditor.checks import CHECKS, CheckSpec, SectionName
from auditor.config.alternatives import AlternativeRules
from auditor.config.yaml_reader import STORED, Section, mistake, read_yaml, validate
from auditor.errors import InputError, suggest
from auditor.resources import PROFILES

Share = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]


def _known_check(name: str, info: ValidationInfo) -> str:
    if name not in CHECKS and info.context != STORED:
        raise mistake(f"found {name!r:.60}. {suggest(name, CHECKS)}")
    return name


CheckName = Annotated[str, AfterValidator(_known_check)]
GroupCheck = Literal[
    "impact_ratio",
    "segment_impact",
    "conditional_impact",
    "error_rate",
    "score_gap",
    "missing_data",
    "denial_ratio",
    "higher_bar",
    "calibration",
    "adjusted_gap",
    "override",
]
DEFAULTS = {
    name: check.threshold for name, check in CHECKS.items() if isinstance(check.threshold, float)
}


def _threshold_field(name: str, check: CheckSpec) -> Any:
    """It lies on the bad side of parity, and within what the measure can reach."""
    is_under_1 = check.scale == "ratio" and check.worse == "lower"
    is_share = is_under_1 or check.scale == "auc" or check.style != "decimal"
    bounds = Field(gt=0 if is_under_1 else check.parity, le=1 if is_share else None)
    meaning = f"Of the check `{name}`; by default {DEFAULTS[name]:g}."
    return Annotated[float, bounds] | None, Field(None, description=meaning)


_OfChecks = create_model(
    "_OfChecks",
    __base__=Section,
    **{name: _threshold_field(name, CHECKS[name]) for name in DEFAULTS},
)


class Thresholds(_OfChecks):  # type: ignore[misc,valid-type]
    """Whatever is left out comes from the profile, and then from the default profile."""

    proxy_gap_share: Share | None = None
    """Share of a flagged gap from which a weaker proxy is raised too."""
    decision_gap: Share | None = None
    """Part of the gap in decisions from which the model leans on a feature."""
    ice_movement: Positive | None = None
    """What counts as a rise or a fall, in standard deviations of the model's output."""
    adjusted_price: Positive | None = None
    """What a price may be worse by with controls, in its standard deviations."""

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
    check: CheckName | None = None
    """The check that has to have run for the section to answer it."""
    attributes: tuple[Literal["sex", "race", "age"], ...] = ()
    """Those that have to be among the audited; `race` includes ethnicity."""
    needs_stages: bool = False
    """It is answered only with `data.stages`."""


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
    worst_status: dict[GroupCheck, Literal["flagged", "review"]] = Field(default_factory=dict)
    """What a real gap past the threshold is, where the check's own status will not do."""
    reference: ReferenceRule = ReferenceRule()
    required_checks: tuple[CheckName, ...] = ()
    """A gate does not pass unless these could run."""
    required_tables: tuple[Literal["intersections", "scoring_rate", "public_summary"], ...] = ()
    allows_inferred_groups: bool = True
    allows_exclusions: bool = False
    """Whether the config may leave a group under 2% out of the ratios, by name."""
    publishes_small_groups: bool = False
    """Whether the rate of a group of under 5 people has to be shown, as in a public summary."""
    alternatives: AlternativeRules = AlternativeRules()
    """What counts as a low cost, and whether a penalised model may be recommended."""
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
    if path == shipped["default"]:
        thresholds = Thresholds(**DEFAULTS, **profile.thresholds.given())
        return profile.model_copy(update={"thresholds": thresholds})
    return profile


def thresholds_in_force(profile: Profile, overrides: Thresholds) -> dict[str, float]:
    default = load_profile("default", PROFILES, "profile")
    return default.thresholds.given() | profile.thresholds.given() | overrides.given()
