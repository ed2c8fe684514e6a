"""Primary and complementary cell suppression, for a table whose margins are published.

The pattern is a hypercube (Repsilber's method) widened until no line gives a small cell away.
Hundepool et al. (2012), Statistical Disclosure Control, chapter 4.
"""

from functools import reduce

import numpy as np

from auditor.arrays import Bools, Floats
from auditor.labels import FEWEST_PEOPLE_NAMED


def is_small(people: Floats) -> Bools:
    return (people > 0) & (people < FEWEST_PEOPLE_NAMED)


def cells_to_hide(people: Floats, under_hidden_margin: Bools) -> Bools:
    """The small cells, and enough others that no sum or difference isolates under 5 people."""
    small = is_small(people)
    hidden = small | (under_hidden_margin & (people > 0))
    if not hidden.any():
        return hidden
    cover = np.where(_is_fixed_by_margins(people), 0, people)
    if people.ndim > 1:
        levels = [_levels_to_hide(small, cover, axis) for axis in range(people.ndim)]
        hidden |= reduce(np.logical_and, levels) & (cover > 0)
    while (more := _complements(cover, hidden)).any():
        hidden |= more
    return hidden


def _is_fixed_by_margins(people: Floats) -> Bools:
    """A cell that is alone in some line equals its margin, so hiding it would hide nothing."""
    fixed = people == 0
    while True:
        lines = [(~fixed).sum(axis, keepdims=True) == 1 for axis in range(people.ndim)]
        alone = reduce(np.logical_or, lines) & ~fixed & ~is_small(people)
        if not alone.any():
            return fixed
        fixed = fixed | alone


def _levels_to_hide(small: Bools, people: Floats, axis: int) -> Bools:
    """Those of one axis that have a small cell and, if that is only one, the smallest other."""
    others = tuple(each for each in range(small.ndim) if each != axis)
    levels, sizes = small.any(others, keepdims=True), people.sum(others, keepdims=True)
    if np.count_nonzero(levels) == 1:
        levels.flat[np.argmin(np.where(levels | (sizes == 0), np.inf, sizes))] = True
    return np.asarray(levels)


def _complements(people: Floats, hidden: Bools) -> Bools:
    """The smallest open cell of each line that hides one cell only, or too few people."""
    open_cells = np.where(hidden | (people == 0), np.inf, people)
    for axis in range(people.ndim):
        cells = (hidden & (people > 0)).sum(axis, keepdims=True)
        is_exposed = (cells == 1) | is_small((people * hidden).sum(axis, keepdims=True))
        more = np.zeros_like(hidden)
        np.put_along_axis(more, open_cells.argmin(axis, keepdims=True), is_exposed, axis)
        if (more := more & np.isfinite(open_cells)).any():
            return more
    return np.zeros_like(hidden)
