"""Processor time and peak memory at each limit, and for ten times the input below it."""
import tempfile
from pathlib import Path

from large_inputs import (BUILD, MIB, limit_cases, notebook, one_problem_of_each_kind,
                          repeated_key, roster, run_capped, workbook)


def at_the_limits(work: Path) -> None:
    outcomes = []
    for case in limit_cases(work):
        outcome = run_capped(work, case.words)
        outcomes.append((outcome, case.name))
        if outcome.status not in case.statuses:
            print(f"FAILED {case.name}: status {outcome.status}: {outcome.text[:200]}")
    print(f"{len(outcomes)} files at or past a limit (goal: each under 2 s and 256 MiB)")
    for title, field in [("slowest", "seconds"), ("largest", "mebibytes")]:
        outcomes.sort(key=lambda pair: -getattr(pair[0], field))
        for outcome, name in outcomes[:5]:
            print(f"  {title}: {name:36} {outcome.seconds:5.2f} s {outcome.mebibytes:5.0f} MiB")


def compare(work: Path, name: str, words: list, file: str, make, size: int) -> None:
    best = []
    for content in [make(size // 10), make(size)]:
        (work / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        runs = [run_capped(work, [*words, file]) for _ in range(3)]
        assert all(run.status in (0, 1) for run in runs), f"{name}: {runs[0].text[:200]}"
        best.append(min(runs, key=lambda run: run.seconds))
    small, large = best
    print(f"  {name:20} time x{large.seconds / small.seconds:4.1f} ({large.seconds:.3f} s)   "
          f"memory x{large.mebibytes / small.mebibytes:4.1f} ({large.mebibytes:.0f} MiB)")


def tenfold(work: Path) -> None:
    print("Ten times the input, up to its limit (goal: at most about ten times each)")
    problems = one_problem_of_each_kind(work)
    for kind, (problem, key) in problems.items():
        compare(work, kind, [BUILD / "pipegrade-check", problem], "answer",
                lambda size: repeated_key(key, size), MIB)
    problem, key = problems["pipeline-trace"]
    check = [BUILD / "pipegrade-check", problem]
    compare(work, "notebook", check, "a.ipynb",
            lambda count: notebook(key, "[" + '"a line of the output of a cell",' * count + "1]"),
            500000)
    compare(work, "workbook", check, "a.xlsx",
            lambda count: workbook("<row>" + "<c><v>12</v></c></row><row>" * count + "</row>"),
            300000)
    compare(work, "roster", [BUILD / "pipegrade", "roster"], "roster.csv", roster, 100000)


if __name__ == "__main__":
    for measure in [at_the_limits, tenfold]:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))
