"""A join's keys as text that is the same in both tables, whatever their formats."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from auditor.data.readers.arrow import plain
from auditor.data.rows.view import Recorded
from auditor.data.spool import Spool
from auditor.data.typing.cells import UNDECODABLE, UNDECODABLE_FIX, split
from auditor.data.typing.numbers import NO_NUMBER
from auditor.errors import InputError

_EXACT_IN_A_FLOAT = {pa.float32(): 2**24, pa.float64(): 2**53}
_BETWEEN_COLUMNS = "\x1f"


class KeyColumn:
    """One table's side of one key column. A blank is null."""

    def __init__(self, source: Recorded, name: str, missing: Sequence[str]) -> None:
        self._source, self._name = source, name
        self._blanks = ["", *NO_NUMBER, *(marker.strip().lower() for marker in missing)]
        padded_widths: set[int] = set()
        shortest, spool, start = np.inf, Spool(), 0
        self._pieces = []
        for batch in source.batches([name]):
            text = self._as_text(plain(batch.columns[name]), start)
            digits = text.filter(pc.ascii_is_decimal(text))
            widths = pc.binary_length(digits)
            padded = pc.and_(pc.starts_with(digits, "0"), pc.greater(widths, 1))
            padded_widths.update(widths.filter(padded).unique().to_pylist())
            shortest = min(shortest, pc.min(widths).as_py() or np.inf)
            self._pieces.append(spool.keep({name: text}))
            start += batch.rows
        self.is_padded = bool(padded_widths)
        self.zeros_only_pad = padded_widths <= {shortest}
        """Whether leading zeros only fill keys to one width, so that no two differ by them."""

    def batches(self, *, unpadded: bool) -> Iterator[pa.Array]:
        for piece in self._pieces:
            text = piece.fetch([self._name])[self._name]
            if unpadded and self.is_padded:
                text = pc.replace_substring_regex(text, r"^0+(\d+)$", r"\1")
            yield text

    def _as_text(self, cells: pa.Array, start: int) -> pa.Array:
        numbers, text = split(cells)
        parts = [] if numbers is None else [self._written(numbers, start)]
        if text is not None:
            text = pc.utf8_trim_whitespace(text.cast(pa.large_string()))
            if (row := pc.index(pc.match_substring(text, UNDECODABLE), True).as_py()) >= 0:
                raise InputError(f"{self._place(start + row)}: {UNDECODABLE_FIX}")
            if pc.any(pc.ends_with(text, ".0")).as_py():
                text = pc.replace_substring_regex(text, r"^(-?\d+)\.0$", r"\1")
            parts.append(text)
        keys = pc.coalesce(*parts)
        blank = pc.is_in(pc.utf8_lower(keys), pa.array(self._blanks, keys.type))
        return pc.if_else(blank, None, keys)

    def _written(self, numbers: pa.Array, start: int) -> pa.Array:
        if pa.types.is_integer(numbers.type):
            return numbers.cast(pa.large_string())
        values = numbers.to_numpy(zero_copy_only=False)
        if (rounded := np.abs(values) > _EXACT_IN_A_FLOAT[numbers.type]).any():
            raise InputError(
                f"{self._place(start + int(rounded.argmax()))}: the key is stored as a number too "
                "long to keep its last digits. Export the column as text."
            )
        whole = values == np.floor(values)
        text = pa.array(np.where(whole, values, 0).astype(np.int64), mask=~whole)
        others = pa.array(values, mask=whole | np.isnan(values))
        return pc.coalesce(text.cast(pa.large_string()), others.cast(pa.large_string()))

    def _place(self, row: int) -> str:
        return f"{self._source.locate(row)}, column {self._name!r}"


def whole_keys(own: Sequence[KeyColumn], other: Sequence[KeyColumn]) -> Iterator[pa.Array]:
    """Batch by batch. 00123 is 123, unless either table could also mean something else by it."""
    columns = (
        here.batches(unpadded=here.zeros_only_pad and there.zeros_only_pad)
        for here, there in zip(own, other, strict=True)
    )
    between = pa.scalar(_BETWEEN_COLUMNS, pa.large_string())
    for parts in zip(*columns, strict=True):
        yield pc.binary_join_element_wise(*parts, between) if len(parts) > 1 else parts[0]
