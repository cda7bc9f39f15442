"""The GPU simulator's speed, and how its time and memory grow with the launch."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ["PIPEGRADE_BUILD"]) / "pipegrade"
SAXPY = """__global__ void saxpy(int n, float a, float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}"""
# Its one array has one element, so its memory is that of the resident blocks.
REDUCTION = """__global__ void reduce(int *total) {
    __shared__ int s[THREADS];
    int t = threadIdx.x;
    s[t] = t;
    __syncthreads();
    for (int k = blockDim.x / 2; k > 0; k /= 2) {
        if (t < k) s[t] += s[t + k];
        __syncthreads();
    }
    if (t == 0) atomicAdd(&total[0], s[0]);
}"""
MACHINES = {"warps of 32": ({"base": "sm_75", "multiprocessors": 4}, 256),
            "warps of 4": ("didactic-gpu", 8)}


def measure(folder, kernel, machine, threads):
    """Thread instructions, CPU seconds and peak MiB, from the best of three runs."""
    machine, block = MACHINES[machine]
    (folder / "launch.yaml").write_text(json.dumps({
        "format": 1, "machine": machine, "blocks": threads // block, "threads_per_block": block,
        "data": {"n": threads - 3, "a": 3, "total": [0]},
        "kernel": kernel.replace("THREADS", str(block))}))
    runs = []
    for _ in range(3):
        out = subprocess.check_output(
            ["/usr/bin/time", "-o", "time.txt", "-f", "%U %S %M", PROGRAM, "gpu", "launch.yaml",
             "--format", "json", "--limit", "1000000000"], cwd=folder)
        user, system, kibibytes = map(float, (folder / "time.txt").read_text().split())
        runs.append((max(user + system, 0.01), kibibytes / 1024))
    report = json.loads(out)
    if "total" in report["arrays"]:
        assert report["arrays"]["total"] == [threads * (block - 1) // 2]
    return (report["metrics"]["thread_instructions"], *min(runs))


def main():
    print("GPU simulator; goal: 20 million thread instructions a second at every size")
    with tempfile.TemporaryDirectory() as folder:
        for name, kernel in ("SAXPY", SAXPY), ("reduction", REDUCTION):
            for machine in MACHINES:
                for threads in 1 << 16, 1 << 18, 1 << 20:
                    count, seconds, peak = measure(Path(folder), kernel, machine, threads)
                    print(f"  {name:<10}{machine:<12}{threads:>8} threads {seconds:6.2f} s CPU "
                          f"{count / seconds / 1e6:6.1f} million a second {peak:5.0f} MiB",
                          flush=True)


if __name__ == "__main__":
    main()
