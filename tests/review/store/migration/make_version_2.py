"""Write `release-VERSION.zip`: datasets with the stores and hand-off files that a release left, and what it
showed. From the repository's root, with a checkout of release 0.3.0 or 0.4.0 in OLD:

    python tests/review/store/migration/make_version_2.py OLD
"""

import json
import os
import random
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

BOX = (10, 20, 30, 40)
BUILDS = "yolo_polygons", "coco", "voc_splits", "coco_splits"


def shown(review, described):
    return {
        "labels": described(review.labels),
        "verdicts": sorted([v.image, review.classes[v.cls], v.verdict, v.comment] for v in review.verdicts),
        "dismissed": review.is_dismissed(1, "missing", BOX),
        "reviewed": review.reviewed.nonzero()[0].tolist(),
    }


def history(review, described):
    """The labels after each undo."""
    review.redo()
    return [[step.title, described(review.labels)] for step in iter(review.undo, None)]


def work(review, random_edit):
    """Saved, unsaved and undone edits, with each kind of mark between them."""
    rng = random.Random(0)
    for turn in range(10):
        random_edit(review, rng)
        label = review.labels.record(rng.randrange(len(review.labels)))
        review.set_verdict([(label.image, label.cls, label.box)], "model wrong", f"太暗 {turn}")
        if turn == 4:
            review.save()
    review.undo()
    review.dismiss(1, "missing", BOX)
    review.set_reviewed(2)


def main():
    sys.path.insert(0, sys.argv[1])
    reviewer, datasets = import_module("reviewer"), import_module("tests.review.datasets")
    editor = datasets if reviewer.__version__ == "0.3.0" else import_module("tests.review.shaped")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{name}_HOME": f"{scratch}/home" for name in ("CONFIG", "CACHE", "DATA")})
        root, cases = Path(scratch, "cases"), {}
        for name in BUILDS:
            dataset = getattr(datasets, name)(root / name / "set")
            split = "all" if name.endswith("splits") else None
            with reviewer.load(dataset, resume=True, split=split) as review:
                work(review, editor.random_edit)
                review.export_review(root / name / "hand-off.json")
            copy = shutil.copytree(root / name, Path(scratch, name)) / dataset.relative_to(root / name)
            with reviewer.load(copy, resume=True, split=split) as review:
                cases[name] = {
                    "dataset": dataset.relative_to(root).as_posix(),
                    "split": split,
                    "counts": [review.edit_count, review.unsaved],
                    "shown": shown(review, editor.described),
                    "history": history(review, editor.described),
                }
        (root / "expected.json").write_text(json.dumps(cases))
        shutil.make_archive(str(Path(__file__).with_name(f"release-{reviewer.__version__}")), "zip", root)


if __name__ == "__main__":
    main()
