"""Sorting more rows than memory holds into numbered piles."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from auditor.arrays import Ints
from auditor.data.readers.arrow import joined, plain
from auditor.data.spool import Spool, Spooled


class Piles:
    def __init__(self) -> None:
        self._spool = Spool()
        self._pieces: dict[int, list[Spooled]] = defaultdict(list)

    def add(self, piles: Ints, **columns: pa.Array) -> None:
        """Each row goes on its pile, after those that are there."""
        # On 16 bits, numpy's stable sort is a radix sort.
        order = np.argsort(piles.astype(np.uint16), kind="stable")
        sizes = np.bincount(piles)
        ordered = {name: plain(cells).take(order) for name, cells in columns.items()}
        for pile, end in enumerate(np.cumsum(sizes).tolist()):
            if size := int(sizes[pile]):
                part = {name: cells[end - size : end] for name, cells in ordered.items()}
                self._pieces[pile].append(self._spool.keep(part))

    def take(self, pile: int) -> Mapping[str, pa.Array]:
        """Empty if nothing is on it."""
        parts = [piece.fetch(list(piece.spans)) for piece in self._pieces.get(pile, ())]
        return {name: joined([part[name] for part in parts]) for name in (parts or [{}])[0]}
