"""The slices in which recall, or precision, is lower than chance can explain."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from reviewer.analysis.slices.dimensions import Dimension, Group
from reviewer.core.arrays import Bools, Ints, ratio
from reviewer.core.tables import Boxes
from reviewer.metrics.figures import with_total
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

FEWEST_LABELS = 20
FEWEST_IMAGES = 5
"""Each side of a comparison needs this many labels or predictions, from this many images."""
SMALLEST_GAP = 0.1
FALSE_ALARM_RATE = 0.05
"""The chance of any finding at all where recall and precision are the same everywhere."""
MOST_CANDIDATES = 60


class _Sample(NamedTuple):
    """The labels, or the predictions that reach the confidence threshold."""

    boxes: Boxes
    cls: Ints
    true: Bools
    counted: Bools


class WeakSpot(NamedTuple):
    dimension: Dimension
    group: Group
    cls: int | None
    rate: float
    """The share of TPs: recall among labels, and precision among predictions."""
    other_rate: float
    excess: float
    """How many more would be TPs at the others' rate."""
    bucket: Ints
    """Of every box of the sample."""

    @property
    def gap(self) -> float:
        return self.other_rate - self.rate

    def in_group(self) -> Bools:
        return (self.bucket >= self.group.buckets.start) & (self.bucket < self.group.buckets.stop)


def weak_spots(
    scores: Scores, cls: int | None, ways: Sequence[Dimension]
) -> tuple[list[WeakSpot], list[WeakSpot]]:
    """Where FNs gather, and where FPs do. In each list, the gravest come first."""
    scorer, classes, rows = scores.scorer, len(scores.scorer.classes), scores.confident
    status = scores.match.prediction_status.take(rows)
    labels = _Sample(scorer.labels, scorer.label_cls, scores.label_status == Status.TP.value, scorer.counted)
    predictions = _Sample(
        scorer.predictions.take(rows),
        scorer.prediction_cls.take(rows),
        status == Status.TP.value,
        status != Status.IGNORED.value,
    )
    missed, tests = _candidates(labels, classes, cls, ways)
    wrong, more = _candidates(predictions, classes, cls, [way for way in ways if not way.of_objects])
    needed = -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(tests + more, 1))
    missed.sort(key=lambda spot: -spot.excess)
    # A band of nothing but FPs must go before a wider one that holds it and a few more.
    wrong.sort(key=lambda spot: -spot.excess * spot.gap)
    return _proven(labels, missed, needed), _proven(predictions, wrong, needed)


def _proven(sample: _Sample, candidates: list[WeakSpot], needed: float) -> list[WeakSpot]:
    """Those whose z-score is as `needed`. One that only repeats an earlier one is left out.

    Crowded images often just hold small boxes, so a spot must still show among the boxes outside the
    earlier ones. A named group need not, since it says where the data came from, which is worth knowing
    whatever else is true of it. A single class is named only where it fares clearly worse than all do.
    """
    spots: list[WeakSpot] = []
    for spot in candidates[:MOST_CANDIDATES]:
        alike = [earlier for earlier in spots if earlier.dimension is spot.dimension]
        if any(earlier.cls == spot.cls or spot.gap < earlier.gap + SMALLEST_GAP for earlier in alike):
            continue
        among = sample.counted & (spot.bucket < len(spot.dimension.names))
        if spot.cls is not None:
            among &= sample.cls == spot.cls
        for earlier in spots:
            explains = earlier.dimension.facet or not spot.dimension.facet or spot.cls is not None
            if explains and earlier.cls in (None, spot.cls) and earlier.dimension is not spot.dimension:
                among &= ~earlier.in_group()
        if _z_score(sample.true[among], spot.in_group()[among], sample.boxes.image[among]) >= needed:
            spots.append(spot)
    return spots


def _candidates(
    sample: _Sample, classes: int, cls: int | None, ways: Sequence[Dimension]
) -> tuple[list[WeakSpot], int]:
    """The groups with enough boxes and a wide gap, and how many comparisons were made."""
    subjects: list[int | None] = [cls] if cls is not None or classes == 1 else [*range(classes), None]
    columns = [-1 if subject is None else subject for subject in subjects]
    candidates, tests = [], 0
    for dimension in (way for way in ways if way.groups):
        bucket, count = dimension.bucket(sample.boxes), len(dimension.names)
        cell = bucket.astype(np.int64) * classes + sample.cls
        masks = sample.true, sample.counted
        sums = [np.bincount(cell[mask], minlength=(count + 1) * classes) for mask in masks]
        # TPs and boxes, by bucket and subject
        table = with_total(np.reshape(sums, (2, count + 1, classes))[:, :count])[:, :, columns]
        for group in dimension.groups:
            inside = table[:, group.buckets].sum(axis=1)
            outside = table.sum(axis=1) - inside
            rate, other = ratio(*inside), ratio(*outside)
            enough = np.minimum(inside[1], outside[1]) >= FEWEST_LABELS
            tests += int(enough.sum())
            for n in np.flatnonzero(enough & (other - rate >= SMALLEST_GAP)).tolist():
                figures = rate[n], other[n], (other[n] - rate[n]) * inside[1, n]
                candidates.append(WeakSpot(dimension, group, subjects[n], *figures, bucket))
    return candidates, tests


def _z_score(found: Bools, inside: Bools, image: Ints) -> float:
    """The gap in the share of TPs, in standard errors; 0 if it is narrow or the sample is small.

    Boxes of one image tend to fail together, so the variance is taken over images, where that is larger.
    """
    sides = inside, ~inside
    if any(
        side.sum() < FEWEST_LABELS or np.count_nonzero(np.bincount(image[side])) < FEWEST_IMAGES
        for side in sides
    ):
        return 0.0
    gap = float(found[~inside].mean() - found[inside].mean())
    if gap < SMALLEST_GAP:
        return 0.0
    pooled = float(found.mean())
    weight = np.where(inside, -1 / inside.sum(), 1 / (~inside).sum())
    by_box = pooled * (1 - pooled) * float((weight**2).sum())
    by_image = float((np.bincount(image, weight * (found - pooled)) ** 2).sum())
    return gap / float(np.sqrt(max(by_box, by_image)))
