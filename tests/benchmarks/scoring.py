"""Scoring, beside hotcoco, ultrafast-pycocotools and pycocotools. Ratios above 1 mean that we are quicker."""

import argparse
import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

import reviewer
from reviewer.formats.export.labels import export_labels
from reviewer.formats.export.predictions import export_predictions
from tests.benchmarks.harness import DATA, WORKLOADS, median_ms, run_process, workload_folder

FAST_PEERS = ("hotcoco", "ultrafast_pycocotools")
PEER = Path(__file__).with_name("scoring_peer.py")
COMMAND = Path(sys.executable).with_name("reviewer")


def voc_as_coco(folder):
    """VOC2007 with YOLOv2's results, in the only format that the peers read; difficult labels count."""
    review = reviewer.load(DATA / "voc2007", predictions=DATA / "voc2007" / "yolov2")
    labels, predictions = folder / "labels.json", folder / "predictions.json"
    export_labels(review.labels, "coco", labels)
    content = json.loads(labels.read_bytes())
    for annotation in content["annotations"]:
        annotation.pop("ignore", None)
    labels.write_text(json.dumps(content))
    export_predictions(review.predictions, predictions, dataset=reviewer.load(labels).dataset)
    return folder


def edits(review, rng, subset=None):
    """Move, reclassify and delete random labels, reading all the figures, or a subset's, after each."""
    ids = review.labels.ids if subset is None else review.labels.ids[subset[review.labels.image]]
    rows = iter(rng.choice(ids, 1000, replace=False).tolist())
    kinds = itertools.cycle(range(3))

    def edit():
        label = review.labels.record(int(review.labels.rows(next(rows))))
        x, y, width, height = label.box
        match next(kinds):
            case 0:
                review.change_label(label.id, box=(x + 0.1 * width, y, width, height * 1.1))
            case 1:
                review.change_label(label.id, cls=(label.cls + 1) % len(review.classes))
            case 2:
                review.remove_label(label.id)
        scores = review.scores() if subset is None else review.scores().within(subset)
        return scores.coco, scores.column("ap"), scores.column("f1")

    return edit


def measure(name, folder, repeats, with_pycocotools):
    files = folder / "labels.json", folder / "predictions.json"
    peers = {}
    for module in FAST_PEERS + ("pycocotools",) * with_pycocotools:
        output, _, _ = run_process([PEER, module, *files, repeats if module in FAST_PEERS else 1])
        peers[module] = json.loads(output.splitlines()[-1])
    review = reviewer.load(files[0], predictions=files[1], max_dets=100)

    def twelve():
        return reviewer.evaluate(review.labels, review.predictions, max_dets=100).coco

    ours, best = median_ms(twelve, repeats), min(peers[module]["twelve"] for module in FAST_PEERS)
    print(f"\n{name}: {len(review.labels)} labels, {len(review.predictions)} predictions")
    print(f"  twelve numbers        {ours:8.1f} ms  {best / ours:5.2f}× the fastest peer")
    for module, peer in peers.items():
        gap = np.abs(np.array([-1 if n is None else n for n in twelve()]) - peer["numbers"][:12]).max()
        print(
            f"    {module:<22}{peer['twelve']:6.0f} ms  {peer['twelve'] / ours:5.2f}×, differs by {gap:.0e}"
        )

    _ = review.scores().coco, review.scores().ap
    ours = median_ms(edits(review, np.random.default_rng(0)), 150)
    print(f"  figures after an edit {ours:8.1f} ms  {best / ours:5.1f}× the fastest peer's re-evaluation")
    half = np.arange(len(review.images)) % 2 == 0
    _ = review.scores().within(half).coco
    ours = median_ms(edits(review, np.random.default_rng(1), half), 150)
    print(f"  the same, in a subset {ours:8.1f} ms  of every other image")
    ious = itertools.count(0.52, 0.02)
    ours, peer = median_ms(lambda: review.scores(iou=next(ious)).ap, repeats), peers["hotcoco"]["one_iou"]
    print(f"  AP at a new IoU       {ours:8.1f} ms  {peer / ours:5.1f}× hotcoco at one IoU ({peer:.0f} ms)")


def measure_processes(name, folder, repeats):
    files = folder / "labels.json", folder / "predictions.json"
    command = [COMMAND, "score", files[0], "-p", files[1], "--max-dets", "100", "--json"]
    runs = {name: [] for name in ("reviewer, first time", "reviewer, repeat", *FAST_PEERS)}
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as home:
            runs["reviewer, first time"].append(run_process(command, REVIEWER_HOME=home)[1:])
            runs["reviewer, repeat"].append(run_process(command, REVIEWER_HOME=home)[1:])
        for module in FAST_PEERS:
            runs[module].append(run_process([PEER, module, *files, 0])[1:])
    times = {tool: statistics.median(ms for ms, _ in measured) for tool, measured in runs.items()}
    best = min(times[module] for module in FAST_PEERS)
    print(f"\n{name}, whole process")
    for tool, ms in times.items():
        peak = max(megabytes for _, megabytes in runs[tool])
        print(f"  {tool:<22}{ms:8.0f} ms  {best / ms:5.2f}× the fastest peer, peak {peak:.0f} MB")


def main():
    names = [*WORKLOADS, *(["voc2007"] if DATA.is_dir() else [])]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", nargs="+", choices=names, default=names)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "--pycocotools", nargs="*", default=["M"], help="the inputs to run it on too; it is slow"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {n: workload_folder(n, args.seed) for n in args.inputs if n in WORKLOADS}
        # A child's peak memory starts from its parent's, so the processes go before anything is loaded here.
        for name, folder in folders.items():
            measure_processes(name, folder, args.repeats)
        if "voc2007" in args.inputs:
            folders["voc2007"] = voc_as_coco(Path(scratch))
        for name, folder in folders.items():
            measure(name, folder, args.repeats, name in args.pycocotools)


if __name__ == "__main__":
    main()
