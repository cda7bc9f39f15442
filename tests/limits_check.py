"""Every limit on a file, under a cap of 256 MiB.

Each kind gets one shape of large answer here. tests/bench/scaling_bench.py gives each kind every
shape, and times them.
"""
import sys
import tempfile
from pathlib import Path

from large_inputs import limit_cases, run_capped


def main(work: Path) -> int:
    count = failures = 0
    for case in limit_cases(work, every=9):
        outcome = run_capped(work, case.words)
        count += 1
        if outcome.status not in case.statuses or case.expected not in outcome.text:
            print(f"{case.name}: status {outcome.status}: {outcome.text[:200]}")
            failures += 1
    print(f"{count - failures} of {count} files at or past a limit were handled")
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
