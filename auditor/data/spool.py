"""Rows that were costly to parse, kept for the later passes."""

import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import pyarrow as pa

BYTES_IN_MEMORY = 64 << 20


@dataclass(frozen=True)
class Held:
    columns: Mapping[str, pa.Array]

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        return self.columns


class Spool:
    """Overflows into a file with no name, so that not even a killed run leaves data behind."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def keep(self, columns: Mapping[str, pa.Array]) -> "Spooled":
        spans = {}
        for name, cells in columns.items():
            batch, stream = pa.record_batch([cells], ["cells"]), pa.BufferOutputStream()
            with pa.ipc.new_stream(stream, batch.schema) as writer:
                writer.write(batch)
            spans[name] = self._file.tell(), self._file.write(stream.getvalue())
        return Spooled(self, spans)

    def load(self, start: int, size: int) -> pa.Array:
        with self._lock:
            self._file.seek(start)
            stream = self._file.read(size)
        return pa.ipc.open_stream(stream).read_next_batch().column(0)


@dataclass(frozen=True)
class Spooled:
    spool: Spool
    spans: Mapping[str, tuple[int, int]]

    def fetch(self, names: Sequence[str]) -> Mapping[str, pa.Array]:
        return {name: self.spool.load(*self.spans[name]) for name in names}
