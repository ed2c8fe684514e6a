"""Tells the caller what is under way, and times it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stages:
    """One stage may start another, whose time does not count towards it."""

    def __init__(self, announce: Callable[[str], None] | None = None) -> None:
        self._announce = announce
        self._inner_seconds = 0.0
        self.durations: dict[str, float] = {}

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        if self._announce:
            self._announce(name)
        start, before = time.perf_counter(), self._inner_seconds
        self._inner_seconds = 0.0
        yield
        seconds = time.perf_counter() - start
        self.durations[name] = round(seconds - self._inner_seconds, 3)
        self._inner_seconds = before + seconds
