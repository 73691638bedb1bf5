"""Seeded scenes of each shape, with one object in each cell of a grid, so that every error is known."""

import numpy as np

from reviewer.core.shapes import Shape, Shapes
from reviewer.core.shapes.editing import bounds, flat
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.scores import evaluate

SHAPES = ("rotated", "mask", "keypoints")
CLASSES = ("ship", "kite")
CELL, CELLS = 200, 4
HEAD = [(0, -42), (5, -45), (-5, -45), (10, -42), (-10, -42)]
LIMBS = [(24, -28), (32, -10), (36, 8), (14, 4), (18, 26), (20, 48)]
BODY = np.array(HEAD + [(side * x, y) for x, y in LIMBS for side in (1, -1)], float)
MIRROR = [0, *(point + (1 if point % 2 else -1) for point in range(1, 17))]
OUTLINES = {
    "rotated": np.array([(-60, -9), (60, -9), (60, 9), (-60, 9)], float),
    "mask": np.array([(-40, -40), (0, -40), (40, -40), (40, 40), (0, 40), (-40, 40)], float),
    "keypoints": BODY,
}


def made(shape, points):
    if shape == "keypoints":
        return Shape(keypoints=flat(np.c_[points, np.full(len(points), 2)]))
    return Shape(flat(points)) if shape == "rotated" else Shape(polygons=(flat(points),))


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cos, sin], [-sin, cos]])


def poor(shape, points):
    """With an overlap of 0.1 to 0.5: turned by 38°, cut down to an L, or with its limbs mirrored."""
    if shape == "mask":
        return np.array([(-40, -40), (-26, -40), (-26, 26), (40, 26), (40, 40), (-40, 40)], float)
    return turned(points, 38) if shape == "rotated" else np.vstack([points[:5], points[MIRROR[5:]]])


def tables(shape, labels, predictions, image_count=1):
    """From (image, class, points) labels and (image, class, points, score) predictions."""
    images = Images.build([f"{image}.jpg" for image in range(image_count)], size=(CELL * CELLS, CELL))

    def built(kind, rows, *more):
        records = [made(shape, row[2]) for row in rows]
        columns = [row[0] for row in rows], [row[1] for row in rows], list(map(bounds, records))
        return kind.build(images, CLASSES, *columns, *more, shapes=Shapes.of(records))

    return built(Labels, labels), built(Predictions, predictions, [row[3] for row in predictions])


def pair(shape, drawn, found, **options):
    """The scores of one label and one prediction, given about the middle of a cell."""
    return evaluate(*tables(shape, [(0, 0, drawn + 100)], [(0, 0, found + 100, 0.9)]), **options)


def planted(shape, seed, plan, image_count=30):
    """The labels and the predictions, and which of `plan` befell each cell, by its image and place."""
    rng, labels, predictions, truth = np.random.default_rng(seed), [], [], {}
    for image, place in np.ndindex(image_count, CELLS):
        what = truth[image, place] = rng.choice(plan)
        cls, centre = int(rng.integers(2)), np.array([CELL * (place + 0.5), CELL / 2])
        angle = rng.uniform(0, 180) * (shape == "rotated")
        right, wrong = (turned(p, angle) + centre for p in (OUTLINES[shape], poor(shape, OUTLINES[shape])))
        guesses = {
            "wrong_class": [(1 - cls, right, 0.9)],
            "localisation": [(cls, wrong, 0.9)],
            "both": [(cls, right, 0.9), (1 - cls, wrong, 0.8)],
            "duplicate": [(cls, right, 0.9), (cls, right, 0.8)],
            "missed": [],
            "low_confidence": [(cls, right, 0.1)],
        }.get(what, [(cls, right, 0.9)])
        if what != "background":
            labels.append((image, cls, wrong if what == "bad_label" else right))
        for of, points, score in guesses:
            predictions.append((image, of, points + rng.normal(0, 0.3, 2), score - rng.random() / 20))
    return *tables(shape, labels, predictions, image_count), truth


def cell(image, box):
    return int(image), int((box[0] + box[2] / 2) // CELL)
