"""How a label's shape and a prediction's differ, in image pixels."""

from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.shapes.run_lengths import MAX_SIDE, Bytes
from reviewer.metrics.scorer import Scorer


class Difference(NamedTuple):
    pixels: Bytes | None = None
    """Masks: (height, width), 1 where only the label is, 2 where only the prediction is, and 3 for both."""
    corner: tuple[int, int] = (0, 0)
    offsets: Floats | None = None
    """Keypoints: (points, 2 ends, 2), from each labelled point to the predicted one."""

    @classmethod
    def of(cls, scorer: Scorer, label: int, prediction: int) -> "Difference":
        """It is empty where either row is -1, and for shapes that their outlines compare well enough."""
        shape = scorer.protocol.shape
        if min(label, prediction) < 0 or shape not in ("mask", "keypoints") or not scorer.counted[label]:
            return cls()
        return (_of_masks if shape == "mask" else _of_keypoints)(scorer, label, prediction)


def _of_masks(scorer: Scorer, label: int, prediction: int) -> Difference:
    from reviewer.metrics.overlap.masks import masks_of

    frame = scorer.labels.images.frame(int(scorer.labels.image[label]))
    size = None if frame is None else np.ceil(frame).clip(1, MAX_SIDE).astype(int).tolist()
    sides = (scorer.labels, label), (scorer.predictions, prediction)
    bitmaps = [masks_of(table, np.array([row])).bitmap(0, size) for table, row in sides]
    if not all(bitmap.pixels.size for bitmap in bitmaps):
        return Difference()
    left, top = min(bitmap.left for bitmap in bitmaps), min(bitmap.top for bitmap in bitmaps)
    width = max(bitmap.left + bitmap.pixels.shape[1] for bitmap in bitmaps) - left
    height = max(bitmap.top + bitmap.pixels.shape[0] for bitmap in bitmaps) - top
    covered = np.zeros((height, width), np.uint8)
    for bit, (x, y, pixels) in enumerate(bitmaps):
        covered[y - top :, x - left :][: pixels.shape[0], : pixels.shape[1]] += pixels * np.uint8(1 << bit)
    return Difference(covered, (left, top))


def _of_keypoints(scorer: Scorer, label: int, prediction: int) -> Difference:
    from reviewer.metrics.overlap.keypoints import keypoints_of

    own = keypoints_of(scorer.labels, np.array([label]))
    theirs = keypoints_of(scorer.predictions, np.array([prediction]))
    if not (count := int(own.counts[0])) or count != theirs.counts[0]:
        return Difference()
    ends = np.stack([side.points[0, :count, :2] for side in (own, theirs)], axis=1)
    return Difference(offsets=ends[own.labelled[0, :count]])
