"""Charts of what each feature carries: Information Value, SHAP and gaps."""

from collections.abc import Callable, Sequence

import numpy as np

from auditor.arrays import Floats, generator
from auditor.plots.canvas import (
    FULL,
    GREY,
    HALF,
    HARMS,
    HELPS,
    INK,
    PALE,
    ROW,
    Canvas,
    Panel,
    chart,
    floats,
    label_room,
    row_chart,
    shortened,
)
from auditor.plots.outcomes import DASHED, whiskers
from auditor.report.feature_table import proxy_rows, shap_features
from auditor.report.index import View, first, where
from auditor.report.number_format import decimal, number, points
from auditor.review.records import Record

BAR = 8
MOST_BINS = 14
MOST_STEPS = 6
MOST_SHAP_FEATURES = 7
LOW_TO_HIGH = ("#2166ac", "#7fb2d6", "#b9b2a6", "#ec9a6a", "#b2182b")


def _signed(value: float) -> str:
    return number(value, "+")


def _bars(panel: Panel, start: Floats | float, end: Floats) -> None:
    rows, rising = np.arange(len(end)), end >= start
    for side, colour in ((rising, HELPS), (~rising, HARMS)):
        panel.strokes((start, rows), (np.where(side, end, np.nan), rows), colour, BAR)


def _waterfall(
    panel: Panel, start: float, steps: Sequence[float], show: Callable[[float], str]
) -> None:
    """A row for each step, and a last one for where they lead."""
    ends = start + np.cumsum(steps)
    rows = np.arange(len(steps))
    panel.upright(start)
    panel.strokes((ends, rows), (ends, rows + 1), PALE, 0.6)
    _bars(panel, ends - steps, ends)
    panel.strokes((start, len(steps)), (ends[-1], len(steps)), INK, BAR)
    panel.row_values([*map(show, steps), show(ends[-1] - start)])


def _rest(count: int) -> str:
    return f"{count} other feature{'s' * (count != 1)}"


@chart
def iv_ranking(view: View, most: int) -> Canvas:
    ivs = view.report["iv"][:most]
    canvas, panel = row_chart(FULL, [view.name(iv["feature"]) for iv in ivs], right=112)
    values, rows = floats([iv["iv"] for iv in ivs]), range(len(ivs))
    limit = view.report["thresholds"]["suspicious_iv"]
    panel.x_range([0, 1.1 * limit], *(iv["interval"] for iv in ivs))
    panel.x_numbers("Information Value")
    for side, colour in ((values > limit, HARMS), (values <= limit, HELPS)):
        panel.strokes((0, rows), (np.where(side, values, np.nan), rows), colour, BAR)
    panel.strokes((0, rows), ([min(iv["chance"], iv["iv"]) for iv in ivs], rows), PALE, BAR)
    whiskers(panel, rows, [iv["interval"] for iv in ivs], INK)
    panel.upright(limit, INK, linestyle=DASHED)
    bands = [iv["band"] if iv["beyond_chance"] else "as by chance" for iv in ivs]
    panel.row_values([f"{decimal(v, limit, 3)}  {b}" for v, b in zip(values, bands, strict=True)])
    return canvas


@chart
def weights_of_evidence(view: View, feature: str) -> Canvas:
    [iv], [about] = (where(view.report[key], feature=feature) for key in ("iv", "features"))
    bins = iv["bins"]
    if about["kind"] == "label":
        largest = sorted(bins, key=lambda b: -b["favourable"] - b["unfavourable"])[:MOST_BINS]
        bins = sorted(largest, key=lambda b: -b["woe"])
    labels = [b["label"] + " *" * b["smoothed"] for b in bins]
    canvas, panel = row_chart(HALF, labels, right=36, row=10.5)
    woe = floats([b["woe"] for b in bins])
    panel.x_range(woe, [0])
    panel.x_numbers("Weight of evidence")
    panel.upright(0)
    _bars(panel, 0, woe)
    panel.row_values([number(b["favourable"] + b["unfavourable"]) for b in bins])
    return canvas


@chart
def beeswarm(view: View, most: int) -> Canvas:
    swarms = view.report["plots"]["beeswarm"][:most]
    canvas, panel = row_chart(FULL, [view.name(swarm["feature"]) for swarm in swarms], row=18)
    panel.x_range([0], *(swarm["values"] for swarm in swarms))
    panel.x_numbers(f"SHAP value ({view.report['shap']['units']}); right is favourable")
    panel.upright(0)
    x = np.concatenate([floats(swarm["values"]) for swarm in swarms])
    y = np.concatenate([row + _stacked(panel, s["values"]) for row, s in enumerate(swarms)])
    shades = np.concatenate(
        [
            floats(s["shades"]) if s["levels"] is None else floats(s["shades"]) * np.nan
            for s in swarms
        ]
    )
    panel.dots(x[np.isnan(shades)], y[np.isnan(shades)], GREY, 2.2)
    for shade, colour in enumerate(LOW_TO_HIGH):
        panel.dots(x[shades == shade], y[shades == shade], colour, 2.2)
    return canvas


def _stacked(panel: Panel, values: Sequence[float]) -> Floats:
    """Offsets within a row that are wide where points crowd."""
    column = (panel.across(values) // 3).astype(np.int64)
    crowd = np.bincount(column)[column]
    return generator(0, "swarm").uniform(-0.42, 0.42, len(column)) * np.minimum(crowd / 9, 1)


def _shap_groups(view: View, attribute: str) -> tuple[list[str], list[Record]]:
    features = shap_features(view, attribute, MOST_SHAP_FEATURES)
    return features, view.coloured(view.report["shap"]["outputs"], attribute)


@chart
def shap_by_group(view: View, attribute: str) -> Canvas:
    shap, (features, groups) = view.report["shap"], _shap_groups(view, attribute)
    labels = [view.name(feature) for feature in features]
    canvas = Canvas(FULL, 28 + len(features) * max(ROW, 4 + 3.4 * len(groups)))
    room = label_room(labels, 130)
    half = (FULL - room) / 2
    records = [r for r in view.coloured(shap["by_group"], attribute) if r["feature"] in features]
    sides = {
        "mean": ("Signed mean", room, half + 10),
        "mean_abs": ("Mean size", room + half + 10, 8),
    }
    for key, (title, left, right) in sides.items():
        panel = canvas.panel(left, right=right)
        panel.rows(len(features))
        panel.x_range([0], *(record[f"{key}_interval"] or () for record in records))
        panel.x_numbers(f"{title} ({shap['units']})")
        panel.upright(0)
        panel.level(np.arange(len(features) - 1) + 0.5, PALE, 0.4)
        if key == "mean":
            panel.row_labels(labels, room)
        for place, group in enumerate(groups):
            own, style = where(records, group=group["group"]), view.style(group)
            shift = 0.8 * ((place + 0.5) / len(groups) - 0.5)
            rows = [features.index(record["feature"]) + shift for record in own]
            whiskers(panel, rows, [record[f"{key}_interval"] for record in own], style.colour)
            panel.marks([record[key] for record in own], rows, style.colour, style.marker, 3)
    return canvas


@chart
def shap_waterfalls(view: View, attribute: str) -> Canvas:
    """Side by side on one scale, three to a line."""
    shap, (features, groups) = view.report["shap"], _shap_groups(view, attribute)
    features = features[: MOST_STEPS - 1]
    others = len(shap["importance"]) - len(features)
    labels = [
        *map(view.name, features),
        *[_rest(others)] * bool(others),
        "Group mean less baseline",
    ]
    walks = []
    for group in groups:
        own = where(shap["by_group"], attribute=attribute, group=group["group"])
        steps = [where(own, feature=feature)[0]["mean"] for feature in features]
        walks.append(steps + [group["output"] - shap["baseline"] - sum(steps)] * bool(others))
    columns, height = 2 if len(groups) in (2, 4) else 3, 28 + 10.5 * len(labels)
    canvas, room = Canvas(FULL, height * -(-len(groups) // columns)), label_room(labels, 130)
    width = (FULL - room) / columns
    for place, (group, steps) in enumerate(zip(groups, walks, strict=True)):
        line, column = divmod(place, columns)
        left, top = room + column * width, line * height + 13
        panel = canvas.panel(left, canvas.height - top - height + 28, FULL - left - width + 48, top)
        panel.rows(len(labels))
        panel.x_range([shap["baseline"]], *(shap["baseline"] + np.cumsum(walk) for walk in walks))
        panel.x_numbers()
        panel.write(
            0, panel.height + 4, shortened(group["group"], width - 8), "left", weight="bold"
        )
        panel.level([-0.5], INK)
        if not column:
            panel.row_labels(labels, room)
        _waterfall(panel, shap["baseline"], steps, lambda step: _to_scale(step, shap["output_sd"]))
    return canvas


def _to_scale(value: float, spread: float | None) -> str:
    """To about a hundredth of the output's spread: finer digits are noise."""
    decimals = max(0, 2 - int(np.floor(np.log10(spread or 1) + 0.5)))
    return decimal(value, decimals=decimals, sign="+")


@chart
def gap_waterfall(view: View, attribute: str, group: str, is_alone: bool) -> Canvas:
    [gap] = where(view.report["gaps"], attribute=attribute, group=group)
    parts = list(gap["by_feature"].items())
    most = MOST_STEPS + (len(parts) == MOST_STEPS + 1)
    shown, rest = parts[:most], [part for _, part in parts[most:]]
    labels = [view.name(feature) for feature, _ in shown] + [_rest(len(rest))] * bool(rest)
    steps = [part for _, part in shown] + [sum(rest)] * bool(rest) + [gap["remainder"]]
    canvas, panel = row_chart(
        FULL if is_alone else HALF, [*labels, "Sampling remainder", "Whole gap"], right=36
    )
    starts = np.cumsum(steps) - steps
    ends = [
        floats(gap["intervals"][name]) + start
        for (name, _), start in zip(shown, starts, strict=False)
    ]
    panel.x_range([0], np.cumsum(steps), gap["total_interval"] or (), *ends)
    if gap["units"] == "selection_rate":
        panel.x_numbers("Percentage points", times=100)
        _waterfall(panel, 0, steps, points)
    else:
        panel.x_numbers("Score; right is favourable")
        _waterfall(panel, 0, steps, lambda step: _to_scale(step, abs(gap["total"])))
    whiskers(panel, range(len(ends)), [end.tolist() for end in ends], INK)
    whiskers(panel, [len(steps)], [gap["total_interval"]], GREY)
    return canvas


@chart
def row_waterfall(explained: Record) -> Canvas:
    parts, names = explained["contributions"], explained["names"]
    shown, rest = parts[: 2 * MOST_STEPS], parts[2 * MOST_STEPS :]
    labels = [f"{names[part['feature']]} = {number(part['value'])}" for part in shown]
    steps = [part["contribution"] for part in shown]
    steps += [sum(part["contribution"] for part in rest)] * bool(rest)
    labels += [*[_rest(len(rest))] * bool(rest), "This person less the baseline"]
    canvas, panel = row_chart(FULL, labels, right=48, row=16)
    canvas.figure.set_frameon(True)
    panel.x_range([explained["baseline"]], explained["baseline"] + np.cumsum(steps))
    panel.x_numbers(f"Model output ({explained['units']}); right is favourable")
    _waterfall(panel, explained["baseline"], steps, _signed)
    return canvas


@chart
def proxy_strengths(view: View, attribute: str, most: int) -> Canvas:
    rows = proxy_rows(view, attribute, most)
    labels = [view.name(r["feature"]) + " missing" * (r["kind"] == "missingness") for r in rows]
    for kind, label in (("together", "All together"), ("remainder", "All but the worst")):
        records = where(view.report["proxies"], attribute=attribute, kind=kind)
        if strongest := first(sorted(records, key=lambda record: -record["auc"])):
            rows, labels = [*rows, strongest], [*labels, label]
    canvas, panel = row_chart(HALF, labels, right=24)
    panel.x_range([0.45, 1], [row["auc"] for row in rows])
    panel.x_numbers("Held-out AUC")
    panel.upright(0.5)
    panel.upright(view.report["thresholds"]["proxy"], INK, linestyle=DASHED)
    for place, row in enumerate(rows):
        style = view.style(row)
        whiskers(panel, [place], [row["interval"]], style.colour)
        panel.marks([row["auc"]], [place], style.colour, style.marker)
    panel.row_values([decimal(row["auc"], view.report["thresholds"]["proxy"]) for row in rows])
    return canvas
