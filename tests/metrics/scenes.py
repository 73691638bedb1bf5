"""Small random scenes, full of the cases on which scorers differ."""

import contextlib
import io

import numpy as np

from reviewer.core.tables import Images, Labels, Predictions

SIDES = [0, 8, 16, 16, 32, 32, 48, 64, 96, 96, 128]  # 32 and 96 lie on the size limits


def random_boxes(rng, count):
    """Boxes on a coarse grid, so that IoUs tie and land exactly on thresholds."""
    return np.c_[rng.integers(0, 5, (count, 2)) * 8, rng.choice(SIDES, (count, 2))].astype(float)


def scene(seed, *, ignored=True, ties=True, most=260):
    rng = np.random.default_rng(seed)
    image_count, class_count = rng.integers(1, 7), rng.integers(1, 4)
    images = Images.build([f"{i}.jpg" for i in range(image_count + 1)], size=200)  # the last stays empty
    classes = [f"c{i}" for i in range(class_count + 1)]  # the last has no labels
    count = rng.integers(1, 40)
    boxes = random_boxes(rng, count)
    if not ties:
        boxes += rng.random(boxes.shape) * 6
    labels = Labels.build(
        images,
        classes,
        rng.integers(0, image_count, count),
        rng.integers(0, class_count, count),
        boxes,
        area=boxes[:, 2] * boxes[:, 3] * rng.choice([1, 1, 0.5], count),
        crowd=(rng.random(count) < 0.12) & ignored,
    )
    count = rng.integers(1, most)
    source = rng.integers(0, len(labels), count)
    near = rng.random(count) < 0.75
    if rng.random() < 0.3:
        source[: count * 3 // 4] = source[0]  # more than 100 predictions of one image and class
    boxes = np.abs(labels.xywh[source] + rng.choice([-8, -4, 0, 0, 0, 0, 4, 8], (count, 4)))
    boxes[~near] = random_boxes(rng, (~near).sum())
    score = rng.random(count)
    if ties:
        score = score.round(1) * 0.9 + 0.05 + rng.choice([0, 0, 1e-15], count)
    else:
        boxes += rng.random(boxes.shape)
    cls = np.where(rng.random(count) < 0.85, labels.cls[source], rng.integers(0, class_count + 1, count))
    image = np.where(rng.random(count) < 0.9, labels.image[source], rng.integers(0, image_count, count))
    return labels, Predictions.build(images, classes, image, cls, boxes, score)


def pycocotools_eval(labels, predictions, **params):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def rows(table):
        columns = zip(table.image.tolist(), table.cls.tolist(), table.xywh.tolist(), strict=True)
        return [{"image_id": image, "category_id": cls, "bbox": box} for image, cls, box in columns]

    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": i} for i in range(len(labels.images))],
        "categories": [{"id": i} for i in range(len(labels.classes))],
        "annotations": [
            {**row, "id": i + 1, "area": float(labels.area[i]), "iscrowd": int(labels.crowd[i])}
            for i, row in enumerate(rows(labels))
        ],
    }
    results = [{**row, "score": float(predictions.score[i])} for i, row in enumerate(rows(predictions))]
    with contextlib.redirect_stdout(io.StringIO()):
        truth.createIndex()
        evaluation = COCOeval(truth, truth.loadRes(results), "bbox")
        vars(evaluation.params).update(params)
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return evaluation


def plain_iou(a, b, pixel=0):
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0]) + pixel
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1]) + pixel
    if width <= 0 or height <= 0:
        return 0.0
    return (
        width * height / ((a[2] + pixel) * (a[3] + pixel) + (b[2] + pixel) * (b[3] + pixel) - width * height)
    )
