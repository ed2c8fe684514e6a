"""A subgroup in words."""

from auditor.report.facts import Facts
from auditor.report.index import ReportIndex
from auditor.schema.findings import Finding
from auditor.schema.subgroups import Condition, Subgroup


def conditions_of(index: ReportIndex, subgroup: Subgroup) -> list[str]:
    return [_condition(index, condition) for condition in subgroup.conditions]


def facts(index: ReportIndex, finding: Finding) -> Facts:
    for found in index.data.subgroups:
        if (found.attribute, found.group, found.segment) == (
            finding.attribute,
            finding.group,
            finding.segment,
        ):
            arguments = {
                "segment": index.say.listed(conditions_of(index, found)),
                "people": found.people,
                "rows": found.rows,
                "selected_people": found.selected,
                "rate": found.selected / found.rows,
                "reference_rows": found.reference_rows,
                "reference_selected": found.reference_selected,
                "reference_rate": found.reference_selected / found.reference_rows,
            }
            return Facts(arguments=arguments)
    return Facts(("not_found",), {"tried": index.data.subgroups_tried})


def _condition(index: ReportIndex, condition: Condition) -> str:
    column, key = condition.column, condition.relation
    is_date = bool(condition.bounds) and column in index.style.dates
    bounds = [
        index.style.value(column, bound) if is_date else _exactly(index, bound)
        for bound in condition.bounds
    ] or [""]
    return index.say(
        f"subgroups.condition.{'date_' * is_date}{key}",
        column=index.name(column),
        label=condition.label,
        first=bounds[0],
        last=bounds[-1],
    )


def _exactly(index: ReportIndex, bound: float) -> str:
    return index.say.format("whole" if bound.is_integer() else "exact", bound)
