"""What the rulebook asks, and where this report answers it."""

from dataclasses import dataclass

from auditor.config.profile import Requirement
from auditor.report.index import ReportIndex


@dataclass(frozen=True)
class Asked:
    asks: str
    citation: str
    section: str | None
    """Where it is answered, if that section is shown."""
    if_silent: str
    """What to say where that section has nothing to say, or where there is no section."""


@dataclass(frozen=True)
class RulebookView:
    name: str
    as_of: str
    preamble: list[str]
    has_citations: bool
    rows: list[Asked]


def build(index: ReportIndex) -> RulebookView | None:
    say, profile = index.say, index.data.profile
    if not index.data.config.protected:
        return None
    sources = profile.citations and say("rulebook.sources", citations="; ".join(profile.citations))
    return RulebookView(
        profile.title,
        profile.as_of.isoformat(),
        [text for text in (profile.status, sources, say("rulebook.no_advice")) if text],
        any(asked.citation for asked in profile.requirements),
        [_answer(index, asked) for asked in profile.requirements],
    )


def _answer(index: ReportIndex, asked: Requirement) -> Asked:
    say, search, section = index.say, index.data.alternative_search, asked.section
    if section is None:
        otherwise = say("rulebook.not_covered")
    elif obstacle := asked.check and index.obstacle(asked.check):
        section, otherwise = None, say("rulebook.not_assessed", reason=say.reason(obstacle))
    elif section == "alternatives" and search and search.reason:
        otherwise = say("rulebook.not_searched", reason=say.reason(search.reason))
    else:
        otherwise = say.variant("rulebook.silent", [section])
    return Asked(asked.asks, asked.citation or "", section, otherwise)
