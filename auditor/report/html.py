"""Fills the page template: once for the screen, once for print."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, TemplateError, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from auditor.checks import RAISED
from auditor.errors import InputError
from auditor.plots.canvas import Drawing
from auditor.plots.effects import worst_grid_position
from auditor.report import feature_table, summary
from auditor.report.index import ReportIndex, View, where
from auditor.report.jinja import environment, printable, words
from auditor.report.number_format import brief, number, whole
from auditor.report.sections import SECTIONS
from auditor.review.records import OUTCOME_CHECKS, Record, accepted_until

Medium = Literal["screen", "print"]

LONGEST_WORD = 20
# The room under page one's heading on the shorter paper, and how the stylesheet fills it.
PAGE_HEIGHT, LINE_HEIGHT, LETTERS_IN_A_LINE_OF_1_PT = 670, 1.36, 1_060


@cache
def page_environment(overrides: Path | None) -> Environment:
    if overrides and not overrides.is_dir():
        raise InputError(f"report.templates: {overrides} is not a folder.")
    jinja = environment(overrides)
    jinja.filters |= {
        "best_options": _best_options,
        "by_concern": summary.by_concern,
        "columns_in_use": _columns_in_use,
        "crossing": _crossing,
        "raised_in": _raised_in,
        "size_to_fit": _size_to_fit,
        "some_of_each": _some_of_each,
        "agrees_with_ale": feature_table.agrees_with_ale,
        "extent": lambda values: max(values) - min(values),
        "grid_steps": _grid_steps,
        "least_realistic": worst_grid_position,
        "measured_in": _measured_in,
        "names": _names,
        "widest_distance": _widest_distance,
        "titled": lambda check: words("checks")[check]["title"],
    }
    return jinja


def page_context(view: View, index: ReportIndex) -> dict[str, Any]:
    report = view.report
    leading = summary.key_findings(view)
    traced = (gap for gap in where(report["gaps"], raised=True) if gap["by_feature"])
    gaps = summary.leads_first(leading, sorted(traced, key=lambda gap: -abs(gap["total"])))
    searches = (report["alternative_search"] or {}).get("searches", [])
    has_content = {
        "findings": True,
        "changes": report["review"]["earlier"] or report["review"]["dispositions"],
        "outcomes": report["groups"],
        "public_summary": report["groups"]
        and "public_summary" in report["profile"]["required_tables"],
        "causes": gaps,
        "alternatives": searches,
        "iv": report["iv"],
        "shap": report["shap"],
        "proxies": report["proxies"],
        "pdp": report["pdp"],
        "evidence": report["features"],
        "rulebook": report["config"]["protected"],
        "methods": True,
        "sign_off": True,
    }
    views = {
        name: import_module(f"auditor.report.sections.{name}").build(index)
        for name in SECTIONS
        if find_spec(f"auditor.report.sections.{name}")
    }
    has_content |= {name: built is not None for name, built in views.items()}
    look = report["config"]["report"]
    chosen = has_content if look["sections"] is None else ["findings", *look["sections"]]
    return {
        "r": report,
        "view": view,
        "index": index,
        "say": index.say,
        "views": views,
        "headings": {
            name: getattr(built, "title", None) or index.say(f"{name}.title")
            for name, built in views.items()
            if built is not None
        },
        "look": look,
        "people": "people" if report["config"]["protected"] else "rows",
        "sections": [name for name, content in has_content.items() if content and name in chosen],
        "silent": [name for name, content in has_content.items() if not content],
        "overridden": [
            k for k, limit in report["config"]["thresholds"].items() if limit is not None
        ],
        "accepted": accepted_until(report),
        "moved": summary.moved(view),
        "key_findings": leading,
        "has_long_words": _has_long_words(report),
        "searches": summary.leads_first(leading, searches),
        "trends": summary.trends_to_show(view),
        "grid": summary.grid(view),
        "unassessed": summary.unassessed(view),
        "register": summary.register(view, leading),
        "under_but_unsure": summary.under_but_unsure(view),
        "outcome_checks": OUTCOME_CHECKS,
        "gaps": gaps,
        "evidence": feature_table.evidence(view),
        "scattered": {plot["feature"] for plot in report["plots"]["effects"] if plot["scatter"]},
        "cause_of": partial(summary.cause_of, view),
        "proxy_rows": partial(feature_table.proxy_rows, view),
    }


def render_page(
    jinja: Environment,
    context: dict[str, Any],
    medium: Medium,
    draw: Callable[..., Drawing],
    overrides: Path | None,
) -> str:
    try:
        page = jinja.get_template("page.html").render(context, medium=medium, draw=draw)
    except (TemplateError, ArithmeticError, LookupError, TypeError) as error:
        if overrides is None:
            raise
        place = "".join(
            f", {getattr(error, key)}" for key in ("name", "lineno") if getattr(error, key, None)
        )
        raise InputError(f"report.templates: {overrides}{place}: {error}.") from None
    return printable(page)


@pass_context
def _names(context: Context, features: Iterable[str]) -> list[str]:
    return [brief(context["view"].name(feature)) for feature in features]


@pass_context
def _raised_in(context: Context, groups: Iterable[Record], *checks: str) -> list[Record]:
    return [group for group in groups if context["view"].status(group, *checks) in RAISED]


def _best_options(options: Sequence[Record], most: int) -> list[Record]:
    """Today's model, the recommended change, the best threshold, and then the best ratios."""
    best_first = sorted(options, key=lambda option: -(option["impact_ratio"] or 0))
    kept = [
        *where(options, change="current"),
        *where(options, recommended=True),
        *where(options, narrows_most=True),
        *where(best_first, costs_little=True)[:1],
        *where(best_first, change="threshold")[:1],
        *where(best_first, change="neutralise"),
    ]
    return [option for place, option in enumerate(kept) if option not in kept[:place]][:most]


def _columns_in_use(rows: Sequence[feature_table.Evidence], *columns: str) -> list[Record | None]:
    """For each column, its first cell that is filled, if any is."""
    return [next(filter(None, (getattr(row, name) for row in rows)), None) for name in columns]


def _measured_in(
    measures: Iterable[Sequence[str]], groups: Sequence[Record]
) -> list[Sequence[str]]:
    return [m for m in measures if any(group[m[1]] is not None for group in groups)]


def _crossing(curves: Iterable[Record], limit: float) -> bool:
    sides = ({ratio < limit for ratio in c["impact_ratio"] if ratio is not None} for c in curves)
    return any(len(side) > 1 for side in sides)


def _widest_distance(curves: Iterable[Record]) -> float:
    at_each_value = zip(*(curve["average"] for curve in curves), strict=True)
    return max(max(averages) - min(averages) for averages in at_each_value)


def _some_of_each(records: Sequence[Record], most: int, *kind: str) -> list[Record]:
    """The first of each kind, then each one's second, and so on; in their own order."""
    seen: Counter[tuple[Any, ...]] = Counter()
    turns = []
    for place, record in enumerate(records):
        key = tuple(record[field] for field in kind)
        seen[key] += 1
        turns.append((seen[key], place))
    return [records[place] for place in sorted(place for _, place in sorted(turns)[:most])]


def _size_to_fit(page_one: str) -> float:
    """The largest type, in points, at which page one is still one page. A cautious estimate."""
    blocks = re.split(r"</p>|</tr>|<br>|</h1>", page_one)
    lengths = [len(Markup(block).striptags()) for block in blocks]
    for size in (9.5, 9, 8.5, 8, 7.5):
        lines = sum(
            math.ceil(length * size / LETTERS_IN_A_LINE_OF_1_PT) + 0.45 for length in lengths
        )
        if lines * size * LINE_HEIGHT <= PAGE_HEIGHT:
            return size
    return 7


def _has_long_words(report: Record) -> bool:
    """Table columns are as wide as their longest word, unless words may break."""
    names = [group["group"] for group in report["groups"]]
    names += [feature["name"] for feature in report["features"]]
    names += report["config"]["protected"]
    return any(len(word) > LONGEST_WORD for name in names for word in name.split())


def _grid_steps(effect: Record) -> dict[str, list[str]]:
    """What the slider shows at each grid value."""
    shown = {
        key: list(map(number, effect[key])) for key in ("grid", "average", "realistic", "bias")
    }
    return shown | {"unrealistic_count": list(map(whole, effect["unrealistic_count"]))}
