"""Tells the caller what is under way, and times it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stages:
    """One stage may start another, whose time does not count towards it; then it resumes."""

    def __init__(self, announce: Callable[[str], None] | None = None) -> None:
        self._announce = announce
        self._under_way: list[str] = []
        self._inner_seconds = 0.0
        self.durations: dict[str, float] = {}

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        self._under_way.append(name)
        self._announce_innermost()
        start, before = time.perf_counter(), self._inner_seconds
        self._inner_seconds = 0.0
        yield
        seconds = time.perf_counter() - start
        self.durations[name] = round(seconds - self._inner_seconds, 3)
        self._inner_seconds = before + seconds
        self._under_way.pop()
        self._announce_innermost()

    def _announce_innermost(self) -> None:
        if self._announce and self._under_way:
            self._announce(self._under_way[-1])
