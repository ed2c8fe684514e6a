"""Pipelines: prepared once for scores, decisions and SHAP, which is summed back into columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from auditor.arrays import Ints
from auditor.models.adapters.base import Adapter, Contributions
from auditor.models.adapters.sklearn import take_rows
from auditor.models.base import CELLS_PER_CALL


class PipelineAdapter(Adapter):
    def __init__(
        self, steps: Sequence[Any], last: Adapter, sources: Sequence[int] | None, inputs: int
    ) -> None:
        """`sources` has the input behind each column that `last` gets, if each has just one."""
        self._steps, self._last, self._sources, self._inputs = steps, last, sources, inputs
        self.gives, self.classes, self.cut = last.gives, last.classes, last.cut

    def prepare(self, x: Any) -> Any:
        # Sparse stays sparse: to XGBoost an absent entry is missing, not zero.
        for step in self._steps:
            x = step.transform(x)
        return x

    def scores(self, x: Any) -> Any:
        return self._last.scores(x)

    def choose(self, x: Any, scores: Any) -> Ints:
        return self._last.choose(x, scores)

    def explain(self, x: Any, background: Any) -> Contributions | None:
        if self._sources is None or np.shape(x)[1:] != (len(self._sources),):
            return None
        rows, width = x.shape
        ones = (np.ones(width), (range(width), self._sources))
        gather = csr_array(ones, (width, self._inputs))
        step = max(1, CELLS_PER_CALL // width)
        parts = []
        for start in range(0, rows, step):
            chunk = take_rows(x, slice(start, start + step))
            found = self._last.explain(chunk, background)
            if found is None:
                return None
            summed = found.values.reshape(-1, width) @ gather
            parts.append(summed.reshape(chunk.shape[0], -1, self._inputs))
        return found and replace(found, values=np.concatenate(parts))
