"""What stands beneath the outcomes section's tables."""

from collections.abc import Iterator, Sequence

from auditor.report.index import ReportIndex
from auditor.report.own_words import own_words
from auditor.schema.outcomes import GroupRow

MOST_GROUPS_NAMED = 8


def units(index: ReportIndex) -> str:
    """What the counts are of."""
    unit = "rows" if index.data.overall.has_repeats else "people"
    return index.say(f"outcomes.units.{unit}")


def mistakes(index: ReportIndex, known: Sequence[GroupRow]) -> Iterator[str]:
    """False negative and false positive rates, in the outcome's own labels."""
    say, outcome = index.say, index.data.roles.outcome
    largest = sorted(known, key=lambda row: -row.rows)[:MOST_GROUPS_NAMED]
    for name in ("fnr", "fpr") if outcome else ():
        rates = [(row.group, row.fnr if name == "fnr" else row.fpr) for row in largest]
        said = [
            say("outcomes.mistakes.rate", group=g, rate=100 * r) for g, r in rates if r is not None
        ]
        if outcome and said:
            labels = outcome.favourable if name == "fnr" else outcome.unfavourable
            yield say(
                f"outcomes.mistakes.{name}",
                column=outcome.column,
                labels=labels,
                rates="; ".join(said),
                selected=own_words(index.data, say).selected,
            )
    if outcome and len(known) > len(largest) and any(row.fnr is not None for row in known):
        yield say("outcomes.more_groups", count=len(known) - len(largest))


def withdrawn_passes(index: ReportIndex, attribute: str) -> Iterator[str]:
    """Why a figure that is clear of its threshold is not a pass."""
    groups: dict[str, dict[str, None]] = {}
    for check in ("impact_ratio", "conditional_impact", "error_rate", "calibration"):
        for finding in index.findings(check, attribute, "inconclusive"):
            if finding.reason and finding.group:
                groups.setdefault(finding.reason, {})[finding.group] = None
    for reason, names in groups.items():
        named = index.say.listed(list(names), MOST_GROUPS_NAMED)
        yield index.say("outcomes.no_pass", groups=named, reason=index.say.reason(reason))


def exclusions(index: ReportIndex, attribute: str) -> Iterator[str]:
    for row in index.all_groups(attribute):
        if row.excluded_because and row.rows:
            yield index.say("outcomes.excluded", group=row.group, reason=row.excluded_because)


def footnotes(index: ReportIndex) -> Iterator[str]:
    data, say, overall = index.data, index.say, index.data.overall
    selected = own_words(data, say).selected
    if any(row.denial_ratio is not None for row in data.groups):
        limit = data.thresholds["denial_ratio"]
        yield say("outcomes.footnotes.denials", limit=limit, selected=selected)
    if any(row.shortfall is not None for row in data.groups):
        yield say(f"outcomes.footnotes.shortfall{'_weighted' * bool(data.config.data.weight)}")
    if any(f.details.get("more_rows") for f in index.findings("impact_ratio")):
        yield say("outcomes.footnotes.more_rows")
    if overall.with_outcome and data.basis != "outcome":
        is_split = overall.outcome_known_if_selected is not None
        yield say(
            "outcomes.footnotes.some_outcomes"
            if is_split and overall.with_outcome < overall.rows
            else "outcomes.footnotes.outcomes",
            people=overall.with_outcome,
            units=units(index),
            selected=selected,
            share=overall.outcome_known_if_selected,
            rest=overall.outcome_known_if_refused,
        )
    if overall.weight is not None:
        yield say("outcomes.footnotes.weighted", column=data.config.data.weight)
    if overall.has_repeats:
        yield say("outcomes.footnotes.people", rows=overall.rows, people=overall.people)
    if overall.weight is not None or overall.has_repeats:
        yield say("outcomes.footnotes.effective", rows=overall.effective_rows)
    disclosed = {row.disclosure for row in data.groups} | {row.disclosure for row in data.segments}
    for kind in ("withheld", "rounded", "rate_required"):
        if kind in disclosed:
            yield say(f"outcomes.footnotes.{kind}")
    if overall.left_out:
        yield say("outcomes.footnotes.left_out", count=overall.left_out)
