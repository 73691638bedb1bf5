"""YOLOv5u, v8, v9, 11, 12 and raw v10 and 26: [batch, 4 + classes + extras, cells], or its transpose."""

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Cells, Decoder, Layout, Trial
from reviewer.inference.layouts.values import are_fractions, are_probabilities, from_centres
from reviewer.inference.runtime.network import Tensor

_BACKGROUND_SCORE = 0.01
"""Most cells see nothing and score less than this, unless objectness says so for them."""


def read(trial: Trial) -> Decoder | None:
    if (at := trial.find(3)) is None:
        return None
    _, first, second = trial.outputs[at].shape
    transposed = not trial.grids(second) and (bool(trial.grids(first)) or first > second)
    table = trial.outputs[at][0].T if transposed else trial.outputs[at][0]
    if len(table) < 5 or not table.size:
        return None
    room = len(table) - 4 - _extras(trial)
    count = _leading(table[4:][:room]) or room
    if trial.metadata.get("task") == "pose":
        count = min(room, trial.class_count or count)
    if count < 1:
        return None
    fractions = are_fractions(table[:4])
    scale = trial.scale if fractions else np.float32(1)

    def read_cells(values: Tensor, numbers: Ints) -> tuple[Tensor, Tensor]:
        return from_centres(values) * scale, values[:, 4 : 4 + count]

    cells = Cells(at, len(table), not transposed, slice(4, 4 + count), read_cells)
    on_grid = bool(trial.grids(table.shape[1]))
    if transposed:
        quiet = np.median(table[4 : 4 + count].max(axis=0)) < _BACKGROUND_SCORE
        typical = on_grid and count == room and bool(trial.class_count or (quiet and not fractions))
    else:
        typical = on_grid or not fractions
    plausible = typical and are_probabilities(table[4 : 4 + count]) and trial.allows(count)
    return Decoder(cells.decode, plausible, count, cells=cells)


def _extras(trial: Trial) -> int:
    """A segmentation model has one mask coefficient after the classes for each prototype."""
    prototypes = trial.find(4)
    return 0 if prototypes is None else int(trial.outputs[prototypes].shape[1])


def _leading(channels: Tensor) -> int:
    """How many channels hold scores. Keypoints, which follow them, are in pixels."""
    return next((i for i, channel in enumerate(channels) if not are_probabilities(channel)), len(channels))


LAYOUTS = [Layout("yolov8", later("YOLOv8, v9, 11, 12, 26 (class scores)"), read)]
