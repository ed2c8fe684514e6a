"""One finding's measure as another report has it, against the same reference group.

The reference can change between reviews, by the config or by luck. That alone changes no gap, so
two reviews are only ever compared on the same pair of groups.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from auditor.analyses.proxies.detection import PAIR_GAIN, RARE_SHARE
from auditor.checks import RAISED, Status
from auditor.labels import label_key
from auditor.review.records import (
    RATIOS,
    SIGNED,
    Record,
    allowance,
    harm,
    is_assessed,
    without_drift,
)
from auditor.schema.base import Interval
from auditor.schema.findings import finding_id
from auditor.stats.basic import Z, normal_interval
from auditor.stats.two_groups import rate_difference, rate_ratio

# By check and measure, the fields of `groups` that hold a rate's two counts.
PART_AND_WHOLE = {
    ("impact_ratio", None): ("selected", "rows"),
    ("impact_ratio", "scoring_rate"): ("above_median", "scored"),
}
PART_AND_REST = {("error_rate", "tpr"): ("tp", "fn"), ("error_rate", "fpr"): ("fp", "tn")}


@dataclass(frozen=True)
class Reading:
    value: float
    interval: Interval | None
    standard_error: float | None
    is_ceiling: bool = False
    """The report only shows that the value is no higher than this."""


def _key(label: str | None) -> str | None:
    return None if label is None else label_key(label)


class Readings:
    """A report, indexed."""

    def __init__(self, report: Record) -> None:
        self.findings: dict[str, Record] = {f["id"]: f for f in without_drift(report)}
        self._groups = {
            (_key(group["attribute"]), _key(group["group"])): group for group in report["groups"]
        }
        self._by_group: dict[tuple[str | None, ...], dict[str | None, Record]] = defaultdict(dict)
        for finding in filter(is_assessed, self.findings.values()):
            self._by_group[self._family(finding)][_key(finding["group"])] = finding

    @staticmethod
    def _family(finding: Record) -> tuple[str | None, ...]:
        return tuple(_key(finding[key]) for key in ("check", "attribute", "feature", "measure"))

    def _peers(self, finding: Record) -> dict[str | None, Record]:
        """By group, the assessed findings on the same measure."""
        return self._by_group.get(self._family(finding), {})

    def read(self, finding: Record) -> Reading | None:
        """What this report has for the group and the reference of any report's finding."""
        peers = self._peers(finding)
        group, reference = _key(finding["group"]), _key(finding["reference"])
        ours, theirs = peers.get(group), peers.get(reference)
        if ours and _key(ours["reference"]) == reference:
            return _as_recorded(ours)
        if not peers or reference is None:
            return self._ceiling(finding)
        if counted := self._from_counts(finding):
            return counted
        if theirs and _key(theirs["reference"]) == group:
            return _mirrored(theirs)
        if ours and theirs and _key(ours["reference"]) == _key(theirs["reference"]):
            return _through_third_group(ours, theirs)
        return self._ceiling(finding)

    def status(self, finding: Record, reading: Reading | None) -> Status | None:
        """This report's verdict; where it has none of its own, what the reading implies."""
        if own := self.findings.get(finding["id"]):
            return own["status"]
        if reading is None:
            return None
        if reading.is_ceiling:
            return "within"
        mirror = self._peers(finding).get(_key(finding["reference"]))
        if mirror and finding["check"] in ("proxy", "shap_gap"):
            return mirror["status"]
        limit = allowance(finding)
        if reading.interval is None or limit is None:
            return "inconclusive"
        is_clear = all(harm(finding, end) <= limit for end in reading.interval)
        return "within" if is_clear else "inconclusive"

    def _from_counts(self, finding: Record) -> Reading | None:
        kind = finding["check"], finding["measure"]
        fields = PART_AND_WHOLE.get(kind) or PART_AND_REST.get(kind)
        counts = []
        for side in ("group", "reference"):
            record = self._groups.get((_key(finding["attribute"]), _key(finding[side])), {})
            if not fields or any(record.get(field) is None for field in fields):
                return None
            part, other = (record[field] for field in fields)
            counts.append(np.array([[other - part * (kind in PART_AND_WHOLE), part]], float))
        contrast = rate_ratio if finding["check"] in RATIOS else rate_difference
        value, low, high, error, _ = (float(part[0]) for part in contrast(*counts))
        return Reading(value, (low, high), error) if math.isfinite(value) else None

    def _ceiling(self, finding: Record) -> Reading | None:
        """Pairs and rare values are recorded only where they stand out from single features."""
        if finding["check"] != "proxy" or finding["measure"] not in ("pair", "rare_values"):
            return None
        singles = []
        for name in finding["details"].get("features") or [finding["feature"]]:
            single = finding_id("proxy", finding["attribute"], finding["group"], name)
            found = self.findings.get(single)
            if not found or found["value"] is None or found["status"] in RAISED:
                return None
            singles.append(found)
        if finding["measure"] == "rare_values":
            return Reading(RARE_SHARE, None, finding["standard_error"], is_ceiling=True)
        best = max(singles, key=lambda single: single["value"])
        return Reading(best["value"] + PAIR_GAIN, None, best["standard_error"], is_ceiling=True)


def _as_recorded(finding: Record) -> Reading | None:
    if finding["value"] is None:
        return None
    interval, error = finding["interval"], finding["standard_error"]
    if interval is None or None in interval:
        return Reading(finding["value"], None, error)
    low, high = interval
    return Reading(finding["value"], (low, high), (high - low) / 2 / Z if error is None else error)


def _mirrored(finding: Record) -> Reading | None:
    """With group and reference swapped."""
    reading = _as_recorded(finding)
    if reading is None or reading.interval is None or reading.standard_error is None:
        return None
    low, high = reading.interval
    if finding["check"] in SIGNED:
        return replace(reading, value=-reading.value, interval=(-high, -low))
    if finding["check"] in RATIOS and low > 0:
        error = reading.standard_error / reading.value**2
        return Reading(1 / reading.value, (1 / high, 1 / low), error)
    # An AUC is the same from either side.
    return reading if finding["check"] == "proxy" and finding["measure"] != "rare_values" else None


def _through_third_group(ours: Record, theirs: Record) -> Reading | None:
    """From two gaps to one reference. Its noise counts twice, so the error is on the safe side."""
    top, bottom = _as_recorded(ours), _as_recorded(theirs)
    if not top or not bottom or top.standard_error is None or bottom.standard_error is None:
        return None
    if ours["check"] in SIGNED:
        value = top.value - bottom.value
        error = math.hypot(top.standard_error, bottom.standard_error)
    elif ours["check"] in RATIOS and bottom.value > 0:
        value = top.value / bottom.value
        error = math.hypot(top.standard_error, value * bottom.standard_error) / bottom.value
    else:
        return None
    return Reading(value, normal_interval(value, error), error)
