"""Information Value: the ranking, the strongest features' bins, and IV within groups."""

from dataclasses import dataclass
from functools import partial

from auditor.plots.information_value import bins_to_chart, iv_ranking, weights_of_evidence
from auditor.report.index import ReportIndex
from auditor.report.sections.blocks import (
    Cell,
    Figure,
    ShownTable,
    left_out,
    left_to_pages,
    sentences,
    worded,
)
from auditor.schema.information_value import BANDS, FeatureIv, GroupIv, IvTarget

MOST_RANKED = 15
MOST_TABLED = {"print": 6, "screen": 30}


@dataclass(frozen=True)
class IvView:
    introduction: str
    ranking: Figure
    left_out: str
    how_to_read_bins: str
    bins: list[Figure]
    bins_left_out: str
    within_groups: dict[str, list[ShownTable]]
    within_groups_left_out: dict[str, list[str]]
    """Both by medium."""


def build(index: ReportIndex) -> IvView | None:
    ivs, target = index.data.iv, index.data.iv_target
    if not ivs or not target:
        return None
    suspects = [index.name(f.feature) for f in index.raised("suspicious_iv") if f.feature]
    attributes = [a for a in index.charted if index.style.coloured(ivs[0].by_group, a)]
    charted = 4 if len(suspects) > 2 else 2
    return IvView(
        _introduction(index, target),
        _ranking(index, suspects),
        left_to_pages(index, len(ivs) - MOST_RANKED, "tables/iv.csv"),
        worded(index, "iv.bins.how"),
        [_bins(index, iv) for iv in ivs[:charted]],
        left_to_pages(index, len(ivs) - charted, "report.json"),
        {
            medium: [_within_groups(index, ivs[:most], attribute) for attribute in attributes]
            for medium, most in MOST_TABLED.items()
        },
        {
            medium: _not_tabled(index, attributes, len(ivs) - most) if attributes else []
            for medium, most in MOST_TABLED.items()
        },
    )


def _not_tabled(index: ReportIndex, attributes: list[str], features: int) -> list[str]:
    groups = index.data.iv[0].by_group
    tabled = sum(len(index.style.coloured(groups, attribute)) for attribute in attributes)
    return [
        left_out(index.say, "iv.more_features", features),
        left_out(index.say, "iv.more_groups", len(groups) - tabled),
    ]


def _introduction(index: ReportIndex, target: IvTarget) -> str:
    side = "whole" if target.split_at is None else "above" if target.direction > 0 else "below"
    meaning = index.say(f"iv.meaning.{target.source}.{side}", split=target.split_at)
    bands = {band.replace(" ", "_"): top for band, top in BANDS.items()}
    return sentences([meaning, index.say("iv.bands", **bands)])


def _ranking(index: ReportIndex, suspects: list[str]) -> Figure:
    say, ivs = index.say, index.data.iv
    if suspects:
        title = say("iv.ranking.suspicious", features=suspects, count=len(suspects))
    else:
        title = say("iv.ranking.strongest", feature=index.name(ivs[0].feature))
    limit = index.data.thresholds["suspicious_iv"]
    draw = partial(iv_ranking, ivs[:MOST_RANKED], limit, index.style)
    return Figure(draw, title, say("iv.ranking.how"), alt=say("iv.ranking.alt"))


def _bins(index: ReportIndex, iv: FeatureIv) -> Figure:
    say, best = index.say, max(iv.bins, key=lambda each: each.woe)
    is_label = any(f.feature == iv.feature and f.kind == "label" for f in index.data.features)
    shown = bins_to_chart(iv, is_label)
    how = "iv.bins.all" if len(shown) == len(iv.bins) else "iv.bins.largest"
    return Figure(
        partial(weights_of_evidence, shown, index.style),
        say("iv.bins.best", feature=index.name(iv.feature), bin=say.band(best.label)),
        say(how, iv=iv.iv, shown=len(shown), bins=len(iv.bins)),
        shows=[f for f in index.raised("suspicious_iv") if f.feature == iv.feature],
    )


def _within_groups(index: ReportIndex, ivs: list[FeatureIv], attribute: str) -> ShownTable:
    say, coloured = index.say, index.style.coloured

    def own(group: GroupIv) -> Cell:
        text = say.format("decimal", group.iv)
        is_near_chance = group.iv is not None and group.iv < 2 * (group.chance or 0)
        return Cell(f"({text})" if is_near_chance else text)

    groups = [each.group for each in coloured(ivs[0].by_group, attribute)]
    heads = [say("iv.heads.feature"), say("iv.heads.everyone"), *groups, say("iv.heads.survives")]
    rows = [
        [
            Cell(index.name(iv.feature)),
            Cell(say.format("decimal", iv.iv)),
            *map(own, coloured(iv.by_group, attribute)),
            Cell(say.format("percent0", iv.survives_within_groups.get(attribute))),
        ]
        for iv in ivs
    ]
    return ShownTable(
        say("iv.within_groups", attribute=attribute), heads, rows, kind="groups-across"
    )
