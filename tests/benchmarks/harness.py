"""What the benchmarks share: workloads, clocks and process measurements."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import workload

DATA = Path(__file__).parents[3] / "shared" / "data"
WORKLOADS = {
    "M": (5000, "coco"),
    "L": (50000, "coco"),
    "many-classes": (5000, "many-classes"),
    "dense": (5000, "dense"),
}


def workload_folder(name, seed=0):
    """A folder with labels.json and predictions.json, written on first use and then kept."""
    folder = Path(tempfile.gettempdir(), "reviewer-workloads", f"{name}-{seed}")
    if not (folder / "complete").exists():
        images, shape = WORKLOADS[name]
        options = [str(folder), f"--images={images}", f"--shape={shape}", f"--seed={seed}"]
        subprocess.run([sys.executable, workload.__file__, *options], check=True, stdout=sys.stderr)
        (folder / "complete").touch()
    return folder


def median_ms(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        with contextlib.redirect_stdout(None):
            work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def run_process(arguments, **environment):
    """Run Python with these arguments; return its output, milliseconds and peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment,
    ) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{arguments} ended with {os.waitstatus_to_exitcode(status)}")
    return (
        output.decode(),
        (time.perf_counter() - start) * 1000,
        usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
    )
