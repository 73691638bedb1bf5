"""How well the class check ranks flipped classes, and how search and the check grow to 500,000 crops.

A twentieth of the labels get another class at random, and no prediction is used. The method's constants
were chosen on seeds 0 to 19 of ppe and coco-val50, so other seeds are reported. `--quality` and `--scale`
run one half.
"""

import sys
import time
from dataclasses import replace

import numpy as np

import reviewer
from reviewer.analysis.similarity.class_check import check_classes
from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.tables import Images, Labels
from reviewer.inference.embed.extract import crop_features
from reviewer.inference.embed.source import BUILT_IN, FeatureSource
from reviewer.inference.embed.vectors import WIDTH, encoded
from reviewer.inference.settings import ModelSettings
from tests.benchmarks.harness import DATA, median_ms, run_process

SEEDS = range(9400, 9420)
SOURCES = {
    "built-in": BUILT_IN,
    "yolov8n": FeatureSource(DATA / "models/yolov8n.onnx", ModelSettings()),
    "mobilenetv3": FeatureSource(DATA / "pixels/mobilenetv3-small-112.onnx"),
}
TARGETS = {("ppe", "built-in"): 0.92, ("ppe", "yolov8n"): 0.95, ("coco-val50", "yolov8n"): 0.60}


def ranking_ap(labels, codes, seed, judged):
    """Among the `judged` labels. A flip may be to any class that has a label."""
    from sklearn.metrics import average_precision_score

    rng, (classes, cls) = np.random.default_rng(seed), np.unique(labels.cls, return_inverse=True)
    flipped = np.zeros(len(labels), bool)
    flipped[rng.choice(np.flatnonzero(judged), round(judged.sum() / 20), replace=False)] = True
    cls = (cls + flipped * rng.integers(1, len(classes), len(labels))) % len(classes)
    doubts, scores = check_classes(replace(labels, cls=classes[cls]), codes), np.full(len(labels), -1e9)
    scores[doubts.label] = doubts.log_odds
    return average_precision_score(flipped[judged], scores[judged])


def search_precision(labels, codes):
    """The share of a label's five likest in other photos that have its class."""
    vectors = CropIndex(codes).vectors(codes)
    likeness = np.where(labels.image[:, None] == labels.image, -1, vectors @ vectors.T)
    return np.mean(labels.cls[np.argsort(-likeness)[:, :5]] == labels.cls[:, None])


def quality():
    print(f"Ranking AP among classes of over ten labels, mean (least) over seeds {SEEDS[0]} to {SEEDS[-1]}")
    for name, path in {"ppe": DATA / "ppe", "coco-val50": DATA / "coco-val50/instances.json"}.items():
        every = reviewer.load(path).labels
        every = every.take(~every.crowd)
        common = np.bincount(every.cls)[every.cls] > 10
        labels = every.take(common)
        for title, source in SOURCES.items():
            codes = crop_features(every.images, every.image, every.xywh, source)
            values = [ranking_ap(labels, codes[common], seed, common[common]) for seed in SEEDS]
            line = f"  {name:<11} {title:<12} {np.mean(values):.3f} ({min(values):.3f})"
            line += f"  target {TARGETS.get((name, title), '-'):<4}"
            line += f"  same class in a search's top five: {search_precision(labels, codes[common]):.2f}"
            if not common.all():
                values = [ranking_ap(every, codes, seed, common) for seed in SEEDS]
                line += f"  with flips to rare classes too: {np.mean(values):.3f} ({min(values):.3f})"
            print(line)


def synthetic(count, classes=80):
    """Five labels to an image, with codes scattered around one centre for each class."""
    rng = np.random.default_rng(0)
    cls, centres = rng.integers(classes, size=count), rng.standard_normal((classes, WIDTH), np.float32)
    blocks = np.array_split(cls, count // 10_000)
    codes = np.concatenate(
        [encoded(centres[c] + 2 * rng.standard_normal((len(c), WIDTH), "f4")) for c in blocks]
    )
    images = Images.build(list(map(str, range(count // 5))), size=640)
    boxes = rng.uniform(10, 300, (count, 4))
    return Labels.build(images, list(map(str, range(classes))), np.arange(count) // 5, cls, boxes), codes


def one_size(count):
    labels, codes = synthetic(count)
    splits = np.arange(count) * 3 // count
    index, start = CropIndex(codes), time.process_time()
    search = median_ms(lambda: index.nearest(codes[:1], 200, splits), 9)
    searched = time.process_time()
    check_classes(labels, codes)
    busy, check = (searched - start) / 9 * 1000, time.process_time() - searched
    print(f"  {count:>7,} crops: a search {search:.0f} ms ({busy:.0f} ms of processor time); ", end="")
    print(f"the class check {check:.1f} s of processor time", end="")


def scale():
    print("Targets at 500,000 crops: a search under 100 ms, and the class check under 2,000 MB")
    for count in (50_000, 500_000):
        output, _, peak = run_process(["-m", __spec__.name, "--crops", count], OPENBLAS_NUM_THREADS="1")
        print(f"{output}, peak {peak:.0f} MB")


def main():
    if "--crops" in sys.argv:
        return one_size(int(sys.argv[-1]))
    if "--quality" not in sys.argv:
        scale()  # First, since a child's peak memory counts its parent's.
    if "--scale" not in sys.argv:
        quality() if (DATA / "ppe").is_dir() else print("ppe is absent, so the ranking is not measured.")
    return None


if __name__ == "__main__":
    main()
