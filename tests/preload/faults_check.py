"""Fails allocations and writes one at a time. A run must then stop with status 2 and say so, or
give just what an undisturbed run gives: never another verdict, a crash or half a file.

With FAULTS=all every one is tried; otherwise an even sample of each command's.
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ["PIPEGRADE_BUILD"]) / "pipegrade"
HERE = Path(__file__).resolve().parent
SAVED = HERE.parent / "checker/answer/saved"
SAMPLE = 10 ** 9 if os.environ.get("FAULTS") == "all" else 60

PROBLEM = """format: 1
kind: pipeline-trace
instructions: 7
program: |
  top: ld f1,0(r1)
  mul f2,f1,f1
  add f3,f2,f1
  sd f3,0(r1)
  addi r1,r1,4
  bne r1,r2,top
rubric: {criteria: [{id: a, metric: rows}, {id: b, must_match: 'bne.*top'}]}
"""
SET = "format: 1\nname: hw\nseed: for this check alone\n" \
      "problems: [{id: cpu, exercise: pipeline-trace/straight}]\n"


def attempt(work: Path, words: list, **faults) -> tuple:
    """Returns the status, standard output, the files written and standard error."""
    if faults:
        shutil.rmtree(work / "out", ignore_errors=True)
    settings = {name: str(value) for name, value in faults.items()}
    done = subprocess.run([PROGRAM, *words], cwd=work, capture_output=True, timeout=60,
                          env={"LD_PRELOAD": str(work / "faults.so"), **settings})
    files = {path: path.read_bytes() for path in (work / "out").rglob("*") if path.is_file()}
    return done.returncode, done.stdout, files, done.stderr


def fault_in(work: Path, words: list, result: tuple, clean: tuple) -> str:
    status, out, files, err = result
    if result[:3] == clean[:3]:
        return ""
    if status != 2 or not err:
        return f"status {status} with another result: {(out + err)[-300:]}"
    # Drafts may stay behind in a hidden folder, until the next run.
    broken = [path.name for path, text in files.items() if text not in clean[2].values()]
    if broken:
        return f"half wrote {broken}"
    return "" if not files or attempt(work, words)[:3] == clean[:3] else "spoilt the next run"


def sweep(work: Path, words: list) -> int:
    clean = attempt(work, words, FAULT_COUNTS=work / "counts")
    assert clean[0] == 0, clean[1] + clean[3]
    counts = (work / "counts").read_text().split()
    failures = 0
    for name, count in zip(["FAIL_ALLOCATION", "FAIL_WRITE"], counts):
        numbers = range(1, int(count) + 1, 1 + int(count) // SAMPLE)
        stopped = 0
        for number in numbers:
            result = attempt(work, words, **{name: number})
            stopped += result[0] == 2
            if fault := fault_in(work, words, result, clean):
                print(f"{name}={number} {words}: {fault}")
                failures += 1
        assert stopped or not numbers, "no fault was injected"
        print(f"{words[0]} {Path(words[2]).name}: {name} at {len(numbers)} of {count} places")
    return failures


def main(work: Path) -> int:
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", work / "faults.so",
                    HERE / "faults.c"], check=True)
    (work / "problem.yaml").write_text(PROBLEM)
    (work / "set.yaml").write_text(SET)
    table = (SAVED / "trace.en-US.csv").read_text()
    (work / "a.ipynb").write_text(json.dumps({"cells": [{"source": "x = 1"}, {"source": table}]}))
    answers = [SAVED / "trace.pt-BR.csv", SAVED / "trace.pt-BR.xlsx", "a.ipynb"]
    commands = [["check", "problem.yaml", answer, "--format", "json"] for answer in answers]
    commands.append(["generate", "--roster", SAVED / "roster.en-US.xlsx", "set.yaml",
                     "--jobs", "1", "--out", "out"])
    failures = sum(sweep(work, words) for words in commands)
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, *commands[0]], cwd=work, stdout=full,
                              stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"cannot write" in done.stderr
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
