"""Whether two reports are reviews of the same system."""

import calendar
import re
from itertools import product

from auditor.config.settings import Config
from auditor.labels import label_key
from auditor.schema.report import ReportData

_UNTITLED = Config.model_fields["title"].default
_MONTHS = "|".join(name for name in (*calendar.month_name, *calendar.month_abbr) if name)
# What a title may say of its period or version: "Loans, Q1 2027" and "Loans, May" are one title.
_PERIODS = (
    "(?:first|second|third|fourth|\\d\\w\\w) (?:quarter|half)|spring|summer|autumn|fall|winter"
)
_VARYING = re.compile(rf"\b(?:{_PERIODS}|{_MONTHS}|(?:q|h|v|fy)?\d+)\b|[\W_]", re.I)


def system_name(report: ReportData) -> str:
    return report.config.about.name or report.title


def is_same_system(report: ReportData, other: ReportData, *, is_named: bool = False) -> bool:
    """By `about.name` where both have one. Otherwise, unless something tells them apart.

    `is_named`: the user chose this very report, so a title that only gained words is the same.
    """
    for new, old in ((report, other), (other, report)):
        if label_key(system_name(old)) in map(label_key, new.config.review.formerly):
            return True
    ours, theirs = report.config.about.name, other.config.about.name
    if ours and theirs:
        return label_key(ours) == label_key(theirs)
    titles = list(product(_titles(report), _titles(other)))
    if titles and not any(a == b or (is_named and (a < b or b < a)) for a, b in titles):
        return False
    sides = zip(_columns(report), _columns(other), strict=True)
    return not any(one and another and one.isdisjoint(another) for one, another in sides)


def _titles(report: ReportData) -> list[set[str]]:
    """The lasting words of its name and of its title."""
    names = filter(None, {report.config.about.name, report.title} - {_UNTITLED})
    return [words for name in names if (words := set(_VARYING.sub(" ", label_key(name)).split()))]


def _columns(report: ReportData) -> list[set[str]]:
    """The columns that it judges, its attributes and its features."""
    config = report.config
    roles = config.data.outcome, config.data.decision, config.data.score, *config.data.stages
    features = [each.feature for each in report.features if not each.attribute]
    return [
        {label_key(role.column) for role in roles if role},
        set(map(label_key, config.protected)),
        set(map(label_key, features)),
    ]
