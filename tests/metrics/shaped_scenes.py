"""Small random scenes of masks, keypoints and rotated boxes, as COCO's JSON has them."""

import contextlib
import copy
import io
import json

import numpy as np
from pycocotools import mask as coco_mask

import reviewer

WIDTH, HEIGHT = 150, 110


def random_ring(rng, centre=None):
    """It may cross itself, leave the image, repeat a vertex or be flat, and often lies on half pixels."""
    centre = rng.uniform(0, (WIDTH, HEIGHT)) if centre is None else centre
    count = rng.integers(3, 10)
    angles = rng.uniform(0, 2 * np.pi, count)
    angles = np.sort(angles) if rng.random() < 0.8 else angles
    radii = rng.choice([3, 20, 40, 90]) * rng.uniform(0.6, 1, (count, 1))
    points = centre + radii * np.c_[np.cos(angles), np.sin(angles)] * (1, rng.random() > 0.05)
    points[-1] = points[rng.choice([0, -1, -1])]
    step = rng.choice([1, 0.5, 0.1, 0.01])
    return (np.round(points / step) * step).ravel().tolist()


def rasterised(rings):
    raster = coco_mask.merge(coco_mask.frPyObjects(rings, HEIGHT, WIDTH))
    return {"size": raster["size"], "counts": raster["counts"].decode()}


def _masks(rng, crowd):
    rings = [random_ring(rng) for _ in range(rng.choice([1, 1, 3]))]
    raster = rasterised(rings)
    label = {
        "segmentation": rings,
        "bbox": coco_mask.toBbox(raster).tolist(),
        "area": int(coco_mask.area(raster)),
    }
    if crowd:
        edges = np.flatnonzero(np.diff(coco_mask.decode(raster).ravel("F"), prepend=0))
        counts = np.diff(edges, prepend=0, append=WIDTH * HEIGHT).tolist()
        label["segmentation"] = {"size": [HEIGHT, WIDTH], "counts": counts}
    elif rng.random() < 0.3:
        label["segmentation"] = raster

    def guess():
        moved = [(ring + rng.normal(0, rng.choice([0, 1, 4]), len(ring))).tolist() for ring in rings]
        whisker = [[0, 0, WIDTH, HEIGHT, WIDTH, HEIGHT - 1]] * (rng.random() < 0.2)
        # The box says nothing of where the mask is.
        return {"segmentation": rasterised(moved + whisker), "bbox": rng.uniform(0, 110, 4).tolist()}

    return label, guess


def _poses(rng, crowd):
    box = np.r_[rng.uniform(0, 60, 2), rng.choice([0, 20, 60, 130], 2)]
    points = box[:2] + rng.random((17, 2)) * box[2:]
    seen = rng.choice(3, 17) * (rng.random() < 0.7 and not crowd)
    label = {
        "keypoints": (np.c_[points, seen] * (seen > 0)[:, None]).ravel().tolist(),
        "num_keypoints": int(np.count_nonzero(seen)),
        "bbox": box.tolist(),
        "area": box[2] * box[3] * rng.uniform(0.3, 0.9) + 1,
    }

    def guess():
        moved = points + rng.normal(0, rng.choice([0, 2, 6, 60]), (17, 2))
        return {"keypoints": np.c_[moved, rng.random(17).round()].ravel().tolist(), "bbox": box.tolist()}

    return label, guess


def _quadrilaterals(rng, crowd):
    box = np.r_[rng.uniform(20, 90, 2), rng.uniform(5, 80, 2), rng.uniform(0, 7)]
    label = {"obb": box.tolist(), "area": box[2] * box[3]}
    return label, lambda: {
        "rbox": (box + rng.normal(0, rng.choice([0, 1, 4]), 5) * (1, 1, 1, 1, 0.1)).tolist()
    }


def coco_scene(seed, shape):
    """The labels and the results. In every other scene, the results have no boxes."""
    rng = np.random.default_rng(seed)
    make = {"mask": _masks, "keypoints": _poses, "rotated": _quadrilaterals}[shape]
    annotations, results = [], []
    for number in range(1, rng.integers(4, 16)):
        ids = {"image_id": int(rng.integers(1, 4)), "category_id": int(rng.integers(1, 3))}
        label, guess = make(rng, crowd := int(number > 2 and rng.random() < 0.15))
        annotations.append({"id": number, "iscrowd": crowd, **ids, **label})
        for _ in range(rng.choice([1, 2, 4, 25]) * (number < 3 or rng.random() < 0.8)):
            results.append({**ids, **guess(), "score": round(rng.random(), 1)})
            results[-1] |= {"category_id": 3 - ids["category_id"]} if rng.random() < 0.1 else {}
            if seed % 2:
                results[-1].pop("bbox", None)
    images = [{"id": i, "file_name": f"{i}.jpg", "width": WIDTH, "height": HEIGHT} for i in range(1, 5)]
    categories = [{"id": 1, "name": "one"}, {"id": 2, "name": "two"}]
    return {"info": {}, "images": images, "annotations": annotations, "categories": categories}, results


def opened(folder, labels, results, **options):
    for name, content in ("labels.json", labels), ("results.json", results):
        (folder / name).write_text(json.dumps(content))
    given = {"class_ids": "id", "box_layout": "xywh", "box_frame": "photo", "box_units": "pixels"}
    return reviewer.load(folder / "labels.json", folder / "results.json", **given, **options)


def pycocotools_figures(labels, results, kind, sigmas=None):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    truth = COCO()
    truth.dataset = copy.deepcopy(labels)
    with contextlib.redirect_stdout(io.StringIO()):
        truth.createIndex()
        evaluation = COCOeval(truth, truth.loadRes(copy.deepcopy(results)), kind)
        if sigmas is not None:
            evaluation.params.kpt_oks_sigmas = np.array(sigmas)
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return [None if value == -1 else value for value in evaluation.stats.tolist()]
