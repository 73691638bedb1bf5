"""The edits that make labels agree with the model, for errors where the label is what is wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.examples import Examples
from reviewer.analysis.tide import iou_limits
from reviewer.core.arrays import Ints
from reviewer.core.geometry import clip_boxes
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Label, Labels
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

Change = tuple[Label | None, Label | None]


@dataclass(frozen=True)
class Fixes:
    changes: list[Change]
    """(before, after) pairs for `Review.apply`. An added label has no before, and the id -1."""
    added: int = 0
    moved: int = 0
    reclassified: int = 0

    @property
    def summary(self) -> str:
        if not self.changes:
            return tr("The model suggests no fix for this. If a label is wrong, edit it or draw one (W).")
        return tr(
            "Labels to add: {added}. To move: {moved}. To reclassify: {reclassified}.",
            added=self.added,
            moved=self.moved,
            reclassified=self.reclassified,
        )

    @property
    def outcome(self) -> str:
        text = later("Labels added: {added}. Moved: {moved}. Reclassified: {reclassified}.")
        return tr(text, added=self.added, moved=self.moved, reclassified=self.reclassified)


def natural_fixes(scores: Scores, examples: Examples, progress: Progress = silent) -> Fixes:
    """Accept a prediction as a label, snap its label to it, or give its label its class.

    More confident predictions go first. A fix is left out if it would change a label twice, take a
    prediction away from the label that it found, or put a second label on one object.
    """
    labels, predictions, found = scores.scorer.labels, scores.scorer.predictions, causes(scores)
    rows = _fixable(scores, examples)
    errors, cause = found.errors.take(rows), found.cause[rows]
    reclassifies = cause == Cause.WRONG_CLASS
    edited = np.where(cause <= Cause.LOCALISATION, errors.label, -1)
    image, cls = predictions.image[errors.prediction], predictions.cls[errors.prediction]
    boxes = clip_boxes(predictions.xywh[errors.prediction], labels.images.frames[image])
    boxes[reclassifies] = labels.xywh[edited[reclassifies]]
    proposed = Labels.build(labels.images, predictions.classes, image, cls, boxes)

    changes: list[Change] = []
    for row in _without_clashes(scores, proposed, edited.tolist(), progress):
        new = proposed.record(row)
        before = labels.record(edited[row]) if edited[row] >= 0 else None
        if before is None:
            changes.append((None, replace(new, id=-1)))
        elif reclassifies[row]:
            changes.append((before, replace(before, cls=new.cls)))
        else:
            changes.append((before, replace(before, box=new.box, area=new.area)))
    added = sum(before is None for before, _ in changes)
    moved = sum(bool(before and after and before.cls == after.cls) for before, after in changes)
    return Fixes(changes, added, moved, len(changes) - added - moved)


def _fixable(scores: Scores, examples: Examples) -> Ints:
    """The rows of `causes` that the examples name and that have a fix, by image and falling score."""
    found = causes(scores)
    errors, cause = found.errors, found.cause
    named = np.isin(errors.prediction, examples.prediction[examples.prediction >= 0])
    named |= np.isin(errors.label, examples.label[examples.prediction < 0]) & (found.fn_class >= 0)
    unfound = np.append(scores.label_status == Status.FN.value, False)[errors.label]
    # A partial overlap with an unfound label of another class may be that same object: a person must look,
    # as one who picks out this prediction alone has done.
    picked_alone = len(examples) == 1 and examples.prediction[0] >= 0
    adds = (cause == Cause.BACKGROUND) | ((cause == Cause.BOTH) & (~unfound | picked_alone))
    alters = (cause <= Cause.LOCALISATION) & unfound
    rows = np.flatnonzero(named & (adds | alters))
    predictions, chosen = scores.scorer.predictions, errors.prediction[rows]
    return rows[np.lexsort((-predictions.score[chosen], predictions.image[chosen]))]


def _without_clashes(
    scores: Scores, proposed: Labels, edited: list[int], progress: Progress
) -> Iterator[int]:
    """The rows of `proposed` that clash with no TP or earlier fix. `edited` is their label row, or -1."""
    scorer, between = scores.scorer, scores.scorer.overlap.between
    background, needed = iou_limits(scores.iou)
    cls = np.zeros_like(proposed.cls) if scorer.protocol.class_blind else proposed.cls
    for image, rows in groupby(np.flatnonzero(proposed.area > 0).tolist(), proposed.image.item):
        progress(image, len(proposed.images))
        span = scorer.labels.in_image(image)
        found = np.flatnonzero(scores.label_status[span] == Status.TP.value) + span.start
        tps = scores.match.label_prediction[found]
        tp_iou, tp_cls = between(scorer.predictions, tps, scorer.labels, found), scorer.label_cls[found]
        kept: list[int] = []
        changed: set[int] = set()
        for row in rows:
            adds = edited[row] < 0
            if not adds and edited[row] in changed:
                continue
            if ((between(scorer.predictions, tps, proposed, row) >= tp_iou) & (tp_cls == cls[row])).any():
                continue
            if kept:
                earlier = np.array(kept)
                limit = np.where(adds & (cls[earlier] == cls[row]), background, min(needed, 0.5))
                if (between(proposed, earlier, proposed, row) >= limit).any():
                    continue
            kept.append(row)
            changed.add(edited[row])
        yield from kept
