"""Heads left undecoded: each cell has class scores, and a distribution over its distance to each side.

The sides are left, top, right and bottom. Each has one logit for a distance of 0 cells, one for 1, and so on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import are_probabilities, sigmoid, softmax
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor

_YOLO_BINS, _NANODET_BINS = 16, 8
_BACKGROUND_SCORE = 0.1
"""Most cells see nothing, and give most classes less than this."""


@dataclass(frozen=True)
class _Part:
    """Where some of the values of one feature map lie in the outputs."""

    output: int
    cells: slice
    channels: slice

    def of(self, outputs: Sequence[Tensor], image: int) -> Tensor:
        """(cells, channels), with the cells row by row."""
        table = outputs[self.output][image]
        values: Tensor = table.reshape(len(table), -1).T if table.ndim == 3 else table
        return values[self.cells, self.channels]


@dataclass(frozen=True)
class _Level:
    stride: int
    columns: int
    scores: _Part
    distances: _Part
    centre: float = 0.5
    """Where in its cell the distances start."""


def _rockchip_levels(trial: Trial) -> list[_Level]:
    """[batch, channels, rows, columns]: distances and scores in turn, or in one output.

    Rockchip's export follows each pair with the sum of the scores, which adds nothing.
    """
    by_stride: dict[int | None, list[int]] = {}
    for at, out in enumerate(trial.outputs):
        by_stride.setdefault(trial.stride(*out.shape[2:]) if out.ndim == 4 else None, []).append(at)
    levels, split = [], 4 * _YOLO_BINS
    for stride, (first, *others) in by_stride.items():
        _, depth, *_, columns = (*trial.outputs[first].shape, 0, 0)[:4]
        if stride is None or len(others) > 2 or (depth != split if others else depth <= split):
            return []
        scores = _Part(others[0], np.s_[:], np.s_[:]) if others else _Part(first, np.s_[:], np.s_[split:])
        levels.append(_Level(stride, columns, scores, _Part(first, np.s_[:], np.s_[:split])))
    return levels


def _flat_levels(trial: Trial) -> list[_Level]:
    """[batch, cells, channels]: scores and distances for each feature map, or all in one output."""
    if any(out.ndim != 3 for out in trial.outputs):
        return []
    counts, levels = [out.shape[1] for out in trial.outputs], []
    if len(counts) == 1:
        grids, start, split = trial.grids(counts[0]), 0, -4 * _NANODET_BINS
        for stride, columns, rows in grids if trial.outputs[0].shape[2] + split > 0 else ():
            cells, start = np.s_[start : start + columns * rows], start + columns * rows
            parts = _Part(0, cells, np.s_[:split]), _Part(0, cells, np.s_[split:])
            # NanoDet-Plus, which has a fourth map, measures from a cell's corner.
            levels.append(_Level(stride, columns, *parts, centre=0.5 if len(grids) < 4 else 0))
        return levels
    for stride, columns, rows in trial.grids(sum(counts) // 2):
        pair = [_Part(at, np.s_[:], np.s_[:]) for at, count in enumerate(counts) if count == columns * rows]
        if len(pair) != 2:
            return []
        scores, distances = sorted(pair, key=lambda part: not are_probabilities(trial.outputs[part.output]))
        levels.append(_Level(stride, columns, scores, distances))
    return levels


def read(
    trial: Trial, find: Callable[[Trial], list[_Level]], typical: Callable[[Trial], bool] = lambda trial: True
) -> Decoder | None:
    levels = find(trial)
    scores = [level.scores.of(trial.outputs, 0) for level in levels]
    distances = [level.distances.of(trial.outputs, 0) for level in levels]
    widths = {(a.shape[1], b.shape[1]) for a, b in zip(scores, distances, strict=True)}
    if len(levels) < 2 or len(widths) > 1:
        return None
    ((count, width),) = widths
    if not count or width % 4 or width < 4 * _NANODET_BINS:
        return None
    steps = np.arange(width // 4, dtype=np.float32)
    as_scores = np.asarray if all(map(are_probabilities, scores)) else sigmoid

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        corners, kept = [], []
        for level in levels:
            values = level.scores.of(outputs, image)
            cell = np.flatnonzero(as_scores(values.max(axis=1)) > floor.confidence)
            logits = level.distances.of(outputs, image)[cell].reshape(-1, 4, len(steps))
            centres = np.tile(np.stack(np.divmod(cell, level.columns)[::-1], axis=1) + level.centre, 2)
            corners.append((centres + softmax(logits) @ steps * (-1, -1, 1, 1)) * level.stride)
            kept.append(as_scores(values[cell]))
        return floor.by_class(np.concatenate(corners), np.concatenate(kept))

    quiet = all(np.median(as_scores(values)) < _BACKGROUND_SCORE for values in scores)
    evident = quiet and all(map(_are_distributions, distances))
    return Decoder(decode, evident and typical(trial) and trial.allows(count), count)


def _are_distributions(distances: Tensor) -> bool:
    """On each side, the logits of neighbouring distances are much more alike than those far apart."""
    logits = distances.reshape(len(distances), 4, -1)
    steps = np.diff(logits), logits - np.roll(logits, logits.shape[2] // 2, axis=2)
    near, far = (np.abs(step).mean(axis=(0, 2)) for step in steps)
    return not are_probabilities(logits) and bool((near < 0.7 * far).all())


def _has_picodets_outputs(trial: Trial) -> bool:
    """Four feature maps in eight outputs. NanoDet has three, or joins them."""
    return len(trial.outputs) == 8


_NANODET = partial(read, find=_flat_levels, typical=lambda trial: not _has_picodets_outputs(trial))
_PICODET = partial(read, find=_flat_levels, typical=_has_picodets_outputs)
LAYOUTS = [
    Layout(
        "yolov8-split", later("YOLOv8 and 11, undecoded (Rockchip)"), partial(read, find=_rockchip_levels)
    ),
    Layout(
        "nanodet", "NanoDet, NanoDet-Plus", _NANODET, Feed((320, 320), "bgr", "imagenet", "stretch", 0), True
    ),
    Layout("picodet", "PicoDet", _PICODET, Feed((320, 320), "rgb", "imagenet", "stretch", 0), True),
]
