"""Finds a run's inputs again. A report holds no path of the machine, only relative names."""

from collections.abc import Iterable
from pathlib import Path

TEMPLATES = "report-templates"
"""Where a report's folder keeps a copy of the organisation's templates."""
DEMO_INPUTS = "inputs"


def places_of(recorded: str, folder: Path, *others: Path) -> list[Path]:
    """Where it exists: from `others`, the working folder, or the report's folder and upwards."""
    bases = (*others, Path(), folder / DEMO_INPUTS, *folder.resolve().parents)
    return [path for base in bases if _exists(path := base / recorded)]


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def template_names(templates: Path) -> list[str]:
    names = (path.relative_to(templates) for path in templates.rglob("*") if path.is_file())
    return sorted(name.as_posix() for name in names if not _is_hidden(name.parts))


def _is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") for part in parts)


def templates_of(recorded: str, folder: Path) -> Path | None:
    """The organisation's own folder if it is at hand, so that edits show; else the copy on file."""
    copy = folder / TEMPLATES
    if not copy.is_dir():
        return Path(recorded) if Path(recorded).is_absolute() and Path(recorded).is_dir() else None
    filed = set(template_names(copy))
    own = (p for p in places_of(recorded, folder) if p.is_dir() and filed <= set(template_names(p)))
    return next(own, copy)
