"""YOLOv5u, v8, v9, 11, 12 and raw v10 and 26: [batch, 4 + classes + extras, cells], or its transpose."""

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Cells, Decoder, Layout, Trial
from reviewer.inference.layouts.extras import declared, evident
from reviewer.inference.layouts.values import are_fractions, are_probabilities, from_centres
from reviewer.inference.profile import Extras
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
    extras = declared(trial)
    room = len(table) - 4 - extras.channels
    count = room if extras.channels else _leading(table[4:]) or room
    if count < 1:
        return None
    fractions = are_fractions(table[:4])
    scale = trial.scale if fractions else np.float32(1)
    if extras.shape == "box":
        extras = evident(table[4 + count :])
    if extras.shape == "keypoints" and fractions:
        extras = Extras()  # Exporters differ in whether they scale these too.

    def read_cells(values: Tensor, numbers: Ints) -> tuple[Tensor, Tensor, Tensor]:
        return (
            from_centres(values) * scale,
            values[:, 4 : 4 + count],
            values[:, 4 + count :][:, : extras.channels],
        )

    cells = Cells(at, len(table), not transposed, slice(4, 4 + count), read_cells)
    on_grid = bool(trial.grids(table.shape[1]))
    if transposed:
        quiet = np.median(table[4 : 4 + count].max(axis=0)) < _BACKGROUND_SCORE
        typical = on_grid and count == room and bool(trial.class_count or (quiet and not fractions))
    else:
        typical = on_grid or not fractions
    plausible = typical and are_probabilities(table[4 : 4 + count]) and trial.allows(count)
    return Decoder(cells.decode, plausible, count, extras=extras, cells=cells)


def _leading(channels: Tensor) -> int:
    """How many channels hold scores. Keypoints, which follow them, are in pixels."""
    return next((i for i, channel in enumerate(channels) if not are_probabilities(channel)), len(channels))


LAYOUTS = [Layout("yolov8", later("YOLOv8, v9, 11, 12, 26 (class scores)"), read)]
