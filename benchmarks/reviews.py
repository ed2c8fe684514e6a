"""Scheduled reviews: `python -m benchmarks.reviews trends | overview | year`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import auditor
from auditor.config.period import period_named
from auditor.demo import write_inputs
from auditor.schema.base import plain
from auditor.storage.write import publish
from tests.helpers import monthly, trend_rates

AUDITOR = Path(sys.executable).with_name("auditor")


def trends(series=1000):
    print("Twelve unchanging months: a trend, a change since the baseline, either")
    for name, population in {
        "1,500 a side, ratio 1": {},
        "1,500 a side, ratio 0.7": {"ratio": 0.7},
        "200 a side": {"people": 200},
        "five groups of 300": {"people": 300, "groups": "BCDE"},
        "50,000 a side, true ratio varying by 2%": {"people": 50_000, "wobble": 0.02},
    }.items():
        rates = trend_rates.false_alarms(series, 300, **population)
        print(f"  {name}: " + ", ".join(f"{rate:.1%}" for rate in rates), flush=True)
    print("A slide from 1.00 to 0.67, 1,500 a side: a trend by month nine")
    for rate in (0.6, 0.4, 0.3, 0.2):
        print(
            f"  reference rate {rate:.0%}: {trend_rates.power(series, 50, rate=rate):.1%}",
            flush=True,
        )


def overview(home, systems=50, months=24):
    """Each review is the demo's, with a model, intersections and every analysis."""
    demo = auditor.audit(write_inputs(home / "inputs")).contents
    for system in range(systems):
        for month in range(months):
            day = f"{2025 + month // 12}-{month % 12 + 1:02}"
            config = demo["config"] | {"about": {"name": f"System {system}", "period": day}}
            period = plain(period_named(day))
            report = auditor.Report(demo | {"config": config, "period": period})
            files = {"report.json": json.dumps(report.contents).encode()}
            publish(files, report.data, home / "reviews" / str(system) / day, False)

    def timed(label):
        before, start = os.times(), time.perf_counter()
        command = [AUDITOR, "overview", home / "reviews", "--out", home / "overview"]
        subprocess.run(command, check=True, capture_output=True)
        used = sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{label}: {time.perf_counter() - start:.1f} s, {used:.1f} s of CPU")

    timed("No review was compared with its history, so the overview does that")
    for folder in (home / "reviews").iterdir():
        latest = max(folder.iterdir())
        auditor.Report.load(latest).compare(folder).save(latest, formats=(), overwrite=True)
    timed("Each latest review was compared, as by `run --reviews`")


def year(home):
    """The commands of docs/scheduling.md in a real shell, with every document drawn."""
    (home / ".venv").symlink_to(AUDITOR.parents[1])

    def run(command, epoch):
        path = f"{AUDITOR.parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"SOURCE_DATE_EPOCH": str(epoch), "PATH": path}
        return subprocess.run(["sh", "-c", command], cwd=home, env=env).returncode

    print(monthly.a_year(home, run))


if __name__ == "__main__":
    if sys.argv[1] == "trends":
        trends()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            {"overview": overview, "year": year}[sys.argv[1]](Path(scratch))
