import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

import reviewer
from tests.report.names import CLASSES, COMMENTS, IMAGES


@pytest.fixture
def awkward(tmp_path):
    """A COCO dataset with awkward names, in a folder named after its user. Every cause of error occurs."""
    root = tmp_path / "Ann O'Nym" / "my data"
    (root / "images").mkdir(parents=True)
    rng = np.random.default_rng(0)
    images, labels, predictions = [], [], []
    for image, name in enumerate([*IMAGES, *(f"plain{number}.png" for number in range(12))], 1):
        (root / "images" / name).write_bytes(cv2.imencode(".png", np.full((200, 400, 3), 90, np.uint8))[1])
        images.append({"id": image, "file_name": name, "width": 400, "height": 200})
        for place in range(4):
            cls, x = int(rng.integers(len(CLASSES))), 10 + 95 * place
            other = (cls + 1) % len(CLASSES)
            entry = {"image_id": image, "category_id": cls + 1, "bbox": [x, 20, 50, 60]}
            labels.append({"id": len(labels) + 1, **entry, "area": 3000, "iscrowd": 0})
            guesses = [
                [(other, x, 20, 0.7)],
                [(cls, x + 25, 20, 0.6)],
                [(other, x + 25, 20, 0.5)],
                [(cls, x, 20, 0.9), (cls, x + 3, 20, 0.4)],
                [(cls, x, 20, 0.9), (cls, x, 120, 0.8)],
                [],
                [(cls, x, 20, 0.1)],
                *[[(cls, x + 1, 20, 0.9)]] * 6,
            ][len(labels) % 13]
            predictions += [
                {
                    "image_id": image,
                    "category_id": c + 1,
                    "bbox": [left, top, 50, 60],
                    "score": score - rng.random() / 20,
                }
                for c, left, top, score in guesses
            ]
    categories = [{"id": number, "name": name} for number, name in enumerate(CLASSES, 1)]
    (root / "labels.json").write_text(
        json.dumps({"images": images, "annotations": labels, "categories": categories})
    )
    (root / "predictions.json").write_text(json.dumps(predictions))
    return root


@pytest.fixture
def review(awkward):
    return reviewer.load(awkward / "labels.json", awkward / "predictions.json", class_ids="id")


@pytest.fixture
def worked(review):
    """`review` with three edits, a verdict for each of `COMMENTS`, and a second run."""
    review.remove_label(review.labels.ids[0])
    review.change_label(review.labels.ids[5], box=(200, 100, 30, 30))
    review.add_label(0, 3, (300, 120, 40, 40))
    table = review.predictions
    for row, comment in zip(review.scores().false_positives, COMMENTS, strict=False):
        review.set_verdict([(table.image[row], table.cls[row], table.xywh[row])], "label wrong", comment)
    review.add_run(replace(review.run, name="<b>second</b>", predictions=table.take(table.score > 0.65)))
    return review


@pytest.fixture
def out(tmp_path):
    """An empty folder."""
    (tmp_path / "out").mkdir()
    return tmp_path / "out"
