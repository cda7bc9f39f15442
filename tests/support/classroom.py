"""A class in a scratch folder, with real git repositories, for checks and benchmarks of `grade`."""

import csv
import os
import subprocess
from pathlib import Path

PIPEGRADE = Path(os.environ["PIPEGRADE_BUILD"]) / "pipegrade"
SMALL_SET = """format: 1
name: hw
seed: secret
checker: none
problems:
  - {id: a, exercise: pipeline-trace/straight, points: 6}
  - {id: b, exercise: pipeline-trace/straight, points: 4}
"""


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in sorted(folder.rglob("*")) if path.is_file()}


class Classroom:
    """The class is in class/ and its bare repositories in hub/. Nothing of the user's own
    environment, such as a token, a proxy or an agent, reaches the programs."""

    def __init__(self, folder, students, problem_set=SMALL_SET):
        self.folder = Path(folder)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8",
                            "GIT_CONFIG_NOSYSTEM": "1", "TMPDIR": str(folder)}
        (self.folder / "set.yaml").write_text(problem_set)
        self.enrol({student: f"hub/{student}" for student in students})
        self.run(PIPEGRADE, "generate", "set.yaml", "--roster", "roster.csv", "--out", "class")

    def enrol(self, repositories):
        rows = "".join(f"{student},{repo}\n" for student, repo in repositories.items())
        (self.folder / "roster.csv").write_text("student,repo\n" + rows)

    def run(self, *command, check=True, feed=None, **environment):
        done = subprocess.run(command, cwd=self.folder, env=self.environment | environment,
                              input=feed, capture_output=True, timeout=900)
        assert not check or done.returncode == 0, (command, done.stdout, done.stderr)
        return done

    def push(self, student, files, date=1577836800):
        """Adds a commit to the student's repository, making it if need be."""
        repository = f"hub/{student}"
        is_new = not (self.folder / repository).exists()
        if is_new:
            self.run("git", "init", "-q", "--bare", "--template=", "-b", "main", repository)
        stream = b"commit refs/heads/main\ncommitter S <s@example.org> %d +0000\ndata 0\n" % date
        stream += b"" if is_new else b"from refs/heads/main^0\n"
        for path, data in files.items():
            stream += b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data)
        self.run("git", "-C", repository, "fast-import", "--quiet", feed=stream)

    def handout(self, student):
        return files_of(self.folder / "class/students" / student)

    def key(self, student):
        answers = files_of(self.folder / "class/keys" / student / "answers")
        return {f"answers/{name}": data for name, data in answers.items()}

    def grade_command(self, *options, out="out"):
        return [PIPEGRADE, "grade", "class", "--roster", "roster.csv", "--out", out, *options]

    def grade(self, *options, out="out", **environment):
        done = self.run(*self.grade_command(*options, out=out), check=False, **environment)
        done.text = (done.stdout + done.stderr).decode()
        return done

    def rows(self, out="out"):
        """Each student's status and score."""
        with open(self.folder / out / "grades.csv", newline="") as file:
            return {row["student"]: (row["status"], row["score"]) for row in csv.DictReader(file)}
