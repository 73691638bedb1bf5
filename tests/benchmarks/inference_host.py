"""The host's time for each image on a card's path, less JPEG decoding, with a model that costs nothing.

    python -m tests.benchmarks.inference_host

It needs no card. Recorded outputs stand in for the network, and one copy each way for the transfers. With
many workers only the GIL keeps the time from falling, so that figure is an upper bound on the time under it.
"""

import argparse
import os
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
        def __init__(self, detector, selection, source, plan, *tile):
            replay(detector, plan.batch, list(decoded.values()))
            super().__init__(
                detector, selection, source, replace(plan, workers=workers, in_flight=workers), *tile
            )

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


def report(model, folder, count):
    decoded = {str(path): photos.decode(path) for path in sorted(folder.iterdir())[:PHOTOS]}
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # idle threads that spin would count as work
    for workers in (1, devices.cores()):
        print(f"The host's share of a card's path, workers: {workers}")
        wall, cpu = milliseconds(model, decoded, count, workers)
        print(f"  {wall:.3f} ms an image ({cpu:.3f} ms of processor time)")
    cv2.setNumThreads(threads)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=Path, default=DATA / "models" / "yolov8n.onnx")
    parser.add_argument("--photos", type=Path, default=DATA / "coco-val50" / "images")
    parser.add_argument("--images", type=int, default=4800)
    args = parser.parse_args()
    if not (args.model.is_file() and args.photos.is_dir()):
        print("Skipped: give --model and --photos.")
        return
    report(args.model, args.photos, args.images)


if __name__ == "__main__":
    main()
