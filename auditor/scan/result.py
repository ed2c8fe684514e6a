"""What the first two passes leave, and the way to the third."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.data.dataset import Partition
from auditor.models.base import Prediction, Predictor
from auditor.scan.binning import Binning, fit_binning
from auditor.scan.count import Mapper, RowCounts
from auditor.scan.roles import ColumnRoles
from auditor.scan.sample import Sample
from auditor.scan.tallies import Tallies, take_tallies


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

    def fit_binning(self, with_bins: bool) -> Binning:
        description = self.predictor.description if self.predictor else None
        return fit_binning(self.roles, self.sample, self.prediction, description, with_bins)

    def take_tallies(self, binning: Binning) -> Tallies:
        return take_tallies(
            self.roles,
            binning,
            self.predictor,
            self.partitions,
            self.sample,
            self.prediction,
            self.mapper,
        )
