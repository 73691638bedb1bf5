"""Editing, storing, saving and resuming on a copy of a workload, as one COCO file and as YOLO files."""

import argparse
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import reviewer
from tests.benchmarks.harness import WORKLOADS, median_ms, workload_folder

EDITS = 1000


def moved(label):
    x, y, width, height = label.box
    return replace(label, box=(x, y, width * 0.9, height * 0.9))


def editor(review):
    """Each call resizes, reclassifies or removes another label."""
    ids = iter(np.random.default_rng(0).permutation(review.labels.ids).tolist())

    def edit():
        label = review.original_labels.record(next(ids))
        if label.id % 3 == 0:
            review.change_label(label.id, box=moved(label).box)
        elif label.id % 3 == 1:
            review.change_label(label.id, cls=(label.cls + 1) % len(review.classes))
        else:
            review.remove_label(label.id)

    return edit


def measure(dataset):
    yield "One edit, in memory", median_ms(editor(reviewer.load(dataset)), 300)
    review = reviewer.load(dataset, resume=True)
    edit = editor(review)
    yield "The first edit, which stores the original", median_ms(edit, 1)
    yield "One edit, stored", median_ms(edit, EDITS - 1)
    yield f"Save {EDITS} edits", median_ms(review.save, 1)
    yield "Look for changed files", median_ms(review.changed_on_disk, 5)
    yield f"Resume {EDITS} steps", median_ms(lambda: reviewer.load(dataset, resume=True), 3)
    labels = [review.labels.record(row) for row in range(5 * EDITS)]
    changes = [(label, moved(label)) for label in labels]
    yield f"One step of {len(changes)} changes, stored", median_ms(lambda: review.apply(changes, "Many"), 1)
    yield "Undo that step", median_ms(review.undo, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workload", choices=WORKLOADS, default="M")
    source = workload_folder(parser.parse_args().workload) / "labels.json"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REVIEWER_HOME"] = str(Path(folder, "home"))
        Path(folder, "coco").mkdir()
        coco = shutil.copy(source, Path(folder, "coco"))
        reviewer.load(coco).save_copy(Path(folder, "yolo"), "yolo")
        columns = [dict(measure(dataset)) for dataset in (coco, Path(folder, "yolo"))]
    print(f"{'Milliseconds':45}{'COCO':>10}{'YOLO':>10}")
    for name in columns[0]:
        print(f"{name:45}" + "".join(f"{column[name]:10.2f}" for column in columns))


if __name__ == "__main__":
    main()
