"""The suspects that were found, each with its reason and its fix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from reviewer.analysis.accepting import Acceptor, joined_shapes
from reviewer.analysis.edited import unedited
from reviewer.analysis.examples import Examples
from reviewer.analysis.misfit import SAME_OBJECT, misfit
from reviewer.analysis.suspects.candidates import Kind
from reviewer.analysis.suspects.features import SAME_BOX, overlap_of
from reviewer.analysis.suspects.learning import corrected
from reviewer.analysis.suspects.omissions import Unlabelled, widely_unlabelled
from reviewer.analysis.suspects.regression import logit, sigmoid
from reviewer.analysis.suspects.suspect import LOOKS_ALIKE, REASONS, SUGGESTIONS, Suspect
from reviewer.analysis.terms import terms
from reviewer.core.arrays import Bools, Floats, Ints, ranges
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Boxes, Labels, Predictions
from reviewer.metrics.overlap import Overlap, Pairs

LEAST_SCORE = 0.05
LIKELY = 0.5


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
    unlabelled: tuple[Unlabelled, ...]
    """The classes that are widely unlabelled. Taking rows leaves them as they are."""
    kind: Ints
    score: Floats
    """From 0 to 1. It ranks the suspects, and is only roughly a probability."""
    image: Ints
    label: Ints
    """The row in `labels`, or -1 for a missing label."""
    rival: Ints
    """The row of a label that may or may not show the object that was seen, which gives two fixes; or -1."""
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
        kind, rival, reason = Kind(self.kind[row]), int(self.rival[row]), self._reason(row)
        suspect = self._fixed(row, kind, int(self.label[row]), reason)
        if kind != Kind.MISSING:
            second = None if rival < 0 else self._fixed(row, Kind.MISSING, -1, reason)
        else:
            share = next((each.share for each in self.unlabelled if each.cls == self.cls[row]), None)
            suspect, same = replace(suspect, unlabelled_share=share), self.labels.cls[rival] == self.cls[row]
            instead = Kind.BADLY_PLACED if same else Kind.WRONG_CLASS
            second = None if rival < 0 else self._fixed(row, instead, rival, reason)
        return replace(suspect, alternatives=(second,)) if second and second.changes else suspect

    def _fixed(self, row: int, kind: Kind, label: int, reason: str) -> Suspect:
        """A row's object, taken as a mistake of this kind in this label row."""
        before = None if kind == Kind.MISSING else self.labels.record(label)
        cls, seen, image = int(self.seen_cls[row]), int(self.seen_row[row]), int(self.image[row])
        name, box = self.classes[before.cls if before else cls], as_box(self.seen_xywh[row])
        after, by_hand = None, False
        if before is None:
            after = self.runs[self.seen_run[row]].added(seen, cls, box)
        elif kind == Kind.WRONG_CLASS:
            after = replace(before, cls=cls)
        elif kind == Kind.BADLY_PLACED:
            run = self.runs[self.seen_run[row]]
            after, by_hand = run.redrawn(label, seen, box), not run.can_redraw(np.array([label]))[0]
        suggestion = tr(SUGGESTIONS[kind], name=name, other=self.classes[cls], **terms(self.shape))
        return Suspect(
            kind,
            float(self.score[row]),
            image,
            self.labels.images.public_names[image],
            before.box if before else box,
            name,
            tr("Edit the shape by hand") if by_hand else suggestion,
            reason,
            before,
            after,
            self.classes[after.cls] if after else None,
            by_hand,
        )

    def _reason(self, row: int) -> str:
        kind, run, runs = Kind(self.kind[row]), int(self.seen_run[row]), self.voters[row]
        names = {"name": self.classes[self.cls[row]], "other": self.classes[self.seen_cls[row]]}
        if kind == Kind.WRONG_CLASS and run < 0:
            return tr(LOOKS_ALIKE, **names)
        reason = [tr(REASONS[kind], **names, iou=self.iou[row], **terms(self.shape))]
        if kind == Kind.BADLY_PLACED and self.shape != "box":
            seen, label = int(self.seen_row[row]), int(self.label[row])
            reason.append(
                misfit(self.shape, self.quoted, self.runs[run].predictions, seen, self.labels, label)
            )
        if not math.isnan(self.confidence[row]):
            reason.append(tr("Its confidence is {value:.2f}.", value=self.confidence[row]))
        if runs > 1 and kind != Kind.REPEATED:
            reason.append(tr("Raised by {votes} of {runs} runs.", votes=self.votes[row], runs=runs))
        return " ".join(reason)

    def reranked(self, accepted: Bools, kept: Bools, least: float = LEAST_SCORE) -> "Suspects":
        """The undecided suspects, ranked by what is learnt from those that were accepted and kept.

        Give all the decisions so far, to the table that the search returned. A suspect stays if it scores
        `least` or more, before or after.
        """
        score = self.score.copy()
        for kind in np.unique(self.kind[accepted | kept]):
            rows = np.flatnonzero(self.kind == kind)
            classes = self.cls[rows].astype(np.int64) * len(self.classes) + self.seen_cls[rows]
            group = np.unique(classes, return_inverse=True)[1]
            columns = self._traits(rows), group, self.image[rows], accepted[rows], kept[rows]
            score[rows] = sigmoid(corrected(logit(score[rows]), *columns))
        listed = np.maximum(score, self.score) >= least
        return replace(self, score=score).left(accepted, kept | ~listed, 0)

    def left(self, accepted: Bools, kept: Bools, least: float = LEAST_SCORE) -> "Suspects":
        """The undecided suspects that score `least` or more, with the classes that are still unlabelled."""
        undecided, lacking = ~accepted & ~kept, self.kind == Kind.MISSING
        labelled = np.append(self.labels.cls, self.cls[accepted & lacking])
        likely = self.cls[undecided & lacking & (self.score >= LIKELY)]
        rows = np.flatnonzero(undecided & (self.score >= least))
        rows = rows[np.argsort(-self.score[rows], kind="stable")]
        return replace(self, unlabelled=widely_unlabelled(self.classes, labelled, likely)).take(rows)

    def _traits(self, rows: Ints) -> Floats:
        """(traits, rows) what a person's decisions may turn on, besides the class and the image."""
        boxes, frames = self.xywh[rows], self.labels.images.frames[self.image[rows]]
        at_edge = (boxes[:, :2] <= 0.01 * frames) | (boxes[:, :2] + boxes[:, 2:] >= 0.99 * frames)
        width, height = np.log1p(np.abs(boxes[:, 2:])).T
        confidence, labels = (
            np.nan_to_num(self.confidence[rows]),
            np.diff(self.labels.starts)[self.image[rows]],
        )
        return np.stack(
            [
                confidence,
                width + height,
                width - height,
                at_edge.any(axis=1),
                np.log1p(labels),
                self.iou[rows],
            ]
        )

    def take(self, rows: slice | Ints | Bools) -> "Suspects":
        return replace(self, **{name: getattr(self, name)[rows] for name in COLUMNS})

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
        order = np.flatnonzero(np.isin(self.image, table.image[rows]))
        order = order[np.argsort(self.image[order], kind="stable")]
        near = self.take(order)
        columns = near.image, near.seen_cls, near.seen_xywh, near.seen_run, near.seen_row
        seen = seen_table(self.labels, self.runs, self.shape, *columns)
        pairs = overlap_of(self.labels, self.shape).pairs(seen, slice(None), table, rows, SAME_OBJECT)
        alike = near.seen_cls[pairs.prediction] == table.cls[rows[pairs.label]]
        pairs = pairs.take(np.flatnonzero(alike | (pairs.iou >= SAME_BOX)))
        return pairs._replace(prediction=order[pairs.prediction])


COLUMNS = tuple(field.name for field in fields(Suspects)[6:])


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
