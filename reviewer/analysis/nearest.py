"""The label that each prediction overlaps most: among those of its class, and among the others."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.analysis.edited import unedited
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.parallel import in_parallel
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics.ranking import BLOCK
from reviewer.metrics.scorer import Scorer


class _Known(NamedTuple):
    """What was last found for a run's masks. It is replaced and never changed, so threads need no lock."""

    setting: tuple[float, bool]
    labels: Labels
    counted: Bools
    best: Floats
    """NaN for the predictions that are still to do."""
    nearest: Ints


_known: WeakKeyDictionary[Predictions, _Known] = WeakKeyDictionary()


def remembered_nearest(scorer: Scorer, floor: float, rows: Ints) -> tuple[Floats, Ints]:
    """`nearest_labels` for masks, which are slow. It outlasts a new threshold, and edits on other images."""
    setting = floor, scorer.protocol.class_blind
    known, size = _known.get(scorer.predictions), (2, len(scorer.predictions))
    if known and known.setting == setting:
        best, nearest = _still_true(known, scorer)
    else:
        best, nearest = np.full(size, np.nan), np.zeros(size, np.int32)

    def fill(part: Ints) -> None:
        best[:, part], nearest[:, part] = nearest_labels(scorer, floor, part)

    missing = rows[np.isnan(best[0, rows])]
    if 2 * len(missing) > size[1]:  # Do them all, so that the cache on disk serves at any threshold.
        missing = np.arange(size[1])
    in_parallel(fill, blocks(missing))
    _known[scorer.predictions] = _Known(setting, scorer.labels, scorer.countable, best, nearest)
    return best[:, rows], nearest[:, rows].astype(np.int64)


def start_from(original: Scorer, floor: float) -> None:
    """Remember the results for the unedited labels, which are cached on disk, if there are none yet."""
    if original.predictions not in _known:
        remembered_nearest(original, floor, np.arange(len(original.predictions)))


def _still_true(known: _Known, scorer: Scorer) -> tuple[Floats, Ints]:
    """Copies of `best` and `nearest` for the scorer's labels, without the images whose labels differ."""
    old, new = known.labels, scorer.labels
    was, kept = unedited(old, new)
    kept[kept] = known.counted[was[kept]] == scorer.countable[kept]
    row = np.full(len(old) + 1, -1, np.int32)
    row[was[kept]] = np.flatnonzero(kept)
    stale = np.isin(scorer.predictions.image, np.append(old.image[row[:-1] < 0], new.image[~kept]))
    return np.where(stale, np.nan, known.best), row.take(known.nearest, mode="clip")


def blocks(rows: Ints) -> list[Ints]:
    return np.array_split(rows, len(rows) // BLOCK + 1)


def nearest_labels(scorer: Scorer, floor: float, rows: Ints) -> tuple[Floats, Ints]:
    """(2, rising prediction rows), same class and other: the best IoU from `floor` up, and its label."""
    labels, image = scorer.labels, scorer.predictions.image
    span = labels.in_images(int(image[rows[0]]), int(image[rows[-1]]) + 1) if len(rows) else slice(0, 0)
    counted = np.flatnonzero(scorer.countable[span]) + span.start
    pairs = scorer.overlap.pairs(scorer.predictions, rows, labels, counted, floor)
    label = counted.take(pairs.label)
    other = scorer.prediction_cls.take(rows).take(pairs.prediction) != scorer.label_cls.take(label)
    slot = pairs.prediction + other * len(rows)
    best, nearest = np.zeros(2 * len(rows)), np.full(2 * len(rows), len(labels))
    np.maximum.at(best, slot, pairs.iou)
    leading = np.flatnonzero(pairs.iou == best.take(slot))
    np.minimum.at(nearest, slot.take(leading), label.take(leading))
    return best.reshape(2, -1), nearest.reshape(2, -1)
