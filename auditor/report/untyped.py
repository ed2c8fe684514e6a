"""What the changes section needs while it reads report.json as a dict."""

from typing import Any

from auditor.plots.svg import to_svg
from auditor.plots.trends import trend
from auditor.report.index import View
from auditor.schema.base import plain
from auditor.schema.report import ReportData


def context(data: ReportData) -> dict[str, Any]:
    report = plain(data)
    view = View(report)
    moved: dict[str, list[Any]] = {}
    for change in report["changes"]:
        if change["is_raised"] and change["change"] != "unchanged":
            moved.setdefault(change["change"], []).append(change)
    kinds = {change["id"]: change["change"] for change in report["changes"]}
    trends = [t | {"change": kinds.get(t["id"], "unchanged")} for t in report["review"]["trends"]]
    return {
        "r": report,
        "view": view,
        "moved": moved,
        "accepted": data.review.accepted_until,
        "trends": sorted(trends, key=lambda t: t["change"] in ("unchanged", "no_longer_assessed")),
        "draw": lambda _, *arguments: to_svg(trend(view, *arguments)),
    }
