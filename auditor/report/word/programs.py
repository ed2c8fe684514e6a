"""The two programs that the Word document needs. Neither is given an address to fetch."""

import subprocess
from importlib.util import find_spec
from shutil import which

from auditor.errors import InputError

PANDOC, RSVG = "pandoc", "rsvg-convert"


def check_installed() -> None:
    steps = []
    if missing := [name for name in (PANDOC, RSVG) if not which(name)]:
        steps.append(
            "`apt install pandoc librsvg2-bin` (Debian, Ubuntu), `brew install pandoc librsvg` "
            "(macOS) or `conda install -c conda-forge pandoc librsvg`"
        )
    if not find_spec("docx"):
        missing.append("python-docx")
        steps.append('`pip install "fairness-auditor[docx]"`')
    if missing:
        raise InputError(
            f"--format docx needs {' and '.join(missing)}. Run {', and then '.join(steps)}; or "
            "leave this format out."
        )


def convert(program: str, source: bytes, *options: str) -> bytes:
    done = subprocess.run([program, *options], input=source, capture_output=True, check=False)
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise InputError(f"--format docx: {program} failed: {said:.300}")
    return done.stdout
