"""Settings of the process that save time and change no result."""

import atexit
import gc
import os

# Imports and page layout make millions of lasting objects, which Python rescans all too often.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def tune_own_process() -> None:
    """For a process that is auditor's own, before it imports numpy."""
    # Idle BLAS and OpenMP threads otherwise spin for a while, on a core that other work needs.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
