"""Settings of the process that save time and change no result."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

# Imports and page layout make millions of lasting objects, which Python rescans all too often.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def tune_own_process() -> None:
    """For a process that is auditor's own, before it imports numpy."""
    # Idle BLAS threads otherwise spin for a while, on the core that the model or the PDF needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def garbage_collected_seldom() -> Iterator[None]:
    """For a while, in the caller's process."""
    before = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
