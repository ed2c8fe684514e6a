"""What page one says of the search for a less discriminatory alternative.

The rest of page one calls `another_way` and reads the two fields of its result, nothing else.
"""

from dataclasses import dataclass, field

from auditor.report.finding_text import audit_cases
from auditor.report.index import ReportIndex
from auditor.report.page_one.key_findings import KeyFinding
from auditor.schema.alternatives import Alternative, Search
from auditor.wording import Beside, brief


@dataclass(frozen=True)
class AnotherWay:
    sentences: list[str] = field(default_factory=list)
    next_step: str | None = None
    """Only where a change that was tried closes the gap at little cost."""


def another_way(index: ReportIndex, key: KeyFinding) -> AnotherWay:
    data, say, who = index.data, index.say, (key.lead.attribute, key.lead.group)
    searches = data.alternative_search.searches if data.alternative_search else []
    search = next((each for each in searches if (each.attribute, each.group) == who), None)
    if search is None or key.lead.segment:
        return AnotherWay()
    options = [each for each in data.alternatives if (each.attribute, each.group) == who]
    limit = data.thresholds["impact_ratio"]
    quoted = _to_quote(options, search, limit)
    said = []
    if search.result == "none_found" and not key.direct:
        said.append(say("page_one.another_way.none_found"))
    for option in quoted:
        current = next(each for each in options if each.change == "current")
        said += _tried(index, option, current)
        if option is quoted[0] and search.result == "borderline":
            said.append(say("page_one.another_way.borderline"))
        if option.recommended and option.impact_ratio < limit:
            said.append(say("page_one.another_way.still_under"))
    cure = next((o for o in quoted if o.costs_little and o.impact_ratio >= limit), None)
    if cure is None or data.stand_in:
        return AnotherWay(said)
    step = say(f"page_one.another_way.next.{cure.change}", features=_features(index, cure))
    return AnotherWay(said, step)


def _features(index: ReportIndex, option: Alternative) -> list[str]:
    return [brief(index.name(feature)) for feature in option.features]


def _tried(index: ReportIndex, option: Alternative, current: Alternative) -> list[str]:
    say, limit = index.say, index.data.thresholds["impact_ratio"]
    if option.change == "neutralise" and option.auc is not None:
        cost = say("page_one.another_way.cost.auc", before=current.auc, after=option.auc)
    elif option.accuracy is not None:
        figures = {"before": current.accuracy, "after": option.accuracy}
        cost = say("page_one.another_way.cost.accuracy", **figures)
    else:
        cost = say("page_one.another_way.cost.agreement", after=option.agreement)
    change = say(
        f"page_one.another_way.change.{option.change}",
        features=say.listed(_features(index, option), 3),
        threshold=option.threshold,
    )
    gain = say.variant(
        "page_one.another_way.gain",
        audit_cases(index),
        change=change,
        group=option.group,
        reference=option.reference,
        before=Beside(current.impact_ratio, limit),
        after=Beside(option.impact_ratio, limit),
        cost=cost,
    )
    if hurt := say.listed((brief(harm.group) for harm in option.hurts), 2):
        return [gain, say("page_one.another_way.hurts", groups=hurt)]
    return [gain]


def _to_quote(options: list[Alternative], search: Search, limit: float) -> list[Alternative]:
    """The change that was found and, unless that closes the gap, the one that comes closest."""
    found = [option for option in options if option.recommended]
    if search.result == "borderline":
        found = [max((o for o in options if o.costs_little), key=lambda o: o.impact_ratio)]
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
