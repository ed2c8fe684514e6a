"""When a run took place, with which versions, and on which inputs."""

import base64
import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version

from auditor.errors import InputError
from auditor.hashing import sha256_of_files
from auditor.pipeline.open_inputs import Inputs
from auditor.schema.run import Run

LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "statsmodels")
LOGO_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}
MOST_LOGO_BYTES = 1_000_000


def run_record(
    inputs: Inputs, started: datetime, durations: dict[str, float], hashes: dict[str, str | None]
) -> Run:
    config = inputs.config
    paths = {
        "config": inputs.origin.path,
        "data": config.data.path,
        "model": config.model.path,
        "templates": config.report.templates,
    }
    return Run(
        time=started.isoformat(timespec="seconds"),
        versions={
            "auditor": version("fairness-auditor"),
            "python": platform.python_version(),
            **{library: version(library) for library in LIBRARIES},
        },
        durations=durations,
        paths={name: str(path.resolve()) if path else None for name, path in paths.items()},
        hashes=hashes,
    )


def now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"SOURCE_DATE_EPOCH: {epoch!r} is not a number of seconds.") from None


def input_hashes(inputs: Inputs) -> dict[str, str | None]:
    files = {
        "config": [inputs.origin.path],
        "data": inputs.table.files,
        "model": [inputs.config.model.path],
    }
    present = {name: [path for path in paths if path] for name, paths in files.items()}
    return {name: sha256_of_files(paths) if paths else None for name, paths in present.items()}


def logo_url(inputs: Inputs) -> str | None:
    """As a data URL, so that the report can be drawn again without the file."""
    path, where = inputs.config.report.logo, inputs.origin.at("report", "logo")
    if path is None:
        return None
    kind = LOGO_TYPES.get(path.suffix.lower())
    if not (kind and path.is_file() and path.stat().st_size <= MOST_LOGO_BYTES):
        raise InputError(
            f"{where}: {path} must be a PNG, JPEG or SVG file of {MOST_LOGO_BYTES:,} bytes at most."
        )
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
