"""A seeded dataset of two splits, a model's run on one of them, and the ways that tools write that run."""

import json
from dataclasses import dataclass, replace

import numpy as np

import reviewer
from reviewer.core.tables import Images, Labels, Predictions
from tests.formats.samples import write

NAMES = ("zebra", "cat", "mouse", "dog")
SIZES = ((640, 480), (500, 375), (800, 450), (375, 500), (1920, 1080), (1024, 1024), (1280, 853))
MODELS = {  # recall, the noise on a box, the share of wrong classes, and junk boxes for each label
    "strong": (0.92, 0.04, 0.02, 0.1),
    "weak": (0.45, 0.13, 0.2, 1.0),
    "useless": (0.03, 0.2, 0.6, 1.5),
}


@dataclass(frozen=True)
class Table:
    size: np.ndarray
    """Of each image."""
    image: np.ndarray
    cls: np.ndarray
    box: np.ndarray
    score: np.ndarray = None


def random_boxes(rng, size):
    sides = size * rng.uniform(0.05, 0.5, (len(size), 1)) * rng.uniform(0.6, 1.4, size.shape)
    return np.hstack([(size - sides) * rng.random(size.shape), sides]).round(2)


def random_labels(rng, sizes, count):
    size = sizes[rng.integers(len(sizes), size=count)]
    image = np.repeat(np.arange(count), rng.integers(1, 6, count))
    cls = rng.choice(len(NAMES), len(image), p=(0.5, 0.25, 0.15, 0.1))
    return Table(size, image, cls, random_boxes(rng, size[image]))


def random_run(rng, labels, model):
    recall, noise, confusion, junk = MODELS[model]
    found = np.flatnonzero(rng.random(len(labels.image)) < recall)
    box = labels.box[found] + rng.normal(0, noise, (len(found), 4)) * np.tile(labels.box[found, 2:], 2)
    cls = np.where(rng.random(len(found)) < confusion, rng.integers(4, size=len(found)), labels.cls[found])
    extra = rng.integers(len(labels.size), size=int((junk + 1) * len(labels.image)))
    high = np.where(np.arange(len(extra)) < junk * len(labels.image), 0.8, 0.2)
    image = np.concatenate([labels.image[found], extra])
    box = np.vstack([box, random_boxes(rng, labels.size[extra])])
    low = box[:, :2].clip(0, labels.size[image] - 2)
    box = np.hstack([low, (box[:, :2] + box[:, 2:]).clip(low + 1, labels.size[image]) - low]).round(2)
    score = np.concatenate([rng.uniform(0.3, 1, len(found)), rng.uniform(0.01, high)]).round(6)
    order = np.argsort(image, kind="stable")
    cls = np.concatenate([cls, rng.integers(4, size=len(extra))])
    return Table(labels.size, image[order], cls[order], box[order], score[order])


def coco_file(labels):
    """As Roboflow's, whose ids start again in every split. So do the names here."""
    images = [
        {"id": i, "file_name": f"f{i:04}.jpg", "width": w, "height": h}
        for i, (w, h) in enumerate(labels.size.tolist())
    ]
    columns = zip(labels.image.tolist(), labels.cls.tolist(), labels.box.tolist(), strict=True)
    annotations = [{"image_id": image, "category_id": cls + 1, "bbox": box} for image, cls, box in columns]
    categories = [{"id": i + 1, "name": name} for i, name in enumerate(NAMES)]
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


class World:
    def __init__(self, folder, seed, model):
        rng = self.rng = np.random.default_rng(seed)
        sizes = rng.permutation(SIZES)[: rng.choice((1, 1, len(SIZES)))]
        count = int(rng.choice((25, 60, 150)))
        self.valid, self.test = (random_labels(rng, sizes, count) for _ in range(2))
        self.run, self.test_run = (random_run(rng, labels, model) for labels in (self.valid, self.test))
        splits = {"valid": self.valid, "test": self.test}
        self.folder = write(folder, {f"{s}/_annotations.coco.json": coco_file(t) for s, t in splits.items()})


def true_scores(labels, run, scored=True):
    """From the tables themselves, with no file read."""
    images = Images.build([str(i) for i in range(len(labels.size))], None, labels.size)
    return reviewer.evaluate(
        Labels.build(images, NAMES, labels.image, labels.cls, labels.box),
        Predictions.build(images, NAMES, run.image, run.cls, run.box, run.score if scored else None),
    )


def numbers(run, layout, fractions=False):
    x, y, w, h = (run.box / np.tile(run.size[run.image], 2) if fractions else run.box).T
    columns = {
        "xywh": (x, y, w, h),
        "xyxy": (x, y, x + w, y + h),
        "cxcywh": (x + w / 2, y + h / 2, w, h),
        "yxyx": (y, x, y + h, x + w),
        "yxhw": (y, x, h, w),
        "xxyy": (x, x + w, y, y + h),
        "whxy": (w, h, x, y),
        "polygon": (x, y, x + w, y, x + w, y + h, x, y + h),
    }
    return np.column_stack(columns[layout]).tolist()


def in_frame(run, fit, width, height=None):
    """The run as the network saw it, by Ultralytics' arithmetic."""
    canvas, size = np.array([width, height or width]), run.size
    resized = np.round(size * (canvas / size).min(axis=1, keepdims=True))
    resized = np.broadcast_to(canvas, size.shape) if fit == "stretched" else resized
    resized = np.round(size * width / size.min(axis=1, keepdims=True)) if fit == "short" else resized
    spare = (canvas - resized) % 32 if fit == "rect" else (canvas - resized) * (fit == "letterboxed")
    box = run.box * np.tile(resized / size, 2)[run.image]
    box[:, :2] += np.round(spare / 2 - 0.1)[run.image]
    return replace(run, box=box, size=resized + spare)


def results(run, layout="xywh", first=1, fractions=False, names=False):
    columns = zip(
        run.image.tolist(), run.cls.tolist(), numbers(run, layout, fractions), run.score, strict=True
    )
    items = [
        {"image_id": image, "category_id": cls + first, "bbox": box, "score": score}
        | ({"category_id": 3 - cls, "category_name": NAMES[cls]} if names else {})
        for image, cls, box, score in columns
    ]
    return {"p.json": json.dumps(items)}


def text(run, order, layout, fractions=False):
    """`order` has a letter for each part of a row: class, name, box, score and track id."""
    files = {}
    for image, cls, box, score in zip(
        run.image, run.cls, numbers(run, layout, fractions), run.score, strict=True
    ):
        rows = files.setdefault(f"f{image:04}.txt", [])
        parts = {"c": [cls], "n": [NAMES[cls]], "b": box, "s": [score], "t": [len(rows) + 1]}
        rows.append(" ".join(str(value) for letter in order for value in parts[letter]))
    return {name: "\n".join(rows) for name, rows in files.items()}


def table(run):
    columns = zip(run.image, run.cls, numbers(run, "xyxy"), run.score, strict=True)
    rows = [",".join(map(str, [f"f{i:04}.jpg", NAMES[cls], *box, score])) for i, cls, box, score in columns]
    return {"p.csv": "\n".join(["file,class,xmin,ymin,xmax,ymax,score", *rows])}


def devkit(run):
    files = {f"comp4_det_val_{name}.txt": "" for name in NAMES}
    for image, cls, box, score in zip(run.image, run.cls, numbers(run, "xyxy"), run.score, strict=True):
        files[f"comp4_det_val_{NAMES[cls]}.txt"] += " ".join(map(str, [f"f{image:04}", score, *box])) + "\n"
    return files


def percent(run):
    return replace(run, score=run.score * 100)


def reordered(run, order):
    return replace(run, cls=np.array(order)[run.cls])


SUPPORTED = {
    "results": results,
    "results from 0": lambda r: results(r, first=0),
    "results by name": lambda r: results(r, names=True),
    "results as corners": lambda r: results(r, "xyxy"),
    "results as centres": lambda r: results(r, "cxcywh"),
    "results y first": lambda r: results(r, "yxyx", fractions=True),
    "results in percent": lambda r: results(percent(r)),
    "results stretched": lambda r: results(in_frame(r, "stretched", 640)),
    "results letterboxed": lambda r: results(in_frame(r, "letterboxed", 640), "xyxy"),
    "results in a corner": lambda r: results(in_frame(r, "corner", 416)),
    "results in thousandths": lambda r: results(in_frame(r, "stretched", 1000), "yxyx"),
    "table": table,
    "table letterboxed": lambda r: table(in_frame(percent(r), "letterboxed", 1280)),
    "devkit": devkit,
    "yolo": lambda r: text(r, "cbs", "cxcywh", True),
    "yolo tracked": lambda r: text(r, "cbst", "cxcywh", True),
    "yolo with the score second": lambda r: text(r, "csb", "cxcywh", True),
    "yolo in percent": lambda r: text(percent(r), "cbs", "cxcywh", True),
    "yolo letterboxed": lambda r: text(in_frame(r, "letterboxed", 640), "cbs", "cxcywh", True),
    "yolo polygons": lambda r: text(r, "cbs", "polygon", True),
    "named corners": lambda r: text(r, "nsb", "xyxy"),
    "named sizes in percent": lambda r: text(percent(r), "nbs", "xywh"),
    "box, score, class": lambda r: text(r, "bsc", "xyxy"),
    "box, class, score": lambda r: text(r, "bcs", "yxyx", True),
    "score, box, class": lambda r: text(r, "sbc", "xywh"),
    "box, score, class stretched": lambda r: text(in_frame(r, "stretched", 320), "bsc", "xyxy"),
    "unscored yolo": lambda r: text(r, "cb", "cxcywh", True),
    "unscored tracks": lambda r: text(r, "cbt", "cxcywh", True),
    "unscored box, class": lambda r: text(r, "bc", "xyxy"),
}
UNSUPPORTED = {
    "both x before both y": lambda r: results(r, "xxyy"),
    "sizes first": lambda r: text(r, "cbs", "whxy", True),
    "ids off by one": lambda r: results(replace(r, image=(r.image + 1) % len(r.size))),
    "classes in another order": lambda r: results(reordered(r, (2, 3, 1, 0))),
    "two classes swapped": lambda r: results(reordered(r, (0, 2, 1, 3))),
    "classes from 2": lambda r: results(r, first=2),
    "an odd size": lambda r: results(in_frame(r, "stretched", 560)),
    "by the shorter side": lambda r: results(in_frame(r, "short", 480)),
    "a wide input": lambda r: results(in_frame(r, "stretched", 640, 384)),
    "padded to a stride": lambda r: results(in_frame(r, "rect", 640)),
    "upside down": lambda r: results(
        replace(r, box=r.box * (1, -1, 1, 1) + np.outer(r.size[r.image, 1] - r.box[:, 3], (0, 1, 0, 0)))
    ),
}
