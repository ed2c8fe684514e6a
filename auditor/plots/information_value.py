"""Charts of Information Value and weight of evidence."""

from collections.abc import Sequence

import numpy as np

from auditor.plots.canvas import (
    BAR,
    DASHED,
    HARMS,
    HELPS,
    PALE,
    SOLID,
    Canvas,
    chart,
    floats,
    row_chart,
    threshold_key,
)
from auditor.plots.figure import FULL, HALF, INK, KeyEntry
from auditor.plots.style import ChartStyle
from auditor.schema.information_value import Bin, FeatureIv
from auditor.wording import Beside

MOST_LEVELS = 14


@chart
def iv_ranking(ivs: Sequence[FeatureIv], limit: float, style: ChartStyle) -> Canvas:
    say = style.say
    canvas, panel = row_chart(FULL, [style.name(iv.feature) for iv in ivs], right=112)
    values, rows = floats([iv.iv for iv in ivs]), range(len(ivs))
    panel.x_range([0, 1.1 * limit], *(iv.interval for iv in ivs))
    panel.x_numbers(say("iv.chart.information_value"))
    for side, colour in ((values > limit, HARMS), (values <= limit, HELPS)):
        panel.strokes((0, rows), (np.where(side, values, np.nan), rows), colour, BAR)
    panel.strokes((0, rows), ([min(iv.chance, iv.iv) for iv in ivs], rows), PALE, BAR)
    panel.whiskers(rows, [iv.interval for iv in ivs], INK)
    panel.upright(limit, INK, dashes=DASHED)
    bands = [iv.band.replace(" ", "_") if iv.beyond_chance else "by_chance" for iv in ivs]
    panel.row_values(
        [
            f"{say.format('decimal3', Beside(value, limit))}  {say(f'iv.band.{band}')}"
            for value, band in zip(values, bands, strict=True)
        ]
    )
    canvas.figure.key = [
        KeyEntry(say("iv.chart.chance"), PALE, "s"),
        KeyEntry(say("charts.interval"), INK, dashes=SOLID),
        threshold_key(style),
    ]
    return canvas


def bins_to_chart(iv: FeatureIv, is_label: bool) -> list[Bin]:
    """All of a number's, in their order. Of a label's the largest, best first."""
    if not is_label:
        return iv.bins
    largest = sorted(iv.bins, key=lambda b: -b.favourable - b.unfavourable)[:MOST_LEVELS]
    return sorted(largest, key=lambda b: -b.woe)


@chart
def weights_of_evidence(bins: Sequence[Bin], style: ChartStyle) -> Canvas:
    labels = [style.say.band(b.label) + " *" * b.smoothed for b in bins]
    canvas, panel = row_chart(HALF, labels, right=36, row=10.5)
    woe = floats([b.woe for b in bins])
    panel.x_range(woe, [0])
    panel.x_numbers(style.say("iv.chart.weight_of_evidence"))
    panel.upright(0)
    panel.bars(0, woe)
    panel.row_values([style.say.format("whole", b.favourable + b.unfavourable) for b in bins])
    return canvas
