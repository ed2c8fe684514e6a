"""Which reasons the model gives each group's refusals most."""

from dataclasses import dataclass
from itertools import groupby

from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import Cell, ShownTable
from auditor.schema.refusal_reasons import ReasonShare

MOST_SHOWN = 3


@dataclass(frozen=True)
class RefusalReasonsView:
    introduction: str
    table: ShownTable
    footnote: str


def build(index: ReportIndex) -> RefusalReasonsView | None:
    say, shares = index.say, index.data.refusal_reasons
    if not shares:
        return None
    by_group = [list(own) for _, own in groupby(shares, lambda each: (each.attribute, each.group))]
    places = range(min(MOST_SHOWN, max(map(len, by_group))))

    def cell(each: ReasonShare) -> Cell:
        share = say("refusal_reasons.share", share=each.share, interval=each.interval)
        return Cell(index.name(each.feature), small=share, is_label=True)

    rows = [
        [
            Cell(own[0].group, notes=[own[0].attribute], is_label=True),
            *(cell(own[place]) if place < len(own) else Cell(" ") for place in places),
            Cell(say.format("whole", own[0].rows)),
        ]
        for own in by_group
    ]
    heads = ["group", *(f"place_{place + 1}" for place in places), "rows"]
    table = ShownTable(
        say("refusal_reasons.caption"),
        [say(f"refusal_reasons.heads.{head}") for head in heads],
        rows,
        words=9,
    )
    return RefusalReasonsView(
        say("refusal_reasons.introduction"), table, say("refusal_reasons.footnote")
    )
