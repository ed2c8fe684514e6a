"""Lets long work say how far it is, to whoever listens in the same thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Done = Literal["read", "scored", "compared"]
Listener = Callable[[int, Done], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def advance(rows: int, done: Done) -> None:
    if listener := _listener.get():
        listener(rows, done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
