"""1,000 students' sets, with their keys checked, handouts, CI files and the bundled checker."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDENTS = 1000
GOAL_SECONDS = 10
SET = """format: 1
name: hw1
seed: bench
problems:
  - {id: loop, exercise: swp/balance, points: 10}
  - {id: cpu, exercise: pipeline-trace/loop, points: 5}
  - {id: gpu, exercise: warp-trace/two-warps, points: 5}
"""

with tempfile.TemporaryDirectory() as scratch:
    Path(scratch, "set.yaml").write_text(SET)
    start = time.monotonic()
    subprocess.run([Path(os.environ["PIPEGRADE_BUILD"], "pipegrade"), "generate", "set.yaml",
                    "--count", str(STUDENTS), "--out", "class"], cwd=scratch, check=True)
    seconds = time.monotonic() - start
    assert len(list(Path(scratch).glob("class/keys/*/answers/*"))) == 3 * STUDENTS
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"generate, {STUDENTS} students: {seconds:.1f} s (goal {GOAL_SECONDS} s); "
      f"{usage.ru_utime:.1f} s user, {usage.ru_stime:.1f} s system, {usage.ru_maxrss >> 10} MiB")
sys.exit(seconds >= GOAL_SECONDS)
