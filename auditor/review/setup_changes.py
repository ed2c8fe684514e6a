"""What else is not as it was at the last review, and so may explain a change."""

import math
from collections.abc import Iterator
from typing import Any

from auditor.labels import CROSS, label_key
from auditor.schema.base import plain
from auditor.schema.outcomes import GroupRow
from auditor.schema.report import ReportData
from auditor.schema.review import Difference, DifferenceKind
from auditor.stats.basic import ALPHA, holm, normal_p

# Settings that are meant to differ at each review, or that have a kind of their own.
NOT_COMPARED = ("about.period", "dispositions", "review", "report", "thresholds", "names")
# In Cohen's h: from 50% to 55%, or from 1% to 2.2%.
SMALLEST_SHIFT_IN_MIX = 0.1


def differences_between(old: ReportData, new: ReportData) -> list[Difference]:
    earlier, later = _facts(old), _facts(new)
    found = []
    for kind, now in later.items():
        was = earlier[kind]
        for key in now | was:
            before, after = was.get(key), now.get(key)
            if kind == "features":
                before, after = bool(before), bool(after)
            # Both a new attribute and a new setting's default are nothing that the user changed.
            is_one_sided = key not in was or key not in now
            if before != after and not (is_one_sided and kind in ("reference", "thresholds")):
                found.append(Difference(kind, key, before, after))
    return found + _shifts_in_mix(old, new)


def is_same_input(old: ReportData, new: ReportData, name: str) -> bool | None:
    """None where either was not a file."""
    before, after = (report.run.hashes.get(name) for report in (old, new))
    return before == after if before and after else None


def _facts(report: ReportData) -> dict[DifferenceKind, dict[str, Any]]:
    model = {"sha256": report.run.hashes.get("model"), **(plain(report.model) or {})}
    # It follows from the model and the config, and earlier releases did not record it.
    model.pop("assumed", None)
    settings = plain(report.config)
    protected = settings.pop("protected")
    # An attribute with no settings of its own must still show when it comes or goes.
    settings["protected"] = {"(attributes)": sorted(protected), **protected}
    return {
        "model": dict(_flattened(model)),
        "features": {kept.feature: True for kept in report.distributions if kept.feature},
        "config": dict(_flattened(settings)),
        "thresholds": dict(report.thresholds),
        "reference": {each.attribute: each.reference for each in report.attributes},
        "version": {"auditor": report.run.versions.get("auditor")},
    }


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if prefix + key in NOT_COMPARED:
            continue
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None and (value != [] or key == "intersections"):
            yield prefix + key, value


def _mix(report: ReportData) -> dict[str, dict[str, GroupRow]]:
    mix: dict[str, dict[str, GroupRow]] = {}
    for group in report.groups:
        if CROSS not in group.attribute:
            mix.setdefault(label_key(group.attribute), {})[label_key(group.group)] = group
    return mix


def _shifts_in_mix(old: ReportData, new: ReportData) -> list[Difference]:
    """Groups whose share of all people has moved by more than noise, and by enough to matter."""
    earlier, later = _mix(old), _mix(new)
    shifts, sizes, errors = [], [], []
    for attribute in [name for name in later if name in earlier]:
        sides = earlier[attribute], later[attribute]
        totals = [sum(group.rows for group in side.values()) for side in sides]
        for key, group in (sides[0] | sides[1]).items():
            before, after = (
                side[key].rows / total if key in side else 0.0
                for side, total in zip(sides, totals, strict=True)
            )
            shifts.append(Difference("group_mix", group.attribute, before, after, group.group))
            sizes.append(2 * abs(math.asin(math.sqrt(after)) - math.asin(math.sqrt(before))))
            errors.append(math.sqrt(1 / totals[0] + 1 / totals[1]))
    tests = zip(shifts, sizes, holm(normal_p(sizes, errors)), strict=True)
    return [shift for shift, size, p in tests if p < ALPHA and size >= SMALLEST_SHIFT_IN_MIX]
