"""The columns that say what a box alone does not, for tables with a row for each object."""

from itertools import compress

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.misfit import long_sided, turns
from reviewer.analysis.tables import Column
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.i18n import tr
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.keypoint_errors import MISPLACED
from reviewer.metrics.overlap.keypoints import KeypointOverlap, keypoints_of
from reviewer.metrics.overlap.masks import masks_of
from reviewer.metrics.scores import Scores


def shape_columns(shape: str, prefix: str, subject: str, table: Boxes, rows: Ints) -> list[Column]:
    """A rotated box's sides and angle, a mask's area, or a label's number of keypoints. Row -1 is blank."""
    known, measures = rows[rows >= 0], {}
    if shape == "rotated":
        long, short, angle = long_sided(table, known)[:, 2:].T
        measures["long_side"], measures["short_side"] = (tr("long side"), long), (tr("short side"), short)
        measures["angle"] = tr("angle"), (np.degrees(angle) + 90) % 180 - 90
    elif shape == "mask":
        measures["area"] = tr("area"), masks_of(table, known).area()
    elif shape == "keypoints" and isinstance(table, Labels):
        measures["keypoints"] = tr("keypoints"), keypoints_of(table, known).labelled.sum(axis=1)
    return [
        Column(
            prefix + key, tr("{box}: {side}", box=subject, side=title), _spread(values, rows >= 0), "pixels"
        )
        for key, (title, values) in measures.items()
    ]


def misfit_columns(scores: Scores, examples: Examples) -> list[Column]:
    """How each prediction differs from its label: its turn, its cover, or the keypoints that are off."""
    scorer, both = scores.scorer, (examples.label >= 0) & (examples.prediction >= 0)
    found, drawn = (scorer.predictions, examples.prediction[both]), (scorer.labels, examples.label[both])
    if scores.shape == "rotated":
        return [
            Column(
                "turn",
                tr("Turned by"),
                _spread(turns(long_sided(*found), long_sided(*drawn)), both),
                "pixels",
            )
        ]
    if scores.shape == "mask":
        covered = scorer.overlap.between(*drawn, *found, crowd=np.array(True))
        return [Column("covered", tr("Share of the label covered"), _spread(covered, both), "share")]
    if not isinstance(scorer.overlap, KeypointOverlap):
        return []
    poses, every, labels = scorer.overlap.compare(*found, *drawn), np.arange(both.sum()), keypoints_of(*drawn)
    off, texts = poses.labelled & (poses.similarities(every, every)[0] < MISPLACED), np.full(len(both), None)
    texts[both] = [
        ", ".join(compress(labels.skeletons[skeleton].names, points))
        for skeleton, points in zip(labels.skeleton.tolist(), off.tolist(), strict=True)
    ]
    return [Column("keypoints_off", tr("Keypoints that are off"), texts, "long_text")]


def _spread(values: Floats, known: Bools) -> Floats:
    column = np.full(len(known), np.nan)
    column[known] = values.round(3)
    return column
