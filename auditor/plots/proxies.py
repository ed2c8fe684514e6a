"""The chart of how well features tell a group from its reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from auditor.labels import CROSS
from auditor.plots.canvas import DASHED, Canvas, chart, group_key, row_chart, threshold_key
from auditor.plots.figure import HALF, INK
from auditor.plots.ranking import raised_first
from auditor.plots.style import ChartStyle
from auditor.schema.findings import Finding
from auditor.schema.proxies import Proxy

MOST_PROXIES = 6


@dataclass(frozen=True)
class JudgedProxy:
    proxy: Proxy
    feature: str
    """As a finding names it, a pair too."""
    finding: Finding | None

    @property
    def rank(self) -> tuple[int, float]:
        return raised_first(self.finding.status if self.finding else None), -self.proxy.auc

    def label(self, style: ChartStyle) -> str:
        name = style.name(self.feature)
        is_missingness = self.proxy.kind == "missingness"
        return style.say("proxies.missing", feature=name) if is_missingness else name


def strongest_proxies(
    proxies: Sequence[Proxy], findings: Iterable[Finding], attribute: str
) -> list[JudgedProxy]:
    """For a few features, pairs and missingnesses, each one's worst record, worst first."""
    judged = {
        (f.group, f.measure or "single", f.feature): f
        for f in findings
        if f.check == "proxy" and f.attribute == attribute
    }
    encoded = {name for proxy in proxies for name in proxy.columns}
    worst: dict[tuple[str, str], JudgedProxy] = {}
    for proxy in proxies:
        if proxy.attribute == attribute and proxy.kind in (
            "single",
            "encoding",
            "pair",
            "missingness",
        ):
            feature = CROSS.join(sorted(proxy.features))
            row = JudgedProxy(proxy, feature, judged.get((proxy.group, proxy.kind, feature)))
            if proxy.kind == "pair" and not row.finding:
                continue  # one of its parts says as much alone
            if feature in encoded and not (row.finding and row.finding.is_raised):
                continue
            if row.rank < worst.setdefault((proxy.kind, feature), row).rank:
                worst[proxy.kind, feature] = row
    return sorted(worst.values(), key=lambda row: row.rank)[:MOST_PROXIES]


@chart
def proxy_strengths(
    proxies: Sequence[Proxy],
    findings: Iterable[Finding],
    attribute: str,
    limit: float,
    style: ChartStyle,
) -> Canvas:
    say, strongest = style.say, strongest_proxies(proxies, findings, attribute)
    rows, labels = [row.proxy for row in strongest], [row.label(style) for row in strongest]
    for kind in ("together", "remainder"):
        if alike := [p for p in proxies if p.attribute == attribute and p.kind == kind]:
            rows.append(max(alike, key=lambda proxy: proxy.auc))
            labels.append(say(f"proxies.chart.{kind}"))
    canvas, panel = row_chart(HALF, labels, right=24)
    panel.x_range([0.45, 1], [row.auc for row in rows])
    panel.x_numbers(say("proxies.chart.auc"))
    panel.upright(0.5)
    panel.upright(limit, INK, dashes=DASHED)
    for place, row in enumerate(rows):
        look = style.of(row)
        panel.whiskers([place], [row.interval], look.colour)
        panel.marks([row.auc], [place], look.colour, look.marker)
    panel.row_values([say.format("decimal", row.auc, limit) for row in rows])
    canvas.figure.key = [*group_key(rows, style), threshold_key(style)]
    return canvas
