"""Head counts for a public summary: everyone who was assessed, by stratum, stage and category."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats
from auditor.data.spool import Spool
from auditor.scan.binning import oriented_scores
from auditor.scan.groups import Attribute
from auditor.scan.result import ScanResult
from auditor.scan.segments import Strata
from auditor.scan.tallies import UNKNOWN
from auditor.schema.public_summary import RateKind

Step = tuple[RateKind, str | None]
"""What is counted, and at which stage."""
DIGIT = 16


@dataclass(frozen=True)
class SummaryCounts:
    median: float | None
    """Oriented, so that higher is better."""
    counts: dict[tuple[Strata | None, Step, str], Floats]
    """For each attribute: by level, by group with the unknown last, and by no, yes or no result."""


def count_for_summary(
    scan: ScanResult, attributes: Sequence[Attribute], strata: Sequence[Strata], direction: int
) -> SummaryCounts:
    roles, spool = scan.roles, Spool()
    results = [spool.keep(_results(scan, p.read(roles.keys), direction)) for p in scan.partitions]

    def column(name: str) -> Iterator[Floats]:
        return (part.fetch([name])[name].to_numpy() for part in results)

    median = exact_median(lambda: zip(column("score"), column("people"), strict=True))
    counts: dict[tuple[Strata | None, Step, str], Floats] = defaultdict(lambda: np.zeros(()))
    for partition, selected, scores in zip(
        scan.partitions, column("selected"), column("score"), strict=True
    ):
        frame = partition.read(roles.role_keys)
        levels = {axis: next(axis.layers(frame, selected))[0] for axis in strata}
        codes = {attribute.name: attribute.codes(frame) for attribute in attributes}
        for step, values, reached in _steps(scan, frame, selected, scores, median):
            people, side = roles.counts(frame) * reached, np.fmin(values, UNKNOWN).astype(np.int64)
            for axis in (None, *strata):
                for attribute in attributes:
                    shape = (len(axis.levels) if axis else 1, len(attribute.groups) + 1, 3)
                    level = levels[axis] if axis else 0
                    cell = (level * shape[1] + codes[attribute.name]) * 3 + side
                    more = np.bincount(cell, people, int(np.prod(shape))).reshape(shape)
                    counts[axis, step, attribute.name] = counts[axis, step, attribute.name] + more
    return SummaryCounts(median, dict(counts))


def _results(scan: ScanResult, frame: pd.DataFrame, direction: int) -> dict[str, pa.Array]:
    """A model scores only the audited rows, as the others need not be fit to score."""
    roles = scan.roles
    selected, scores = roles.selected(frame, None), oriented_scores(roles, frame, None, direction)
    results = {
        name: np.full(len(frame), np.nan) if values is None else values.astype(float)
        for name, values in {"selected": selected, "score": scores}.items()
    }
    audited = np.flatnonzero(roles.audited(frame))
    if scan.predictor and len(audited) and (scores is None or roles.basis == "model"):
        prediction = scan.predictor.predict(roles.matrix(frame, audited))
        if scores is None:
            results["score"][audited] = direction * prediction.score
        if roles.basis == "model":
            results["selected"][audited] = prediction.decision
    results["people"] = roles.counts(frame)
    return {name: pa.array(values) for name, values in results.items()}


def _steps(
    scan: ScanResult, frame: pd.DataFrame, selected: Floats, scores: Floats, median: float | None
) -> Iterator[tuple[Step, Floats, Bools]]:
    """Each with its results, and the rows that got as far."""
    roles, everyone = scan.roles, np.ones(len(frame), bool)
    if median is not None:
        yield ("scoring", None), np.where(np.isnan(scores), np.nan, scores > median), everyone
    if roles.basis != "score_median":
        yield ("selection", None), selected, everyone
    if roles.decision and len(roles.stages) > 1:
        for stage, reached in roles.decision.steps(frame):
            yield ("selection", stage.column), stage.values(frame), reached


def exact_median(batches: Callable[[], Iterable[tuple[Floats, Floats]]]) -> float | None:
    """Of values with whole counts, passing over NaN: radix selection, in bounded memory."""
    total = sum(counts[~np.isnan(values)].sum() for values, counts in batches())
    if not total:
        return None
    return (_ranked(batches, (total - 1) // 2) + _ranked(batches, total // 2)) / 2


def _ranked(batches: Callable[[], Iterable[tuple[Floats, Floats]]], rank: float) -> float:
    """The value with so many below it. Each pass settles sixteen more of its bits."""
    prefix, found = 0, np.nan
    for shift in range(64 - DIGIT, -1, -DIGIT):
        histogram, example = np.zeros((2, 2**DIGIT))
        for values, counts in batches():
            bits = (values + 0.0).view(np.uint64)
            leading = np.where(values < 0, ~bits, bits | np.uint64(2**63)) >> np.uint64(shift)
            own = (leading >> np.uint64(DIGIT) == prefix) & ~np.isnan(values)
            digits = (leading[own] % 2**DIGIT).astype(np.int64)
            histogram += np.bincount(digits, counts[own], 2**DIGIT)
            example[digits] = values[own]
        digit = int(np.searchsorted(histogram.cumsum(), rank, "right"))
        rank -= histogram[:digit].sum()
        prefix, found = prefix * 2**DIGIT + digit, float(example[digit])
    return found
