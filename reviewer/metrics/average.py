"""Average precision, from the ranks of the true positives alone."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, ranges, run_heads
from reviewer.metrics.protocols import Interpolation

# Built exactly as the reference scorers build them: the last bit decides which side a recall falls on.
RECALLS_101 = np.linspace(0, 1, 101)
GRIDS = {"101 points": RECALLS_101, "11 points": np.arange(0, 1.1, 0.1)}


def average_precision(ranks: Ints, found: Ints, wanted: Ints, totals: Ints, rule: Interpolation) -> Floats:
    """The AP of many curves at once, in the shape of `found`; NaN where a class has no labels.

    `found` (classes, or rows by classes) counts each curve's TPs, `totals` (same shape) its TPs and FPs, and
    `wanted` (classes) its labels. `ranks` holds, curve after curve, each TP's rank from 1 among them.
    """
    counts = found.ravel()
    ap = np.zeros(len(counts))
    filled = np.flatnonzero(counts)
    counts, cls = counts[filled], filled % len(wanted)
    starts = np.cumsum(counts) - counts
    if rule == "trapezoids" or rule == "trapezoids to (1, 0)":
        for curve, start, count, labels in zip(filled, starts, counts, wanted[cls], strict=True):
            ap[curve] = _trapezoids(ranks[start : start + count], labels, int(totals.flat[curve]), rule)
    elif len(filled):
        precision = ranges(np.ones_like(counts), counts) / ranks
        if rule == "all points":
            ap[filled] = np.add.reduceat(_envelope(precision, counts), starts) / wanted[cls]
        else:
            nth, weights, counts = _sampled(counts, cls, wanted, GRIDS[rule])
            best = np.maximum.reduceat(precision, nth + (starts - 1).repeat(counts))
            ap[filled] = np.add.reduceat(_envelope(best, counts) * weights, np.cumsum(counts) - counts)
            ap[filled] /= len(GRIDS[rule])
    return np.where(wanted > 0, ap.reshape(found.shape), np.nan)


def _sampled(counts: Ints, cls: Ints, wanted: Ints, recalls: Floats) -> tuple[Ints, Ints, Ints]:
    """Curve after curve, the TPs that are the first to reach one of `recalls`.

    Returns each one's number from 1 in its curve, how many recalls it reaches, and how many a curve has.
    """
    labels = np.maximum(wanted, 1)[:, None]
    fewest = np.rint(recalls * labels).astype(np.int64)
    fewest += fewest / labels < recalls
    span = int(labels.max()) + 2
    keys = (np.maximum(fewest, 1) + np.arange(len(labels))[:, None] * span).ravel()
    heads = np.flatnonzero(run_heads(keys))
    keys, weights = keys[heads], np.diff(heads, append=len(keys))
    first = np.searchsorted(keys, cls * span)
    reached = np.searchsorted(keys, cls * span + counts, "right") - first
    chosen = ranges(first, reached)
    return (keys % span).take(chosen), weights.take(chosen), reached


def _envelope(precision: Floats, counts: Ints) -> Floats:
    """The running maximum from the right, within each curve.

    Complex numbers compare by real part first, so the curve's number there restarts the maximum.
    """
    tagged = np.empty(len(precision), np.complex128)
    tagged.real = np.arange(len(counts), dtype=np.float64).repeat(counts[::-1])
    tagged.imag = precision[::-1]
    return np.maximum.accumulate(tagged, out=tagged).imag[::-1]


def _trapezoids(ranks: Ints, wanted: int, total: int, rule: Interpolation) -> float:
    """Ultralytics' AP: the envelope, joined by straight lines and sampled at 101 recalls."""
    found = np.arange(len(ranks) + 1)
    precision = np.zeros((len(found), 2))  # at each recall: on reaching it, and just before leaving it
    precision[1:, 0] = found[1:] / ranks
    precision[1:, 1] = found[1:] / np.append(ranks[1:] - 1, total)
    recall = (found / wanted).repeat(2)
    tail = [recall[-1], 1.0] if rule == "trapezoids" else [1.0]
    envelope = np.maximum.accumulate(np.append(precision, np.zeros(len(tail)))[::-1])[::-1]
    return float(np.trapezoid(np.interp(RECALLS_101, np.append(recall, tail), envelope), RECALLS_101))
