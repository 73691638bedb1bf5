"""Rewriting a detector's graph, and keeping only what gives the same boxes on real photos."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle

import numpy as np
import onnx

from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.inference.detect import rewrites
from reviewer.inference.detect.detector import Detector
from reviewer.inference.layouts.base import Candidates, Floor
from reviewer.inference.runtime.network import Network, Tensor
from reviewer.inference.runtime.providers import RuntimeFailure

PHOTOS = 4
_FLOOR = Floor(0.001)
_COMPARED = 100
"""How many of a photo's best candidates must have a counterpart."""
_SCORE_SLACK, _CORNER_SLACK = 0.02, 0.002
"""The median difference allowed, as shares of the score or the extras, and of the input's side."""
_WORST = 20
"""How many times that a single box may differ. A card rounds differently for each size of batch."""

_Rewrite = Callable[[onnx.ModelProto], None]


def rewritten(
    detector: Detector, photos: Sequence[Pixels], batch: int, *, for_device: str | None, half: bool
) -> Detector:
    """The detector with as many of a device's rewrites as can be proved on `photos`, in batches of this size.

    `half` was asked for, so failing to prove it is an `InputError`.
    """
    expected = []
    with suppress(RuntimeFailure):
        expected = [_candidates(detector, [photo], 1)[0] for photo in photos]
    if not half and not any((found.score > 2 * _FLOOR.confidence).any() for found in expected):
        return detector  # finding nothing twice proves nothing
    network, wanted = detector.network, _wanted(detector, batch, for_device)
    side, asked = max(detector.profile.feed.size), [rewrites.halve_precision] if half else []
    choices = (
        [*asked, *some] for count in range(len(wanted), -1, -1) for some in combinations(wanted, count)
    )
    for chosen in filter(None, choices):
        with suppress(Exception):  # whatever is odd about a graph, it can still run untouched
            model = onnx.load(network.file.path, format="protobuf")
            for rewrite in chosen:
                rewrite(model)
            trial = detector.on(Network(network.file, network.device, graph=model.SerializeToString()))
            found = _candidates(trial, photos, batch)
            if all(_within(a, b, side) and _within(b, a, side) for a, b in zip(found, cycle(expected))):
                return trial
    if half:
        text = later("{path} does not give the same boxes in half precision. Run it without --half.")
        raise InputError(tr(text, path=network.file.path))
    return detector


def _wanted(detector: Detector, batch: int, device: str | None) -> list[_Rewrite]:
    """The rewrites that apply. The last is the likeliest to fail, and so the first to be left out."""
    network = detector.network
    if device != "cuda":  # The CPU has no transfers to save, and OpenCV and NumPy beat the added nodes.
        return (
            [rewrites.spell_out_softmax] if device == "cpu" and "Softmax" in network.file.operators() else []
        )
    wanted: list[_Rewrite] = []
    if network.dtype.kind == "f":
        wanted.append(partial(rewrites.take_bytes, network=network, tables=detector.preparer.tables))
    masked = detector.profile.extras.shape == "mask"
    if cells := detector.decoder.cells:
        wanted.append(partial(rewrites.cut_to_best_cells, cells=cells, others=masked))
    if network.fixed_batch == 1 < batch and not detector.profile.nms_inside:
        wanted.append(rewrites.take_batches)
    return wanted


def _candidates(detector: Detector, photos: Sequence[Pixels], count: int) -> list[Candidates]:
    """Those of each photo in turn, going round again until the last batch is full."""
    network, each = detector.network, list[Candidates]()
    batch, queue = network.empty_batch(count, detector.profile.feed.size), cycle(photos)
    while len(each) < len(photos):
        for slot in range(len(batch)):
            detector.write(next(queue), batch, slot)
        outputs = network.run(batch, _FLOOR.confidence)
        found, image = detector.candidates(outputs, len(batch), _FLOOR)
        if detector.profile.extras.shape == "mask":  # So that the prototypes are compared too.
            means = detector.prototypes(outputs).mean(axis=(2, 3))
            found = found._replace(extras=np.hstack([found.extras, means[image]]))
        sound = np.isfinite(found.corners).all(axis=1)
        each += [found.take(sound & (image == slot)) for slot in range(len(batch))]
    return each


def _within(first: Candidates, second: Candidates, side: int) -> bool:
    gaps = _gaps(first, second, side)
    return not len(gaps) or bool(np.median(gaps) <= 1 and gaps.max() <= _WORST)


def _gaps(first: Candidates, second: Candidates, side: int) -> Tensor:
    """From each of the best in `first` to the nearest in `second`, in slacks; except those near the floor."""
    best = np.argsort(-first.score)[:_COMPARED]
    gaps = []
    for row in best[first.score[best] > 2 * _FLOOR.confidence]:
        alike = np.flatnonzero(second.cls == first.cls[row])
        score = abs(second.score[alike] / first.score[row] - 1) / _SCORE_SLACK
        corner = abs(second.corners[alike] - first.corners[row]).max(axis=1) / (_CORNER_SLACK * side)
        extras = abs(second.extras[alike] - first.extras[row]).sum(axis=1)
        extras /= _SCORE_SLACK * (abs(first.extras[row]).sum() + 1)
        gaps.append(np.maximum.reduce([score, corner, extras]).min(initial=np.inf))
    return np.array(gaps)
