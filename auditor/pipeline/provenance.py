"""When a run took place, with which versions, and on which inputs."""

import base64
import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from auditor.config.settings import Config
from auditor.config.yaml_reader import Origin
from auditor.errors import InputError
from auditor.hashing import portable_path
from auditor.pipeline.open_inputs import Inputs
from auditor.schema.run import Run

LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "statsmodels")
LOGO_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}
MOST_LOGO_BYTES = 1_000_000


def run_record(
    inputs: Inputs, started: datetime, durations: dict[str, float], hashes: dict[str, str | None]
) -> Run:
    selection, model = inputs.table.selection, inputs.model.path if inputs.model else None
    # Everything has been read by now, so the checksums are of the very rows that were audited.
    selection.source.check_unchanged()
    return record_of(
        inputs.config, inputs.origin, started, durations, hashes, selection.parts, model
    )


def record_of(
    config: Config,
    origin: Origin,
    started: datetime,
    durations: dict[str, float],
    hashes: dict[str, str | None],
    data_parts: Sequence[str] = (),
    model: Path | None = None,
) -> Run:
    """`model` is the file that the model came from, where the config does not name one."""
    paths = {
        "config": origin.path,
        "data": config.data.path,
        "model": model or config.model.path,
        "templates": config.report.templates,
        **({"join": config.data.join.path} if config.data.join else {}),
    }
    starts = Path(), (origin.path or Path()).parent
    return Run(
        time=started.isoformat(timespec="seconds"),
        versions={
            "auditor": version("fairness-auditor"),
            "python": platform.python_version(),
            **{library: version(library) for library in LIBRARIES},
        },
        durations=durations,
        paths={name: portable_path(p, *starts) if p else None for name, p in paths.items()},
        hashes=hashes,
        data_parts=list(data_parts),
    )


def now() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError):
        raise InputError(f"SOURCE_DATE_EPOCH: {epoch!r} is not a number of seconds.") from None


def input_hashes(inputs: Inputs) -> dict[str, str | None]:
    selection = inputs.table.selection
    return {
        "config": inputs.origin.sha256,
        "data": inputs.table.checksum(),
        "model": inputs.model.sha256 if inputs.model else None,
        **({"join": selection.joined.other.checksum()} if selection.joined else {}),
    }


def logo_url(inputs: Inputs) -> str | None:
    return logo_data_url(inputs.config.report.logo, inputs.origin.at("report", "logo"))


def logo_data_url(path: Path | None, where: str) -> str | None:
    """As a data URL, so that the report can be drawn again without the file."""
    if path is None:
        return None
    kind = LOGO_TYPES.get(path.suffix.lower())
    if not (kind and path.is_file() and path.stat().st_size <= MOST_LOGO_BYTES):
        raise InputError(
            f"{where}: {path.name} must be a PNG, JPEG or SVG file "
            f"of {MOST_LOGO_BYTES:,} bytes at most."
        )
    return f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
