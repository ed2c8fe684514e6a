"""Special codes: values such as -7 or 99999 that stand for a state, and for no amount."""

import re

import numpy as np

from auditor.arrays import Bools, Floats, Ints

FEWEST_PEOPLE, LEAST_SHARE = 10, 0.002
# Codes are looked for among this many values at each end of the range.
AT_EACH_END = 9
NEIGHBOURS = 10
TIMES_COMMONER = 5
TIMES_WIDER = 3
_CODE_LIKE = re.compile(r"0|-[1-9]|-?(?:9{2,}|9+[5-8]|(\d)\1{2,})")


def is_special_code(distinct: Floats, counts: Ints) -> Bools:
    """Which of the ascending `distinct` values are common, and stand out from the others.

    That is a run at either end beyond a gap, a few negative values in a column of counts, or a
    spike that is at an end or spelled like a code. A heap on a round amount is none of these.
    """
    is_common = counts >= max(FEWEST_PEOPLE, LEAST_SHARE * counts.sum())
    if not is_common.any():
        return is_common
    is_code = np.zeros(len(distinct), bool)
    for order in (slice(None), slice(None, None, -1)):
        is_code[order][: _beyond_a_gap(distinct[order], is_common[order])] = True
    negative = distinct < 0
    if 3 * negative.sum() < len(distinct) and negative.sum() <= AT_EACH_END:
        is_code |= negative & is_common[negative].all()
    for place in np.flatnonzero(is_common & (counts >= TIMES_COMMONER * counts.min())):
        ends = is_common[:place], is_common[place + 1 :]
        is_at_end = any(len(end) < AT_EACH_END and end.all() for end in ends)
        if is_at_end or _CODE_LIKE.fullmatch(f"{distinct[place]:.15g}"):
            around = counts[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
            is_code[place] |= counts[place] >= TIMES_COMMONER * np.median(around)
    return is_code


def _beyond_a_gap(values: Floats, is_common: Bools) -> int:
    """How many leading values are common, and further from the rest than the rest are apart."""
    with np.errstate(invalid="ignore"):
        gaps = np.abs(np.diff(values[: AT_EACH_END + NEIGHBOURS + 1]))
    run = 0
    for size in range(1, min(AT_EACH_END, len(values) // 3) + 1):
        if not is_common[size - 1]:
            break
        if gaps[size - 1] >= TIMES_WIDER * gaps[size : size + NEIGHBOURS].max():
            run = size
    return run
