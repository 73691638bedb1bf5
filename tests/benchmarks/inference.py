"""Inference from files to boxes, beside bare ONNX Runtime calls and Ultralytics `val` on the same file.

    python -m tests.benchmarks inference [--peer ULTRALYTICS_PYTHON]

Loading the model and scoring are left out on every side. The replay model only repeats one recorded
output, so its time is each tool's own cost. The GPU is measured too where CUDA can run, against the best of
several settings of `val`, in PyTorch too. `inference_host` then times a card's path with no card.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from reviewer.core.photos import SUFFIXES, decode
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs.job import Job
from reviewer.inference.jobs.model import Model
from reviewer.inference.modelfile import identify
from reviewer.inference.runtime import devices, providers
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from tests.benchmarks import inference_host
from tests.benchmarks.harness import DATA
from tests.inference.graphs import replaying

ROUNDS = 2
PEER = Path(__file__).with_name("inference_peer.py")
PEER_ON_A_CARD = [
    {},
    {"pytorch": True, "batch": 32, "quantize": 16},
    {"pytorch": True, "batch": 128, "quantize": 16, "workers": 16},
]
ROWS = {
    "detect": "0 0.5 0.5 0.2 0.2",
    "segment": "0 0.4 0.4 0.6 0.4 0.6 0.6 0.4 0.6",
    "obb": "0 0.4 0.4 0.6 0.4 0.6 0.6 0.4 0.6",
    "pose": "0 0.5 0.5 0.2 0.2" + " 0.5 0.5 2" * 17,
}
"""A label for each task, since `val` wants some."""


class TimedJob(Job):
    def _work(self, *arguments):
        start, cpu = time.perf_counter(), time.process_time()
        super()._work(*arguments)
        self.seconds, self.cpu_seconds = time.perf_counter() - start, time.process_time() - cpu


class Bench:
    def __init__(self, args, scratch):
        self.args, self.scratch = args, scratch
        originals = sorted(path for path in args.photos.rglob("*") if path.suffix.lower() in SUFFIXES)[:50]
        self.photos = [Path(shutil.copyfile(path, scratch / path.name)) for path in originals]
        self.detector = Model(args.model).detector(ModelSettings("cpu"), lambda: decode(self.photos[0]))
        self.task = self.detector.network.metadata["task"]

    def dataset(self, count):
        """A YOLO dataset of `count` links to the photos."""
        folder = self.scratch / str(count)
        paths = [
            folder / "images" / f"{i:05}{self.photos[i % len(self.photos)].suffix}" for i in range(count)
        ]
        if not folder.exists():
            for part in ("images", "labels"):
                (folder / part).mkdir(parents=True)
            for i, path in enumerate(paths):
                os.link(self.photos[i % len(self.photos)], path)
                (folder / "labels" / f"{path.stem}.txt").write_text(ROWS[self.task])
            details = {
                "path": str(folder),
                "train": "images",
                "val": "images",
                "names": self.detector.profile.names,
                **({"kpt_shape": [17, 3]} if self.task == "pose" else {}),
            }
            (folder / "data.yaml").write_text(json.dumps(details))
        return folder / "data.yaml", Labels.build(
            Images.build([path.name for path in paths], paths), [], [], [], []
        )

    def ours(self, model, count, device="cpu", progress=lambda done, total: None):
        os.environ["REVIEWER_HOME"] = tempfile.mkdtemp(dir=self.scratch)
        job = TimedJob(model, self.dataset(count)[1], ModelSettings(device))
        job.boxes = len(job.run(progress).predictions)
        return job

    def peer(self, model, count, device="cpu"):
        task = {"model": str(model), "data": str(self.dataset(count)[0]), "device": device, "task": self.task}
        if device != "cpu":
            task["settings"] = PEER_ON_A_CARD if model.stem == "yolov8n" else [{}]
        printed = subprocess.check_output([self.args.peer, PEER, "val", json.dumps(task)], cwd=self.scratch)
        results = [json.loads(line) for line in printed.splitlines() if line.startswith(b"{")]
        return min(results, key=lambda result: result["seconds"])

    def bare(self, count, kind):
        """Seconds for the untouched graph alone: one run at a time or several, whichever is quicker."""
        batch = self.detector.network.empty_batch(1, self.detector.profile.feed.size)
        times = []
        for callers, threads in [(1, devices.cores()), (devices.cores() if kind == "cpu" else 1, 1)]:
            network = Network(identify(self.args.model), devices.Device(kind), threads)
            with ThreadPoolExecutor(callers) as pool:
                list(pool.map(network.run, [batch] * 2 * callers))
                start = time.perf_counter()
                for _ in pool.map(network.run, [batch] * count):
                    pass
                times.append(time.perf_counter() - start)
        return min(times)

    def replay_model(self):
        """Repeats the output for the photo whose number of candidates is nearest the mean."""
        network, outputs = self.detector.network, []
        batch = network.empty_batch(1, self.detector.profile.feed.size)
        for path in self.photos[:15]:
            self.detector.preparer.write(decode(path), network.planes(batch, 0))
            outputs.append(network.run(batch)[0])
        candidates = np.array([(output[0, 4:] > 0.001).sum() for output in outputs])
        typical = outputs[abs(candidates - candidates.mean()).argmin()]
        return replaying(self.scratch / "replay.onnx", typical, shape=batch.shape, **network.metadata)

    def throughput(self, kind, count, target):
        model, device = self.args.model, "cpu" if kind == "cpu" else "0"
        jobs, bares, peers = [], [], []
        for _ in range(ROUNDS):
            jobs.append(self.ours(model, count, kind))
            bares.append(self.bare(count, kind))
            peers += [self.peer(model, count, device)] if self.args.peer else []
        job, bare = min(jobs, key=lambda job: job.seconds), min(bares)
        print(f"{job.device}, {count} images, best of {ROUNDS} rounds in turn")
        print(f"  reviewer         {count / job.seconds:7.1f} images/s, {job.boxes} boxes")
        print(f"  bare run calls   {count / bare:7.1f} images/s; reviewer reaches {bare / job.seconds:.1%}")
        if self.args.peer:
            peer = min(peers, key=lambda peer: peer["seconds"])
            print(
                f"  Ultralytics val  {count / peer['seconds']:7.1f} images/s, {peer['boxes']} boxes; "
                f"reviewer is {peer['seconds'] / job.seconds:.2f}× (target {target}×)",
                peer["settings"] or "",
            )

    def own_cost(self, count, peer_count):
        model, resident = self.replay_model(), {}
        job = self.ours(model, count, progress=lambda done, total: resident.setdefault(done, resident_mb()))
        wall, cpu = job.seconds / count * 1000, job.cpu_seconds / count * 1000
        print(f"Replay model, {count} images")
        print(f"  reviewer         {wall:7.2f} ms an image ({cpu:.2f} ms of processor time)")
        if self.args.peer:
            peer = self.peer(model, peer_count)
            theirs, their_cpu = (peer[key] / peer_count * 1000 for key in ("seconds", "cpu_seconds"))
            print(
                f"  Ultralytics val  {theirs:7.2f} ms an image ({their_cpu:.2f} ms of processor time); "
                f"reviewer takes {wall / theirs:.0%} (target 50%)"
            )
        marks = [min(resident, key=lambda done: abs(done - count * share)) for share in (0.1, 0.5, 1)]
        print("  memory           " + ", ".join(f"{resident[done]:.0f} MB at {done}" for done in marks))
        print(f"  of which the {job.boxes} boxes found take {job.boxes * 24 / 1e6:.0f} MB")


def resident_mb():
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6 if status.exists() else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", help="a Python that has Ultralytics")
    parser.add_argument(
        "--model", type=Path, default=DATA / "models" / "yolov8n.onnx", help="an Ultralytics export"
    )
    parser.add_argument("--photos", type=Path, default=DATA / "coco-val50" / "images")
    parser.add_argument(
        "--images", type=int, default=100, help="for the real model; fifty times this on a GPU"
    )
    parser.add_argument("--replays", type=int, default=5000, help="images for the replay model")
    args = parser.parse_args()
    args.model = args.model.resolve()
    if not (args.model.is_file() and args.photos.is_dir()):
        print("Skipped: give --model and --photos.")
        return
    print(f"{args.model.name}, {devices.cores()} cores, ONNX Runtime {providers.load().__version__}")
    if not args.peer:
        print("Ultralytics skipped: give --peer.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        bench.throughput("cpu", args.images, 1.3)
        if bench.task != "detect":
            return
        bench.own_cost(args.replays, min(args.replays, 500))
        if reason := devices.obstacle("cuda"):
            print(f"GPU skipped: {reason}")
        else:
            bench.throughput("cuda", 50 * args.images, 2)
    inference_host.report(args.model, args.photos, args.replays)


if __name__ == "__main__":
    main()
