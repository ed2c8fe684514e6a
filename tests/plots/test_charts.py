"""Charts by themselves, and with labels that do not fit on one line."""

import io
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imread

import auditor
from auditor.plots import attribution, effects, information_value, outcomes, proxies
from auditor.plots.canvas import row_chart
from auditor.plots.figure import HALF
from auditor.plots.labels import text_width, wrapped
from auditor.plots.matplotlib_figure import to_matplotlib
from auditor.report.index import ReportIndex
from auditor.report.sections import iv
from auditor.schema.effects import PairEffect
from auditor.schema.information_value import Bin
from auditor.schema.report import parse_report
from auditor.wording import catalogue

LONG = "Not Hispanic or Latino, and Native Hawaiian or Other Pacific Islander"


@pytest.fixture(scope="module")
def index():
    report = auditor.Report.load(Path(__file__).parents[1] / "fixtures" / "report_v1")
    return ReportIndex(parse_report(report.contents), catalogue())


def draw(name, index, style):
    data, attribute = index.data, index.charted[0]
    effect = data.pdp[0]
    plot = next(plot for plot in data.plots.effects if plot.feature == effect.feature)
    levels = [f"{LONG} {number}" for number in range(5)]
    pair = PairEffect((effect.feature,) * 2, (levels, levels), np.eye(5), 100, True)
    return {
        "ratios": lambda: outcomes.impact_ratios(data.groups, data.findings, 0.8, style),
        "iv": lambda: information_value.iv_ranking(data.iv, 0.5, style),
        "shap": lambda: attribution.shap_by_group(data.shap, data.findings, attribute, style),
        "steps": lambda: attribution.shap_waterfalls(data.shap, data.findings, attribute, style),
        "proxies": lambda: proxies.proxy_strengths(data.proxies, [], attribute, 0.7, style),
        "pdp": lambda: effects.partial_dependence(effect, plot, "probability", style),
        "pair": lambda: effects.pair_effect(pair, style),
    }[name]()


@pytest.mark.parametrize("name", ["ratios", "iv", "shap", "proxies", "pdp"])
def test_a_chart_saves_as_a_picture_with_its_key_clear_of_it(index, name):
    figure = to_matplotlib(draw(name, index, index.style))
    assert isinstance(figure, Figure)
    picture = imread(io.BytesIO(figure._repr_png_()))
    assert picture[..., 3].min() == 1 and picture[..., :3].min() < 0.3
    FigureCanvasAgg(figure).draw()
    [key] = figure.legends
    lowest_text = min(t.get_window_extent().y0 for axes in figure.axes for t in axes.texts)
    assert key.get_window_extent().y1 <= lowest_text
    assert figure.bbox.x0 <= key.get_window_extent().x0


@pytest.mark.parametrize("name", ["iv", "shap", "steps", "proxies", "pdp", "pair"])
def test_long_names_are_whole_inside_the_picture_and_apart(index, name):
    style = replace(index.style, names=dict.fromkeys(index.style.names, LONG))
    figure = to_matplotlib(draw(name, index, style))
    FigureCanvasAgg(figure).draw()
    texts = [text for axes in figure.axes for text in axes.texts if text.get_text()]
    assert LONG in " ".join(text.get_text() for text in texts)
    for text in texts:
        corners = text.get_window_extent().get_points()
        assert all(figure.bbox.padded(1).contains(*corner) for corner in corners), text
    level = [text.get_window_extent().padded(-1) for text in texts if not text.get_rotation()]
    assert not any(one.overlaps(other) for one, other in combinations(level, 2))


def test_a_mark_lies_beside_its_label_when_rows_differ_in_height():
    canvas, _ = row_chart(HALF, ["A", LONG, "B"])
    figure = to_matplotlib(canvas.figure)
    figure.set_dpi(72)
    [axes] = figure.axes
    label = axes.texts[-1]
    baseline = label.get_transform().transform(label.get_position())[1]
    assert axes.transData.transform((0, 2))[1] == pytest.approx(baseline + 2.5)


@pytest.mark.parametrize("label", [LONG, "x" * 200, "申請者の居住地域" * 6])
def test_wrapping_loses_no_letter(label):
    lines = wrapped(label, 60)
    assert "".join(lines).replace(" ", "") == label.replace(" ", "")
    assert max(map(text_width, lines)) <= 60


@pytest.mark.parametrize(("kind", "shown"), [("number", 20), ("label", 14)])
def test_the_caption_says_largest_only_where_bins_are_left_out(index, kind, shown):
    bins = [Bin(f"bin {place}", 10 + place, 20, place / 10, False) for place in range(20)]
    data = replace(
        index.data,
        iv=[replace(index.data.iv[0], bins=bins)],
        features=[replace(feature, kind=kind) for feature in index.data.features],
    )
    [figure] = iv.build(ReportIndex(data, index.say)).bins
    assert figure.drawing.svg.count(b">bin ") == shown
    assert ("The 14 largest of 20 bins" in figure.how) == (shown < 20)


def test_a_hyphen_is_a_place_to_break_but_a_minus_sign_is_not():
    assert wrapped("Handlers-cleaners", 60) == ["Handlers-", "cleaners"]
    assert wrapped("less than -12345", 45) == ["less than", "-12345"]


def test_an_axis_of_dates_shows_dates(index):
    effect, plot = next(
        (effect, plot)
        for effect in index.data.pdp
        for plot in index.data.plots.effects
        if effect.kind == "number" and plot.feature == effect.feature
    )
    new_year_2020 = 50 * 365 + 12
    days = np.linspace(new_year_2020, new_year_2020 + 800, len(effect.grid)).tolist()
    style = replace(index.style, dates={effect.feature})
    chart = effects.partial_dependence(replace(effect, grid=days), plot, "score", style)
    [axes] = to_matplotlib(chart).axes
    [tick] = [text for text in axes.texts if text.get_text() == "2021"]
    day = (axes.transAxes - axes.transData).transform(tick.get_position())[0]
    assert day == pytest.approx(new_year_2020 + 366)
    assert style.value(effect.feature, days[0]) == "2020-01-01"
