"""The confusion matrix, cut down to what fits on a page."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import ratio
from reviewer.core.i18n import tr
from reviewer.report.content import Content

MAX_CLASSES = 18


@dataclass(frozen=True)
class Matrix:
    names: list[str]
    """Classes, then the others pooled if there are any, then background."""
    counts: list[list[int]]
    shares: list[list[float]]
    """Of each row."""
    classes: int
    pooled: int
    """How many classes share a row. Their own cell mixes TPs with errors, so it gets no colour."""


def matrix(content: Content) -> Matrix:
    """The classes with the most errors; under a class filter, that class and those it is mixed up with."""
    confusion = content.scores.confusion
    true, predicted, background = confusion.true_class, confusion.predicted_class, confusion.background
    if content.cls is not None:
        involved = (true == content.cls) | (predicted == content.cls)
        true, predicted = true[involved], predicted[involved]
    both, wrong = np.append(true, predicted), np.tile(true != predicted, 2)
    present = np.flatnonzero(np.bincount(both, minlength=background + 1)[:-1])
    errors = np.bincount(both[wrong], minlength=background + 1)[present]
    kept = np.sort(present[np.argsort(-errors, kind="stable")[:MAX_CLASSES]])
    pooled = len(present) - len(kept)
    names = [content.classes[cls] for cls in kept] + [tr("Other classes")] * bool(pooled) + [tr("Nothing")]

    place = np.full(background + 1, len(kept))
    place[kept], place[background] = np.arange(len(kept)), len(names) - 1
    counts = np.bincount(place[true] * len(names) + place[predicted], minlength=len(names) ** 2)
    counts = counts.reshape(len(names), -1)
    shares = np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True)))
    return Matrix(names, counts.tolist(), shares.tolist(), len(kept), pooled)
