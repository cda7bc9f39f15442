"""Files at and past the limits of docs/input.md, and a way to run a program under a memory cap."""
import io
import json
import os
import resource
import subprocess
import zipfile
from pathlib import Path
from typing import Iterator, NamedTuple

MIB = 1024 * 1024
CAP = 256 * MIB
BUILD = Path(os.environ["PIPEGRADE_BUILD"])
ROOT = Path(__file__).resolve().parents[2]


class Outcome(NamedTuple):
    status: int
    text: str
    seconds: float
    mebibytes: float


class Case(NamedTuple):
    """`expected` is text that the output must have."""
    name: str
    words: list
    statuses: tuple
    expected: str = ""


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    # Only so that a run that never ends fails.
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def run_capped(work: Path, words: list) -> Outcome:
    """GNU time measures, since a child of this process would inherit its peak of memory."""
    done = subprocess.run(["/usr/bin/time", "-q", "-o", work / "usage", "-f", "%M", *words],
                          cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          preexec_fn=cap, env={})
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds, run_capped.spent = spent - run_capped.spent, spent
    return Outcome(done.returncode, done.stdout.decode(errors="replace"), seconds,
                   int((work / "usage").read_text().split()[-1]) / 1024)


run_capped.spent = 0


def one_problem_of_each_kind(work: Path) -> dict:
    """From each kind to a generated problem's path and its key's text."""
    first = {}
    for path in sorted(ROOT.glob("exercises/*/*.yaml")):
        for line in path.read_text().splitlines():
            if line.startswith("kind:"):
                first.setdefault(line.split()[1], f"{path.parent.name}/{path.stem}")
    problems = [{"id": kind, "exercise": exercise} for kind, exercise in first.items()]
    (work / "set.yaml").write_text(json.dumps(
        {"format": 1, "name": "all", "seed": "for these checks alone", "problems": problems}))
    subprocess.run([BUILD / "pipegrade", "generate", "set.yaml", "--count", "1", "--out", "class"],
                   cwd=work, check=True, capture_output=True)
    run_capped(work, ["true"])
    return {kind: (work / f"class/students/s1/problems/{kind}.yaml",
                   next(work.glob(f"class/keys/s1/answers/{kind}.*")).read_text())
            for kind in first}


def filled(start: str, piece: str, size: int, end: str = "") -> str:
    return start + piece * ((size - len(start.encode()) - len(end)) // len(piece.encode())) + end


def repeated_key(key: str, size: int) -> str:
    """The key with its middle line repeated until it has about this size."""
    lines = key.splitlines(keepends=True)
    half = len(lines) // 2
    return filled("".join(lines[:half]), lines[half], size - 64, "".join(lines[half:]))


def answer_shapes(key: str) -> dict:
    heading = key.splitlines()[0] + "\n"
    return {"a repeated line": repeated_key(key, MIB),
            "short lines": filled(heading, "1\n", MIB),
            "the most rows": heading + "1;2;3;4\n" * 119000,
            "assignments": filled("", "a=1\n", MIB),
            "labels": "".join(f"a{i}:\n" for i in range(MIB // 9)),
            "one wide row": filled(heading, "1;", MIB),
            "a wide heading": "Warp;" + "1;2;3;4;5;6;7;8;9;0;" * 1900 + "\n" + "w1;ld\n" * 100000,
            "one long sum": filled("f1 = 1", "+1", MIB),
            "brackets": filled("f1 = ", "(", MIB)}


def workbook(rows: str, strings: str = "", sheets: int = 1) -> bytes:
    def related(kind: str, target: str) -> str:
        return f"<Relationship Id='{kind}' Type='x/{kind}' Target='{target}'/>"

    tabs = "<sheet name='S' id='worksheet'/>" * sheets
    own = related("worksheet", "s") + related("sharedStrings", "t")
    parts = {"_rels/.rels": f"<a>{related('officeDocument', 'book')}</a>",
             "_rels/book.rels": f"<a>{own}</a>",
             "book": f"<a>{tabs}</a>", "s": f"<a>{rows}</a>", "t": f"<a>{strings}</a>"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def notebook(key: str, outputs: str) -> str:
    return '{"cells": [{"cell_type": "code", "source": %s, "outputs": %s}]}' % (
        json.dumps(key), outputs)


def containers(key: str) -> Iterator[tuple]:
    """Each is a name, the content, the status and what the report says."""
    most = 50 * MIB - 4096
    table = "".join(f"<row><c t='str'><v>{line}</v></c></row>" for line in key.splitlines())
    yield "picture.ipynb", notebook(key, filled('"', "A", 20 * MIB - 4096, '"')), 0, ""
    yield "over.ipynb", notebook(key, filled('"', "A", 20 * MIB, '"')), 1, "limit of 20 MiB"
    yield "objects.ipynb", notebook(key, filled("[", "{},", 19 * MIB, "1]")), 1, "limit of"
    yield "most-objects.ipynb", notebook(key, "[" + "{}," * 199000 + "1]"), 0, ""
    yield "lines.ipynb", notebook(key, "[" + '"eighteen letters..",' * 990000 + "1]"), 0, ""
    yield "deep.ipynb", notebook(key, "[" * MIB), 1, "limit of 100"
    yield "cells.ipynb", json.dumps({"cells": [{"source": "1;" * 99}] * 5000}), 1, ""
    yield "styled.xlsx", workbook(filled(table, "<row><c s='1'/></row>".ljust(64), most)), 0, ""
    yield "over.xlsx", workbook(filled(table, " ", 51 * MIB)), 1, "limit of 50 MiB"
    yield "strings.xlsx", workbook(table, filled("", "<si/>", most)), 0, ""
    yield "string.xlsx", workbook(table, filled("<si><t>", "a", most, "</t></si>")), 0, ""
    yield "tag.xlsx", workbook(filled("<c a='", "a", most, "'/>")), 1, "damaged"
    yield "names.xlsx", workbook("".join(f"<a{i}/>" for i in range(MIB))), 1, "damaged"
    yield "deep.xlsx", workbook("<a>" * MIB), 1, "damaged"
    long = filled("<si><t>", "a", MIB // 2, "</t></si>")
    rows = "<row><c t='s'><v>0</v></c></row>" * 10000
    yield "multiplied.xlsx", workbook(rows, long, 100), 1, "limit of 1 MiB"
    yield "sheets.xlsx", workbook(table, sheets=10000), 1, "limit of 256"


def roster(count: int) -> str:
    return "student,name,repo\n" + "".join(
        f"{i:07},Maria da Conceição {i},https://git.example.edu/course/hw-{i}.git\n"
        for i in range(count))


def instructor_files(problem: str) -> Iterator[tuple]:
    aliases = "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
    yield "aliases.yaml", "a0: &a0 text\n" + aliases, "aliases multiply"
    yield "deep.yaml", "[" * MIB, "limit of 100"
    yield "values.yaml", filled("[", "a,", 4 * MIB, "]"), "more values than the limit"
    yield "keys.yaml", problem + "".join(f"k{i}: 1\n" for i in range(200000)), "unknown key"
    yield "over.yaml", filled(problem, "\n", 4 * MIB + 1), "limit of 4 MiB"


def limit_cases(work: Path, every: int = 1) -> Iterator[Case]:
    """Takes one in `every` of the pairs of a kind and a shape of answer."""
    def saved(name: str, content) -> str:
        (work / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    check = BUILD / "pipegrade-check"
    problems = one_problem_of_each_kind(work)
    for index, (kind, (problem, key)) in enumerate(problems.items()):
        for shape, text in list(answer_shapes(key).items())[index % every::every]:
            yield Case(f"{kind}: {shape}", [check, problem, saved("answer", text)], (0, 1))
    loop = saved("loop.yaml", "format: 1\nkind: swp\nkernel: |\n"
                 "  for i in range(N):\n      v[i] = v[i] + v[i]\n")
    for name, text, expected in [
            ("an endless loop", "for i in range(N * 1000000000):\n    f1 = v[0]\n", "5000000"),
            ("a deep expression", "f1 = " + "(" * 101 + "1" + ")" * 101, "limit of 100")]:
        yield Case(name, [check, loop, saved("answer", text)], (1,), expected)
    problem, key = problems["pipeline-trace"]
    yield Case("past 1 MiB", [check, problem, saved("answer", filled(key, " ", MIB + 1))], (1,),
               "limit of 1 MiB")
    for name, content, status, expected in containers(key):
        yield Case(name, [check, problem, saved(name, content)], (status,), expected)
    for name, content, expected in instructor_files(problem.read_text()):
        yield Case(name, [check, saved(name, content), saved("answer", key)], (2,), expected)
    rubric = saved("rubric.yaml", "criteria: [{id: a, must_match: '(0+)+[xy]'}]")
    yield Case("a pattern's steps", [check, problem, saved("answer", filled(key, "0", MIB)),
                                     "--rubric", rubric], (1,), "ran out of steps")
    for name, content, status, expected in [
            ("100,000 students", roster(100000), 0, "0099999"),
            ("100,001 students", roster(100001), 2, "100000"),
            ("a roster of short lines", filled("student\n", "a\n", 20 * MIB), 2, "limit"),
            ("a roster of many cells", filled("student\n", "a," * 99 + "\n", 20 * MIB), 2, "limit"),
            ("a roster of one wide row", filled("student\n", "a,", 20 * MIB), 2, "limit")]:
        yield Case(name, [BUILD / "pipegrade", "roster", saved("roster.csv", content)], (status,),
                   expected)
