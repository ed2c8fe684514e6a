"""A column that tells people apart, as numbers that keep no cell in memory."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from auditor.arrays import Floats
from auditor.data.typing.cells import written
from auditor.data.typing.numbers import among, matches

_BITS_TO_DROP = np.uint64(11)
_LARGEST_PLAIN = 10**15


def hashed(cells: pa.Array) -> Floats:
    """Whole numbers under 2**53, alike for 7, 7.0 and ` 7` in every process. NaN for a blank."""
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        known = values[~np.isnan(values)]
        if ((known >= 0) & (known < _LARGEST_PLAIN) & (known == np.floor(known))).all():
            return values
    spellings, positions = written(cells)
    text = pc.utf8_trim_whitespace(spellings.fill_null(""))
    is_plain = matches(text, r"^(?:0|[1-9]\d{0,14})(?:\.0+)?$")
    keys = np.full(len(text) + 1, np.nan)
    keys[:-1][is_plain] = text.filter(is_plain).cast(pa.float64()).to_numpy()
    is_other = ~is_plain & ~among(text, [""])
    others = text.filter(is_other).to_numpy(zero_copy_only=False)
    keys[:-1][is_other] = pd.util.hash_array(others, categorize=False) >> _BITS_TO_DROP
    return keys[positions]
