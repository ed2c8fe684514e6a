"""auditor against the hand-made baseline, turn about: python compare.py [ROWS]..."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import AUDITOR, Cost, measure

HERE = Path(__file__).parent
ROUNDS = 5


def compare(rows: int, folder: Path) -> None:
    subprocess.run([sys.executable, HERE / "workload.py", str(rows), folder], check=True)
    commands = {
        "baseline": [sys.executable, HERE / "peer_stack.py", folder],
        "auditor": [AUDITOR, "run", folder / "audit.yaml", "--out", folder / "out", "--overwrite"],
    }
    runs: dict[str, list[Cost]] = {side: [] for side in commands}
    for _ in range(ROUNDS):
        for side, command in commands.items():
            runs[side].append(measure(*command))
    typical = {side: median(run.seconds for run in runs[side]) for side in commands}
    for side in commands:
        times = ", ".join(f"{run.seconds:.1f}" for run in runs[side])
        memory = max(run.megabytes for run in runs[side])
        print(f"{rows:>10,} rows  {side:9}{typical[side]:6.1f} s ({times})  {memory:6,.0f} MB")
    print(f"{rows:>10,} rows  {typical['baseline'] / typical['auditor']:.1f}× as fast", flush=True)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["50000", "1000000"]):
        with tempfile.TemporaryDirectory() as scratch:
            compare(size, Path(scratch))
