"""Random kernels give the same arrays on the simulator as compiled by the C compiler.

The C program runs the threads one at a time, which is the same for a kernel with no races.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

KERNELS, BLOCKS, THREADS = 120, 3, 10
SIZE = BLOCKS * THREADS


def expression(draw, names, depth):
    if depth == 0 or draw.random() < 0.15:
        return draw.choice(names + [f"{draw.randrange(9)}L", "in[i]", f"in[(i + 3) % {SIZE}]"])
    a, b, c = (expression(draw, names, depth - 1) for _ in range(3))
    symbol = draw.choice("+ - * & | ^ < <= > >= == != && ||".split())
    return draw.choice([
        f"{a} {symbol} {b}", f"({a}) {symbol} ({b})", f"({a} ? {b} : {c})", f"- ({a})", f"!({a})",
        f"~({a})", f"({a}) / 3", f"({a}) % 5", f"(({a}) >> 2)", f"min({a}, {b})",
        f"max({a}, {b})"])


def statement(draw, names, depth, in_loop):
    value = expression(draw, names, 2)
    sort = draw.randrange(8 if depth else 3)
    if sort < 2:
        return f"{draw.choice('xy')} {draw.choice(['=', '+=', '-=', '*='])} {value};"
    if sort == 2:
        leave = draw.choice(["break", "continue"] if in_loop else ["return"])
        return draw.choice([f"out[i] += {value};", "x++;", "--y;", f"if ({value}) {leave};"])
    counter = f"k{depth}"
    if sort == 3:
        return (f"for (long {counter} = 0; {counter} < i % 4; {counter}++) "
                + block(draw, names + [counter], depth - 1, True))
    if sort == 4:
        body = block(draw, names + [counter], depth - 1, in_loop)
        return f"{{ long {counter} = {value}; {body} }}"
    then, otherwise = (block(draw, names, depth - 1, in_loop) for _ in range(2))
    return f"if ({value}) {then}" + (f" else {otherwise}" if sort > 5 else "")


def block(draw, names, depth, in_loop):
    count = draw.randint(1, 3)
    return "{ " + " ".join(statement(draw, names, depth, in_loop) for _ in range(count)) + " }"


def kernel(seed):
    return (f"__global__ void k{seed}(long *in, long *out) {{ "
            "long i = blockIdx.x * blockDim.x + threadIdx.x; long x = in[i], y = i; "
            f"{block(random.Random(seed), ['x', 'y', 'i'], 3, False)} out[i] += x * 31 + y; }}")


def compiled(folder, kernels, data):
    calls = "".join(f"run(k{seed});" for seed in range(KERNELS))
    (folder / "all.c").write_text(f"""#include <stdio.h>
#define __global__
static struct {{ long x; }} blockIdx, threadIdx, blockDim = {{{THREADS}}};
static long min(long a, long b) {{ return a < b ? a : b; }}
static long max(long a, long b) {{ return a > b ? a : b; }}
{chr(10).join(kernels)}
static void run(void (*kernel)(long *, long *)) {{
    long in[] = {{{str(data)[1:-1]}}}, out[{SIZE}] = {{0}};
    for (blockIdx.x = 0; blockIdx.x < {BLOCKS}; blockIdx.x++)
        for (threadIdx.x = 0; threadIdx.x < {THREADS}; threadIdx.x++)
            kernel(in, out);
    for (int i = 0; i < {SIZE}; i++)
        printf("%ld ", out[i]);
    puts("");
}}
int main(void) {{ {calls} }}
""")
    subprocess.run(["cc", "-w", "-fwrapv", "-o", "all", "all.c"], cwd=folder, check=True)
    lines = subprocess.check_output([folder / "all"], text=True).splitlines()
    return [[int(word) for word in line.split()] for line in lines]


def simulated(folder, text, data):
    (folder / "launch.yaml").write_text(json.dumps({
        "format": 1, "machine": {"registers": 4096}, "blocks": BLOCKS,
        "threads_per_block": THREADS, "data": {"in": data, "out": [0] * SIZE}, "kernel": text}))
    program = Path(os.environ["PIPEGRADE_BUILD"]) / "pipegrade"
    out = subprocess.check_output([program, "gpu", folder / "launch.yaml", "--format", "json",
                                   "--elements", str(SIZE)])
    return json.loads(out)["arrays"]["out"]


def main():
    data = random.Random(0).choices(range(-6, 10), k=SIZE)
    kernels = [kernel(seed) for seed in range(KERNELS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        expected = compiled(folder, kernels, data)
        assert len(expected) == KERNELS
        wrong = [text for text, out in zip(kernels, expected)
                 if simulated(folder, text, data) != out]
    print(f"CUDA C: {KERNELS - len(wrong)} of {KERNELS} kernels agree with the C compiler")
    print("\n".join(wrong[:3]), end="")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
