"""Scores on resampled datasets. An image that is drawn twice counts twice, so nothing is matched again."""

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Bools, Floats, Ints, bounds, ranges
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.metrics.average import average_precision
from reviewer.metrics.figures import with_total
from reviewer.metrics.match import Match, Status
from reviewer.metrics.scores import Scores

Draws = NDArray[np.uint8]
"""(images, resamples): how many times each image is in each resample."""

CELLS = 1 << 16
"""About how many TPs go through `average_precision` together: few enough to stay in the cache."""
BYTES = 1 << 20
"""About how many bytes of draws are summed together, likewise."""
RUN = 16
"""How many draws are summed within one byte, so each may be at most 15."""


def draw(covered: Bools, resamples: int, seed: int) -> Draws:
    """Resamples of the covered images, with replacement."""
    rng, rows = np.random.default_rng(seed), np.flatnonzero(covered)
    draws = np.zeros((resamples, len(covered)), np.uint8)
    for counts in draws if len(rows) else ():
        counts[rows] = np.bincount(rng.integers(0, len(rows), len(rows)), minlength=len(rows))
    return np.ascontiguousarray(draws.T).clip(0, 255 // RUN)  # One draw in 10¹³ is higher.


def resampled_counts(scores: Scores, draws: Draws) -> tuple[Ints, Ints, Ints]:
    """The TP, FP and FN counts, each (resamples, classes and last their total)."""
    scorer, count = scores.scorer, len(scores.scorer.classes)
    fps, labels = scores.false_positives, (scores.label_status == Status.TP.value, scores.false_negatives)
    tp, fn = (_per_class(scorer.labels.image[rows], scorer.label_cls[rows], count, draws) for rows in labels)
    fp = _per_class(scorer.predictions.image[fps], scorer.prediction_cls[fps], count, draws)
    return with_total(tp), with_total(fp), with_total(fn)


def resampled_ap(match: Match, draws: Draws, progress: Progress = silent) -> Floats:
    """(resamples, classes): AP by the match's protocol; NaN where a resample has no labels of a class."""
    scorer, ranking = match.scorer, match.scorer.ranking
    count, labels = len(scorer.classes), np.flatnonzero(scorer.counted)
    wanted = _per_class(scorer.labels.image[labels], scorer.label_cls[labels], count, draws)
    starts, status, rule = ranking.starts(count), match.prediction_status, scorer.protocol.interpolation
    done: list[int] = []

    def of_class(cls: int) -> Floats:
        rows = ranking.order[starts[cls] : starts[cls + 1]]
        rows = rows[(ranking.sizes[rows] != 0) & (status[rows] != Status.IGNORED.value)]
        image, tps = scorer.predictions.image[rows], np.flatnonzero(status[rows] == Status.TP.value)
        if not rule.startswith("trapezoids"):  # only these look past the last TP
            image = image[: tps.max(initial=-1) + 1]
        before = _sums_before(image, np.append(tps, len(image)), draws)
        copies, step = draws[image[tps]].T, max(CELLS // max(len(tps), 1), 1)
        ap = np.empty(draws.shape[1])
        for first in range(0, len(ap), step):
            part = slice(first, first + step)
            times = copies[part].astype(np.intp, order="C")
            seen = ranges(before[:-1, part].T.ravel() + 1, times.ravel())  # the rank of each copy of each TP
            ap[part] = average_precision(seen, times.sum(axis=1), wanted[part, cls], before[-1, part], rule)
        done.append(cls)
        progress(len(done), count)
        return ap

    return np.array(in_parallel(of_class, range(count))).reshape(count, draws.shape[1]).T


def _per_class(image: Ints, cls: Ints, count: int, draws: Draws) -> Ints:
    """(resamples, classes): how many copies of some boxes each resample holds."""
    order = np.argsort(cls, kind="stable")
    return np.diff(_sums_before(image[order], bounds(cls[order], count), draws), axis=0).T


def _sums_before(image: Ints, places: Ints, draws: Draws) -> Ints:
    """(places, resamples): the copies of the boxes before each rising place, given each box's image.

    Sums run within short runs of boxes in bytes, which is quick, and only the runs' totals in wider numbers.
    """
    resamples = draws.shape[1]
    sums, running = np.zeros((len(places), resamples), np.int32), np.zeros(resamples, np.int32)
    step = max(BYTES // resamples // RUN, 1) * RUN
    for first in range(0, len(image), step):
        part = image[first : first + step]
        within = draws.take(np.resize(part, (-(-len(part) // RUN), RUN)).T, axis=0)  # (RUN, runs, resamples)
        for row in range(1, RUN):
            within[row] += within[row - 1]
        before = np.cumsum(np.concatenate([running[None], within[-1]]), axis=0, dtype=np.int32)
        low, high = np.searchsorted(places, (first, first + len(part)), "right")
        runs, rows = np.divmod(places[low:high] - first - 1, RUN)
        np.add(before[runs], within[rows, runs], out=sums[low:high])
        running = before[-1]
    return sums
