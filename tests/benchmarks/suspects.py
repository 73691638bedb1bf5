"""How well the suspects rank spoiled labels on VOC2007, and how long they take.

One label is spoiled in a random tenth of the images, and images are ranked by their top suspect. The
method's constants were chosen on seeds 0 to 2, so other seeds are reported.
"""

from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score

import reviewer
from reviewer.analysis.suspects import suspects
from reviewer.core.geometry import from_corners, to_corners
from tests.benchmarks.harness import DATA, median_ms, workload_folder

SEEDS = range(100, 105)
TARGET = 0.70


def shifted(rng, box, size):
    return np.r_[box[:2] + rng.uniform(0.15, 0.35, 2) * rng.choice([-1, 1], 2) * box[2:], box[2:]]


def shifted_and_clipped(rng, box, size):
    return from_corners(np.clip(to_corners(shifted(rng, box, size)), 0, np.tile(size, 2)))


def resized(rng, box, size):
    """Not used in choosing the constants."""
    sides = box[2:] * rng.uniform(1.35, 1.8) ** rng.choice([-1, 1])
    return np.r_[box[:2] + (box[2:] - sides) / 2, sides]


def spoil(labels, seed, misplace=shifted):
    """The labels with one deleted, reclassified or misplaced in a tenth of the images, and those images.

    Any label may be chosen, even a difficult one that no model is expected to see.
    """
    rng, count = np.random.default_rng(seed), len(labels.images)
    cls, boxes, keep = labels.cls.copy(), labels.xywh.copy(), np.ones(len(labels), bool)
    chosen = rng.choice(np.unique(labels.image), count // 10, replace=False)
    for turn, image in enumerate(chosen):
        row = rng.integers(labels.starts[image], labels.starts[image + 1])
        if turn % 3 == 0:
            keep[row] = False
        elif turn % 3 == 1:
            cls[row] = (cls[row] + rng.integers(1, len(labels.classes))) % len(labels.classes)
        else:
            boxes[row] = misplace(rng, boxes[row], labels.images.size[image])
    return replace(labels, cls=cls, xywh=boxes).take(keep), np.isin(np.arange(count), chosen)


def ranking_ap(labels, runs, seed, misplace=shifted):
    spoiled, truth = spoil(labels, seed, misplace)
    found, top = suspects(spoiled, runs), np.zeros(len(truth))
    np.maximum.at(top, found.image, found.score)
    return average_precision_score(truth, top)


def main():
    voc = DATA / "voc2007"
    if voc.is_dir():
        review = reviewer.load(voc, predictions=[voc / "yolov2", voc / "yolov3"])
        print(f"Ranking AP, mean (least) over seeds {SEEDS[0]} to {SEEDS[-1]}; target {TARGET} when shifted")
        for misplace in (shifted, shifted_and_clipped, resized):
            for runs in (review.runs[:1], review.runs[1:], review.runs):
                values = [ranking_ap(review.labels, runs, seed, misplace) for seed in SEEDS]
                names = " + ".join(run.name for run in runs)
                print(f"  {misplace.__name__:<20} {names:<16} {np.mean(values):.3f} ({min(values):.3f})")
        print(f"voc2007, one run: {median_ms(lambda: suspects(review.labels, review.runs[:1]), 3):.0f} ms")
    else:
        print("voc2007 is absent, so the ranking is not measured.")
    folder = workload_folder("M")
    large = reviewer.load(folder / "labels.json", predictions=folder / "predictions.json")
    print(f"M, one run: {median_ms(lambda: suspects(large.labels, large.runs), 3):.0f} ms")


if __name__ == "__main__":
    main()
