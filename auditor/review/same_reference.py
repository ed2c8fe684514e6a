"""One finding's measure as another report has it, against the same reference group.

The reference can change between reviews, by the config or by luck. That alone changes no gap, so
two reviews are only ever compared on the same pair of groups.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from auditor.analyses.outcomes.refusals import denial_ratio
from auditor.analyses.proxies.detection import PAIR_GAIN
from auditor.arrays import Floats
from auditor.checks import CheckSpec, Scale, Status
from auditor.labels import FEWEST_PEOPLE_NAMED, label_key
from auditor.review.findings import (
    allowance,
    is_assessed,
    is_known,
    is_on_whole_groups,
    own_findings,
)
from auditor.schema.base import Interval
from auditor.schema.findings import Finding, finding_id
from auditor.schema.outcomes import GroupRow, SegmentRow
from auditor.schema.proxies import RARE_SHARE
from auditor.schema.report import ReportData
from auditor.stats.basic import Z, normal_interval
from auditor.stats.two_groups import rate_difference, rate_ratio

_Counts = tuple[int | None, int | None]
_Rate = Callable[[GroupRow], _Counts]


def _rest(whole: int | None, part: int | None) -> _Counts:
    return None if whole is None or part is None else whole - part, part


# The (no, yes) counts behind a group's rates. A finding that one of them gives exactly can be
# worked out again for any two groups; any other goes through the reference that both share.
RATES: tuple[_Rate, ...] = (
    lambda group: _rest(group.rows, group.selected),
    lambda group: _rest(group.rows, group.selected)[::-1],
    lambda group: _rest(group.scored, group.above_median),
    lambda group: (group.fn, group.tp),
    lambda group: (group.tn, group.fp),
)


@dataclass(frozen=True)
class Measurement:
    value: float
    interval: Interval | None
    standard_error: float | None
    is_ceiling: bool = False
    """The report only shows that the value is no higher than this."""


def _key(label: str | None) -> str | None:
    return None if label is None else label_key(label)


def _keys(*labels: str | None) -> tuple[str | None, ...]:
    return tuple(map(_key, labels))


def _family(finding: Finding) -> tuple[str | None, ...]:
    return _keys(
        finding.check, finding.attribute, finding.feature, finding.measure, finding.segment
    )


class Readings:
    """A report, indexed. Only values that were measured as those of `like` were can be read."""

    def __init__(self, report: ReportData, like: ReportData) -> None:
        self.findings = {finding.id: finding for finding in own_findings(report)}
        self._segments, self._has_decisions = report.segments, report.basis != "score_median"
        self._is_latest, self._thresholds = report is like, report.thresholds
        # An earlier release gave figures for groups that are too small to be passed on.
        small = (row for row in report.groups if 0 < row.rows < FEWEST_PEOPLE_NAMED)
        self._withheld = (
            set() if report is like else {_keys(row.attribute, row.group) for row in small}
        )
        self.changed = {change.id for change in report.changes if change.change != "unchanged"}
        self._redefined = {k for k, v in like.thresholds.items() if report.thresholds.get(k) != v}
        self._rates: dict[tuple[str | None, ...], _Rate | None] = {}
        self._against: dict[tuple[object, ...], dict[str | None, Measurement]] = {}
        self._groups: dict[str | None, dict[str | None, GroupRow]] = defaultdict(dict)
        for row in report.groups:
            self._groups[_key(row.attribute)][_key(row.group)] = row
        self._by_group: dict[tuple[str | None, ...], dict[str | None, Finding]] = defaultdict(dict)
        for finding in filter(is_assessed, self.findings.values()):
            self._by_group[_family(finding)][_key(finding.group)] = finding

    @cached_property
    def assessed(self) -> Counter[bool]:
        """How many findings there are on how whole groups fare (True), and on all else."""
        known = filter(is_known, filter(is_assessed, self.findings.values()))
        return Counter(map(is_on_whole_groups, known))

    def _own(self, finding: Finding) -> Finding | None:
        found = self.findings.get(finding.id)
        if found is None and finding.segment:
            found = self._of_segments.get(finding.id)
        return found or (self._mended(finding) if self._is_latest and finding.is_raised else None)

    def _mended(self, earlier: Finding) -> Finding | None:
        """What stands for a finding that is listed only while it is raised."""
        if earlier.check == "missing_data":
            return self._with_nothing_missing(earlier)
        return self._denials(earlier) if earlier.check == "denial_ratio" else None

    def _with_nothing_missing(self, earlier: Finding) -> Finding | None:
        """Where nothing that is missing could reverse a pass, the ratio itself."""
        # A segment has no finding of its own for what one on all rows already says.
        told = self._by_group.get(_family(replace(earlier, segment=None)), {}).values()
        if any(found.is_raised for found in told):
            return None
        check = "segment_impact" if earlier.segment else "impact_ratio"
        measure = None if self._has_decisions else "scoring_rate"
        key = finding_id(
            check, earlier.attribute, earlier.group, measure=measure, segment=earlier.segment
        )
        ratio = self.findings.get(key) or self._of_segments.get(key)
        if ratio is None or ratio.status != "within":
            return None
        return replace(ratio, check=earlier.check, measure=earlier.measure)

    def _denials(self, earlier: Finding) -> Finding | None:
        """From the segment's selection rates, unless the ratio is still past its threshold."""
        counts = {
            _key(row.group): _effective_counts(row)[::-1]
            for row in self._segments
            if _keys(row.attribute, row.segment) == _keys(earlier.attribute, earlier.segment)
            and row.selected is not None
            and row.rows
        }
        ours, theirs = (counts.get(_key(name)) for name in (earlier.group, earlier.reference))
        if ours is None or theirs is None or not self._has_decisions:
            return None
        value, low, high, error, _ = (float(x[0]) for x in denial_ratio(ours[None], theirs[None]))
        limit = self._thresholds[earlier.check]
        if not value <= limit:
            return None
        status: Status = "within" if high <= limit else "inconclusive"
        return replace(
            earlier, status=status, value=value, interval=(low, high), standard_error=error
        )

    @cached_property
    def _of_segments(self) -> dict[str, Finding]:
        """Some ratios within segments are findings only while they are raised."""
        measure = None if self._has_decisions else "scoring_rate"
        implied = (
            Finding(
                "segment_impact",
                row.status,
                row.attribute,
                row.group,
                measure=measure,
                reference=row.reference,
                value=row.impact_ratio,
                interval=row.impact_ratio_interval,
                segment=row.segment,
            )
            for row in self._segments
            if row.status
        )
        return {finding.id: finding for finding in implied}

    def _peers(self, finding: Finding) -> dict[str | None, Finding]:
        """By group, the assessed findings on the same measure and the same segment."""
        return self._by_group.get(_family(finding), {})

    def read(self, finding: Finding) -> Measurement | None:
        """What this report has for the group and the reference of any report's finding."""
        if is_known(finding) and finding.spec.measured_with in self._redefined:
            return None
        pair = finding.group, finding.reference
        if self._withheld and any(
            _keys(finding.attribute, name) in self._withheld for name in pair
        ):
            return None
        own = self._own(finding)
        if own and is_assessed(own) and _key(own.reference) == _key(finding.reference):
            return _as_recorded(own)
        if not is_known(finding):
            return None
        peers = self._peers(finding)
        group, reference = _key(finding.group), _key(finding.reference)
        ours, theirs = peers.get(group), peers.get(reference)
        if not peers or reference is None:
            return self._ceiling(finding)
        if counted := self._from_counts(finding):
            return counted
        if theirs and _key(theirs.reference) == group:
            return _mirrored(theirs)
        if ours and theirs and _key(ours.reference) == _key(theirs.reference):
            return _through_third_group(ours, theirs)
        return self._ceiling(finding)

    def status(self, finding: Finding, reading: Measurement | None) -> Status | None:
        """This report's verdict; where it has none of its own, what the reading implies."""
        if own := self._own(finding):
            return own.status
        if reading is None:
            return None
        if reading.is_ceiling:
            return "within"
        spec, limit = finding.spec, allowance(finding)
        mirror = self._peers(finding).get(_key(finding.reference))
        if mirror and (spec.scale == "auc" or spec.worse == "either"):
            return mirror.status
        if reading.interval is None or limit is None:
            return "inconclusive"
        is_clear = all(spec.harm(end) <= limit for end in reading.interval)
        return "within" if is_clear else "inconclusive"

    def _from_counts(self, finding: Finding) -> Measurement | None:
        """Not where weights, repeated people or controls went into this report's own values."""
        spec, peers = finding.spec, self._peers(finding).values()
        if not is_on_whole_groups(finding) or spec.scale not in ("ratio", "difference"):
            return None
        if (family := _family(finding)) not in self._rates:
            fitting = (r for r in RATES if all(_agrees(p, self._counted(p, r)) for p in peers))
            self._rates[family] = next(fitting, None)
        rate = self._rates[family]
        return self._counted(finding, rate) if rate else None

    def _counted(self, finding: Finding, rate: _Rate) -> Measurement | None:
        """Worked out for all of the attribute's groups at once, which costs no more than one."""
        attribute, reference, scale = (
            _key(finding.attribute),
            _key(finding.reference),
            finding.spec.scale,
        )
        if (key := (attribute, reference, scale, rate)) not in self._against:
            counts = {name: rate(row) for name, row in self._groups[attribute].items()}
            self._against[key] = _contrasts(counts, reference, scale)
        return self._against[key].get(_key(finding.group))

    def _ceiling(self, finding: Finding) -> Measurement | None:
        """Pairs and rare values are recorded only where they stand out from single features."""
        if finding.check != "proxy" or finding.measure not in ("pair", "rare_values"):
            return None
        singles = []
        for name in finding.details.get("features") or [finding.feature]:
            found = self.findings.get(finding_id("proxy", finding.attribute, finding.group, name))
            if not found or found.value is None or found.is_raised:
                return None
            singles.append(Measurement(found.value + PAIR_GAIN, None, found.standard_error, True))
        if finding.measure == "rare_values":
            return Measurement(RARE_SHARE, None, finding.standard_error, is_ceiling=True)
        return max(singles, key=lambda single: single.value)


def on_even_scale(reading: Measurement, spec: CheckSpec) -> tuple[float, float] | None:
    """The value and its standard error where noise is the same both ways: a ratio's logarithm."""
    if reading.standard_error is None or (spec.scale == "ratio" and reading.value <= 0):
        return None
    if spec.scale == "ratio":
        return math.log(reading.value), reading.standard_error / reading.value
    return reading.value, reading.standard_error


def _effective_counts(row: SegmentRow) -> Floats:
    """Refused and selected, at the size that gives the rate's Wilson interval."""
    assert row.selection_rate is not None and row.selection_rate_interval
    rate, (low, high) = row.selection_rate, row.selection_rate_interval
    end = low if rate > 0.5 else high
    return np.array([1 - rate, rate]) * Z**2 * end * (1 - end) / (rate - end) ** 2


def _contrasts(
    counts: dict[str | None, _Counts], reference: str | None, scale: Scale
) -> dict[str | None, Measurement]:
    known = {name: pair for name, pair in counts.items() if None not in pair}
    if reference not in known:
        return {}
    ours = np.array(list(known.values()), float)
    theirs = np.array([known[reference]] * len(known), float)
    found = (rate_ratio if scale == "ratio" else rate_difference)(ours, theirs)
    return {
        name: Measurement(value, (low, high), error)
        for name, (value, low, high, error, _) in zip(
            known, np.transpose(found).tolist(), strict=True
        )
        if math.isfinite(value)
    }


def _agrees(recorded: Finding, counted: Measurement | None) -> bool:
    if recorded.value is None or counted is None:
        return recorded.value is None and counted is None
    pairs = (recorded.value, counted.value), (recorded.standard_error, counted.standard_error)
    return all(
        a is not None and b is not None and math.isclose(a, b, abs_tol=1e-9) for a, b in pairs
    )


def _as_recorded(finding: Finding) -> Measurement | None:
    if finding.value is None:
        return None
    interval, error = finding.interval, finding.standard_error
    if interval is None or not all(map(math.isfinite, interval)):
        return Measurement(finding.value, None, error)
    low, high = interval
    return Measurement(finding.value, interval, (high - low) / 2 / Z if error is None else error)


def _mirrored(finding: Finding) -> Measurement | None:
    """With group and reference swapped."""
    reading, scale = _as_recorded(finding), finding.spec.scale
    if reading is None or reading.interval is None or reading.standard_error is None:
        return None
    low, high = reading.interval
    if scale == "difference":
        return replace(reading, value=-reading.value, interval=(-high, -low))
    if scale == "ratio" and low > 0:
        error = reading.standard_error / reading.value**2
        return Measurement(1 / reading.value, (1 / high, 1 / low), error)
    # An AUC is the same from either side.
    return reading if scale == "auc" else None


def _through_third_group(ours: Finding, theirs: Finding) -> Measurement | None:
    """From two gaps to one reference. Its noise counts twice, so the error is on the safe side."""
    top, bottom, scale = _as_recorded(ours), _as_recorded(theirs), ours.spec.scale
    if not top or not bottom or top.standard_error is None or bottom.standard_error is None:
        return None
    if scale == "difference":
        value = top.value - bottom.value
        error = math.hypot(top.standard_error, bottom.standard_error)
        return Measurement(value, normal_interval(value, error), error)
    if scale != "ratio" or bottom.value <= 0:
        return None
    value = top.value / bottom.value
    error = math.hypot(top.standard_error, value * bottom.standard_error) / bottom.value
    low, high = normal_interval(value, error)
    return Measurement(value, (max(low, 0), high), error)
