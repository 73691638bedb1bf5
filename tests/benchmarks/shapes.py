"""Masks, keypoints and rotated boxes, beside the peers. Ratios above 1 mean that we are quicker."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import reviewer
from tests.benchmarks import shape_workload
from tests.benchmarks.harness import median_ms, run_process
from tests.benchmarks.scoring import FAST_PEERS, PEER, edits

KINDS = {"segm": FAST_PEERS, "keypoints": FAST_PEERS, "obb": ("hotcoco",)}


def workload_files(kind):
    """The labels and the results, written on first use and then kept."""
    folder = Path(tempfile.gettempdir(), "reviewer-workloads", kind)
    if not (folder / "complete").exists():
        subprocess.run([sys.executable, shape_workload.__file__, kind, folder], check=True, stdout=sys.stderr)
        (folder / "complete").touch()
    return folder / "gt.json", folder / "dt.json"


def from_tables(kind, files, cap, repeats):
    review = reviewer.load(*files, max_dets=cap)

    def figures():
        return reviewer.evaluate(review.labels, review.predictions, max_dets=cap).coco

    print(f"\n{kind}: {len(review.labels)} labels, {len(review.predictions)} predictions")
    ours, times = median_ms(figures, repeats), []
    print(f"  COCO's figures        {ours:8.1f} ms")
    for module in KINDS[kind]:
        peer = json.loads(run_process([PEER, module, *files, repeats, kind])[0].splitlines()[-1])
        gap = max(abs((-1 if n is None else n) - m) for n, m in zip(figures(), peer["numbers"], strict=False))
        times.append(peer["twelve"])
        print(f"    {module:<22}{times[-1]:6.0f} ms  {times[-1] / ours:5.2f}×, differs by {gap:.0e}")
    _ = review.scores().coco, review.scores().ap
    ours = median_ms(edits(review, np.random.default_rng(0)), 60)
    print(
        f"  figures after an edit {ours:8.1f} ms  {min(times) / ours:5.1f}× the fastest peer's re-evaluation"
    )


def whole_process(kind, files, cap, repeats):
    command, runs = ["-m", "reviewer", "score", files[0], "-p", files[1], "--json", "--max-dets", cap], {}
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as home:
            for name in "first time", "repeat":
                runs.setdefault(name, []).append(run_process(command, REVIEWER_HOME=home)[1:])
        for module in KINDS[kind]:
            runs.setdefault(module, []).append(run_process([PEER, module, *files, 0, kind])[1:])
    medians = {name: list(map(statistics.median, zip(*each, strict=True))) for name, each in runs.items()}
    best = min(medians[module][0] for module in KINDS[kind])
    print(f"\n{kind}")
    for name, (ms, memory) in medians.items():
        print(f"  whole process, {name:<22}{ms:6.0f} ms  {best / ms:5.2f}×  {memory:5.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, action="append")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    caps = {kind: 20 if kind == "keypoints" else 100 for kind in args.kind or KINDS}
    # A child's peak memory starts at its parent's, so the processes go before anything is loaded here.
    for measure in whole_process, from_tables:
        for kind, cap in caps.items():
            measure(kind, workload_files(kind), cap, args.repeats)


if __name__ == "__main__":
    main()
