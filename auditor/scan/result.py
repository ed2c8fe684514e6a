"""What the first two passes leave, and the third pass: every row is scored and tallied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools, Floats
from auditor.data.dataset import Partition
from auditor.data.spool import Spool, Spooled
from auditor.models.base import Prediction, Predictor
from auditor.scan.binning import Binning, fit_binning
from auditor.scan.bins import Bins
from auditor.scan.count import Mapper, RowCounts, without_model
from auditor.scan.fingerprints import bucket_of, fingerprints
from auditor.scan.roles import ColumnRoles
from auditor.scan.sample import Sample
from auditor.scan.scorer import Scorer
from auditor.scan.tallies import Tallies, added
from auditor.scan.tally_rows import ScoredRows, with_results
from auditor.threads import on_threads

ROWS_A_BUCKET = 2**18


@dataclass(frozen=True)
class ScanResult:
    roles: ColumnRoles
    partitions: Sequence[Partition]
    mapper: Mapper
    row_counts: RowCounts
    sample: Sample
    predictor: Predictor | None = None
    """The user's own model."""
    prediction: Prediction | None = None
    """Its scores for the sample."""

    @cached_property
    def scorer(self) -> Scorer | None:
        return Scorer(self.row_counts.roles, self.predictor) if self.predictor else None

    def fit_binning(self, bins: Sequence[Bins]) -> Binning:
        description = self.predictor.description if self.predictor else None
        return fit_binning(self.row_counts, self.sample, self.prediction, description, bins)

    def take_tallies(self, binning: Binning) -> Tallies:
        tallies, scale = self._tally(binning), binning.scale
        if scale is None or tallies.everyone.scores is None:
            return tallies
        if np.isinf(tallies.median):
            # The sample missed the median, so the histogram says where it is.
            below = tallies.everyone.scores.histogram[0].sum(1).cumsum()
            middle = int(np.searchsorted(below, below[-1] / 2))
            ends = np.concatenate([[-np.inf] * 6, scale.edges, [np.inf] * 6])
            scale = replace(scale, median_window=(ends[middle], ends[middle + 12]))
            tallies = self._tally(replace(binning, scale=scale))
        if self.roles.basis == "score_median" and binning.axes and tallies.median != scale.cut:
            # Segments count scores above the cut, which has to be the median itself.
            again = self._tally(replace(binning, bins=(), scale=replace(scale, cut=tallies.median)))
            tallies = replace(again, bins=tallies.bins)
        return tallies

    def _tally(self, binning: Binning) -> Tallies:
        roles, sample, total = self.row_counts.roles, self.sample, Tallies()
        if sample.is_whole_table:
            frame = with_results(roles, binning, sample.role_columns, self.prediction)
            rows = ScoredRows(roles, binning, frame)
            total = added(rows.tally_bins(sample.x), rows.tally_groups())
            if len(sample.x) == self.row_counts.read:
                return total
        needs_model = roles.score is None or roles.basis == "model"
        work = _Pass(roles, binning, self.scorer if needs_model else None, sample.is_whole_table)
        people = ByPerson(roles, ceil(self.row_counts.read / ROWS_A_BUCKET))
        for tallies, frame_left in work.over(self.partitions, self.mapper):
            total = added(total, tallies)
            if frame_left is not None:
                people.keep(frame_left)
        by_person = (ScoredRows(roles, binning, each).tally_groups() for each in people.buckets())
        return reduce(added, by_person, total)


class _Rows(NamedTuple):
    role_columns: pd.DataFrame
    x: Floats | None
    """None for rows that are not audited."""
    prediction: Prediction | None = None


_Tallied = tuple[Tallies, pd.DataFrame | None]
"""With ids, the scored rows are given back: a person may have more in other partitions."""


@dataclass(frozen=True)
class _Pass:
    """Reads, scores and tallies a partition."""

    roles: ColumnRoles
    binning: Binning
    scorer: Scorer | None
    has_sample_tallied: bool

    def over(self, partitions: Sequence[Partition], mapper: Mapper) -> Iterable[_Tallied]:
        if mapper is not map or self.scorer is None:
            return without_model(mapper)(self, partitions)
        # A user's model need not be safe for threads, so it alone stays on the caller's.
        scored = map(self._score, partitions, on_threads(self._read, partitions, threads=1))
        return on_threads(self._tally, scored, threads=1)

    def __call__(self, partition: Partition) -> _Tallied:
        return self._tally(self._score(partition, self._read(partition)))

    def _read(self, partition: Partition) -> list[_Rows]:
        roles, frame = self.roles, partition.read(self.roles.keys)
        if self.has_sample_tallied:
            frame = frame[(roles.audited(frame) == 0) | roles.is_left_out(frame)]
        is_audited: Bools = roles.audited(frame) > 0
        audited, role_keys = frame if is_audited.all() else frame[is_audited], list(roles.role_keys)
        parts = [
            _Rows(audited[role_keys], roles.matrix(audited)),
            _Rows(frame[role_keys][~is_audited], None),
        ]
        return [rows for rows in parts if len(rows.role_columns)]

    def _score(self, partition: Partition, parts: list[_Rows]) -> list[_Rows]:
        if not (self.scorer and parts) or parts[0].x is None:
            return parts
        prediction = self.scorer.predictor.predict(parts[0].x)
        if not self.has_sample_tallied:
            self.scorer.keep(partition, prediction)
        return [parts[0]._replace(prediction=prediction), *parts[1:]]

    def _tally(self, parts: list[_Rows]) -> _Tallied:
        roles, scored, tallies = self.roles, [], Tallies()
        for frame, x, prediction in parts:
            scored.append(with_results(roles, self.binning, frame, prediction))
            rows = ScoredRows(roles, self.binning, scored[-1])
            tallies = added(tallies, Tallies() if x is None else rows.tally_bins(x))
            tallies = added(tallies, Tallies() if roles.id_key else rows.tally_groups())
        return tallies, pd.concat(scored) if roles.id_key and scored else None


class ByPerson:
    """A hash partition on disk, which brings each person's rows together in bounded memory."""

    def __init__(self, roles: ColumnRoles, buckets: int) -> None:
        self._roles, self._spool = roles, Spool()
        self._pieces: dict[int, list[Spooled]] = defaultdict(list)
        self._buckets = buckets

    def keep(self, frame: pd.DataFrame) -> None:
        ids = frame[self._roles.id_key].to_numpy()
        # A row without an id is a person of its own, and may go anywhere.
        ids = np.where(np.isnan(ids), np.arange(len(ids)), ids)
        for bucket, rows in frame.groupby(bucket_of(fingerprints([ids], len(ids)), self._buckets)):
            columns = pa.RecordBatch.from_pandas(rows, preserve_index=False).to_struct_array()
            self._pieces[bucket].append(self._spool.keep({"rows": columns}))

    def buckets(self) -> Iterator[pd.DataFrame]:
        for _, pieces in sorted(self._pieces.items()):
            columns = pa.chunked_array([piece.fetch(["rows"])["rows"] for piece in pieces])
            yield pa.Table.from_struct_array(columns).to_pandas()
