"""Draws the documents in a second process, which loads its libraries while the audit runs."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Collection, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from threading import Thread

from auditor.cli.process import tune_own_process


@contextmanager
def render_worker(formats: Collection[str]) -> Iterator[Executor | None]:
    if not formats:
        yield None
        return
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=_warm_up, initargs=(formats,)) as pool:
        pool.submit(os.getpid)  # a pool starts its process at the first task
        workers = set(multiprocessing.active_children()) - others
        try:
            yield pool
        finally:
            # Neither a mistake in the config nor the finished report should wait for its clean-up.
            for worker in workers:
                worker.kill()


def _warm_up(formats: Collection[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    Thread(target=_end_with_parent, daemon=True).start()
    tune_own_process()
    # What fails here would only break the pool. It fails again in the real work, with its cause.
    with suppress(Exception):
        from auditor.report.render import warm_up

        warm_up(formats)
    gc.disable()  # one report of bounded length, and then the process ends


def _end_with_parent() -> None:
    """A pool's process would wait for ever for a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
