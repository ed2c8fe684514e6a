"""The model's scores for every row, kept on disk so that no later pass asks for them again."""

import pandas as pd
import pyarrow as pa

from auditor.arrays import Bools
from auditor.data.dataset import Partition
from auditor.data.spool import Spool, Spooled
from auditor.models.base import Prediction, Predictor
from auditor.scan.roles import ColumnRoles


class Scorer:
    def __init__(self, roles: ColumnRoles, predictor: Predictor) -> None:
        self._roles, self.predictor = roles, predictor
        self._spool = Spool()
        self._kept: dict[int, Spooled] = {}

    def keep(self, partition: Partition, prediction: Prediction) -> None:
        """`prediction` is of all the partition's audited rows."""
        if partition.first_row not in self._kept:
            parts = {k: pa.array(v) for k, v in vars(prediction).items() if v is not None}
            self._kept[partition.first_row] = self._spool.keep(parts)

    def keys(self, partition: Partition) -> list[str]:
        """Those that `predict` needs."""
        is_kept = partition.first_row in self._kept
        return list(self._roles.role_keys) if is_kept else self._roles.keys

    def predict(self, partition: Partition, frame: pd.DataFrame, chosen: Bools) -> Prediction:
        """For some of the partition's audited rows."""
        if (kept := self._kept.get(partition.first_row)) is None:
            return self.predictor.predict(self._roles.matrix(frame, chosen.nonzero()[0]))
        own = chosen[self._roles.audited(frame) > 0]
        parts = kept.fetch(list(kept.spans))
        found = {name: cells.to_numpy(zero_copy_only=False)[own] for name, cells in parts.items()}
        return Prediction(found["score"], found.get("decision"))

    def __reduce__(self) -> tuple[type["Scorer"], tuple[ColumnRoles, Predictor]]:
        """Another machine cannot see this one's temporary file, and scores the rows itself."""
        return Scorer, (self._roles, self.predictor)
