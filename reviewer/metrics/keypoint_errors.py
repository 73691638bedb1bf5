"""Which keypoints fail most, among the objects that were found."""

from typing import NamedTuple

import numpy as np

from reviewer.metrics.confidence import Limits
from reviewer.metrics.match import Match
from reviewer.metrics.overlap.keypoints import KeypointOverlap, keypoints_of

MISPLACED = 0.5
"""A point whose own similarity is under this is misplaced."""


class KeypointFigures(NamedTuple):
    """One keypoint, over the TPs whose label has it."""

    skeleton: str
    name: str
    labelled: int
    similarity: float
    """The mean of its term in OKS."""
    misplaced: float
    """The share under `MISPLACED`."""
    distance: float
    """The median, in pixels."""


def keypoint_figures(match: Match, conf: Limits, cls: int | None = None) -> list[KeypointFigures]:
    """The worst first. There are none unless the match is by keypoints."""
    scorer, found = match.scorer, match.true & match.reaching(conf)
    if not isinstance(scorer.overlap, KeypointOverlap):
        return []
    pairs = np.flatnonzero(found if cls is None else found & (match.cls == cls))
    poses = scorer.overlap.compare(
        scorer.predictions, match.prediction[pairs], scorer.labels, match.label[pairs]
    )
    similarity, squared = poses.similarities(np.arange(len(pairs)), np.arange(len(pairs)))
    labels, figures = keypoints_of(scorer.labels, match.label[pairs]), []
    for number, skeleton in enumerate(labels.skeletons):
        own = np.flatnonzero(labels.skeleton == number)
        for point, name in enumerate(skeleton.names if len(own) else ()):
            if len(rows := own[poses.labelled[own, point]]):
                terms, distances = similarity[rows, point], np.sqrt(squared[rows, point])
                means = terms.mean(), np.mean(terms < MISPLACED), np.median(distances)
                figures.append(KeypointFigures(skeleton.name, name, len(rows), *map(float, means)))
    return sorted(figures, key=lambda figure: figure.similarity)
