"""On generated assembly, the simulator's values must agree with spim's."""

import math
import re
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

import loops
import mips

SHOWN = 12


def simulated(loop, n):
    """The arrays' first elements and then the scalars, by name."""
    done = subprocess.run([loops.BUILD / "pipegrade", "sim", loop.problem, loop.key_file, "--n",
                           str(n), "--show", "totals"], capture_output=True, check=True, text=True)
    rows = [line.split() for line in done.stdout.splitlines()]
    return {row[0]: row[1:SHOWN + 1] for row in rows if re.fullmatch(r"\w+\[\]|\(\w+\)", row[0])}


def main():
    compared = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        drawn = loops.generate(folder, 4, changes="{dialect: mips64, element_size: 8}")
        for loop in drawn:
            n = next(loop.sizes()) + loop.step
            ours = simulated(loop, n)
            arrays = [[3 + index + 2 * (element % 8) for element in range(loop.length(array, n))]
                      for index, array in enumerate(loop.arrays)]
            scalars = {f"F{30 - 2 * index}": index + 2 for index in range(len(loop.scalars))}
            (folder / "code.s").write_text(mips.program(loop.key, arrays, scalars, n, SHOWN))
            done = subprocess.run(["spim", "-file", folder / "code.s"], capture_output=True,
                                  text=True, timeout=20, stdin=subprocess.DEVNULL)
            assert not done.stderr, done.stderr
            theirs = done.stdout.split("Loaded:")[1].splitlines()[1:]
            values = [value for row in ours.values() for value in row]
            assert len(values) == len(theirs), done.stdout
            for value, other in zip(values, theirs):
                if value != "?":
                    compared += 1
                    assert math.isclose(Fraction(value), float(other), rel_tol=1e-9), loop.key
    print(f"spim: {compared} values of {len(drawn)} programs agree")
    assert compared > 800


main()
