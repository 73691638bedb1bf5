"""Undecoded grids of anchor boxes: YOLOv2, v3 and v4, and v5 and v7 exported without their last step.

Each output is one grid, holding x, y, w, h, objectness and the classes for each anchor of each cell.
Any depth that the anchors divide can be cut up that way, so the strides and the values must bear it out.
Versions have the same shapes but other anchors, so the graph's operators help to tell them apart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import (
    are_grid_boxes,
    are_probabilities,
    from_centres,
    sigmoid,
    softmax,
)
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor
from reviewer.inference.settings import Anchors, parse_anchors

V2_COCO = parse_anchors("0.57273,0.677385 1.87446,2.06253 3.33843,5.47434 7.88282,3.52778 9.77052,9.16828")
V2_VOC = parse_anchors("1.3221,1.73145 3.19275,4.00944 5.05587,8.09892 9.47112,4.84053 11.2364,10.0071")
V2_TINY_VOC = parse_anchors("1.08,1.19 3.42,4.41 6.63,11.38 9.42,5.11 16.62,10.52")
V3 = parse_anchors("10,13 16,30 33,23 30,61 62,45 59,119 116,90 156,198 373,326")
V3_TINY = parse_anchors("10,14 23,27 37,58 81,82 135,169 344,319")
V4 = parse_anchors("12,16 19,36 40,28 36,75 76,55 72,146 142,110 192,243 459,401")
_VOC_CLASSES = 20
_SQUASHED_SIZES = (0.05, 0.95)
"""After the logistic function: within about 20 times the anchor, either way."""
_MISH = {"Mish", "Softplus", "Tanh"}


@dataclass(frozen=True)
class Head:
    """How one version decodes its grids."""

    anchors: dict[int, Anchors]
    """The standard anchors, by the number of grids."""
    is_typical: Callable[[Trial, int], bool]
    """Given the number of classes."""
    reach: tuple[float, ...] = ()
    """From the finest grid: the width, in cells, over which a centre can move. 1 where not given."""
    region: bool = False
    """YOLOv2: anchors are in cells, and classes share a softmax."""
    squared: bool = False
    """YOLOv5: a size is (2σ)² × anchor, in place of exp × anchor."""
    voc_anchors: Anchors = ()


def read(head: Head, trial: Trial) -> Decoder | None:
    anchors = trial.anchors or head.anchors.get(len(trial.outputs), ())
    each, spare = divmod(len(anchors), len(trial.outputs))
    found = [_view(output.shape, each, trial) for output in trial.outputs] if each and not spare else []
    views = [view for view in found if view]
    if not views or len(views) < len(trial.outputs):
        return None
    grids = [view(output[0]) for view, output in zip(views, trial.outputs, strict=True)]
    count = grids[0].shape[3] - 5
    if any(grid.shape[3] != count + 5 for grid in grids):
        return None
    if count == _VOC_CLASSES and head.voc_anchors and not trial.anchors:
        anchors = head.voc_anchors
    finest_first = sorted(range(len(grids)), key=lambda at: -grids[at].size)
    sizes = np.array(anchors, np.float32).reshape(len(grids), each, 2)
    # Some conversions apply the logistic function to the scores, and some to the centres too.
    scored = all(are_probabilities(grid[..., 4:]) for grid in grids)
    centred = scored and all(are_probabilities(grid[..., :2]) and grid[..., :2].any() for grid in grids)
    size = trial.size

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        boxes, scores = [], []
        for level, at in enumerate(finest_first):
            grid = views[at](outputs[at][image])
            objectness = grid[..., 4] if scored else sigmoid(grid[..., 4])
            anchor, row, column = where = np.nonzero(objectness > floor.confidence)
            values, stride = grid[where], np.divide(size, grid.shape[2:0:-1])
            unit = values[:, :4] if centred else sigmoid(values[:, :4])
            reach = head.reach[level] if level < len(head.reach) else 1.0
            centres = (np.stack([column, row], axis=1) + reach * unit[:, :2] - (reach - 1) / 2) * stride
            growth = (2 * unit[:, 2:]) ** 2 if head.squared else np.exp(values[:, 2:4])
            boxes.append(np.hstack([centres, growth * sizes[level, anchor] * (stride if head.region else 1)]))
            classes = values[:, 5:] if scored else (softmax if head.region else sigmoid)(values[:, 5:])
            scores.append(objectness[where][:, None] * (1 if head.squared and count == 1 else classes))
        return floor.by_class(from_centres(np.concatenate(boxes)), np.concatenate(scores))

    strides = [trial.stride(*grids[at].shape[1:3]) or 0 for at in finest_first]
    boxes = [_boxes(anchor, scored, centred) for grid in grids for anchor in grid]
    evident = _is_pyramid(strides) and are_grid_boxes(boxes, _SQUASHED_SIZES)
    plausible = evident and head.is_typical(trial, count) and trial.allows(count)
    return Decoder(decode, plausible, count, anchors=anchors)


def _is_pyramid(strides: list[int]) -> bool:
    """Every version's backbone goes down to a stride of 32, and each finer grid halves the one before."""
    return 32 in strides and all(coarse == 2 * fine for fine, coarse in pairwise(strides))


def _boxes(anchor: Tensor, scored: bool, centred: bool) -> Tensor:
    """(cells, 5) x, y, w, h and objectness of one anchor, each through the logistic function."""
    values = anchor[..., :5].reshape(-1, 5)
    applied = [centred] * 2 + [centred and are_probabilities(values[:, 2:4])] * 2 + [scored]
    return np.where(applied, values, sigmoid(values))


def _view(shape: tuple[int, ...], anchors: int, trial: Trial) -> Callable[[Tensor], Tensor] | None:
    """What shows one image's output as (anchors, rows, columns, 5 + classes), if its shape is a grid's."""
    is_grid = trial.stride

    def holds_anchors(depth: int) -> bool:
        return depth % anchors == 0 and depth // anchors > 5

    match shape:
        case (_, depth, rows, columns) if is_grid(rows, columns) and holds_anchors(depth):
            return lambda grid: grid.reshape(anchors, -1, rows, columns).transpose(0, 2, 3, 1)
        case (_, rows, columns, depth) if is_grid(rows, columns) and holds_anchors(depth):
            return lambda grid: grid.reshape(rows, columns, anchors, -1).transpose(2, 0, 1, 3)
        case (_, first, rows, columns, values) if is_grid(rows, columns) and first == anchors and values > 5:
            return lambda grid: grid
        case (_, rows, columns, third, values) if is_grid(rows, columns) and third == anchors and values > 5:
            return lambda grid: grid.transpose(2, 0, 1, 3)
    return None


def _is_v2(trial: Trial, count: int, tiny: bool) -> bool:
    """The full model has a passthrough layer. Only for VOC does the tiny one have anchors of its own."""
    operators = trial.operators()
    is_tiny = count == _VOC_CLASSES and "MaxPool" in operators and "Concat" not in operators
    return len(trial.outputs) == 1 and is_tiny == tiny


def _is_v5_family(trial: Trial, count: int) -> bool:
    """Anchors before rows is PyTorch's order, and SiLU, a sigmoid in the graph, came after darknet."""
    output = trial.outputs[0]
    return len(trial.outputs) > 1 and (_has_silu(trial) or (output.ndim == 5 and output.shape[1] == 3))


def _is_darknet(trial: Trial, count: int, mish: bool) -> bool:
    """Beside YOLOv5's order of axes it stays possible, unless the graph has SiLU."""
    return len(trial.outputs) > 1 and not _has_silu(trial) and bool(trial.operators() & _MISH) == mish


def _has_silu(trial: Trial) -> bool:
    return "Sigmoid" in trial.operators() and not trial.operators() & {"LeakyRelu", *_MISH}


_STRETCHED = Feed((416, 416), padding="stretch")
_V2 = Head({1: V2_COCO}, partial(_is_v2, tiny=False), region=True, voc_anchors=V2_VOC)
_V2_TINY = Head({1: V2_TINY_VOC}, partial(_is_v2, tiny=True), region=True)
_V3 = Head({3: V3, 2: V3_TINY}, partial(_is_darknet, mish=False))
_V4 = Head({3: V4}, partial(_is_darknet, mish=True), (1.2, 1.1, 1.05))
_V5 = Head({3: V3}, _is_v5_family, (2.0,) * 5, squared=True)
_V7 = Head({3: V4}, _is_v5_family, (2.0,) * 5, squared=True)

LAYOUTS = [
    Layout("yolov2", "YOLOv2", partial(read, _V2), _STRETCHED),
    Layout("yolov2-tiny", later("Tiny YOLOv2 for VOC"), partial(read, _V2_TINY), _STRETCHED),
    Layout("yolov3", later("YOLOv3 and its tiny version"), partial(read, _V3), _STRETCHED),
    Layout("yolov4", "YOLOv4", partial(read, _V4), _STRETCHED),
    Layout("yolov5-grids", later("YOLOv5 and v7-tiny, undecoded"), partial(read, _V5)),
    Layout("yolov7-grids", later("YOLOv7, undecoded"), partial(read, _V7)),
]
