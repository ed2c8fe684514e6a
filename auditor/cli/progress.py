"""Shows the stage under way and, once it takes a while, how many rows it has got through."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import typer

from auditor.progress import Done, listening

SECONDS_BETWEEN_COUNTS = 1
SECONDS_BETWEEN_LINES_OF_A_LOG = 15


class StageLine:
    def __init__(self, show: Callable[[str], None], pause: float) -> None:
        self._show, self._pause = show, pause
        self._stage, self._shown_at = "", time.monotonic()
        self._rows: Counter[Done] = Counter()

    def start(self, stage: str) -> None:
        self._stage, self._shown_at = stage, time.monotonic()
        self._rows.clear()
        self._show(stage)

    def advance(self, rows: int, done: Done) -> None:
        self._rows[done] += rows
        if (now := time.monotonic()) - self._shown_at >= self._pause:
            self._shown_at = now
            self._show(f"{self._stage}: {self._rows[done]:,} rows {done}")


@contextmanager
def shown_stages() -> Iterator[Callable[[str], None]]:
    """Gives the function that announces a stage."""
    if not sys.stderr.isatty():
        line = StageLine(partial(typer.echo, err=True), SECONDS_BETWEEN_LINES_OF_A_LOG)
        with listening(line.advance):
            yield line.start
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")
        line = StageLine(lambda text: bar.update(task, description=text), SECONDS_BETWEEN_COUNTS)
        with listening(line.advance):
            yield line.start
