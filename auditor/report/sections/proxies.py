"""Proxies: for each attribute, the features and the rare values that give a group away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from auditor.plots.proxies import MOST_PROXIES, JudgedProxy, proxy_strengths, strongest_proxies
from auditor.report.finding_order import by_concern
from auditor.report.finding_text import FindingText
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import (
    BLANK,
    Cell,
    Figure,
    ShownTable,
    estimate,
    left_out,
    left_to_pages,
    sentences,
)
from auditor.report.sections.explanation_notes import encodings_named, how_compared, intersections
from auditor.schema.proxies import RARE_SHARE, RareValues

MOST_REMAINDERS = 2
MOST_RARE = 5
MOST_WEAK_NAMED = 6


@dataclass(frozen=True)
class AttributeProxies:
    heading: str
    figure: Figure
    table: ShownTable
    remainders: list[str]
    weak: ShownTable | None
    rare: ShownTable | None
    rare_left_out: str


@dataclass(frozen=True)
class ProxiesView:
    introduction: str
    attributes: list[AttributeProxies]
    left_out: str
    features_left_out: str
    crossed_note: str
    crossed: ShownTable | None


def build(index: ReportIndex) -> ProxiesView | None:
    data, say = index.data, index.say
    if not data.proxies:
        return None
    can_flag = data.explained_model and not data.stand_in
    introduction = [
        say("proxies.meaning"),
        say("proxies.flagged" if can_flag else "proxies.raised", limit=data.thresholds["proxy"]),
        say("proxies.weaker", share=data.thresholds["proxy_gap_share"]),
        say("proxies.iv_kept"),
        *encodings_named(index, {p.features[0]: p.columns for p in data.proxies if p.columns}),
        *how_compared(index, data.proxies),
        *(
            say("proxies.rare.inferred", attribute=a.attribute)
            for a in index.singles
            if a.is_inferred
        ),
    ]
    attributes = [
        _attribute(index, attribute, rows)
        for attribute in index.charted
        if (rows := strongest_proxies(data.proxies, index.findings("proxy"), attribute))
    ]
    uncharted = left_out(say, "proxies.more_attributes", len(index.singles) - len(index.charted))
    others = left_to_pages(index, len(data.features) - MOST_PROXIES, "tables/proxies.csv")
    crossed = intersections(index, "proxy", data.proxies)
    return ProxiesView(sentences(introduction), attributes, uncharted, others, *crossed)


def _attribute(index: ReportIndex, attribute: str, rows: Sequence[JudgedProxy]) -> AttributeProxies:
    say, heads = index.say, ("feature", "leans", "iv_kept", "status")
    rare = [r for r in index.data.rare_values if r.attribute == attribute and r.share >= RARE_SHARE]
    rare.sort(key=lambda found: -found.share)
    return AttributeProxies(
        say("proxies.heading", attribute=attribute),
        _figure(index, attribute, rows),
        ShownTable(
            "", [say(f"proxies.heads.{h}") for h in heads], [_cells(index, r) for r in rows]
        ),
        _remainders(index, attribute),
        _weak_table(index, attribute),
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
    drawn = {row.proxy.group: row.proxy for row in rows}
    return Figure(
        partial(proxy_strengths, data.proxies, findings, attribute, limit, index.style),
        title,
        say("proxies.how", reference=rows[0].proxy.reference),
        key=list(drawn.values()),
        shows=[f for f in raised if f.measure == "together" and f.group in drawn],
    )


def _cells(index: ReportIndex, row: JudgedProxy) -> list[Cell]:
    say, finding = index.say, row.finding
    leans = finding.details.get("leans") if finding else None
    iv = next((iv for iv in index.data.iv if iv.feature == row.feature), None)
    kept = iv.survives_within_groups.get(row.proxy.attribute) if iv else None
    return [
        Cell(index.name(row.feature) if row.proxy.kind == "single" else row.label(index.style)),
        BLANK if leans is None else Cell(say("proxies.leans" if leans else "proxies.no_evidence")),
        Cell(say.format("percent0", kept)),
        Cell(status=finding.status if finding else None, shows=[finding]),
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


def _weak_table(index: ReportIndex, attribute: str) -> ShownTable | None:
    say, rows = index.say, []
    gaps = {gap.group: gap for gap in index.data.gaps if gap.attribute == attribute}
    for proxy in index.data.proxies:
        if proxy.attribute == attribute and proxy.carries:
            total, finding = gaps[proxy.group].total, index.verdict(proxy, "proxy", "weak")
            low, high = sorted(end / total for end in proxy.carries.interval)
            names = [index.name(feature) for feature in proxy.features]
            rows.append(
                [
                    Cell(proxy.group, is_label=True),
                    Cell(say.listed(names, MOST_WEAK_NAMED), is_label=True),
                    estimate(say, proxy.carries.part / total, (low, high), "percent0"),
                    estimate(say, proxy.auc, proxy.interval, "decimal"),
                    Cell(status=finding.status if finding else None, shows=[finding]),
                ]
            )
    heads = [say(f"proxies.heads.{h}") for h in ("group", "features", "of_gap", "auc", "status")]
    return ShownTable(say("proxies.weak"), heads, rows, words=2) if rows else None


def _rare_table(index: ReportIndex, rare: Sequence[RareValues]) -> ShownTable:
    say, raised = index.say, index.raised("proxy")
    judged = {(f.attribute, f.group, f.feature): f for f in raised if f.measure == "rare_values"}

    def cells(found: RareValues) -> list[Cell]:
        labels = [value.label for value in found.values]
        others = found.reference or say("proxies.rare.all_others")
        return [
            Cell(found.group, shows=[judged.get((found.attribute, found.group, found.feature))]),
            Cell(index.name(found.feature), is_label=True),
            Cell(say.commas(labels + ["…"] * (found.count > len(labels)))),
            Cell(say.format("percent", found.share)),
            Cell(say.format("percent", found.reference_share), notes=[others]),
        ]

    heads = [say(f"proxies.heads.{h}") for h in ("group", "feature", "values", "own", "others")]
    return ShownTable(say("proxies.rare.caption"), heads, [cells(found) for found in rare], words=3)
