"""The slices in which recall is lower than chance can explain."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from reviewer.analysis.photo_traits import Traits
from reviewer.analysis.slices.dimensions import Dimension, Group, dimensions
from reviewer.analysis.slices.facets import Facet
from reviewer.core.arrays import Bools, Ints, ratio
from reviewer.metrics.figures import with_total
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

FEWEST_LABELS = 20
FEWEST_IMAGES = 5
"""Each side of a comparison needs this many labels, from this many images."""
SMALLEST_GAP = 0.1
FALSE_ALARM_RATE = 0.05
"""The chance of any finding at all where recall is the same everywhere."""
MOST_CANDIDATES = 60


class WeakSpot(NamedTuple):
    dimension: Dimension
    group: Group
    cls: int | None
    recall: float
    other_recall: float
    excess: float
    """How many more labels would be found at the others' recall."""
    bucket: Ints
    """Of every label."""

    @property
    def gap(self) -> float:
        return self.other_recall - self.recall

    def in_group(self) -> Bools:
        return (self.bucket >= self.group.buckets.start) & (self.bucket < self.group.buckets.stop)


def weak_spots(
    scores: Scores,
    cls: int | None = None,
    traits: Traits | None = None,
    facets: Sequence[Facet] | None = None,
) -> list[WeakSpot]:
    """Those that lose most labels first. One that only repeats an earlier one is left out.

    Crowded images often just hold small boxes, so a spot must still show among the labels outside the
    earlier ones. A single class is named only where it fares clearly worse than all classes do.
    """
    scorer = scores.scorer
    found = scores.label_status == Status.TP.value
    candidates, tests = _candidates(scores, found, cls, traits, facets)
    needed = -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(tests, 1))
    spots: list[WeakSpot] = []
    for spot in sorted(candidates, key=lambda spot: -spot.excess)[:MOST_CANDIDATES]:
        alike = [earlier for earlier in spots if earlier.dimension is spot.dimension]
        if any(earlier.cls == spot.cls or spot.gap < earlier.gap + SMALLEST_GAP for earlier in alike):
            continue
        among = scorer.counted & (spot.bucket < len(spot.dimension.names))
        if spot.cls is not None:
            among &= scorer.label_cls == spot.cls
        for earlier in spots:
            if earlier.cls in (None, spot.cls) and earlier.dimension is not spot.dimension:
                among &= ~earlier.in_group()
        if _z_score(found[among], spot.in_group()[among], scorer.labels.image[among]) >= needed:
            spots.append(spot)
    return spots


def _candidates(
    scores: Scores, found: Bools, cls: int | None, traits: Traits | None, facets: Sequence[Facet] | None
) -> tuple[list[WeakSpot], int]:
    """The groups with enough labels and a wide gap, and how many comparisons were made."""
    scorer, classes = scores.scorer, len(scores.scorer.classes)
    subjects: list[int | None] = [cls] if cls is not None or classes == 1 else [*range(classes), None]
    columns = [-1 if subject is None else subject for subject in subjects]
    candidates, tests = [], 0
    for dimension in dimensions(scorer.labels, traits, scores.shape, facets):
        bucket, count = dimension.bucket(scorer.labels), len(dimension.names)
        cell = bucket.astype(np.int64) * classes + scorer.label_cls
        sums = [np.bincount(cell[mask], minlength=(count + 1) * classes) for mask in (found, scorer.counted)]
        # TPs and labels, by bucket and subject
        table = with_total(np.reshape(sums, (2, count + 1, classes))[:, :count])[:, :, columns]
        for group in dimension.groups:
            inside = table[:, group.buckets].sum(axis=1)
            outside = table.sum(axis=1) - inside
            recall, other = ratio(*inside), ratio(*outside)
            enough = np.minimum(inside[1], outside[1]) >= FEWEST_LABELS
            tests += int(enough.sum())
            for n in np.flatnonzero(enough & (other - recall >= SMALLEST_GAP)).tolist():
                figures = recall[n], other[n], (other[n] - recall[n]) * inside[1, n]
                candidates.append(WeakSpot(dimension, group, subjects[n], *figures, bucket))
    return candidates, tests


def _z_score(found: Bools, inside: Bools, image: Ints) -> float:
    """The gap in recall, in standard errors; 0 if it is narrow or the sample is small.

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
