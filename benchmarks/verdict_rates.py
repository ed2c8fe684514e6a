"""How often the outcome checks err, over seeded audits. Prints the figures of docs/methods.md.

python -m benchmarks.verdict_rates [TRIES]
"""

import sys

from tests.helpers import designs


def main(tries: int) -> None:
    for design in designs.DESIGNS:
        alarms = designs.false_alarms(design, tries)
        print(design, "false alarms:", ", ".join(f"{k} {v:.1%}" for k, v in alarms.items()))
        print(design, f"power in one segment: {designs.power(design, tries // 2):.1%}")
        covered = [designs.coverage(design, 10 * tries, *case) for case in designs.COVERAGE_CASES]
        print(design, f"coverage: {min(covered):.1%} to {max(covered):.1%}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
