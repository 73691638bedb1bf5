"""Write `version-1.zip`: datasets with the stores that release 0.1.1 left in them, and what it showed.

From the repository's root, with a checkout of commit fca7c46 in OLD:

    python tests/review/store/migration/make_version_1.py OLD
"""

import json
import os
import shutil
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path

sys.path[:0] = [sys.argv[1], str(Path(__file__).parents[2])]
reviewer, saving = import_module("reviewer"), import_module("reviewer.review.saving")
datasets = import_module("datasets")
assert reviewer.__version__ == "0.1.1"

BOX, OTHER = (10, 20, 30, 40), (100, 10, 20, 30)
GEAR = {"helmet": "gear", "vest": "gear"}


def find(review, image, place):
    return review.labels.ids[review.labels.in_image(image)][place]


def work(review):
    """Some of everything: saved, unsaved and undone edits, a new class, and each kind of ruling."""
    review.change_label(find(review, 0, 0), box=BOX)
    review.add_label(1, review.add_class("手套"), OTHER)
    if not review.read_only:
        review.save()
    review.remove_label(find(review, 1, 1))
    review.change_label(find(review, 0, 1), cls="helmet")
    review.add_label(2, "helmet", OTHER)
    review.undo()
    review.set_verdict([(0, "helmet", BOX)], "unsure", "too dark")
    review.dismiss(1, "missing", OTHER)
    review.set_reviewed(1)
    review.remember_view({"iou": 0.6})


def shown(review):
    """With the labels after each undo."""
    found = {
        "original": datasets.described(review.original_labels),
        "counts": [review.edit_count, review.unsaved],
        "verdicts": [[v.image, review.classes[v.cls], v.verdict, v.comment] for v in review.verdicts],
        "history": [],
    }
    review.redo()
    while review.can_undo:
        found["history"].append([datasets.described(review.labels), review.undo().title])
    return found


def whole(open_it, splits=(None,)):
    for split in splits:
        work(open_it(split=split))


def interrupted(open_it):
    review = open_it()
    for image in range(3):
        review.change_label(find(review, image, 0), box=BOX)
    if not os.fork():
        put = saving._put
        saving._put = lambda *arguments: (put(*arguments), os._exit(0))
        review.save()
    os.wait()


def saved_in_turn(open_it):
    """Each grouping begins from what the one before it saved."""
    review = open_it()
    review.change_label(find(review, 0, 0), box=BOX)
    review.add_label(0, "安全帽", OTHER)
    review.save()
    review = open_it(hide="helmet")
    review.remove_label(find(review, 0, 0))
    review.change_label(find(review, 0, -1), cls="vest")
    review.save()
    review = open_it(merge=GEAR)
    review.change_label(find(review, 0, 1), box=(130, 30, 20, 20))


def collided(open_it):
    """Both move the vest of image 0, and both remove one of image 1. Each also has an edit of its own."""
    for options, box, own in ({}, BOX, 2), ({"hide": "helmet"}, OTHER, 3):
        review = open_it(**options)
        review.change_label(find(review, 0, -1), box=box)
        review.remove_label(find(review, 1, -1))
        review.remove_label(find(review, own, 0))


def overtaken(open_it):
    """Another program replaces a file under unsaved edits, and work goes on under another grouping."""
    review = open_it(hide="helmet")
    review.change_label(find(review, 0, -1), box=BOX)
    path = review.dataset.label_file(0)
    path.write_bytes(path.read_bytes() + b"0 0.5 0.5 0.1 0.1\n")
    review = open_it()
    review.remove_label(find(review, 0, 0))
    review.save()


def handed_off(open_it):
    review = open_it(merge=GEAR)
    review.change_label(find(review, 0, 2), box=BOX)
    review.set_verdict([(0, "安全帽", OTHER)], "model wrong")
    review.export_review(review.dataset.root / "hand-off.json")
    shutil.rmtree(review.dataset.root / ".reviewer")


def csv(root):
    datasets.photos(root)
    rows = [
        f"图 {image}.png,{datasets.CLASSES[cls]},{x},{y},{x + w},{y + h}"
        for image in range(3)
        for cls, x, y, w, h in datasets.boxes(image)
    ]
    (root / "labels.csv").write_text(
        "\n".join(["filename,class,xmin,ymin,xmax,ymax", *rows]), encoding="utf-8"
    )
    return root / "labels.csv"


WHOLE = {
    **{build: [None] for build in (datasets.labelme, datasets.cvat, csv)},
    datasets.yolo_splits: ["val", "train"],
    datasets.coco_splits: ["valid", "train"],
    datasets.voc_splits: ["val", "train"],
}
CASES = [
    *((build.__name__, build, partial(whole, splits=splits), splits) for build, splits in WHOLE.items()),
    *(
        (f"{scenario.__name__}-{build.__name__}", build, scenario, [])
        for scenario in (interrupted, saved_in_turn, collided)
        for build in (datasets.yolo, datasets.coco, datasets.voc)
    ),
    ("overtaken", datasets.yolo, overtaken, []),
    ("handed_off", datasets.yolo, handed_off, []),
]

with tempfile.TemporaryDirectory() as scratch:
    os.environ["REVIEWER_HOME"], top, expected = f"{scratch}/home", Path(scratch, "cases"), {}
    for name, build, scenario, splits in CASES:
        dataset = build(top / name).relative_to(top)
        scenario(partial(reviewer.load, top / dataset, resume=True))
        copy = shutil.copytree(top / name, Path(scratch, "copy", name)).parent
        views = {
            split or "": shown(reviewer.load(copy / dataset, resume=True, split=split)) for split in splits
        }
        expected[name] = {"dataset": dataset.as_posix(), "shown": views}
    (top / "expected.json").write_text(json.dumps(expected))
    shutil.make_archive(str(Path(__file__).with_name("version-1")), "zip", top)
