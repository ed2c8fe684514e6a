"""What the sections that still read report.json as a dict need."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context

from auditor.checks import RAISED
from auditor.plots.effects import worst_grid_position
from auditor.report import feature_table, summary
from auditor.report.index import View, where
from auditor.report.jinja import words
from auditor.report.number_format import brief, number, whole
from auditor.review.records import OUTCOME_CHECKS, Record, accepted_until


def filters() -> dict[str, Callable[..., Any]]:
    return {
        "best_options": _best_options,
        "by_concern": summary.by_concern,
        "columns_in_use": _columns_in_use,
        "crossing": _crossing,
        "raised_in": _raised_in,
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


def context(view: View) -> dict[str, Any]:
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
    return {
        "has_content": has_content,
        "r": report,
        "view": view,
        "accepted": accepted_until(report),
        "moved": summary.moved(view),
        "key_findings": leading,
        "searches": summary.leads_first(leading, searches),
        "trends": summary.trends_to_show(view),
        "outcome_checks": OUTCOME_CHECKS,
        "gaps": gaps,
        "evidence": feature_table.evidence(view),
        "scattered": {plot["feature"] for plot in report["plots"]["effects"] if plot["scatter"]},
        "cause_of": partial(summary.cause_of, view),
        "proxy_rows": partial(feature_table.proxy_rows, view),
    }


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


def _grid_steps(effect: Record) -> dict[str, list[str]]:
    """What the slider shows at each grid value."""
    shown = {
        key: list(map(number, effect[key])) for key in ("grid", "average", "realistic", "bias")
    }
    return shown | {"unrealistic_count": list(map(whole, effect["unrealistic_count"]))}
