"""All that is known of each feature in one row, and which features get the full treatment."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from auditor.checks import RAISED
from auditor.labels import CROSS
from auditor.report.index import View, first, severity, where
from auditor.review.records import Record

CLOSE = 0.1
"""Of a curve's own rise and fall, or of the spread between rows."""


@dataclass(frozen=True)
class Evidence:
    feature: str
    gap: Record | None
    """The raised gap of which it carries most, with its `part` of it."""
    iv: Record | None
    importance: Record | None
    shap_gap: Record | None
    proxy: Record | None
    """The worst `shap_gap` and `proxy` findings."""
    effect: Record | None
    correlation: Record | None
    crossing: Record | None
    permutation: Record | None

    @property
    def is_warned(self) -> bool:
        return self.correlation is not None and self.correlation["status"] in RAISED

    @property
    def crosses(self) -> bool:
        return self.crossing is not None and self.crossing["status"] in RAISED

    @property
    def divides_groups(self) -> bool:
        return any(f is not None and f["status"] in RAISED for f in (self.proxy, self.shap_gap))


def _by_feature(records: Iterable[Record]) -> dict[str, Record]:
    return {record["feature"]: record for record in records}


def _worst_by_feature(findings: Iterable[Record]) -> dict[str, Record]:
    """Those that are raised come before the rest, and then the larger before the smaller."""

    def concern(finding: Record) -> tuple[int, float]:
        return min(severity(finding["status"]), len(RAISED)), -abs(finding["value"])

    measured = (finding for finding in findings if finding["value"] is not None)
    return _by_feature(sorted(measured, key=concern, reverse=True))


def evidence(view: View) -> list[Evidence]:
    """Ordered by the part of a raised gap, then by how much the feature moves the model."""
    report = view.report
    parts: dict[str, list[Record]] = defaultdict(list)
    for gap in where(report["gaps"], raised=True):
        for feature, part in gap["by_feature"].items():
            parts[feature].append({**gap, "part": part})
    columns = [
        {name: max(gaps, key=lambda gap: abs(gap["part"])) for name, gaps in parts.items()},
        _by_feature(report["iv"]),
        _by_feature((report["shap"] or {}).get("importance", [])),
        _worst_by_feature(view.findings("shap_gap")),
        _worst_by_feature(view.findings("proxy", measure=None)),
        _by_feature(report["pdp"]),
        _by_feature(view.findings("pdp_correlation")),
        _by_feature(view.findings("ice_crossing")),
        _by_feature(report["importance"]),
    ]
    names = (feature["feature"] for feature in report["features"])
    rows = [Evidence(name, *(column.get(name) for column in columns)) for name in names]
    return sorted(
        rows,
        key=lambda row: (
            -abs(row.gap["part"]) if row.gap else 0,
            -row.importance["mean_abs"] if row.importance else 0,
            -row.iv["iv"] if row.iv else 0,
        ),
    )


def agrees_with_ale(effect: Record, plot: Record) -> bool:
    """Whether the two curves are so close that the unrealistic rows have done no visible harm."""
    average, ale = np.array([effect["average"], effect["ale"]], float)
    allowed = CLOSE * max(np.ptp(average), np.std(plot["ice"]))
    return bool(np.all(abs(average - ale) <= allowed))


def shap_features(view: View, attribute: str, most: int) -> list[str]:
    """Those that set the attribute's groups apart, then those that move the model most."""
    apart = _worst_by_feature(view.raised("shap_gap", attribute=attribute))
    ordered = sorted(apart, key=lambda feature: -abs(apart[feature]["value"]))
    ordered += [record["feature"] for record in view.report["shap"]["importance"]]
    return list(dict.fromkeys(ordered))[:most]


def proxy_rows(view: View, attribute: str, most: int) -> list[Record]:
    """Each feature's, pair's and missingness's worst record, with its finding and its IV."""
    findings = {
        (f["group"], f["measure"] or "single", f["feature"]): f
        for f in view.findings("proxy", attribute=attribute)
    }
    rows: dict[tuple[str, str], Record] = {}
    for proxy in where(view.report["proxies"], attribute=attribute):
        if proxy["kind"] in ("single", "pair", "missingness"):
            feature = CROSS.join(sorted(proxy["features"]))
            finding = findings.get((proxy["group"], proxy["kind"], feature))
            if proxy["kind"] == "pair" and not finding:
                continue  # one of its parts says as much alone
            status = finding["status"] if finding else None
            rank = (min(severity(status), len(RAISED)), -proxy["auc"])
            row = {**proxy, "feature": feature, "finding": finding, "rank": rank}
            rows[proxy["kind"], feature] = min(
                rows.get((proxy["kind"], feature), row), row, key=lambda r: r["rank"]
            )
    shown = sorted(rows.values(), key=lambda row: row["rank"])[:most]
    return [{**row, "iv": first(view.report["iv"], feature=row["feature"])} for row in shown]
