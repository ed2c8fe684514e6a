"""card.md: the part of a report that is fit to publish. It holds aggregates only."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from auditor.checks import RAISED
from auditor.report.index import View, where
from auditor.report.jinja import environment, printable
from auditor.review.records import Record, accepted_until

FEWEST_PUBLISHED = 20
# Exact counts would give a withheld group away, as the total less all the others.
COUNTS_ROUNDED_TO = 10
MOST_FINDINGS = 25

_SPECIAL = re.compile(r"[\\`*\[\]|~$#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@", re.I)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(frozen=True)
class Metrics:
    """One result of a Hugging Face `model-index`."""

    model_name: str
    result: Record


def as_text(value: Any) -> Any:
    """Markdown that shows the text as it is, anywhere but at the start of a line."""
    if not isinstance(value, str):
        return value
    return _SPECIAL.sub(r"\\\g<0>", printable(" ".join(value.split()))).translate(_ENTITIES)


def card_markdown(report: Record, report_sha256: str) -> str:
    view = View(report)
    raised = [finding for finding in report["findings"] if finding["status"] in RAISED]
    public = [finding for finding in raised if _may_be_published(finding, view)]
    unassessed = where(report["findings"], status="not_assessed", group=None, feature=None)
    template = environment(autoescape=False, finalize=as_text).get_template("card.md.j2")
    return template.render(
        report=report,
        view=view,
        about=report["config"]["about"],
        tables=[_table(view, summary["attribute"]) for summary in view.tabled],
        findings=public[:MOST_FINDINGS],
        unlisted=len(raised) - len(public[:MOST_FINDINGS]),
        counts=Counter(finding["status"] for finding in report["findings"]),
        accepted=accepted_until(report) if "review" in report else {},
        changes=Counter(c["change"] for c in report.get("changes", []) if c["is_raised"]),
        unassessed=list(dict.fromkeys((f["check"], f["reason"]) for f in unassessed)),
        fewest=FEWEST_PUBLISHED,
        rounded_to=COUNTS_ROUNDED_TO,
        sha256=report_sha256,
    )


def _base(group: Record, measure: str | None) -> int:
    """How many people a group's figure rests on."""
    fields = {"tpr": ("tp", "fn"), "fpr": ("fp", "tn"), "calibration": ("with_outcome",)}
    if measure in ("scoring_rate", "score_gap"):
        return group["scored"] or 0
    return sum(group[field] or 0 for field in fields.get(measure or "", ("rows",)))


def _may_be_published(finding: Record, view: View) -> bool:
    groups = where(view.report["groups"], attribute=finding["attribute"])
    named = [g for g in groups if g["group"] in (finding["group"], finding["reference"])]
    return all(_base(g, finding["measure"] or finding["check"]) >= FEWEST_PUBLISHED for g in named)


def _table(view: View, attribute: str) -> Record:
    everyone = [g for g in where(view.report["groups"], attribute=attribute) if g["rows"]]
    shown = [g for g in everyone if _base(g, view.rate) >= FEWEST_PUBLISHED]
    [summary] = where(view.report["attributes"], attribute=attribute)
    reference = summary["reference" if view.has_decisions else "scoring_reference"]
    # A ratio to a withheld reference would give its rate away.
    has_ratios = any(group["group"] == reference for group in shown)
    rows = [
        {
            "group": group["group"],
            "is_reference": group["group"] == reference,
            "people": round(group["rows"] / COUNTS_ROUNDED_TO) * COUNTS_ROUNDED_TO,
            "rate": _rounded(group[view.rate]),
            "ratio": group[view.ratio] if has_ratios else None,
            "interval": group[f"{view.ratio}_interval"] if has_ratios else None,
            "status": (view.impact(group) or {}).get("status"),
            **{
                rate: _rounded(group[rate]) if _base(group, rate) >= FEWEST_PUBLISHED else None
                for rate in ("tpr", "fpr")
            },
        }
        for group in shown
    ]
    return {
        "attribute": attribute,
        "is_crossed": bool(summary["parts"]),
        "rows": rows,
        "withheld": len(everyone) - len(shown),
        "has_error_rates": any(row["tpr"] is not None or row["fpr"] is not None for row in rows),
    }


def _rounded(rate: float | None) -> float | None:
    """To whole per cent, since more digits tell the exact counts; but never to none or all."""
    return rate if rate in (None, 0, 1) else min(max(round(rate or 0, 2), 0.01), 0.99)


def card_metrics(report: Record) -> Metrics:
    """The card's figures for each group of the single attributes."""
    view, about = View(report), report["config"]["about"]
    types = {"rate": view.rate, "ratio": view.ratio}
    types |= {"tpr": "true_positive_rate", "fpr": "false_positive_rate"}
    metrics = [
        {
            "type": kind,
            "name": f"{kind.replace('_', ' ').capitalize()} ({attribute}: {row['group']})",
            "config": f"{attribute}={row['group']}",
            "value": round(row[key], 3),
        }
        for attribute in (summary["attribute"] for summary in view.singles)
        for row in _table(view, attribute)["rows"]
        for key, kind in types.items()
        if row[key] is not None
    ]
    result = {
        "task": {"type": "tabular-classification" if view.has_decisions else "tabular-regression"},
        "dataset": {"name": about["data_source"] or "Audit data"},
        "metrics": metrics,
    }
    return Metrics(about["name"] or report["config"]["title"], result)
