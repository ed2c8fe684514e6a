"""What page one says of the search for a less discriminatory alternative.

The rest of page one calls `another_way` and reads the fields of its result, nothing else.
"""

from dataclasses import dataclass, field

from auditor.report.finding_order import is_outcome
from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.report.page_one.key_findings import KeyFinding
from auditor.schema.alternatives import Alternative, Search
from auditor.wording import Beside


@dataclass(frozen=True)
class AnotherWay:
    sentences: list[str] = field(default_factory=list)
    """In people and shares."""
    small_print: list[str] = field(default_factory=list)
    next_step: str | None = None
    """Only where a change that was tried closes the gap at little cost."""


def another_way(index: ReportIndex, key: KeyFinding) -> AnotherWay:
    data, say, lead = index.data, index.say, key.lead
    who = (lead.attribute, lead.group)
    searches = data.alternative_search.searches if data.alternative_search else []
    search = next((each for each in searches if (each.attribute, each.group) == who), None)
    if search is None or lead.segment or key.outside or not is_outcome(lead):
        return AnotherWay()
    options = [each for each in data.alternatives if (each.attribute, each.group) == who]
    limit = data.thresholds["impact_ratio"]
    cheap = [option for option in options if option.costs_little and option.change != "current"]
    quoted = _to_quote(options, cheap, search, limit)
    cure = next(
        (option for option in quoted if option in cheap and option.impact_ratio >= limit), None
    )
    said, small_print = [], []
    if search.result == "none_found" and not (cure or key.direct):
        said.append(say("page_one.another_way.none_found", group=lead.group))
    for option in quoted:
        figures = _figures(index, option, next(o for o in options if o.change == "current"))
        said.append(say.variant("page_one.another_way.gain", audit_cases(index), **figures))
        if option in cheap and not option.recommended and option is quoted[0]:
            said.append(say("page_one.another_way.borderline"))
        if option.impact_ratio < limit:
            said.append(say("page_one.another_way.still_under", group=lead.group))
        if hurt := say.listed((harm.group for harm in option.hurts), 2):
            said.append(say("page_one.another_way.hurts", change=figures["change"], groups=hurt))
        has_auc = option.change == "neutralise" and option.auc is not None
        cost = "auc" if has_auc else "default" if option.accuracy is None else "accuracy"
        small_print.append(say(f"page_one.another_way.small_print.{cost}", **figures))
    if cure is None or data.stand_in:
        return AnotherWay(said, small_print)
    features = map(index.name, cure.features)
    step = say(
        f"page_one.another_way.next.{cure.change}", features=features, threshold=cure.threshold
    )
    return AnotherWay(said, small_print, step)


def _figures(index: ReportIndex, option: Alternative, current: Alternative) -> dict[str, object]:
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    features = say.listed(map(index.name, option.features), 3)
    key = f"page_one.another_way.change.{option.change}"
    return {
        **own_words(index.data, say).arguments,
        "change": say(key, features=features, threshold=option.threshold),
        "group": option.group,
        "reference": option.reference,
        "rate": option.group_selection_rate,
        "reference_rate": option.reference_selection_rate,
        "agreement": option.agreement,
        "before": Beside(current.impact_ratio, limit),
        "after": Beside(option.impact_ratio, limit),
        "auc_before": current.auc,
        "auc_after": option.auc,
        "accuracy_before": current.accuracy,
        "accuracy_after": option.accuracy,
    }


def _to_quote(
    options: list[Alternative], cheap: list[Alternative], search: Search, limit: float
) -> list[Alternative]:
    """The change that was found and, unless that closes the gap, the one that comes closest."""
    found = [option for option in options if option.recommended]
    best = max(cheap, key=lambda option: option.impact_ratio, default=None)
    if best and not found and (search.result == "borderline" or best.impact_ratio >= limit):
        found = [best]
    narrowest = _narrowest(options)
    if narrowest is None or narrowest in found or any(o.impact_ratio >= limit for o in found):
        return found
    return [*found, narrowest]


def _narrowest(options: list[Alternative]) -> Alternative | None:
    """What closing the gap would cost, unless another change did better on both counts."""
    chosen = next((option for option in options if option.narrows_most), None)
    is_beaten = chosen and any(
        option.impact_ratio > chosen.impact_ratio and option.agreement > chosen.agreement
        for option in options
    )
    return None if is_beaten else chosen
