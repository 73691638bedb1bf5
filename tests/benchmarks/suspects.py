"""How well the suspects rank planted and real mistakes, what the queue learns, and how long it all takes.

The method's constants were chosen on seeds 0 to 5, so other seeds are reported. Name parts to run only those.
"""

import sys
import time
import timeit
from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.metrics import average_precision_score

import reviewer
from reviewer.analysis.suspects import Kind, suspects
from reviewer.review.suspects import RESERVE, Search, Searcher, undecided
from tests.benchmarks import suspect_scenes as scenes
from tests.benchmarks.harness import DATA, workload_folder

SEEDS = range(300, 305)
TARGET = 0.78
SETS = {
    "voc2007": ("voc2007", "voc2007/yolov2", "voc2007/yolov3"),
    "ppe": ("ppe", "ppe/predictions.json"),
    "masks": ("coco-val50/instances.json", "shapes/coco-val50/predictions/yolo11n-seg.json"),
    "poses": ("shapes/coco-val50/person_keypoints.json", "shapes/coco-val50/predictions/yolov8n-pose.json"),
    "rotated": ("shapes/dota", "shapes/dota/predictions/yolo26n-obb.json"),
    "bccd": ("pixels/bccd-txl/original.json", "pixels/bccd-txl/predictions.json"),
    "txl": ("pixels/bccd-txl/corrected.json", "pixels/bccd-txl/predictions.json"),
}


@cache
def tables(name):
    labels, *runs = (DATA / path for path in SETS[name])
    review = reviewer.load(labels, predictions=runs)
    return review.labels, *(run.predictions for run in review.runs)


def really_missing():
    """BCCD's labels and predictions, and the later labels that lie on none of them."""
    (labels, predictions), (later, _) = tables("bccd"), tables("txl")
    return labels, predictions, later.take(scenes.deleted_under(later, labels, "box") < 0)


def planted_missing(labels, predictions, share, seed):
    left, gone = scenes.thinned(labels, predictions, share, seed)
    return left, predictions, gone


def ranking_ap(labels, runs, seed, misplace=scenes.shifted):
    spoiled, truth = scenes.spoil(labels, seed, misplace)
    found, top = suspects(spoiled, runs), np.zeros(len(truth))
    np.maximum.at(top, found.image, found.score)
    return average_precision_score(truth, top)


def beside_the_rule(labels, predictions, gone):
    """Our AP and the rule's, and the rule's when it may list no more than we do."""
    ours = scenes.restored(suspects(labels, [predictions]), gone)
    rule = scenes.restored_by_rule(labels, predictions, gone)
    return [scenes.queue_ap(queue, len(gone)) for queue in (ours, rule, rule[: len(ours)])]


def print_beside(title, cases):
    print(f"  {title:<34}" + "".join(f"{v:8.3f}" for v in np.mean([beside_the_rule(*c) for c in cases], 0)))


def planted():
    print(f"One mistake in a tenth of voc2007's images, which are ranked. Mean AP (least); target {TARGET}")
    labels, v2, v3 = tables("voc2007")
    for misplace in (scenes.shifted, scenes.shifted_and_clipped, scenes.resized):
        for name, runs in {"YOLOv2": [v2], "YOLOv3": [v3], "both": [v2, v3]}.items():
            values = [ranking_ap(labels, runs, seed, misplace) for seed in SEEDS]
            print(f"  {misplace.__name__:<20} {name:<8} {np.mean(values):.3f} ({min(values):.3f})")


def missing():
    print("Missing labels. AP of ours, of confident unmatched predictions first, and of as many of those")
    print_beside("bccd, real omissions", [really_missing()])
    for name in ("voc2007", "ppe", "txl", "rotated", "masks", "poses"):
        for share in (0.3, 0.5):
            cases = [planted_missing(*tables(name)[:2], share, seed) for seed in SEEDS]
            print_beside(f"{name}, {share:.0%} deleted", cases)


def crowds():
    labels, predictions, _ = tables("voc2007")
    people = np.bincount(labels.image, labels.cls == labels.classes.index("person"), len(labels.images))
    real = [table.take(people[table.image] >= 5) for table in (labels, predictions)]
    places = {
        "street": [scenes.street(seed) for seed in SEEDS],
        "voc2007, 5 people or more": [real] * len(SEEDS),
    }
    print("Crowds with 10% of labels deleted: the same three figures. Then with 2% repeated")
    for name, each in places.items():
        print_beside(
            name, [planted_missing(*both, 0.1, seed) for both, seed in zip(each, SEEDS, strict=True)]
        )
        counts = np.zeros(4, int)
        for (labels, predictions), seed in zip(each, SEEDS, strict=True):
            doubled, twins = scenes.with_repeats(labels, 0.02, seed)
            clean, found = (suspects(table, [predictions]) for table in (labels, doubled))
            right = np.isin(doubled.ids[found.label[found.kind == Kind.REPEATED]], twins)
            counts += len(twins) // 2, right.sum(), (~right).sum(), np.sum(clean.kind == Kind.REPEATED)
        print("    {} repeats: {} listed, and {} separate objects; {} with none planted".format(*counts))


def worked_through(found, mistakes, most):
    """The mistakes met by a user who always takes the best suspect, and accepts it if it is a new one."""
    found = replace(found, votes=np.arange(len(found)))  # Any column that is not ranked by can carry the row.
    (accepted, kept), met = np.zeros((2, len(found)), bool), []
    while len(met) < most and len(left := found.reranked(accepted, kept)):
        row = left.votes[0]
        (accepted if mistakes[row] >= 0 and mistakes[row] not in met else kept)[row] = True
        met.append(mistakes[row])
    return np.array(met)


def learning_cases(seed):
    """Each with the number of decisions."""
    (voc, v2, v3), (ppe, found), rng = tables("voc2007"), tables("ppe"), np.random.default_rng(seed)
    skipped = np.isin(voc.cls, rng.choice(20, 3, replace=False))
    small = voc.area < np.quantile(voc.area, 0.3)
    return {
        "voc2007, 5% deleted": (planted_missing(voc, v3, 0.05, seed), 400),
        "voc2007, 30% of three classes": (planted_missing(voc, v3, 0.3 * skipped, seed), 400),
        "voc2007, 30% of small objects": (planted_missing(voc, v2, 0.3 * small, seed), 400),
        "ppe, 10% deleted": (planted_missing(ppe, found, 0.1, seed), 200),
    }


def learning():
    print("A simulated user: the mistakes found in so many decisions, in the static order and when it learns")
    every = [learning_cases(seed) for seed in SEEDS[:3]]
    cases = {name: [each[name] for each in every] for name in every[0]}
    for name, each in ({"bccd, real omissions": [(really_missing(), 900)]} | cases).items():
        counts = []
        for (labels, predictions, gone), most in each:
            found = suspects(labels, [predictions], least=RESERVE)
            mistakes = scenes.restored(found, gone)
            queues = mistakes[:most], worked_through(found, mistakes, most)
            counts.append([scenes.first_finds(queue).sum() for queue in queues])
        print(f"  {name:<34}{most:5}" + "".join(f"{count:7.0f}" for count in np.mean(counts, 0)))


def times():
    if DATA.is_dir():
        labels, run, _ = tables("voc2007")
        print(f"voc2007, one run: {processor_ms(lambda: suspects(labels, [run]), 3):.0f} ms")
    for count in (5_000, 20_000, 80_000):
        labels, run = scenes.dense(count)
        took = processor_ms(lambda: suspects(labels, [run]), 3)  # noqa: B023
        print(f"One image, {count:,} labels and {len(run):,} predictions: {took:.0f} ms")
    folder = workload_folder("M")
    review = reviewer.load(folder / "labels.json", predictions=folder / "predictions.json")
    print(f"M, one run: {processor_ms(lambda: suspects(review.labels, review.runs), 3):.0f} ms")
    found = Search.of(review).run()
    for row in range(1000):
        if row % 2:
            review.apply(found[row].changes, "Fix", from_model=True)
        else:
            review.dismiss(*found.target(row)[:3])
    took = processor_ms(lambda: (Search.of(review), undecided(found, review)), 9)
    print(f"M, ranking {len(found):,} suspects again after 1,000 decisions: {took:.0f} ms")


def edits():
    folder, rng = workload_folder("L"), np.random.default_rng(SEEDS[0])
    review = reviewer.load(folder / "labels.json", predictions=folder / "predictions.json")
    searcher = Searcher()
    print(f"L, the whole search: {processor_ms(lambda: searcher.run(Search.of(review))):.0f} ms")
    images = review.labels.image[rows := rng.choice(len(review.labels), 200, replace=False)]
    for count, label in enumerate(review.labels.ids[rows].tolist(), 1):
        review.remove_label(label)
        if count in (1, 200):
            took = processor_ms(lambda: undecided(searcher.run(Search.of(review)), review))
            print(f"L, searching and ranking again after {count} deletions: {took:.0f} ms")
    quick, whole = (
        {(one.kind, one.image, one.box): one.score for one in found.take(np.isin(found.image, images))}
        for found in (searcher.run(Search.of(review)), Search.of(review).run())
    )
    gaps = [abs(quick.get(key, 0) - whole.get(key, 0)) for key in quick | whole]
    print(
        f"  Against a whole search, {len(gaps)} scores are off by",
        np.quantile(gaps, [0.5, 0.95]).round(3),
        "(median, 95%)",
    )


def processor_ms(work, repeats=1):
    return 1000 * np.median(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def main(names=()):
    for part in (planted, missing, crowds, learning, times, edits):
        if names and part.__name__ not in names:
            continue
        if DATA.is_dir() or part in (times, edits):
            part()
        else:
            print(f"The real data is absent, so `{part.__name__}` is not measured.")


if __name__ == "__main__":
    main(sys.argv[1:])
