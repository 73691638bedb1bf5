"""YOLOv5, v6, v7 and YOLOX: [batch, boxes, 5 + classes + extras], scored by objectness × class."""

from collections.abc import Callable

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Cells, Decoder, Layout, Trial
from reviewer.inference.layouts.values import (
    are_class_numbers,
    are_fractions,
    are_probabilities,
    from_centres,
)
from reviewer.inference.profile import Extras, Feed
from reviewer.inference.runtime.network import Tensor

_YOLOX_FEED = Feed(colour="bgr", scaling="0-255", padding="corner")
_ToPixels = Callable[[Tensor, Tensor], Tensor]
"""From some rows' four box values and their row numbers, to centres and sizes in pixels."""


def read_yolov5(trial: Trial) -> Decoder | None:
    if (table := _table(trial)) is None:
        return None
    fractions = are_fractions(table[:, :4])
    scale = trial.scale if fractions else np.float32(1)
    if trial.grids(len(table)):
        typical = bool((table[:, 4] == 1).all())  # YOLOv6 has one box for each cell, and no objectness
    elif len(table) % 3 == 0 and trial.grids(len(table) // 3):
        typical = True
    else:
        typical = len(table) > table.shape[1] and not fractions and not are_class_numbers(table[:, 5])
    # With one class, YOLOv7 never trains the class score. YOLOv5's is 1, and YOLOv6's is all there is.
    alone = table.shape[1] == 6 and not trial.metadata and not (table[:, 4] == 1).all()
    return _decoder(trial, lambda boxes, rows: boxes * scale, typical, objectness_alone=alone)


def read_yolox(trial: Trial) -> Decoder | None:
    if (table := _table(trial)) is None or not (grids := trial.grids(len(table))):
        return None
    cells = np.concatenate([np.indices((rows, columns)).reshape(2, -1)[::-1].T for _, columns, rows in grids])
    strides = np.concatenate([np.full((columns * rows, 1), stride) for stride, columns, rows in grids])

    def to_pixels(boxes: Tensor, rows: Tensor) -> Tensor:
        pixels: Tensor = np.hstack([boxes[:, :2] + cells[rows], np.exp(boxes[:, 2:])]) * strides[rows]
        return pixels

    return _decoder(trial, to_pixels, _is_raw(table, trial))


def read_decoded_yolox(trial: Trial) -> Decoder | None:
    if (table := _table(trial)) is None:
        return None
    in_pixels = not _is_raw(table, trial) and not are_fractions(table[:, :4])
    typical = bool(trial.grids(len(table))) and in_pixels and not (table[:, 4] == 1).all()
    return _decoder(trial, lambda boxes, rows: boxes, typical)


def _table(trial: Trial) -> Tensor | None:
    at = trial.find(3)
    if at is None or trial.outputs[at].shape[2] < 6 or not trial.outputs[at].size:
        return None
    table: Tensor = trial.outputs[at][0]
    return table


def _is_raw(table: Tensor, trial: Trial) -> bool:
    """Offsets from a cell are small, where decoded centres span the input."""
    return bool(np.abs(table[:, :2]).max() < max(trial.size) / 4)


def _decoder(trial: Trial, to_pixels: _ToPixels, typical: bool, objectness_alone: bool = False) -> Decoder:
    at = trial.find(3) or 0
    table = trial.outputs[at][0]
    count, extras = table.shape[1] - 5, Extras()
    if (prototypes := trial.find(4)) is not None:
        _, depth, rows, columns = trial.outputs[prototypes].shape
        count, extras = (count - depth, Extras("mask", depth)) if count > depth else (1, extras)
        typical &= bool(trial.stride(rows, columns))  # mask prototypes are a map of the image

    def read_cells(values: Tensor, numbers: Ints) -> tuple[Tensor, Tensor, Tensor]:
        scores = values[:, 4:5] if objectness_alone else values[:, 4:5] * values[:, 5 : 5 + count]
        return (
            from_centres(to_pixels(values[:, :4], numbers)),
            scores,
            values[:, 5 + count :][:, : extras.channels],
        )

    cells = Cells(at, table.shape[1], False, slice(4, 5), read_cells)
    plausible = typical and are_probabilities(table[:, 4 : 5 + count]) and trial.allows(count)
    # Ultralytics names a task only in the exports that have no objectness.
    return Decoder(
        cells.decode, plausible and "task" not in trial.metadata, count, extras=extras, cells=cells
    )


LAYOUTS = [
    Layout("yolov5", later("YOLOv5, v6, v7 (objectness)"), read_yolov5),
    Layout("yolox", "YOLOX", read_yolox, _YOLOX_FEED),
    Layout("yolox-decoded", later("YOLOX, decoded"), read_decoded_yolox, _YOLOX_FEED),
]
