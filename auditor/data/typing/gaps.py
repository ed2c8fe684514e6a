"""Several kinds of missing value in one column of floats.

To an analysis, a blank and a code listed under `data.missing` are both NaN. A model must still get
the one as a blank and the other as -999. So the kind rides in the NaN's payload (IEEE 754), which
copying and indexing preserve, as R does for `NA`. An ordinary NaN is kind 0.
"""

import numpy as np

from auditor.arrays import Floats, Ints

_QUIET_NAN = np.float64(np.nan).view(np.int64)
_PAYLOAD = 2**32 - 1


def gap(kind: int) -> float:
    return float((_QUIET_NAN + np.int64(kind)).view(np.float64))


def kinds_of(gaps: Floats) -> Ints:
    return gaps.view(np.int64) & _PAYLOAD
