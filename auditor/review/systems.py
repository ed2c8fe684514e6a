"""Whether two reports are reviews of the same system."""

import calendar
import re

from auditor.config.settings import Config
from auditor.labels import label_key
from auditor.schema.report import ReportData

_UNTITLED = Config.model_fields["title"].default
_MONTHS = "|".join(name for name in (*calendar.month_name, *calendar.month_abbr) if name)
# What a title may say of its period or version: "Loans, Q1 2027" and "Loans, May" are one title.
_VARYING = re.compile(rf"\b(?:{_MONTHS}|(?:q|h|v|fy)?\d+)\b|[\W_]", re.I)


def system_name(report: ReportData) -> str:
    return report.config.about.name or report.title


def is_same_system(report: ReportData, other: ReportData) -> bool:
    """By `about.name` where both have one. Otherwise, unless something tells them apart."""
    for new, old in ((report, other), (other, report)):
        if label_key(system_name(old)) in map(label_key, new.config.review.formerly):
            return True
    ours, theirs = report.config.about.name, other.config.about.name
    if ours and theirs:
        return label_key(ours) == label_key(theirs)
    sides = zip(_traits(report), _traits(other), strict=True)
    return not any(one and another and one.isdisjoint(another) for one, another in sides)


def _traits(report: ReportData) -> list[set[str]]:
    """Its names, the columns that it judges, its attributes and its features."""
    config = report.config
    names = {config.about.name, report.title} - {_UNTITLED}
    roles = config.data.outcome, config.data.decision, config.data.score, *config.data.stages
    features = [each.feature for each in report.features if not each.attribute]
    return [
        {_VARYING.sub("", label_key(name)) for name in names if name} - {""},
        {label_key(role.column) for role in roles if role},
        set(map(label_key, config.protected)),
        set(map(label_key, features)),
    ]
