"""A small class of stock exercises, for the checks of pages, LaTeX and notebooks."""

import csv
import json
import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ["PIPEGRADE_BUILD"])
# It would run in a page, end a LaTeX group and stop pdfLaTeX, were it not kept as text.
HOSTILE = r"<img src=x onerror=window.ran=1> }\end{document} 50% & $x_1^2 #~ João Łęk 李"


def pipegrade(*arguments, statuses=(0,), program="pipegrade"):
    done = subprocess.run([BUILD / program, *map(str, arguments)], capture_output=True,
                          encoding="utf-8")
    assert done.returncode in statuses, f"{arguments}: status {done.returncode}\n{done.stderr}"
    return done.stdout


def exercises():
    return json.loads(pipegrade("list", "--format", "json"))["exercises"]


def hardest_of_each_kind():
    ordered = sorted(exercises(), key=lambda exercise: exercise["difficulty"])
    return list({exercise["kind"]: exercise for exercise in ordered}.values())


def generate(folder, chosen, **keys):
    """Returns the class folder, whose students are `ana`, with the hostile name, and `bo`."""
    folder = Path(folder)
    problems = [{"id": each["name"].replace("/", "-"), "exercise": each["name"]} for each in chosen]
    (folder / "set.yaml").write_text(json.dumps(
        {"format": 1, "name": "hw", "seed": "for a check", "problems": problems, **keys}))
    with open(folder / "roster.csv", "w", encoding="utf-8", newline="") as roster:
        csv.writer(roster).writerows([("student", "name"), ("ana", HOSTILE), ("bo", "Bo")])
    pipegrade("generate", folder / "set.yaml", "--roster", folder / "roster.csv",
              "--out", folder / "class")
    return folder / "class"
