"""The tables of a feature's page: its bins, and all that is known of it group by group."""

from collections import defaultdict
from dataclasses import replace

from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.report.feature_table import FeatureRow
from auditor.report.index import ReportIndex, severity
from auditor.report.sections.blocks import (
    BLANK,
    Cell,
    ShownTable,
    estimate,
    left_out,
    sentences,
    worded,
)
from auditor.schema.attribution import Gap, GroupShap
from auditor.schema.findings import Finding
from auditor.schema.information_value import Bin, FeatureIv
from auditor.schema.proxies import Proxy
from auditor.wording import Beside

MOST_GROUPS = 24
COLUMNS = ("mean_shap", "shap_gap", "proxy", "selection_rate", "score", "iv")

Who = tuple[str, str]
"""An attribute and one of its groups."""


def bins_to_show(iv: FeatureIv) -> list[Bin]:
    return [each for each in iv.bins if each.favourable + each.unfavourable >= FEWEST_PEOPLE_NAMED]


def bins_table(index: ReportIndex, iv: FeatureIv) -> ShownTable:
    say, bins = index.say, bins_to_show(iv)
    widest = max((abs(each.woe) for each in bins), default=0) or 1
    suspicious = [f for f in index.raised("suspicious_iv") if f.feature == iv.feature]
    rows = [
        [
            Cell(say.band(each.label) + " *" * each.smoothed, shows=() if place else suspicious),
            Cell(say.format("whole", size)),
            Cell(say.format("percent", each.favourable / size)),
            Cell(say.format("decimal", each.woe), bar=each.woe / widest),
        ]
        for place, each in enumerate(bins)
        for size in [each.favourable + each.unfavourable]
    ]
    heads = [worded(index, f"features.bins.heads.{h}") for h in ("bin", "size", "share", "woe")]
    caption = [
        say("features.bins.caption"),
        say("features.bins.smoothed") if any(each.smoothed for each in bins) else "",
        left_out(say, "features.bins.too_small", len(iv.bins) - len(bins)),
    ]
    return ShownTable(sentences(caption), heads, rows)


class GroupTables:
    """A column's bars have one scale on every page, so that features can be compared."""

    def __init__(self, index: ReportIndex) -> None:
        data = index.data
        self._index, self._say = index, index.say
        self._groups = [(g.attribute, g.group) for g in data.groups if g.disclosure == "exact"]
        self._shap: dict[str, list[GroupShap]] = defaultdict(list)
        for record in data.shap.by_group if data.shap else ():
            self._shap[record.feature].append(record)
        self._proxies: dict[str, list[Proxy]] = defaultdict(list)
        for proxy in (proxy for proxy in data.proxies if proxy.kind == "single"):
            self._proxies[proxy.features[0]].append(proxy)
        judged = (*index.findings("shap_gap"), *index.findings("proxy"))
        self._findings = {
            (f.check, f.attribute, f.group, f.feature): f for f in judged if f.measure is None
        }
        self._largest_shap = max((abs(r.mean) for s in self._shap.values() for r in s), default=0)
        self._largest_part = max(
            (abs(part) for gap in data.gaps for part in gap.by_feature.values()), default=0
        )

    def of(self, row: FeatureRow) -> tuple[ShownTable | None, str]:
        """With what it leaves out."""
        say, (cells, references) = self._say, self._cells(row)
        known = [who for who in self._groups if who in cells]
        if not known:
            return None, ""
        by_concern = sorted(known, key=lambda w: min(severity(c.status) for c in cells[w].values()))
        kept = set(by_concern[:MOST_GROUPS])
        columns = [column for column in COLUMNS if any(column in cells[who] for who in kept)]
        rows = [
            [self._name(who, references.get(who)), *(cells[who].get(c, BLANK) for c in columns)]
            for who in known
            if who in kept
        ]
        heads = [say(f"features.groups.heads.{head}") for head in ("group", *columns)]
        table = ShownTable(say("features.groups.caption"), heads, rows, kind="dense")
        return table, left_out(say, "features.left_out.groups", len(known) - MOST_GROUPS)

    def _cells(self, row: FeatureRow) -> tuple[dict[Who, dict[str, Cell]], dict[Who, str]]:
        """By group and column; and whom each group is compared with, unless a cell says another."""
        say, cells = self._say, defaultdict[Who, dict[str, Cell]](dict)
        references: dict[Who, str] = {}

        def add(column: str, record: GroupShap | Proxy | Gap, cell: Cell) -> None:
            who = record.attribute, record.group
            if references.setdefault(who, record.reference) != record.reference:
                against = say("features.groups.another", reference=record.reference)
                cell = replace(cell, notes=[against])
            cells[who].setdefault(column, cell)

        for shap in self._shap[row.feature]:
            mean = estimate(say, shap.mean, shap.mean_interval, "number")
            add("mean_shap", shap, replace(mean, bar=shap.mean / (self._largest_shap or 1)))
            if apart := self._findings.get(("shap_gap", shap.attribute, shap.group, row.feature)):
                gap = estimate(say, Beside(apart.value, apart.threshold), apart.interval, "decimal")
                add("shap_gap", shap, _judged(gap, apart))
        for proxy in self._proxies[row.feature]:
            found = self._findings.get(("proxy", proxy.attribute, proxy.group, row.feature))
            auc = Beside(proxy.auc, self._index.data.thresholds["proxy"])
            add("proxy", proxy, _judged(estimate(say, auc, proxy.interval, "decimal"), found))
        for split in (gap for gap in self._index.data.gaps if row.feature in gap.by_feature):
            part, style = split.by_feature[row.feature], style_of_gap(split)
            cell = estimate(say, part, split.intervals.get(row.feature), style)
            add(split.units, split, replace(cell, bar=part / (self._largest_part or 1)))
        for own in row.iv.by_group if row.iv else ():
            cells[own.attribute, own.group]["iv"] = Cell(say.format("decimal", own.iv))
        return cells, references

    def _name(self, who: Who, reference: str | None) -> Cell:
        attribute, group = who
        key = "reference" if reference == group else "against" if reference else "alone"
        note = self._say(f"features.groups.{key}", attribute=attribute, reference=reference)
        return Cell(group, notes=[note])


def style_of_gap(gap: Gap) -> str:
    return "points" if gap.units == "selection_rate" else "number"


def _judged(cell: Cell, finding: Finding | None) -> Cell:
    is_marked = finding and (finding.is_raised or finding.status == "inconclusive")
    return replace(cell, status=finding.status, shows=[finding]) if finding and is_marked else cell
