"""Labels that look like another class, going by the labels of the other photos. It needs no predictions."""

from typing import NamedTuple

import numpy as np

from reviewer.analysis.similarity import kernel_ridge
from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.arrays import Floats, Ints
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Labels
from reviewer.inference.embed.vectors import Codes, Vectors, unit

VERSION = 2
"""Raise it with any change to the results, which are cached."""
LEAST_EXAMPLES = 3
"""With fewer labels than this in other photos, nothing says what a label's class looks like."""
UNKNOWN_SCORE = 0.25
"""Such a label's score for its own class is at least this share of the usual one."""
_SHAPE_WEIGHT = 0.2
"""Of a box's log aspect and log size, beside features of length 1."""
_RIVALS = 5
"""How many other classes' scores are kept for each label. The rest are near 0."""
_SHARPNESSES = 2.0 ** np.arange(-1, 5.1, 0.25)
_ERROR_RATES = np.array([0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2])
_SAMPLE = 20_000


class Checked(NamedTuple):
    """Aligned columns, in the order of the labels. Their types are those that the cache can read."""

    label: np.ndarray
    """Rows of the labels that were checked."""
    cls: np.ndarray
    """The other class that each looks most like."""
    log_odds: np.ndarray
    """That the label is of that class, and not of its own."""


def check_classes(labels: Labels, codes: Codes, progress: Progress = silent) -> Checked:
    """`codes` has a row for each label. Crowds, and labels whose photo could not be read, play no part."""
    index = CropIndex(codes)
    rows = np.flatnonzero(index.seen & ~labels.crowd)
    classes, cls = np.unique(labels.cls[rows], return_inverse=True)
    group = kernel_ridge.groups_of(labels.image[rows])
    _, cell, together = np.unique(group * len(classes) + cls, return_inverse=True, return_counts=True)
    known = np.bincount(cls)[cls] - together[cell] >= LEAST_EXAMPLES
    if len(classes) < 2 or not known.any():
        return Checked(rows[:0], rows[:0], np.zeros(0))
    shapes = _shapes(labels, rows)

    def features(some: slice | Ints) -> Vectors:
        return unit(np.hstack([index.vectors(codes[rows[some]]), shapes[some]]))

    # Each label's score for its own class, then for its rivals, best first.
    scores, rival = np.empty((len(rows), min(1 + _RIVALS, len(classes)))), np.empty(len(rows), np.int64)
    for block, found in kernel_ridge.held_out_scores(features, cls, group, progress):
        own = np.arange(len(found)), cls[block]
        scores[block, 0], found[own] = found[own], -np.inf
        scores[block, 1:], rival[block] = -np.sort(-found)[:, : scores.shape[1] - 1], found.argmax(axis=1)
    scores[~known, 0] = np.maximum(scores[~known, 0], UNKNOWN_SCORE * np.median(scores[known, 0]))
    # Where most labels of a class look like something else, the features are at fault.
    recognised = (np.bincount(cls, scores[:, 0] > scores[:, 1]) + 0.5) / (np.bincount(cls) + 1)
    log_odds = _log_odds(scores, scores[known], len(classes)) + np.log(recognised[cls])
    return Checked(rows, classes[rival], log_odds)


def _shapes(labels: Labels, rows: Ints) -> Vectors:
    """(rows, 2) aspect and size, which stretching a crop to a square has lost."""
    width, height = np.log(labels.xywh[rows, 2:] + 1).T
    photo = np.nan_to_num(np.log(labels.images.frames[labels.image[rows]].prod(axis=1) + 1))
    shapes = np.column_stack([width - height, (width + height - photo) / 2])
    return np.asarray(_SHAPE_WEIGHT * (shapes - shapes.mean(axis=0)).clip(-3, 3), np.float32)


def _log_odds(scores: Floats, known: Floats, classes: int) -> Floats:
    """The true class follows a softmax of the scores, and a share of the labels name another at random.

    The softmax's sharpness and that share are those under which the `known` rows are likeliest. So
    features that tell the classes poorly apart raise little doubt, and so does a dataset with few mistakes.
    """
    sample, fits = known[:: len(known) // _SAMPLE + 1].clip(-2, 2), []
    for sharpness in _SHARPNESSES:
        powers = np.exp(sharpness * sample)
        own = powers[:, :1] / (powers.sum(axis=1, keepdims=True) + classes - scores.shape[1])
        fits.append(np.log(own * (1 - _ERROR_RATES) + (1 - own) * _ERROR_RATES / (classes - 1)).sum(axis=0))
    sharpest, likeliest = np.unravel_index(np.argmax(fits), np.shape(fits))
    sharpness, rate = _SHARPNESSES[sharpest], _ERROR_RATES[likeliest]
    log_odds: Floats = sharpness * (scores[:, 1] - scores[:, 0]) + np.log(rate / (1 - rate) / (classes - 1))
    return log_odds
