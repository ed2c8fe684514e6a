"""A SHAP dependence plot (Lundberg et al., 2020), with bins in place of single people."""

from auditor.plots.attribution import units_name
from auditor.plots.canvas import HELPS, Canvas, chart
from auditor.plots.figure import HALF
from auditor.plots.grid_chart import GridChart
from auditor.plots.style import ChartStyle
from auditor.schema.shap_by_value import ShapByValue


@chart
def shap_by_value(curve: ShapByValue, units: str | None, style: ChartStyle) -> Canvas:
    is_label, is_date = isinstance(curve.values[0], str), curve.feature in style.dates
    frame = GridChart(curve.values, is_label, (HALF, 135), grid_is_dates=is_date)
    title = style.say("features.by_value.axis", units=units_name(units, style.say))
    frame.scales(style.name(curve.feature), title, [[0], curve.mean, curve.low, curve.high])
    frame.spread(curve.low, curve.high, HELPS)
    if is_label:
        frame.panel.upright(0)
    else:
        frame.panel.level(0)
        frame.panel.line(frame.grid, curve.mean, HELPS)
    frame.panel.dots(*frame.xy(frame.grid, curve.mean), HELPS, 4)
    return frame.canvas
