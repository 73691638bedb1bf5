"""Scenes for the tests of error types and slices."""

import numpy as np

from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.scores import evaluate

CLASSES = ("Hat", "Vest", "Mask")


def street(seed, image_count=25):
    """A seeded scene with every type of error, on which TIDE's rules and ours coincide."""
    rng = np.random.default_rng(seed)
    images = Images.build([f"{'ab'[i % 2]}/{i}.jpg" for i in range(image_count)], size=(640, 480))

    def boxes(count):
        return np.c_[rng.random((count, 2)) * 350, np.exp(rng.uniform(2.3, 5.3, (count, 2)))]

    count = image_count * 5
    labels = Labels.build(
        images, CLASSES, rng.integers(1, image_count, count), np.arange(count) % 3, boxes(count)
    )
    source = rng.integers(0, count, count * 3)
    near = labels.xywh[source]
    near += rng.normal(0, 1, near.shape) * rng.uniform(0.01, 0.3, (len(near), 1)) * np.tile(near[:, 2:], 2)
    cls = np.where(rng.random(len(near)) < 0.75, labels.cls[source], rng.integers(0, 3, len(near)))
    return labels, Predictions.build(
        images,
        CLASSES,
        np.append(labels.image[source], rng.integers(0, image_count, count)),
        np.append(cls, rng.integers(0, 3, count)),
        np.abs(np.vstack([near, boxes(count)])),
        rng.random(count * 4),
    )


def one_image(labels, predictions, size=(200, 100), **options):
    """Scores from (class, box) labels and (class, box, score) predictions."""
    images = Images.build(["a.jpg"], size=size)

    def columns(rows):
        return (
            images,
            CLASSES,
            [0] * len(rows),
            [CLASSES.index(row[0]) for row in rows],
            [row[1] for row in rows],
        )

    guesses = Predictions.build(*columns(predictions), [row[2] for row in predictions])
    return evaluate(Labels.build(*columns(labels)), guesses, **options)


def grouped_scene(seed, names, found=0.8, wrong=0.2):
    """Six labels in each image. `found` and `wrong` are each image's chance of a TP and of an FP for each."""
    rng, count = np.random.default_rng(seed), len(names)
    images, image = Images.build(names, size=(1000, 1000)), np.arange(count).repeat(6)
    cls, place = rng.integers(0, 3, len(image)), np.tile(np.arange(6), count)
    boxes = np.c_[50 + 150 * place, np.full((len(image), 3), (300, 80, 80))]
    hit, stray = (rng.random(len(image)) < np.broadcast_to(p, count)[image] for p in (found, wrong))
    columns = ((image, image), (cls, cls), (boxes, boxes + np.array([0, 300, 0, 0])))
    predicted = [np.concatenate([true[hit], false[stray]]) for true, false in columns]
    score = rng.uniform(0.3, 1, len(predicted[0]))
    return Labels.build(images, CLASSES, image, cls, boxes), Predictions.build(
        images, CLASSES, *predicted, score
    )
