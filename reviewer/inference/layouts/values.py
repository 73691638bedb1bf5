"""What the values of a model's output are: the tests that tell layouts of one shape apart."""

from collections.abc import Sequence

import numpy as np

from reviewer.inference.runtime.network import Tensor

_BACKGROUND_OBJECTNESS = 0.2


def are_probabilities(values: Tensor) -> bool:
    """With room for the rounding of float16 and 8-bit models."""
    return bool(values.min(initial=0) >= -0.01 and values.max(initial=0) <= 1.01)


def are_fractions(boxes: Tensor) -> bool:
    """Whether coordinates are fractions of the image rather than pixels."""
    return bool(0 < np.abs(boxes).max(initial=0) <= 4)


def are_grid_boxes(boxes: Sequence[Tensor], sizes: tuple[float, float]) -> bool:
    """Whether values are those of a trained grid head, and not other channels cut into the same shape.

    `boxes` has a (cells, 5) table for each anchor: x and y as shares of the cell, width, height, objectness.
    On any photo, each anchor sees nothing in most cells. In its likelier cells, it is trained towards
    centres that are mostly well inside the cell, and sizes within the range `sizes`.
    """
    for table in boxes:
        usual = np.median(table[:, 4])
        if not abs(usual) < _BACKGROUND_OBJECTNESS:
            return False
        if len(likelier := table[table[:, 4] > usual]):
            low, high = np.quantile(likelier[:, :2], [0.25, 0.75])
            if not (0.1 < low <= high < 0.9 and sizes[0] < np.median(likelier[:, 2:4]) < sizes[1]):
                return False
    return True


def are_class_numbers(values: Tensor) -> bool:
    return bool((values == np.rint(values)).all() and values.min(initial=0) >= -1)


def are_ordered(corners: Tensor) -> bool:
    """Whether nearly all of (boxes, 4) values have x1, y1 before x2, y2, as centres and sizes do not."""
    return bool((corners[:, 2:4] >= corners[:, :2]).all(axis=1).sum() >= 0.9 * len(corners))


def sigmoid(logits: Tensor) -> Tensor:
    result: Tensor = 1 / (1 + np.exp(-logits))
    return result


def softmax(logits: Tensor) -> Tensor:
    """Along the last axis."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Tensor = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def from_centres(boxes: Tensor) -> Tensor:
    """Corners from (boxes, 4) centre x, centre y, width and height."""
    centres, halves = boxes[:, :2], boxes[:, 2:4] / 2
    return np.concatenate([centres - halves, centres + halves], axis=1)
