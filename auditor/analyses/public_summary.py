"""Selection rates, scoring rates and impact ratios as 6 RCNY 5-300 and 5-301 define them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from auditor.analyses.context import Context, Result, once
from auditor.arrays import Floats
from auditor.data.vocabulary import ATTRIBUTE_NAMES, RACE, SEX, YES_OR_NO, name_words, vocabulary_of
from auditor.scan.groups import Attribute
from auditor.scan.segments import Strata, strata_of
from auditor.scan.summary_counts import Step, count_for_summary
from auditor.schema.public_summary import CategoryRow, PublicSummary, PublicSummaryPart
from auditor.stats.basic import divide

MOST_LEVELS = 100
PUBLISHED = {"sex", "race", "ethnicity"}


@once()
def run(context: Context) -> Result[PublicSummaryPart]:
    roles = context.roles
    if "public_summary" not in context.profile.required_tables or not roles.attributes:
        return Result(PublicSummaryPart())
    attributes = {each.name: each for each in roles.attributes if _is_published(each, context)}
    axes = [strata_of(roles, key) for key in roles.strata]
    strata = [axis for axis in axes if len(axis.levels) <= MOST_LEVELS + 1]
    direction = context.binning.scale.direction if context.binning.scale else 1
    with context.stage("Counting for the public summary"):
        found = count_for_summary(context.scan, list(attributes.values()), strata, direction)
    rows = [
        row
        for axis in (None, *strata)
        for level in range(len(axis.levels) if axis else 1)
        for (of_axis, step, name), counts in found.counts.items()
        if of_axis == axis and counts[level].any()
        for row in _table(axis, level, step, attributes[name], counts[level])
    ]
    summary = PublicSummary(
        median_score=None if found.median is None else direction * found.median,
        categories=rows,
        too_many_levels=[axis.column for axis in axes if axis not in strata],
    )
    return Result(PublicSummaryPart(public_summary=summary))


def _is_published(attribute: Attribute, context: Context) -> bool:
    """The law asks for sex and race or ethnicity. Where both are plain, the rest stays internal;
    where not, so does whatever is plainly something else."""
    kinds = {each.name: _kinds(each) for each in context.roles.single_attributes}
    found = set().union(*kinds.values())
    are_plain = "sex" in found and bool(found & {"race", "ethnicity"})
    return all(
        kinds[each.name] & PUBLISHED or not (are_plain or kinds[each.name] - {"origin"})
        for each in attribute.singles
    )


def _kinds(attribute: Attribute) -> set[str]:
    """What its name says that it is, or its labels."""
    words = set(name_words(attribute.name))
    by_labels = {SEX: "sex", RACE: "race"}.get(vocabulary_of(attribute.groups) or YES_OR_NO)
    named = {kind for kind, names in ATTRIBUTE_NAMES.items() if words & names}
    if words & {"hispanic", "latino"}:
        named = {"ethnicity"}
    return named | ({by_labels} if by_labels else set())


def _table(
    axis: Strata | None, level: int, step: Step, attribute: Attribute, counts: Floats
) -> Iterator[CategoryRow]:
    row = partial(
        CategoryRow,
        column=axis.column if axis else None,
        level=axis.levels[level] if axis else None,
        kind=step[0],
        stage=step[1],
        attribute=attribute.name,
    )
    no, yes, without = counts.T.astype(np.int64)
    rates = divide(yes, no + yes)
    set_aside = attribute.excluded.keys() | attribute.non_answers
    rivals = [rates[code] for code, name in enumerate(attribute.groups) if name not in set_aside]
    ratios = divide(rates, np.nanmax([0, *rivals]))
    for code, group in enumerate(attribute.groups):
        reason = attribute.excluded.get(group)
        yield row(
            group=group,
            people=int(no[code] + yes[code]),
            without_result=int(without[code]),
            favoured=int(yes[code]),
            rate=_defined(rates[code]),
            impact_ratio=None if reason else _defined(ratios[code]),
            excluded_because=reason,
        )
    yield row(group=None, people=int(no[-1] + yes[-1]), without_result=int(without[-1]))


def _defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
