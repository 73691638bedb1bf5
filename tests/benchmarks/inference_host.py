"""The host's time for each image on a card's path, less JPEG decoding, with a model that costs nothing.

    python -m tests.benchmarks.inference_host

It needs no card. Recorded outputs stand in for the network, and one copy each way for the transfers. The
share of that time under the GIL is sampled by py-spy, from the `bench` extra.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from reviewer.core import photos
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs import pipeline
from reviewer.inference.jobs.job import Job
from reviewer.inference.runtime import devices, providers
from reviewer.inference.settings import ModelSettings
from tests.benchmarks.harness import DATA

PHOTOS = 48
SPY = shutil.which("py-spy", path=os.path.dirname(sys.executable))


def replay(detector, batch, decoded):
    """Replace the network's `run` by its outputs for these photos."""
    network, recorded = detector.network, []
    buffer = network.empty_batch(batch, detector.profile.feed.size)
    floor = [ModelSettings().min_confidence] if getattr(network, "is_cut", False) else []
    for start in range(0, len(decoded), batch):
        for slot, photo in enumerate(decoded[start : start + batch]):
            detector.preparer.write(photo, network.planes(buffer, slot))
        recorded.append(network.run(buffer, *floor))
    moved = (buffer.nbytes, np.mean([sum(out.nbytes for out in outputs) for outputs in recorded]))
    print(f"  batches of {batch}; {moved[0] / batch / 1e6:.2f} MB in and {moved[1] / batch / 1e6:.2f} MB out")
    turns = cycle([(outputs, [out.copy() for out in outputs]) for outputs in recorded])

    def run(given, *floor):
        outputs, copies = next(turns)
        for source, target in zip([given, *outputs], [buffer, *copies], strict=True):
            np.copyto(target, source)
        return outputs

    network.run = run


def milliseconds(model, decoded, count, workers):
    """Wall and processor time for each image."""
    times, open_session = [], providers.open_session

    class Replayed(pipeline.Pipeline):
        def __init__(self, task, queue, plan):
            replay(task.detector, plan.batch, list(decoded.values()))
            super().__init__(task, queue, replace(plan, workers=workers, in_flight=workers))

        def run(self, tick):
            wall, cpu = time.perf_counter(), time.process_time()
            super().run(tick)
            times.extend([time.perf_counter() - wall, time.process_time() - cpu])

    paths = [path for path, _ in zip(cycle(decoded), range(count))]
    labels = Labels.build(
        Images.build(list(map(str, range(count))), paths, [decoded[path].shape[1::-1] for path in paths]),
        [],
        [],
        [],
        [],
    )
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, REVIEWER_HOME=home),
        patch.object(photos, "decode", lambda path, **how: decoded[str(path)]),
        patch.object(devices, "choose", devices.Device),
        patch.object(
            providers, "open_session", lambda model, *how: open_session(model, "cpu", 0, devices.cores())
        ),
        patch.object(pipeline, "Pipeline", Replayed),
    ):
        Job(model, labels, ModelSettings("cuda")).run()
    return [seconds / count * 1000 for seconds in times]


def report(model, folder, count, sampled=False):
    decoded = {str(path): photos.decode(path) for path in sorted(folder.iterdir())[:PHOTOS]}
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # idle threads that spin would count as work
    for workers in (1,) if sampled else (1, devices.cores()):
        print(f"The host's share of a card's path, workers: {workers}")
        wall, cpu = milliseconds(model, decoded, count, workers)
        print(f"  {wall:.3f} ms an image ({cpu:.3f} ms of processor time)")
        if workers == 1 and SPY and not sampled:
            share = share_under_the_gil(model, folder, count)
            print(f"  {share:.0%} of that under the GIL: {share * wall:.3f} ms")
    cv2.setNumThreads(threads)


def share_under_the_gil(model, folder, count):
    """Of one worker's samples, from two runs of this module: one counts all, and one those with the GIL."""
    samples = []
    for only in ("--idle", "--gil"):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "stacks"
            spy = [SPY, "record", only, "--rate", "500", "--format", "raw", "--output", out, "--"]
            own = [
                "-m",
                __spec__.name,
                "--model",
                model,
                "--photos",
                folder,
                "--images",
                str(count),
                "--sampled",
            ]
            subprocess.run([*spy, sys.executable, *own], capture_output=True)
            stacks = out.read_text().splitlines()
            samples.append(sum(int(line.split()[-1]) for line in stacks if "Pipeline._work " in line))
    return samples[1] / samples[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=Path, default=DATA / "models" / "yolov8n.onnx")
    parser.add_argument("--photos", type=Path, default=DATA / "coco-val50" / "images")
    parser.add_argument("--images", type=int, default=4800)
    parser.add_argument("--sampled", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not (args.model.is_file() and args.photos.is_dir()):
        print("Skipped: give --model and --photos.")
        return
    report(args.model, args.photos, args.images, args.sampled)


if __name__ == "__main__":
    main()
