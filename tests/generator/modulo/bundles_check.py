"""Runs the VLIW code in keys on a second simulator, against CPython running the kernel."""

import json
import os
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

PROGRAM = Path(os.environ.get("PIPEGRADE_BUILD", "build")) / "pipegrade"
LATENCY = {"load": 3, "store": 2, "add": 2, "mul": 4, "div": 6, "int": 1}
STYLES = [{}, {"max_unroll": 1}, {"rotating": True}]
KERNELS = [
    "for i in range(N):\n s = s + x[i] * y[i]",
    "for i in range(N):\n y[i] = a * x[i] + y[i]",
    "for i in range(2, N):\n y[i] = b * x[i] + a * y[i - 2] - s * y[i - 1]",
    "for i in range(N):\n y[i] = s + x[i] * (a * x[i + 2] + b * x[i + 3])\n s = x[i] / b",
    "for i in range(0, N, 2):\n x[i] = (x[i] + 2) * x[i + 1]\n x[i + 1] = x[i + 1] * 2 + x[i]",
    "for i in range(N):\n if x[i] >= s:\n  s = x[i]\n else:\n  y[i] = x[i] * x[i] * a - x[i]",
]


def latency_of(target, value):
    if "[" in target or "[" in value:
        return LATENCY["store" if "[" in target else "load"]
    symbol = re.search(r" ([*/]|[-+<>=!]+) ", value)
    return LATENCY[{"*": "mul", "/": "div"}.get(symbol[1], "add") if symbol else "int"]


class Machine:
    def __init__(self, state):
        self.state, self.cycle, self.turns, self.arriving = state, 0, 0, defaultdict(list)

    def bundle(self, line, stage_is_on=None):
        idle = re.fullmatch(r"nop ?(\d*)", line)
        for text in [] if idle else line.split("; "):
            stage, text = re.fullmatch(r"(?:\(s(\d+)\) )?(.*)", text).groups()
            if stage and not stage_is_on(int(stage)):
                continue
            text = re.sub(r"\br(\d+)", lambda m: f"r{1000 + int(m[1]) - self.turns}", text)
            target, value = text.split(" = ", 1)
            array, _, index = target.rstrip("]").partition("[")
            where = (self.state, target)
            if index:
                where = (self.state[array], eval(index, {}, self.state))
            due = self.cycle + latency_of(target, value)
            self.arriving[due].append((*where, eval(value, {}, self.state)))
        for _ in range(int(idle[1] or 1) if idle else 1):
            self.cycle += 1
            for store, key, value in self.arriving.pop(self.cycle, []):
                store[key] = value

    def run(self, code):
        for line, body in re.findall(r"^([^ #\n].*)\n((?: .*\n)*)", code, re.M):
            loop = re.fullmatch(r"for i in (range\(.*\))(?: drain (\d+))?:", line)
            if line.startswith("let "):
                exec(line[4:], {}, self.state)
            elif not loop:
                self.bundle(line)
            else:
                trips = eval(loop[1], {}, self.state)
                for turn in range(len(trips) + int(loop[2] or 0)):
                    self.state["i"] = trips.start + turn * trips.step
                    for inner in body.splitlines():
                        self.bundle(inner.strip(), lambda stage: 0 <= turn - stage < len(trips))
                    self.turns += loop[2] is not None
        self.bundle("nop 10")


def data(n):
    draw = random.Random(n)
    state = {name: Fraction(draw.randint(1, 9)) for name in "abs"}
    for name in "xy":
        state[name] = {i: Fraction(draw.randint(-9, 9)) for i in range(n + 3)}
    return state | {"N": n}


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "problem.yaml"
        for kernel in KERNELS:
            for style in STYLES:
                path.write_text(json.dumps({
                    "format": 1, "kind": "vliw-code", "kernel": kernel, "min_iterations": 14,
                    "machine": {"base": "vliw-wide", "latency": LATENCY}, **style}))
                code = subprocess.run([PROGRAM, "solve", path], capture_output=True, text=True,
                                      check=True).stdout
                for n in range(28, 38, 2 if "N, 2" in kernel else 1):
                    right, found = data(n), data(n)
                    exec(kernel, {}, right)
                    Machine(found).run(code)
                    assert all(right[name] == found[name] for name in "xys"), f"N = {n}:\n{code}"
    print(f"bundles: {len(KERNELS) * len(STYLES)} listings agree with CPython")


if __name__ == "__main__":
    main()
