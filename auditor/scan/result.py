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

from auditor.arrays import Bools, Floats, Ints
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
            total = added(rows.tally_bins(sample.x.T), rows.tally_groups())
            if len(sample.x) == self.row_counts.read:
                return total
        needs_model = roles.score is None or roles.basis == "model"
        work = _Pass(roles, binning, self.scorer if needs_model else None, sample.is_whole_table)
        people = ByPerson(roles, ceil(self.row_counts.read / ROWS_A_BUCKET))
        for tallies, frame_left in work.over(self._tasks(), self.mapper):
            total = added(total, tallies)
            if frame_left is not None:
                people.keep(frame_left)
        by_person = (ScoredRows(roles, binning, each).tally_groups() for each in people.buckets())
        return reduce(added, by_person, total)

    def _tasks(self) -> list["_Task"]:
        """The rows that are in the sample need not be scored again."""
        # Without a model there are no scores, and a whole table is tallied already.
        is_reused = self.prediction is not None and not self.sample.is_whole_table
        reused = self.sample.places if is_reused else np.empty(0, np.int64)
        places, rows = np.unique(reused, return_index=True)
        starts = np.searchsorted(places, [partition.first_row for partition in self.partitions])
        own = zip(self.partitions, np.split(rows, starts[1:]), strict=True)
        return [
            _Task(
                partition,
                self.sample.places[sampled] - partition.first_row,
                self.prediction[sampled] if self.prediction else None,
            )
            for partition, sampled in own
        ]


class _Task(NamedTuple):
    partition: Partition
    sampled: Ints
    """Ascending rows of the partition."""
    prediction: Prediction | None
    """Theirs."""


class _Rows(NamedTuple):
    """Of one partition."""

    audited: pd.DataFrame
    unaudited: pd.DataFrame
    """Only the role columns."""
    is_sampled: Bools
    """For each of the audited."""
    to_score: Floats | None
    """The features of the audited who are not sampled, until the model has scored them."""
    prediction: Prediction | None = None
    """For all of the audited."""


_Tallied = tuple[Tallies, pd.DataFrame | None]
"""With ids, the scored rows are given back: a person may have more in other partitions."""


@dataclass(frozen=True)
class _Pass:
    """Reads, scores and tallies a partition."""

    roles: ColumnRoles
    binning: Binning
    scorer: Scorer | None
    has_sample_tallied: bool

    def over(self, tasks: Sequence[_Task], mapper: Mapper) -> Iterable[_Tallied]:
        if mapper is not map or self.scorer is None:
            return without_model(mapper)(self, tasks)
        # A user's model need not be safe for threads, so it alone stays on the caller's.
        scored = map(self._score, tasks, on_threads(self._read, tasks, threads=1))
        return on_threads(self._tally, scored, threads=1)

    def __call__(self, task: _Task) -> _Tallied:
        return self._tally(self._score(task, self._read(task)))

    def _read(self, task: _Task) -> _Rows:
        roles, frame = self.roles, task.partition.read(self.roles.keys)
        is_audited: Bools = roles.audited(frame) > 0
        unaudited = frame[list(roles.role_keys)][~is_audited]
        if self.has_sample_tallied:
            is_audited &= roles.is_left_out(frame)
        is_sampled = np.zeros(len(frame), bool)
        is_sampled[task.sampled] = True
        wanted = np.flatnonzero(is_audited & ~is_sampled)
        to_score = roles.matrix(frame, wanted) if self.scorer else None
        audited = frame if is_audited.all() else frame[is_audited]
        return _Rows(audited, unaudited, is_sampled[is_audited], to_score)

    def _score(self, task: _Task, rows: _Rows) -> _Rows:
        if self.scorer is None or task.prediction is None or rows.to_score is None:
            return rows
        prediction = task.prediction
        if len(rows.to_score):
            both = Prediction.joined([prediction, self.scorer.predictor.predict(rows.to_score)])
            places = np.append(np.flatnonzero(rows.is_sampled), np.flatnonzero(~rows.is_sampled))
            prediction = both[np.argsort(places, kind="stable")]
        if not self.has_sample_tallied:
            self.scorer.keep(task.partition, prediction)
        return rows._replace(to_score=None, prediction=prediction)

    def _tally(self, rows: _Rows) -> _Tallied:
        roles, parts = self.roles, ((rows.audited, rows.prediction), (rows.unaudited, None))
        scored = [
            ScoredRows(roles, self.binning, with_results(roles, self.binning, frame, prediction))
            for frame, prediction in parts
            if len(frame)
        ]
        tallies = Tallies()
        if len(rows.audited):
            tallies = scored[0].tally_bins(roles.feature_columns(rows.audited))
        if roles.id_key:
            return tallies, pd.concat([each.frame for each in scored]) if scored else None
        return reduce(added, (each.tally_groups() for each in scored), tallies), None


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
