"""Individual conditional expectation (Goldstein et al., 2015): one curve for each row."""

import numpy as np

from auditor.arrays import Floats
from auditor.schema.effects import Crossing


def standard_error(ice: Floats, drawn_from: int) -> Floats:
    """Of the mean of rows from `evenly_by_score`, which were drawn from a sample themselves."""
    rows = len(ice)
    among_neighbours = (np.diff(ice, axis=0) ** 2).mean(0) / 2
    of_the_draw = among_neighbours / rows * (1 - rows / drawn_from)
    return np.sqrt(of_the_draw + ice.var(0, ddof=1) / drawn_from)


def crossing(ice: Floats, movement: float) -> Crossing:
    """Any two grid values count, as humps that point opposite ways cancel between the ends."""
    at_values = np.ascontiguousarray(ice.T)
    rising = np.count_nonzero(at_values - at_values[:, None] >= movement, axis=2) / len(ice)
    start, end = np.triu_indices(ice.shape[1], 1)
    up, down = rising[start, end], rising[end, start]
    worst = np.lexsort((up + down, np.minimum(up, down)))[-1]
    return Crossing(int(start[worst]), int(end[worst]), float(up[worst]), float(down[worst]))
