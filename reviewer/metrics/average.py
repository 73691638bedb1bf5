"""Average precision, from the ranks of the true positives alone."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, ranges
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
        weights, offsets = _weights(np.atleast_2d(found).max(axis=0), wanted, rule)
        nth = ranges(np.zeros_like(counts), counts)
        precision = (nth + 1) / ranks
        nth += offsets[cls].repeat(counts)
        ap[filled] = np.add.reduceat(_envelope(precision, counts) * weights.take(nth), starts)
        ap[filled] /= wanted[cls] if rule == "all points" else len(GRIDS[rule])
    return np.where(wanted > 0, ap.reshape(found.shape), np.nan)


def _weights(most: Ints, wanted: Ints, rule: Interpolation) -> tuple[Floats, Ints]:
    """How many sampled recalls the n-th TP of each class is the first to reach, and where a class starts."""
    offsets = np.cumsum(most) - most
    if rule == "all points":
        return np.ones(most.sum()), offsets
    reached = np.searchsorted(GRIDS[rule], ranges(np.ones_like(most), most) / wanted.repeat(most), "right")
    weights = np.diff(reached, prepend=0).astype(np.float64)
    firsts = offsets[most > 0]
    weights[firsts] = reached[firsts]
    return weights, offsets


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
