"""The suspects that were found, each with its reason and its fix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from reviewer.analysis.accepting import Acceptor, joined_shapes
from reviewer.analysis.edited import unedited
from reviewer.analysis.examples import Examples
from reviewer.analysis.misfit import SAME_OBJECT, misfit
from reviewer.analysis.suspects.features import overlap_of
from reviewer.analysis.suspects.log_odds import Kind
from reviewer.analysis.terms import terms
from reviewer.core.arrays import Bools, Floats, Ints, ranges
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import later, tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Boxes, Label, Labels, Predictions
from reviewer.metrics.overlap import Overlap, Pairs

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
    Kind.BADLY_PLACED: later("Move the label to the predicted {shape}"),
    Kind.SPURIOUS: later("Remove the label"),
    Kind.REPEATED: later("Remove the repeated label"),
}
_REASONS = {
    Kind.MISSING: later("The model sees {name} here, and there is no label."),
    Kind.WRONG_CLASS: later("Labelled {name}, but the model sees {other} here."),
    Kind.BADLY_PLACED: later(
        "The model draws this {name} differently: the two {shapes} have an {overlap} of {iou:.2f}."
    ),
    Kind.SPURIOUS: later("The model sees nothing here, though it seldom overlooks {name} at this size."),
    Kind.REPEATED: later("This {name} lies on another label of {other}, with an {overlap} of {iou:.2f}."),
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
    by_hand: bool = False
    """The label's box follows its shape, and the model gives only a box. So there are no `changes`."""

    @property
    def title(self) -> str:
        return tr(TITLES[self.kind])

    @property
    def changes(self) -> list[tuple[Label | None, Label | None]]:
        """The fix, for `Review.apply`."""
        return [] if self.by_hand else [(self.before, self.after)]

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
                **({"shape": shape_entry(self.after.shape)} if self.after and self.after.shape else {}),
                "reason": self.reason,
            },
        }


@dataclass(frozen=True, eq=False)
class Suspects:
    """Aligned columns by falling score. Index or iterate for one `Suspect` at a time."""

    labels: Labels
    classes: tuple[str, ...]
    shape: str
    """What labels and predictions were compared by."""
    quoted: Overlap
    """The measure of `iou` and of the reasons."""
    runs: tuple[Acceptor, ...]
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
    seen_run: Ints
    seen_row: Ints
    """Where that is: the run and the row of its predictions; or -1 and a row of `labels`."""
    iou: Floats
    """Of that and the label."""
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
        cls, label, seen = int(self.seen_cls[row]), int(self.label[row]), int(self.seen_row[row])
        name, box, after = self.classes[self.cls[row]], as_box(self.seen_xywh[row]), None
        words = {"name": name, "other": self.classes[cls], "iou": self.iou[row], **terms(self.shape)}
        reason, by_hand = [tr(_REASONS[kind], **words)], False
        if before is None:
            after = self.runs[self.seen_run[row]].added(seen, cls, box)
        elif kind == Kind.WRONG_CLASS:
            after = replace(before, cls=cls)
        elif kind == Kind.BADLY_PLACED:
            run = self.runs[self.seen_run[row]]
            after, by_hand = run.redrawn(label, seen, box), not run.can_redraw(np.array([label]))[0]
            if self.shape != "box":
                reason.append(misfit(self.shape, self.quoted, run.predictions, seen, self.labels, label))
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
            tr("Edit the shape by hand") if by_hand else tr(_SUGGESTIONS[kind], **words),
            " ".join(reason),
            before,
            after,
            self.classes[after.cls] if after else None,
            by_hand,
        )

    def take(self, rows: slice | Ints | Bools) -> "Suspects":
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)[5:]})

    def of_kinds(self, kinds: Sequence[Kind]) -> Bools:
        return np.isin(self.kind, kinds)

    def standing(self, labels: Labels) -> Bools:
        """The suspects that edits since have not touched, so that their fixes still apply to `labels`."""
        old = self.labels
        if labels is old or labels.images is not old.images:
            return np.full(len(self), labels is old)
        was, kept = unedited(old, labels, self.label)
        gone = np.ones(len(old), bool)
        gone[was[kept]] = False
        standing = ~np.append(gone, False)[self.label]
        for table, edited in (old, gone), (labels, ~kept):
            standing[self._lying_on(table, np.flatnonzero(edited))[0]] = False
        return standing

    def examples(self, labels: Labels, predictions: Predictions) -> Examples:
        """Each suspect's row in a later table of labels or, for a missing one, the nearest prediction. Both
        are -1 where there is no such box."""
        drawn, missing = np.flatnonzero(self.label >= 0), np.flatnonzero(self.label < 0)
        label, prediction = np.full(len(self), -1), np.full(len(self), -1)
        label[drawn] = labels.rows(self.labels.ids[self.label[drawn]])
        images = np.unique(self.image[missing])
        rows = ranges(predictions.starts[images], np.diff(predictions.starts)[images])
        suspect, near, iou = self.take(missing)._lying_on(predictions, rows)
        order = np.argsort(iou * predictions.score[rows[near]], kind="stable")
        prediction[missing[suspect[order]]] = rows[near[order]]
        return Examples(label, prediction)

    def pictured(self, labels: Labels, predictions: Predictions) -> tuple["Suspects", Examples]:
        """Those whose fixes still apply and that have a box in these tables, and those boxes."""
        standing = self.take(self.standing(labels))
        examples = standing.examples(labels, predictions)
        boxed = (examples.label >= 0) | (examples.prediction >= 0)
        return standing.take(boxed), examples.take(boxed)

    def target(self, row: int) -> tuple[int, str, Box, Shape | None]:
        """The image, kind key, box and label's shape that a dismissal is kept under."""
        shapes, label = self.labels.shapes, int(self.label[row])
        shape = shapes.record(label) if shapes and label >= 0 and self.shape != "box" else None
        return int(self.image[row]), Kind(self.kind[row]).key, as_box(self.xywh[row]), shape

    def without(self, dismissed: Callable[[int, str, Box, Shape | None], bool]) -> "Suspects":
        """Those whose `target` is not `dismissed`, as by `Review.is_dismissed`."""
        return self.take(np.array([not dismissed(*self.target(row)) for row in range(len(self))], bool))

    def _lying_on(self, table: Boxes, rows: Ints) -> Pairs:
        """The pairs of a suspect and one of some rising rows, where that is the object which was seen."""
        order = np.argsort(self.image, kind="stable")
        order = order[np.isin(self.image[order], table.image[rows])]
        near = self.take(order)
        columns = near.image, near.seen_cls, near.seen_xywh, near.seen_run, near.seen_row
        seen = seen_table(self.labels, self.runs, self.shape, *columns)
        pairs = overlap_of(self.labels, self.shape).pairs(seen, slice(None), table, rows, SAME_OBJECT)
        return pairs._replace(prediction=order[pairs.prediction])


def seen_table(
    labels: Labels,
    runs: Sequence[Acceptor],
    shape: str,
    image: Ints,
    cls: Ints,
    xywh: Floats,
    run: Ints,
    row: Ints,
) -> Boxes:
    """Seen objects as a table that an `Overlap` can read, from the columns that `Suspects` describes."""
    shapes = joined_shapes(shape, [labels, *(each.predictions for each in runs)], run + 1, row)
    return Boxes(labels.images, labels.classes, np.arange(len(image)), image, cls, xywh, shapes=shapes)


def shape_entry(shape: Shape | None) -> dict[str, Any] | None:
    """For JSON: those of a shape's fields that it has."""
    if shape is None:
        return None
    return {key: value for key, value in vars(shape).items() if value != getattr(Shape, key)}
