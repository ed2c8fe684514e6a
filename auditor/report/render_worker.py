"""Makes the documents in a second process, which loads its libraries while the audit runs."""

import gc
import multiprocessing
import signal
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from auditor.errors import InputError
from auditor.process import garbage_collected_seldom, tune_own_process
from auditor.report.documents import Documents

Renderer = Callable[[dict[str, Any], Collection[str], Path | None], Callable[[], Documents]]
"""Takes the order, and returns a function that waits for the documents."""


def in_this_process(
    report: dict[str, Any], formats: Collection[str], templates: Path | None
) -> Callable[[], Documents]:
    @garbage_collected_seldom()
    def make() -> Documents:
        from auditor.report.render import documents

        return documents(report, formats, templates)

    return make if formats else Documents


@contextmanager
def render_worker(formats: Collection[str]) -> Iterator[Renderer]:
    if not formats:
        yield in_this_process
        return
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_serve, args=(theirs, formats), daemon=True)
    worker.start()
    theirs.close()

    def collect() -> Documents:
        answer = ours.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def order(*arguments: Any) -> Callable[[], Documents]:
        ours.send(arguments)
        return collect

    try:
        yield order
    finally:
        worker.kill()
        worker.join()
        ours.close()


def _serve(connection: "Connection[Any, Any]", formats: Collection[str]) -> None:
    # Ctrl-C is the parent's to report. If the parent dies, the pipe closes and this ends too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_own_process()
    from auditor.report.render import documents, warm_up

    warm_up(formats)
    gc.disable()  # one report of bounded length, and then the process ends
    with suppress(EOFError, ConnectionError):
        order = connection.recv()
        answer: object
        try:
            answer = documents(*order)
        except InputError as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"The report could not be drawn:\n{traceback.format_exc()}")
        connection.send(answer)
