"""Finds the groups that `protected.NAME.exclude` leaves out of the ratios."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from auditor.config.profile import Profile
from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError
from auditor.pipeline.match_labels import position_of
from auditor.scan.groups import Attribute, Crossed


def with_exclusions(
    attributes: Sequence[Attribute], config: Config, profile: Profile, origin: Origin
) -> tuple[Attribute, ...]:
    """An intersection's cell is excluded with either of its parts, or by its own name."""
    reasons: dict[str, dict[str, str]] = {attribute.name: {} for attribute in attributes}
    for name, settings in config.protected.items():
        where = origin.at("protected", name, "exclude")
        if settings.exclude and not (profile.allows_exclusions and name in reasons):
            raise InputError(f"{where}: the profile {config.profile!r} excludes no such group.")
        choices = [
            (attribute.name, group)
            for attribute in (attributes if settings.exclude else ())
            if name in (part.name for part in attribute.singles)
            for group in attribute.groups
        ]
        for label, reason in settings.exclude.items():
            attribute_name, group = choices[position_of(label, [g for _, g in choices], where)]
            reasons[attribute_name][group] = reason
    for crossed in (attribute for attribute in attributes if isinstance(attribute, Crossed)):
        by_part = ([reasons[part.name].get(g) for g in part.groups] for part in crossed.parts)
        for group, own in zip(crossed.groups, product(*by_part), strict=True):
            if inherited := next(filter(None, own), None):
                reasons[crossed.name].setdefault(group, inherited)
    return tuple(replace(attribute, excluded=reasons[attribute.name]) for attribute in attributes)
