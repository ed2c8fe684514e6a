"""Inputs that change nothing. `region == "north"` on a column of `North` is a fault in use too."""

from itertools import compress

import numpy as np

from auditor.arrays import Floats, generator
from auditor.models.base import CELLS_PER_CALL, Predictor, scores_differ

# Most inputs give themselves away in the first round, which is cheap.
ROWS_IN_EACH_ROUND = (32, 512, 4_096)
MOST_ROWS_A_ROUND = 100_000


def find(predictor: Predictor, x: Floats, seed: int) -> list[int]:
    """The columns in which other people's values never moved a score."""
    idle, random = predictor.columns.tolist(), generator(seed, "idle inputs")
    for most in ROWS_IN_EACH_ROUND:
        size = int(np.clip(MOST_ROWS_A_ROUND // max(len(idle), 1), ROWS_IN_EACH_ROUND[0], most))
        rows = x[random.integers(len(x), size=size)]
        pool = x if most == ROWS_IN_EACH_ROUND[-1] else x[: 4 * most]
        at_once, still = max(1, CELLS_PER_CALL // rows.size), []
        for start in range(0, len(idle), at_once):
            columns = idle[start : start + at_once]
            trials = np.tile(rows, (len(columns), 1, 1))
            for trial, column in zip(trials, columns, strict=True):
                trial[:, column] = random.permutation(_to_try(pool[:, column], size))
            # Rows that nobody has may be beyond the model, which then is not shown to be idle.
            if (found := predictor.try_predict(np.vstack([rows, *trials]))) is None:
                continue
            scores = found.score.reshape(-1, size)
            moved = scores_differ(scores[0], scores[1:]).any(axis=1)
            still += list(compress(columns, np.ravel(~moved)))
        idle = still
    return idle


def _to_try(values: Floats, size: int) -> Floats:
    """Spread over the different values, so that rare ones and both extremes are among them."""
    different = np.unique(np.ascontiguousarray(values).view(np.int64)).view(np.float64)
    different = different[np.argsort(different)]
    return different[np.rint(np.linspace(0, len(different) - 1, size)).astype(np.int64)]
