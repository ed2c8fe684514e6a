"""Lets another machine, which sees the same Parquet files, do the reading of whole columns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Runner(Protocol):
    def __call__(self, job: Callable[[], Result], /) -> Result: ...


def here(job: Callable[[], Result]) -> Result:
    return job()


current_runner: ContextVar[Runner] = ContextVar("runner", default=here)


@contextmanager
def tables_read_by(runner: Runner) -> Iterator[None]:
    """For the tables that are opened within it, for as long as they are used."""
    token = current_runner.set(runner)
    try:
        yield
    finally:
        current_runner.reset(token)
