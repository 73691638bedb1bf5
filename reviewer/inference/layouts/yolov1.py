"""YOLOv1: an S×S grid whose cells each have B boxes that share one set of classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import are_grid_boxes, from_centres
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor

_FEED = Feed((448, 448), padding="stretch")
_FLAT_SIDE = 7
_VOC_CLASSES = 20
_FINEST_STRIDE = 16
_SIZES = (0.01, 1.2)
"""As fractions of the image, or their square roots."""
_Unpack = Callable[[Tensor], tuple[Tensor, Tensor]]
"""From one image's output, to (S, S, B, 5) boxes and (cells, classes) scores."""


def read_blocks(trial: Trial) -> Decoder | None:
    """Darknet's flat output: all classes, then all objectness, then all boxes, with square roots as sizes."""
    (output, *others), cells = trial.outputs, _FLAT_SIDE**2
    if others or output.ndim != 2 or output.shape[1] % cells:
        return None
    boxes, count = _split(output.shape[1] // cells, trial)
    if count < 1:
        return None

    def unpack(output: Tensor) -> tuple[Tensor, Tensor]:
        classes, objectness, values = np.split(output, [cells * count, cells * (count + boxes)])
        grid = (_FLAT_SIDE, _FLAT_SIDE, boxes)
        each = np.concatenate([values.reshape(*grid, 4), objectness.reshape(*grid, 1)], axis=3)
        return each, classes.reshape(cells, count)

    return _decoder(trial, unpack, count, roots=True)


def read_cells(trial: Trial, roots: bool = False) -> Decoder | None:
    """[batch, S, S, 5B + classes], or flat: B × (x, y, w, h, objectness) and the classes, for each cell."""
    output, *others = trial.outputs
    flat = output.ndim == 2 and output.shape[1] % _FLAT_SIDE**2 == 0
    if others or not output.size or not (flat or output.ndim == 4):
        return None
    channels_first = not flat and output.shape[1] != output.shape[2]

    def cells(output: Tensor) -> Tensor:
        if flat:
            return output.reshape(_FLAT_SIDE, _FLAT_SIDE, -1)
        return output.transpose(1, 2, 0) if channels_first else output

    rows, columns, depth = cells(output[0]).shape
    boxes, count = _split(depth, trial)
    if count < 1 or rows != columns:
        return None

    def unpack(output: Tensor) -> tuple[Tensor, Tensor]:
        each, classes = np.split(cells(output), [5 * boxes], axis=2)
        return each.reshape(rows, columns, boxes, 5), classes.reshape(-1, count)

    decoder = _decoder(trial, unpack, count, roots)
    usual = read_blocks(trial)
    return replace(decoder, plausible=False) if usual and usual.plausible else decoder


def _decoder(trial: Trial, unpack: _Unpack, count: int, roots: bool) -> Decoder:
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        each, classes = unpack(outputs[0][image])
        side, _, boxes, _ = each.shape
        cell = np.indices((side, side))[::-1].transpose(1, 2, 0)[:, :, None]
        sizes = each[..., 2:4] ** (2 if roots else 1)
        fractions = np.concatenate([(cell + each[..., :2]) / side, sizes], axis=3).reshape(-1, 4)
        scores = each[..., 4].reshape(-1, 1).clip(0, 1) * classes.repeat(boxes, axis=0).clip(0, 1)
        return floor.by_class(from_centres(fractions) * scale, scores)

    output = trial.outputs[0][0]
    each, _ = unpack(output)
    boxes = list(each.reshape(-1, *each.shape[2:]).swapaxes(0, 1))
    coarse = trial.size[0] >= _FINEST_STRIDE * len(each)
    return Decoder(decode, coarse and _is_linear(output) and are_grid_boxes(boxes, _SIZES), count)


def _split(depth: int, trial: Trial) -> tuple[int, int]:
    """The boxes and classes of a cell. Without names, two boxes, except in darknet's three for VOC."""
    if trial.class_count and depth > trial.class_count and (depth - trial.class_count) % 5 == 0:
        return (depth - trial.class_count) // 5, trial.class_count
    boxes = 3 if depth == 15 + _VOC_CLASSES else 2
    return boxes, depth - 5 * boxes


def _is_linear(output: Tensor) -> bool:
    """Trained straight towards 0 to 1, the values stray from it far less than logits do."""
    return bool(output.min() > -2 and output.max() < 3)


LAYOUTS = [
    Layout("yolov1", later("YOLOv1, darknet's order"), read_blocks, _FEED),
    Layout("yolov1-cells", later("YOLOv1, cell by cell"), read_cells, _FEED),
    Layout(
        "yolov1-cells-sqrt",
        later("YOLOv1, cell by cell, square roots of sizes"),
        partial(read_cells, roots=True),
        _FEED,
    ),
]
