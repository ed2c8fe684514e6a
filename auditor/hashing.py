"""SHA-256 of what an audit reads and writes, and how a report names those files."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def sha256_of_bytes(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def sha256_of_files(paths: Iterable[Path]) -> str:
    """For one file, what `sha256sum` prints; for several, the hash of their hashes, one a line."""
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    if len(digests) == 1:
        return digests[0]
    return sha256_of_bytes("".join(f"{digest}\n" for digest in digests).encode())


def portable_path(path: Path, start: Path) -> str:
    """The way from `start` to `path`, or its bare name where the way would describe the machine."""
    path, start = path.parent.resolve() / path.name, start.resolve()
    shared = next((above for above in (start, *start.parents) if path.is_relative_to(above)), None)
    home = Path(os.environ.get("HOME") or os.environ.get("USERPROFILE") or "/").resolve()
    if shared is None or shared == shared.parent:
        return path.name
    if path.is_relative_to(home) and not shared.is_relative_to(home):
        return path.name
    return Path(os.path.relpath(path, start)).as_posix()
