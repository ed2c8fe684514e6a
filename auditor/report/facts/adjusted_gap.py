"""The controls, and a price's gap in its own units."""

from auditor.report.adjusted_text import (
    Amounts,
    controls_in_brief,
    gap_of,
    is_lower_better,
    model_of,
    price_name,
)
from auditor.report.facts import Facts
from auditor.report.facts.impact_ratio import about_so_many
from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.schema.findings import Finding


def facts(index: ReportIndex, finding: Finding) -> Facts:
    if (gap := gap_of(index, finding)) is None:
        return Facts()
    model, amounts = model_of(index, gap), Amounts(index)
    arguments: dict[str, object] = {"controls": controls_in_brief(index, model)}
    if gap.measure == "denial_odds_ratio":
        refused = own_words(index.data, index.say).refused
        fares = index.say.variant("checks.adjusted_gap.fares", [index.data.basis], refused=refused)
        arguments |= {"raw": gap.raw, "points": gap.points, "fares": fares}
        return Facts(("no_odds",) if gap.value is None else (), arguments)
    # The finding counts harm upwards; the sentences give group less reference.
    details, scale = finding.details, amounts.times * (1 if is_lower_better(index) else -1)
    ends = sorted(end / scale for end in finding.interval or ())
    arguments |= {
        "price": price_name(index, model),
        "apart": amounts.more_or_less(details.get("amount")),
        "raw_apart": amounts.more_or_less(details.get("raw")),
        "people": about_so_many(index, details.get("rows", gap.group_rows)),
        "span": amounts.span((ends[0], ends[1]) if ends else None),
        "limit": amounts.size(model.tolerance),
    }
    return Facts(("of_a_price",), arguments)
