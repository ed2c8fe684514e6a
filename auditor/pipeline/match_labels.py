"""Matches what the config says about labels and groups to what the table holds."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isnan, nan, prod
from typing import Literal

from auditor.config.data import Better
from auditor.config.protected import MOST_GROUPS, Protected
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError, suggest
from auditor.labels import CROSS, MISSING, find_label, label_key
from auditor.scan.groups import Attribute, Banded, Crossed, Inferred, Labelled, band_names, cross
from auditor.scan.roles import Role

MOST_OUTCOME_LABELS = 50
MOST_CROSSED_GROUPS = 400
MOST_STRATA = 2_000

# In an outcome or a decision these mean "not known". Taken as labels they would be refusals.
NOT_RECORDED = frozenset({"na", "n/a", "#n/a", "nan", "null", "?", "-", ".", "unknown"})


def direction_of(better: Better | None) -> Literal[1, -1]:
    return -1 if better == "lower" else 1


def labelled_role(
    key: str, column: str, favourable: Sequence[str], levels: Sequence[str], origin: Origin
) -> Role:
    where = origin.at("data", key, "favourable")
    if len(levels) > MOST_OUTCOME_LABELS:
        raise InputError(
            f"{where}: column {column!r} has {len(levels):,} different values, and the limit for "
            f"labels is {MOST_OUTCOME_LABELS}. A number takes `better: higher` or `better: lower`, "
            "as `data.outcome` or `data.score`."
        )
    values = [nan if label_key(level) in NOT_RECORDED else 0.0 for level in levels]
    # A column with one label can be real: nobody was selected.
    has_one_label = values.count(0.0) <= 1
    for label in favourable:
        position = find_label(label, levels)
        if position is not None:
            values[position] = 1.0
        elif not has_one_label:
            raise InputError(
                f"{where}: column {column!r} has no label {label!r}. {suggest(label, levels)}"
            )
    if key == "decision" and 0 not in values:
        # Beside "+" or "yes" alone, a dash is the other answer.
        values = [
            0.0 if level == "-" and isnan(v) else v for level, v in zip(levels, values, strict=True)
        ]
    return Role(key, column, tuple(values))


def protected_key(name: str, group: str = "") -> str:
    return f"protected:{name}:{group}"


def protected_attribute(
    name: str, settings: Protected, levels: Mapping[str, tuple[str, ...]], origin: Origin
) -> Attribute | Inferred:
    def reference_among(groups: tuple[str, ...]) -> str | None:
        if settings.reference is None:
            return None
        return groups[
            _position(settings.reference, groups, origin.at("protected", name, "reference"))
        ]

    key = protected_key(name)
    if settings.probabilities:
        groups = tuple(settings.probabilities)
        keys = tuple(protected_key(name, group) for group in groups)
        return Inferred(name, groups, reference_among(groups), keys)
    if settings.bins:
        groups = band_names(settings.bins)
        return Banded(name, groups, reference_among(groups), key, settings.bins)

    group_of_level = _merged(name, settings, levels[key], origin)
    groups = tuple(sorted({group for group in group_of_level if group is not None}))
    if not groups:
        raise InputError(f"{origin.at('protected', name)}: nobody's group is known.")
    if len(groups) > MOST_GROUPS:
        raise InputError(
            f"{origin.at('protected', name)}: the column has {len(groups):,} different values, and "
            f"the limit is {MOST_GROUPS} groups. Is it an identifier? A number needs `bins`, and "
            "`merge` joins labels."
        )
    positions = {group: position for position, group in enumerate(groups)}
    codes = tuple(len(groups) if group is None else positions[group] for group in group_of_level)
    return Labelled(name, groups, reference_among(groups), key, codes)


def _position(label: str, choices: Sequence[str], where: str) -> int:
    position = find_label(label, choices)
    if position is None:
        # An identifier's values stay out of messages, which end up in logs.
        advice = suggest(label, choices) if len(choices) <= MOST_GROUPS else ""
        raise InputError(f"{where}: there is no {label!r}. {advice}".strip())
    return position


def _merged(
    name: str, settings: Protected, levels: Sequence[str], origin: Origin
) -> list[str | None]:
    """The group that each level falls into; None where it means unknown."""
    groups: list[str | None] = [None if level == MISSING else level for level in levels]
    placed = set()
    moves = [("merge", group, labels) for group, labels in settings.merge.items()]
    for key, group, labels in [*moves, ("unknown", None, settings.unknown)]:
        where = origin.at("protected", name, key)
        for label in labels:
            position = _position(label, levels, where)
            if position in placed:
                raise InputError(f"{where}: {label!r} is listed twice.")
            placed.add(position)
            groups[position] = group
    return groups


def intersections(
    config: Config, attributes: Sequence[Attribute], origin: Origin
) -> tuple[list[Crossed], list[str]]:
    """Those to audit, and the names of default ones that have too many groups."""
    names = [attribute.name for attribute in attributes]
    where = origin.at("intersections")
    wanted: list[Sequence[Attribute]] = list(combinations(attributes, 2))
    if config.intersections is not None:
        chosen = {
            tuple(_position(n, names, where) for n in parts) for parts in config.intersections
        }
        if any(len(set(parts)) < len(parts) for parts in chosen):
            raise InputError(f"{where}: an attribute cannot be crossed with itself.")
        wanted = [[attributes[position] for position in parts] for parts in sorted(chosen)]
    crossed, too_large = [], []
    for parts in wanted:
        if prod(len(part.groups) for part in parts) <= MOST_CROSSED_GROUPS:
            crossed.append(cross(parts))
        else:
            too_large.append(CROSS.join(part.name for part in parts))
    if too_large and config.intersections:
        raise InputError(
            f"{where}: {too_large[0]} has over {MOST_CROSSED_GROUPS} groups, the limit."
        )
    return crossed, too_large


def check_strata(strata: Mapping[str, tuple[str, ...]], origin: Origin) -> None:
    count = prod(len(levels) for levels in strata.values())
    if count > MOST_STRATA:
        raise InputError(
            f"{origin.at('data', 'strata')}: these columns make {count:,} strata, and the "
            f"limit is {MOST_STRATA:,}. Put numbers into bands first."
        )
