"""Wall time, CPU time and peak memory of a whole command, its child processes included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

AUDITOR = Path(sys.executable).with_name("auditor")
# Looking more often takes a noticeable share of a two-core machine.
SAMPLE_SECONDS = 0.2

Commands = Iterator[tuple[str, list[Any]]]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: object) -> Cost:
    with tempfile.TemporaryFile() as output:
        start, cpu, peak = time.perf_counter(), _cpu_of_children(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read().decode()}")
    return Cost(seconds, _cpu_of_children() - cpu, peak / 1e6)


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system
