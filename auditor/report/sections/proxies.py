"""Proxies: for each attribute, the features and the rare values that give a group away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from auditor.plots.proxies import JudgedProxy, proxy_strengths, strongest_proxies
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import (
    BLANK,
    Cell,
    Figure,
    Table,
    left_out,
    sentences,
    some_reference_is_chosen,
)
from auditor.schema.proxies import RARE_SHARE, RareValues

MOST_REMAINDERS = 2
MOST_RARE = 5


@dataclass(frozen=True)
class AttributeView:
    heading: str
    figure: Figure
    table: Table
    remainders: list[str]
    rare: Table | None
    rare_left_out: str


@dataclass(frozen=True)
class ProxiesView:
    introduction: str
    attributes: list[AttributeView]
    left_out: str


def build(index: ReportIndex) -> ProxiesView | None:
    data, say = index.data, index.say
    if not data.proxies:
        return None
    can_flag = data.explained_model and not data.stand_in
    introduction = [
        say("proxies.meaning"),
        say("proxies.flagged" if can_flag else "proxies.raised", limit=data.thresholds["proxy"]),
        say("proxies.weaker", share=data.thresholds["proxy_gap_share"]),
        say("proxies.reference") if some_reference_is_chosen(index) else "",
        say("proxies.iv_kept"),
    ]
    attributes = [
        _attribute(index, attribute, rows)
        for attribute in index.charted
        if (rows := strongest_proxies(data.proxies, index.findings("proxy"), attribute))
    ]
    uncharted = left_out(say, "proxies.more_attributes", len(index.singles) - len(index.charted))
    return ProxiesView(sentences(introduction), attributes, uncharted)


def _attribute(index: ReportIndex, attribute: str, rows: Sequence[JudgedProxy]) -> AttributeView:
    say, heads = index.say, ("feature", "leans", "iv_kept", "status")
    rare = [r for r in index.data.rare_values if r.attribute == attribute and r.share >= RARE_SHARE]
    rare.sort(key=lambda found: -found.share)
    return AttributeView(
        say("proxies.heading", attribute=attribute),
        _figure(index, attribute, rows),
        Table("", [say(f"proxies.heads.{h}") for h in heads], [_cells(index, r) for r in rows]),
        _remainders(index, attribute),
        _rare_table(index, rare[:MOST_RARE]) if rare else None,
        left_out(say, "proxies.rare.more_features", len(rare) - MOST_RARE),
    )


def _figure(index: ReportIndex, attribute: str, rows: Sequence[JudgedProxy]) -> Figure:
    data, say = index.data, index.say
    if raised := by_concern(index.raised("proxy", attribute)):
        title = say("charts.headline", headline=FindingText(index, raised[0]).headline)
    else:
        title = say("proxies.none", attribute=attribute)
    findings, limit = index.findings("proxy"), data.thresholds["proxy"]
    return Figure(
        partial(proxy_strengths, data.proxies, findings, attribute, limit, index.style),
        title,
        say("proxies.how", reference=rows[0].proxy.reference),
        key=list({row.proxy.group: row.proxy for row in rows}.values()),
    )


def _cells(index: ReportIndex, row: JudgedProxy) -> list[Cell]:
    say, finding = index.say, row.finding
    leans = finding.details.get("leans") if finding else None
    iv = next((iv for iv in index.data.iv if iv.feature == row.feature), None)
    kept = iv.survives_within_groups.get(row.proxy.attribute) if iv else None
    return [
        Cell(row.label(index.style)),
        BLANK if leans is None else Cell(say("proxies.leans" if leans else "proxies.no_evidence")),
        Cell(say.format("percent0", kept)),
        Cell(status=finding.status if finding else None),
    ]


def _remainders(index: ReportIndex, attribute: str) -> list[str]:
    rests = (p for p in index.data.proxies if p.attribute == attribute and p.kind == "remainder")
    return [
        index.say(
            "proxies.remainder",
            removed=map(index.name, rest.removed),
            group=rest.group,
            reference=rest.reference,
            auc=rest.auc,
            interval=rest.interval,
        )
        for rest in sorted(rests, key=lambda rest: -rest.auc)[:MOST_REMAINDERS]
    ]


def _rare_table(index: ReportIndex, rare: Sequence[RareValues]) -> Table:
    say = index.say

    def cells(found: RareValues) -> list[Cell]:
        labels = [value.label for value in found.values]
        others = found.reference or say("proxies.rare.all_others")
        return [
            Cell(found.group),
            Cell(index.name(found.feature), is_label=True),
            Cell(say.commas(labels + ["…"] * (found.count > len(labels)))),
            Cell(say.format("percent", found.share)),
            Cell(say.format("percent", found.reference_share), notes=[others]),
        ]

    heads = [say(f"proxies.heads.{h}") for h in ("group", "feature", "values", "own", "others")]
    return Table(say("proxies.rare.caption"), heads, [cells(found) for found in rare], words=3)
