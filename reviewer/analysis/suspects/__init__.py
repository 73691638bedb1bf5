"""Labels that are probably wrong, best first, each with a reason and a fix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.suspects.features import SAME_OBJECT, PairedRun
from reviewer.analysis.suspects.log_odds import Candidates, Kind, candidates, repeated
from reviewer.analysis.suspects.regression import sigmoid
from reviewer.core.arrays import Bools, Floats, Ints, concatenated, ranges, run_heads
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box, clip_boxes
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Label, Labels, Predictions
from reviewer.metrics.overlap import box_iou, box_pairs

__all__ = ["TITLES", "Kind", "Suspect", "Suspects", "suspects"]

LEAST_SCORE = 0.05
NOT_RAISED = -5.0
"""The log odds that a run contributes to a candidate that it does not raise, on an image it covers."""

TITLES = {
    Kind.MISSING: later("Missing"),
    Kind.WRONG_CLASS: later("Wrong class"),
    Kind.BADLY_PLACED: later("Badly placed"),
    Kind.SPURIOUS: later("Spurious"),
    Kind.REPEATED: later("Repeated"),
}
_ACTIONS = dict(zip(Kind, ("add", "change_class", "move", "remove", "remove"), strict=True))
_SUGGESTIONS = {
    Kind.MISSING: later("Add a label: {name}"),
    Kind.WRONG_CLASS: later("Change the class to {other}"),
    Kind.BADLY_PLACED: later("Move the label to the predicted box"),
    Kind.SPURIOUS: later("Remove the label"),
    Kind.REPEATED: later("Remove the repeated label"),
}
_REASONS = {
    Kind.MISSING: later("The model sees {name} here, and there is no label."),
    Kind.WRONG_CLASS: later("Labelled {name}, but the model sees {other} here."),
    Kind.BADLY_PLACED: later(
        "The model draws this {name} differently: the two boxes have an IoU of {iou:.2f}."
    ),
    Kind.SPURIOUS: later("The model sees nothing here, though it seldom overlooks {name} at this size."),
    Kind.REPEATED: later("This {name} lies on another label of {other}, with an IoU of {iou:.2f}."),
}


@dataclass(frozen=True)
class Suspect:
    """One row of `Suspects`."""

    kind: Kind
    score: float
    image: int
    image_name: str
    box: Box
    """The suspect label's, or where the missing one would be."""
    class_name: str
    suggestion: str
    reason: str
    before: Label | None
    after: Label | None
    """What the label should be. An added one has the id -1."""
    after_class_name: str | None

    @property
    def title(self) -> str:
        return tr(TITLES[self.kind])

    @property
    def changes(self) -> list[tuple[Label | None, Label | None]]:
        """The fix, for `Review.apply`."""
        return [(self.before, self.after)]

    def as_dict(self) -> dict[str, Any]:
        """One entry of `reviewer suspects --json`."""
        return {
            "image": self.image_name,
            "kind": self.kind.key,
            "score": self.score,
            "box": list(self.box),
            "class": self.class_name,
            "suggestion": {
                "action": _ACTIONS[self.kind],
                "class": self.after_class_name,
                "box": list(self.after.box) if self.after else None,
                "reason": self.reason,
            },
        }


@dataclass(frozen=True, eq=False)
class Suspects:
    """Aligned columns by falling score. Index or iterate for one `Suspect` at a time."""

    labels: Labels
    classes: tuple[str, ...]
    kind: Ints
    score: Floats
    """From 0 to 1. It ranks the suspects, and is only roughly a probability."""
    image: Ints
    label: Ints
    """The row in `labels`, or -1 for a missing label."""
    cls: Ints
    xywh: Floats
    seen_cls: Ints
    seen_xywh: Floats
    """What the model sees there or, for a repeated label, the label that it lies on."""
    confidence: Floats
    """The score of the prediction that disagrees with the label; NaN where there is none."""
    votes: Ints
    """How many runs raise it."""
    voters: Ints
    """How many runs cover the image."""

    def __len__(self) -> int:
        return len(self.kind)

    def __iter__(self) -> Iterator[Suspect]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> Suspect:
        kind, image = Kind(self.kind[row]), int(self.image[row])
        before = None if kind == Kind.MISSING else self.labels.record(self.label[row])
        cls, box = int(self.seen_cls[row]), as_box(self.seen_xywh[row])
        after = None
        if before is None:
            after = Label(-1, image, cls, box, box[2] * box[3])
        elif kind == Kind.WRONG_CLASS:
            after = replace(before, cls=cls)
        elif kind == Kind.BADLY_PLACED:
            after = replace(before, box=box, area=box[2] * box[3])
        name, iou = self.classes[self.cls[row]], float(box_iou(self.xywh[row], self.seen_xywh[row]))
        words = {"name": name, "other": self.classes[cls], "iou": iou}
        reason = [tr(_REASONS[kind], **words)]
        if not math.isnan(self.confidence[row]):
            reason.append(tr("Its confidence is {value:.2f}.", value=self.confidence[row]))
        if (runs := self.voters[row]) > 1 and kind != Kind.REPEATED:
            reason.append(tr("Raised by {votes} of {runs} runs.", votes=self.votes[row], runs=runs))
        return Suspect(
            kind,
            float(self.score[row]),
            image,
            self.labels.images.public_names[image],
            as_box(self.xywh[row]),
            name,
            tr(_SUGGESTIONS[kind], **words),
            " ".join(reason),
            before,
            after,
            self.classes[after.cls] if after else None,
        )

    def take(self, rows: slice | Ints | Bools) -> "Suspects":
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)[2:]})

    def of_kinds(self, kinds: Sequence[Kind]) -> Bools:
        return np.isin(self.kind, kinds)

    def standing(self, labels: Labels) -> Bools:
        """The suspects that edits since have not touched, so that their fixes still apply to `labels`."""
        old = self.labels
        if labels is old or labels.images is not old.images:
            return np.full(len(self), labels is old)
        was = old.rows(labels.ids)
        kept = was >= 0
        if len(old):
            for before, now in zip((old.cls, *old.xywh.T), (labels.cls, *labels.xywh.T), strict=True):
                kept &= before[was] == now
        gone, new = np.ones(len(old), bool), np.flatnonzero(~kept)
        gone[was[kept]] = False
        image = np.append(old.image[gone], labels.image[new])
        boxes = np.vstack([old.xywh[gone], labels.xywh[new]])
        standing = ~np.append(gone, False)[self.label]
        standing[box_pairs(self.image, self.seen_xywh, image, boxes, SAME_OBJECT).prediction] = False
        return standing

    def examples(self, labels: Labels, predictions: Predictions) -> Examples:
        """Each suspect's row in a later table of labels or, for a missing one, the nearest prediction. Both
        are -1 where there is no such box."""
        drawn, missing = np.flatnonzero(self.label >= 0), np.flatnonzero(self.label < 0)
        label, prediction = np.full(len(self), -1), np.full(len(self), -1)
        label[drawn] = labels.rows(self.labels.ids[self.label[drawn]])
        image, images = self.image[missing], np.unique(self.image[missing])
        rows = ranges(predictions.starts[images], np.diff(predictions.starts)[images])
        boxes = predictions.xywh[rows]
        near, suspect, iou = box_pairs(predictions.image[rows], boxes, image, self.xywh[missing], SAME_OBJECT)
        order = np.argsort(iou * predictions.score[rows[near]], kind="stable")
        prediction[missing[suspect[order]]] = rows[near[order]]
        return Examples(label, prediction)

    def pictured(self, labels: Labels, predictions: Predictions) -> tuple["Suspects", Examples]:
        """Those whose fixes still apply and that have a box in these tables, and those boxes."""
        standing = self.take(self.standing(labels))
        examples = standing.examples(labels, predictions)
        boxed = (examples.label >= 0) | (examples.prediction >= 0)
        return standing.take(boxed), examples.take(boxed)

    def without(self, dismissed: Callable[[int, str, Box], bool]) -> "Suspects":
        """Those that are not `dismissed(image, kind key, box)`, as by `Review.is_dismissed`."""
        keys = [kind.key for kind in Kind]
        rows = zip(self.image.tolist(), self.kind.tolist(), self.xywh.tolist(), strict=True)
        return self.take(np.array([not dismissed(i, keys[kind], tuple(box)) for i, kind, box in rows], bool))


def suspects(
    labels: Labels,
    runs: Sequence[Predictions | Run] = (),
    *,
    class_blind: bool = False,
    least: float = LEAST_SCORE,
    progress: Progress = silent,
) -> Suspects:
    """The suspects that score `least` or more, at most one for each label. Thresholds play no part.

    Each run is calibrated on these labels. A `Run` counts only on the images that it covers, and with
    no run, only repeated labels are found.
    """
    parts, confirmed = [], np.full(len(labels), -np.inf)
    voters, classes = np.zeros(len(labels.images), np.int64), labels.classes
    for done, run in enumerate(runs):
        progress(done, len(runs))
        predictions, covered = (run.predictions, run.covered) if isinstance(run, Run) else (run, None)
        if len(predictions.images) != len(labels.images):
            raise InputError(tr("The labels and the predictions belong to different datasets."))
        classes = max(classes, predictions.classes, key=len)
        if covered is None:
            covered = np.ones(len(labels.images), bool)
        else:
            predictions = predictions.take(covered[predictions.image])
        if len(predictions) and len(labels):
            found, agreeing = candidates(PairedRun(labels, predictions, class_blind), covered)
            found = found.take(found.log_odds > NOT_RAISED)
            parts.append(_clipped(found, labels.images))
            np.maximum(confirmed, agreeing, out=confirmed)
            voters += covered

    found = repeated(labels, confirmed, class_blind)
    votes = np.zeros(len(found.kind), np.int64)
    if parts:
        pooled, raised = _pooled(parts, voters, len(classes))
        found, votes = concatenated([found, pooled]), np.append(votes, raised)
    rows = np.flatnonzero(sigmoid(found.log_odds) >= least)
    rows = rows[np.argsort(-found.log_odds[rows], kind="stable")]
    rows = rows[_first_of_each(found.take(rows))]
    kind, odds, image, label, seen_cls, seen_xywh, confidence = found.take(rows)
    cls, xywh, drawn = seen_cls.copy(), seen_xywh.copy(), label >= 0
    cls[drawn], xywh[drawn] = labels.cls[label[drawn]], labels.xywh[label[drawn]]
    columns = cls, xywh, seen_cls, seen_xywh, confidence, votes[rows], voters[image]
    return Suspects(labels, classes, kind, sigmoid(odds), image, label, *columns)


def _clipped(found: Candidates, images: Images) -> Candidates:
    """A suggested box stays within the photo, where its size is known."""
    spurious = found.kind == Kind.SPURIOUS
    boxes = np.where(spurious[:, None], found.xywh, clip_boxes(found.xywh, images.frames[found.image]))
    return found._replace(xywh=boxes).take((boxes[:, 2:] > 0).all(axis=1) | spurious)


def _pooled(parts: list[Candidates], voters: Ints, class_count: int) -> tuple[Candidates, Ints]:
    """Several runs' candidates merged, with their mean log odds; and how many runs raise each."""
    found = concatenated(parts)
    if len(parts) == 1:
        return found, np.ones(len(found.kind), np.int64)
    run = np.arange(len(parts)).repeat([len(part.kind) for part in parts])
    order = np.argsort(-found.log_odds, kind="stable")
    found, run = found.take(order), run[order]
    group = (found.label.astype(np.int64) * len(Kind) + found.kind) * class_count + found.cls
    unlabelled = np.flatnonzero(found.label < 0)
    image_class = found.image[unlabelled].astype(np.int64) * class_count + found.cls[unlabelled]
    group[unlabelled] = -1 - _first_on_same_object(image_class, found.xywh[unlabelled])
    _, best, group = np.unique(group, return_index=True, return_inverse=True)
    _, each = np.unique(group * len(parts) + run, return_index=True)  # each run's best in each group
    votes = np.bincount(group[each], minlength=len(best))
    above = np.bincount(group[each], found.log_odds[each] - NOT_RAISED, len(best))
    found = found.take(best)
    return found._replace(log_odds=NOT_RAISED + above / voters[found.image] + np.log(votes)), votes


def _first_on_same_object(group: Ints, boxes: Floats) -> Ints:
    """For each box, best first: the first row of its group on the same object, which may be its own."""
    pairs, first = box_pairs(group, boxes, group, boxes, SAME_OBJECT), np.arange(len(group))
    np.minimum.at(first, pairs.label, pairs.prediction)
    return first


def _first_of_each(ranked: Candidates) -> Bools:
    """Marks the first candidate of each label, and of each unlabelled object."""
    order = np.argsort(ranked.label, kind="stable")
    first = np.zeros(len(order), bool)
    first[order[run_heads(ranked.label[order])]] = True
    rows = np.flatnonzero(ranked.label < 0)
    first[rows] = _first_on_same_object(ranked.image[rows], ranked.xywh[rows]) == np.arange(len(rows))
    return first
