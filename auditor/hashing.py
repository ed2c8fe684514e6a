"""SHA-256 of what an audit reads and writes, and how a report names those files."""

import hashlib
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


def portable_path(path: Path, *starts: Path) -> str:
    """From the first of `starts` that it lies beneath, or else its bare name."""
    path = path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name
    for start in map(Path.resolve, starts):
        # From the root, the way there would describe the machine all the same.
        if start != start.parent and path.is_relative_to(start):
            return path.relative_to(start).as_posix()
    return path.name
