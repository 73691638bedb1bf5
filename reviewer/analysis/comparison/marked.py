"""Whether a run still makes the errors that were marked "model wrong". `docs/comparing.md` has the rules.

A verdict keeps its box, and not its run. So the labels alone say what kind of error it was.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from reviewer.analysis.comparison.changes import COPY, SAME_BOX
from reviewer.analysis.examples import Examples
from reviewer.analysis.nearest import nearest_labels
from reviewer.analysis.tide import Cause, classify, iou_limits
from reviewer.core.arrays import Bools, Ints, take_or
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics.match import Status
from reviewer.metrics.overlap import Overlap
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores

SAME_LABEL = 0.995
"""A verdict whose box overlaps a label's this much is on that label, whose file may have rounded it."""
_BOXES = Overlap(pixel=1e-3)
"""With it, a box without area overlaps its copy."""


class Outcome(IntEnum):
    """An error that has two verdicts has the higher of their outcomes."""

    FIXED = 0
    STILL_WRONG = 1
    LABEL_GONE = 2
    NOT_COVERED = 3

    @property
    def key(self) -> str:
        """Its name in JSON."""
        return self.name.lower()

    @property
    def title(self) -> str:
        return tr(_TITLES[self])


_TITLES = later("Fixed"), later("Still wrong"), later("Label gone"), later("Not covered")


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One run's. The columns have a row for each verdict, and a label and the FP on it are one error."""

    outcome: Ints
    error: Ints
    """The row that stands for its error: that of the label, if it has a verdict."""
    examples: Examples
    """The label that must be found, and the FP that is still there; -1 for none."""
    on_label: Bools

    @property
    def errors(self) -> Ints:
        """A row for each."""
        return np.unique(self.error)

    @property
    def marked(self) -> int:
        return len(self.errors)

    @property
    def fixed(self) -> int:
        return self.count(Outcome.FIXED)

    def count(self, outcome: Outcome) -> int:
        return int(np.count_nonzero(self.outcome[self.errors] == outcome))

    def as_dict(self) -> dict[str, int]:
        return {"marked": self.marked, **{outcome.key: self.count(outcome) for outcome in Outcome}}

    def sentence(self, run: str) -> str:
        fields = {"run": run, "fixed": f"{self.fixed:,}", "marked": f"{self.marked:,}"}
        sentences = [tr("{run} fixes {fixed} of {marked} errors marked “model wrong”.", **fields)]
        if count := self.count(Outcome.NOT_COVERED):
            sentences.append(tr("On images that it does not cover: {count}.", count=count))
        if count := self.count(Outcome.LABEL_GONE):
            sentences.append(tr("On labels that are now removed or ignored: {count}.", count=count))
        return " ".join(sentences)


def outcomes(scores: Scores, marks: Predictions, shaped: Bools, original: Labels) -> Outcomes:
    """`marks` are the verdicts' boxes, and those that are `shaped` have the shape that is scored.

    `original` are the labels before any edit, through which a verdict follows a label that has changed.
    """
    scorer, status = scores.scorer, scores.label_status
    label = _own_labels(scores, marks, shaped, scorer.labels, status)
    unedited = label >= 0
    earlier = _own_labels(scores, marks, shaped, original, np.zeros(len(original), int))
    on_label = unedited | (earlier >= 0)
    label = np.where(unedited, label, scorer.labels.rows(take_or(original.ids, earlier, -1)))

    fp, takes_its_place = np.full(len(marks), -1), np.zeros(len(marks), bool)
    for rows, shape in (
        (np.flatnonzero(~unedited & ~shaped), "box"),
        (np.flatnonzero(~unedited & shaped), scores.shape),
    ):
        if len(rows):
            marked = Scorer(scorer.labels, marks, replace(scorer.protocol, shape=shape))
            fp[rows] = _fps_on(scores, marked, rows)
            rows = rows[~on_label[rows]]
            cause, near = classify(*nearest_labels(marked, iou_limits(scores.iou)[0], rows), scores.iou)
            label[rows] = np.where(cause == Cause.BOTH.value, -1, near)
            takes_its_place[rows] = cause <= Cause.LOCALISATION.value

    fp[unedited] = _copies(scores, marks, np.flatnonzero(unedited & ~shaped))[unedited]

    found = take_or(status, label, Status.IGNORED.value)
    outcome = np.where((found == Status.FN.value) | (fp >= 0), Outcome.STILL_WRONG, Outcome.FIXED)
    outcome[on_label & (found == Status.IGNORED.value)] = Outcome.LABEL_GONE
    outcome[~scorer.covered_images[marks.image]] = Outcome.NOT_COVERED
    error = _errors(label, on_label, takes_its_place)
    np.maximum.at(outcome, error, outcome.copy())
    np.maximum.at(fp, error, fp.copy())
    return Outcomes(outcome[error], error, Examples(label, fp[error]), on_label)


def _own_labels(scores: Scores, marks: Predictions, shaped: Bools, labels: Labels, status: Ints) -> Ints:
    """The label that each mark is a copy of, or -1. Of equal labels it is an FN, else one that counts."""
    rows = np.flatnonzero(np.isin(labels.image, marks.image))
    mark, label, _ = _BOXES.pairs(marks, np.arange(len(marks)), labels, rows, SAME_LABEL)
    label = rows[label]
    same = marks.cls[mark] == labels.cls[label]
    if (both := same & shaped[mark]).any():
        overlap = Scorer(labels, marks, scores.scorer.protocol).overlap
        same[both] = overlap.between(marks, mark[both], labels, label[both]) >= 0.9
    mark, label = mark[same], label[same]
    order = np.lexsort((status[label] != Status.IGNORED.value, status[label] == Status.FN.value))
    own = np.full(len(marks), -1)
    own[mark[order]] = label[order]
    return own


def _fps_on(scores: Scores, marked: Scorer, rows: Ints) -> Ints:
    """For some of the marks: the run's FP, of any class, that overlaps each most, or -1."""
    predictions, marks, fps = scores.scorer.predictions, marked.predictions, scores.false_positives
    fps, found = fps[np.isin(predictions.image[fps], marks.image[rows])], np.full(len(rows), -1)
    for overlap, least in ((marked.overlap, SAME_BOX), (_BOXES, COPY)):
        fp, mark, iou = overlap.pairs(predictions, fps, marks, rows, least)
        order = np.argsort(iou, kind="stable")
        found[mark[order]] = fps[fp[order]]
    return found


def _copies(scores: Scores, marks: Predictions, rows: Ints) -> Ints:
    """For some marks on labels: the FP that repeats each exactly, and so may be what was marked. Else -1."""
    found, fps = np.full(len(marks), -1), scores.false_positives
    fp, mark, _ = _BOXES.pairs(scores.scorer.predictions, fps, marks, rows, SAME_LABEL, same_class=True)
    found[rows[mark]] = fps[fp]
    return found


def _errors(label: Ints, on_label: Bools, takes_its_place: Bools) -> Ints:
    """The verdicts on a label are one error, with the first FP on it of the wrong class or a poor box."""
    error, leaders = np.arange(len(label)), dict[int, int]()
    for row in np.flatnonzero(on_label & (label >= 0)).tolist():
        error[row] = leaders.setdefault(int(label[row]), row)
    for row in np.flatnonzero(takes_its_place).tolist():
        error[row] = leaders.pop(int(label[row]), row)
    return error
