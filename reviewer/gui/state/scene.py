"""The boxes of one image, as the photo and the box list show them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import Explanation, explain
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.geometry import Box, as_box
from reviewer.core.lazy import lazy
from reviewer.core.shapes import Shape
from reviewer.gui.state.difference import Difference
from reviewer.gui.state.outlines import Outline, bounds_of, outlines_of
from reviewer.gui.state.view import View
from reviewer.metrics.match import Status
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.review import Review


class Pick(NamedTuple):
    """A box of the current image, in terms that survive edits and new results from a live model."""

    is_label: bool
    key: int
    """A label's id, or a prediction's place among those of its image."""


def pick_of(view: View, label: int, prediction: int) -> Pick:
    """For a row of the view's labels or, with -1, of its predictions. A TP is picked by its label."""
    if label < 0 and view.scores.prediction_status(np.array([prediction]))[0] == Status.TP:
        label = int(view.scores.match.prediction_label[prediction])
    if label >= 0:
        return Pick(True, int(view.labels.ids[label]))
    return Pick(
        False, int(prediction) - view.predictions.in_image(int(view.predictions.image[prediction])).start
    )


def target_of(view: View, label: int, prediction: int) -> tuple[int, int, Box, Shape | None]:
    """The image, class, box and shape that a verdict on an example is kept under."""
    table, row = (view.labels, label) if label >= 0 else (view.predictions, prediction)
    shape = table.shapes.record(row) if table.shapes and view.scores.shape != "box" else None
    return int(table.image[row]), int(table.cls[row]), as_box(table.xywh[row]), shape


@dataclass(frozen=True, eq=False)
class Scene:
    """An entry per label, which for a TP includes its prediction, and per other confident prediction.

    Errors come first, from left to right. `label` and `prediction` are rows of the view's tables, or -1.
    """

    view: View
    image: int
    label: Ints
    prediction: Ints
    status: Ints
    cls: Ints
    boxes: Floats
    """The prediction's where there is one."""
    scored: bool
    """Whether a run covers this image, so that statuses mean something."""

    @classmethod
    def of(cls, view: View, image: int, selected: "tuple[Pick, ...]" = ()) -> "Scene":
        """Boxes out of the class in focus, or under the threshold, are included only if `selected`."""
        scores, labels, predictions = view.scores, view.labels, view.predictions
        own, theirs = labels.in_image(image), predictions.in_image(image)
        label, loose = np.arange(own.start, own.stop), np.arange(theirs.start, theirs.stop)
        status, loose_status = scores.label_status[own], scores.prediction_status(theirs)
        found_by = np.where(status == Status.TP, scores.match.label_prediction[own], -1)
        keep = np.ones(len(label), bool)
        keep_loose = (loose_status != Status.TP) & (loose_status != Status.BELOW)
        if view.cls is not None:
            keep, keep_loose = labels.cls[own] == view.cls, keep_loose & (predictions.cls[theirs] == view.cls)
        if selected:
            keep |= np.isin(labels.ids[own], [pick.key for pick in selected if pick.is_label])
            chosen = np.isin(loose - theirs.start, [pick.key for pick in selected if not pick.is_label])
            keep_loose |= chosen & (loose_status != Status.TP)

        prediction = np.append(found_by[keep], loose[keep_loose])
        classes = np.append(labels.cls[own][keep], predictions.cls[theirs][keep_loose])
        status = np.append(status[keep], loose_status[keep_loose])
        boxes = np.zeros((len(status), 4))
        boxes[: keep.sum()] = labels.xywh[own][keep]
        boxes[prediction >= 0] = predictions.xywh[prediction[prediction >= 0]]
        label = np.append(label[keep], np.full(keep_loose.sum(), -1))
        order = np.lexsort((boxes[:, 0], np.array([1, 0, 0, 2, 2])[status]))
        covered = scores.scorer.covered
        scored = view.has_run and image >= 0 and (covered is None or bool(covered[image]))
        return cls(
            view, image, label[order], prediction[order], status[order], classes[order], boxes[order], scored
        )

    def __len__(self) -> int:
        return len(self.status)

    @property
    def shape(self) -> str:
        return self.view.scores.shape

    @lazy
    def outlines(self) -> list[Outline]:
        """Like `boxes`, the prediction's where there is one. There are none while boxes are compared."""
        if self.shape == "box":
            return []
        predicted = self.prediction >= 0
        of_labels = iter(outlines_of(self.view.labels, self.label[~predicted], self.shape))
        of_predictions = iter(outlines_of(self.view.predictions, self.prediction[predicted], self.shape))
        return [next(of_predictions if has_one else of_labels) for has_one in predicted.tolist()]

    @lazy
    def bounds(self) -> Floats:
        """(entries, 4) around what is drawn."""
        return bounds_of(self.boxes, self.outlines)

    def outlines_of(self, entries: Ints) -> list[Outline]:
        return [self.outlines[entry] for entry in entries.tolist()] if self.outlines else []

    def traced(self) -> "Scene":
        """With the outlines that painting will need, which outlast it. Any thread may call it."""
        _ = self.bounds
        if self.shape == "box":
            outlines_of(self.view.labels, self.label[self.label >= 0], None)
        return self

    def difference(self, entry: int) -> Difference:
        """Between an entry and its partner."""
        if entry not in self._differences:
            why = self.explain(entry)
            self._differences[entry] = Difference.of(self.view.scores.scorer, why.label, why.prediction)
        return self._differences[entry]

    @lazy
    def _differences(self) -> dict[int, Difference]:
        return {}

    @lazy
    def errors(self) -> Bools:
        wrong: Bools = ((self.status == Status.FP) | (self.status == Status.FN)) & self.scored
        return wrong

    @lazy
    def picks(self) -> list[Pick]:
        first, ids = self.view.predictions.in_image(self.image).start, self.view.labels.ids
        return [
            Pick(True, int(ids[label])) if label >= 0 else Pick(False, prediction - first)
            for label, prediction in zip(self.label.tolist(), self.prediction.tolist(), strict=True)
        ]

    def entries(self, picks: "tuple[Pick, ...]") -> list[int]:
        return [entry for entry, pick in enumerate(self.picks) if pick in picks] if picks else []

    def examples(self, entries: list[int]) -> Examples:
        return Examples(self.label[entries], self.prediction[entries])

    def class_name(self, entry: int) -> str:
        return max(self.view.labels.classes, self.view.predictions.classes, key=len)[int(self.cls[entry])]

    def score(self, entry: int) -> float | None:
        predictions, row = self.view.predictions, self.prediction[entry]
        return float(predictions.score[row]) if row >= 0 and predictions.scored else None

    def verdict(self, entry: int, review: Review) -> Verdict | None:
        target = target_of(self.view, self.label[entry], self.prediction[entry])
        return review.verdict_for(*target[:3], self.view.scores, shape=target[3])

    def tags(self, entry: int, review: Review) -> list[str]:
        target = target_of(self.view, self.label[entry], self.prediction[entry])
        return review.tags_for(*target[:3], self.view.scores, shape=target[3])

    def explain(self, entry: int) -> Explanation:
        if entry not in self._explanations:
            label, prediction = int(self.label[entry]), int(self.prediction[entry])
            subject = {"label": label} if label >= 0 else {"prediction": prediction}
            self._explanations[entry] = explain(self.view.scores, **subject)
        return self._explanations[entry]

    @lazy
    def _explanations(self) -> dict[int, Explanation]:
        return {}
