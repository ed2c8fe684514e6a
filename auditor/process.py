"""A setting for the processes that are auditor's own. The Python API leaves its host's alone."""

import atexit
import gc

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_garbage_seldom() -> None:
    """Imports and page layout make millions of lasting objects, which the default rescans often."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
