"""The reading of a table, and the scan's `map`, on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from auditor.data.elsewhere import here, tables_read_by
from auditor.errors import InputError
from auditor.scan.count import Item, Mapper, Result

CONNECT_SECONDS = 10


def _apply(item: Item, work: Callable[[Item], Result]) -> Result:
    return work(item)


def _connected(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'fairness-auditor[dask]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: no Dask scheduler with a worker answered at {address} ({error})."
        ) from None
    return client


@dataclass(frozen=True)
class _OneWorker:
    address: str

    def __call__(self, job: Callable[[], Result]) -> Result:
        with _connected(self.address) as client:
            return client.submit(here, job, pure=False).result()


def tables_read_at(address: str | None) -> AbstractContextManager[None]:
    """Choosing rows, settling types and hashing each go through the table in order, as one task."""
    return tables_read_by(_OneWorker(address) if address else here)


@contextmanager
def cluster_mapper(address: str) -> Iterator[Mapper]:
    client = _connected(address)

    def mapper(work: Callable[[Item], Any], items: Sequence[Item]) -> Iterator[Any]:
        # The work holds the model. As a task of its own it is sent once, and unlike scattered
        # data it outlives a worker that dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(lambda: work, pure=False)
            futures = client.map(_apply, items, work=shared, pure=False)
        while futures:
            yield futures.pop(0).result()

    with client:
        yield mapper
