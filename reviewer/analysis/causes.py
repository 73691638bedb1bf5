"""The cause of every FP and FN at the operating point."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.memo import cached_per
from reviewer.analysis.misfit import same_objects
from reviewer.analysis.tide import Cause, diagnose, would_match
from reviewer.core.arrays import Bools, Ints
from reviewer.core.lazy import lazy
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

__all__ = ["Cause", "Causes", "causes", "unfound_twins"]


@dataclass(frozen=True, eq=False)
class Causes:
    """A row per error, in image order. An FN shares its row with the FP that took its class or place.

    An FP's row names the label that decided its cause, even if another prediction found that label.
    An FN's row names the prediction that found it under the confidence threshold, if any.
    """

    errors: Examples
    cause: Ints
    fp_class: Ints
    """The class of the row's FP, or -1 if it has none."""
    fn_class: Ints
    """The class of the row's FN, or -1 if it has none."""
    class_count: int

    def examples(self, cause: Cause | None = None, cls: int | None = None) -> Examples:
        """The errors of one cause, or of all. A mix-up of two classes is an error of each."""
        chosen = np.ones(len(self.cause), bool) if cause is None else self.cause == cause.value
        if cls is not None:
            chosen &= (self.fp_class == cls) | (self.fn_class == cls)
        return self.errors.take(chosen)

    def count(self, cause: Cause, cls: int | None = None) -> int:
        """How many examples a cause has."""
        return int(self.counts[cause, -1 if cls is None else cls])

    @lazy
    def fp(self) -> Ints:
        """(causes, classes and last their total): how many FPs."""
        return self._tally(self.fp_class, self.fp_class >= 0)

    @lazy
    def fn(self) -> Ints:
        """Likewise, how many FNs."""
        return self._tally(self.fn_class, self.fn_class >= 0)

    @lazy
    def counts(self) -> Ints:
        """Likewise, how many errors, where an FP and its FN are one."""
        counts = self.fp + self._tally(self.fn_class, (self.fn_class >= 0) & (self.fn_class != self.fp_class))
        counts[:, -1] = np.bincount(self.cause, minlength=len(Cause))
        return counts

    def _tally(self, cls: Ints, chosen: Bools) -> Ints:
        cells = self.cause[chosen].astype(np.int64) * self.class_count + cls[chosen]
        table = np.bincount(cells, minlength=len(Cause) * self.class_count).reshape(len(Cause), -1)
        return np.column_stack([table, table.sum(axis=1)])


@cached_per(lambda scores: scores)
def causes(scores: Scores) -> Causes:
    scorer, fps = scores.scorer, scores.false_positives
    diagnosis = diagnose(scorer, scores.iou, fps)
    unfound = scores.label_status == Status.FN.value
    fixable = would_match(scorer, fps, diagnosis, unfound)
    fn_class = np.full(len(fps), -1)
    fn_class[fixable] = scorer.label_cls[diagnosis.label[fixable]]
    unfound[diagnosis.label[fixable]] = False
    alone = np.flatnonzero(unfound)
    finder = scores.match.label_prediction[alone]

    errors = Examples.joined(Examples(diagnosis.label, fps), Examples(alone, finder))
    order = np.argsort(errors.images(scores), kind="stable")
    return Causes(
        errors.take(order),
        np.append(diagnosis.cause, np.where(finder >= 0, Cause.LOW_CONFIDENCE, Cause.MISSED))[order],
        np.append(scorer.prediction_cls[fps], np.full(len(alone), -1))[order],
        np.append(fn_class, scorer.label_cls[alone])[order],
        len(scorer.classes),
    )


def unfound_twins(scores: Scores, rows: Ints) -> Ints:
    """For each of some rising prediction rows: an unfound label of its class on the same object, or -1.

    A thin box that is turned, or a mirrored pose, overlaps its label so little that it counts as background.
    """
    scorer, twins = scores.scorer, np.full(len(rows), -1)
    if scores.shape == "box" or not len(rows):
        return twins
    labels, images = scorer.labels, scorer.predictions.image[rows]
    span = labels.in_images(int(images[0]), int(images[-1]) + 1)
    unfound = (scores.label_status[span] != Status.TP.value) & ~labels.crowd[span] & ~labels.difficult[span]
    label_rows = np.flatnonzero(unfound) + span.start
    entry, label, iou = same_objects(scores.shape, scorer.predictions, rows, labels, label_rows)
    alike = np.flatnonzero(scorer.prediction_cls[rows[entry]] == scorer.label_cls[label_rows[label]])
    alike = alike[np.argsort(iou[alike], kind="stable")]
    twins[entry[alike]] = label_rows[label[alike]]
    return twins
