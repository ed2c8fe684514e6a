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


def _unaudited(index: ReportIndex, asked: Requirement) -> list[str]:
    if not asked.attributes:
        return []
    # The analyses' libraries are slow to load, and most rulebooks name no attributes.
    from auditor.analyses.outcomes.requirements import unaudited

    return [index.say(f"rulebook.attributes.{name}") for name in unaudited(asked, index.data)]


def _answer(index: ReportIndex, asked: Requirement) -> Asked:
    say, search, section = index.say, index.data.alternative_search, asked.section
    if section is None:
        otherwise = say("rulebook.not_covered")
    elif asked.needs_stages and not index.data.config.data.stages:
        section, otherwise = None, say("rulebook.no_stages")
    elif asked.check and not index.findings(asked.check):
        section, otherwise = None, say("rulebook.silent.default")
    elif obstacle := asked.check and index.obstacle(asked.check):
        section, otherwise = None, say("rulebook.not_assessed", reason=say.reason(obstacle))
    elif missing := _unaudited(index, asked):
        section, otherwise = None, say("rulebook.unaudited", attributes=missing, count=len(missing))
    elif section == "alternatives" and search and search.reason:
        otherwise = say("rulebook.not_searched", reason=say.reason(search.reason))
    else:
        otherwise = say.variant("rulebook.silent", [section])
    return Asked(asked.asks, asked.citation or "", section, otherwise)
