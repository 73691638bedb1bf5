"""The examples on show, in order, each with the other box on the same object."""

import numpy as np

from reviewer.analysis.causes import causes
from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import Explanation, explain
from reviewer.analysis.suspects import Suspects
from reviewer.core.arrays import Bools, Floats, take_or
from reviewer.core.i18n import later, tr
from reviewer.gui.state.session import ExampleQuery
from reviewer.gui.state.view import View
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

SORTS = {
    "confident": later("Most confident first"),
    "doubtful": later("Least confident first"),
    "large": later("Largest first"),
    "small": later("Smallest first"),
    "tight": later("Highest IoU first"),
    "loose": later("Lowest IoU first"),
    "image": later("By image"),
}


class Listing:
    """Any thread may make and read one. `suspects` are the query's, if it has any."""

    def __init__(self, view: View, query: ExampleQuery, sort: str, suspects: Suspects | None = None) -> None:
        self.view, self.query, self.sort, scores = view, query, sort, view.scores
        if suspects is None:
            examples = query.find(view)
        else:
            suspects, examples = suspects.pictured(view.labels, view.predictions)
        subjects = _subjects(scores, examples)
        pairs, images = _with_partners(scores, subjects), subjects.images(scores).astype(np.int64)
        order = np.lexsort((images, _sort_key(scores, subjects, pairs, sort)))
        self.subjects = subjects.take(order)
        """The one box that each tile is about. For a TP, that is its label."""
        self.pairs = pairs.take(order)
        """The same, with its partner if it has one."""
        self.suspects = None if suspects is None else suspects.take(order)
        of_labels = -1 - take_or(view.labels.ids, subjects.label, 0)
        of_predictions = images << 32 | (subjects.prediction - view.predictions.starts[images])
        self.keys = np.where(subjects.label >= 0, of_labels, of_predictions)[order]
        """Identify the subjects through edits: by a label's id, or a prediction's image and place in it."""

    def __len__(self) -> int:
        return len(self.subjects)

    @property
    def title(self) -> str:
        """The query's, with the class in focus if every tile is about it."""
        view, title = self.view, self.query.title
        if view.cls is None or (name := view.scores.scorer.classes[view.cls]) in title:
            return title
        involved = take_or(view.labels.cls, self.pairs.label, -1) == view.cls
        involved |= take_or(view.predictions.cls, self.pairs.prediction, -1) == view.cls
        return tr("{name}: {finding}", name=name, finding=title) if involved.all() else title

    def explain(self, index: int) -> Explanation:
        subjects = self.subjects
        return explain(self.view.scores, label=subjects.label[index], prediction=subjects.prediction[index])

    def judged(self, chosen: Bools) -> Examples:
        """The boxes that a verdict on these tiles is about: an FP and the FN on the same object share it."""
        subjects, found = self.subjects.take(chosen), causes(self.view.scores)
        twins = found.errors.take((found.fp_class >= 0) & (found.fn_class >= 0))
        shared = np.isin(twins.label, subjects.label) | np.isin(twins.prediction, subjects.prediction)
        labels = np.union1d(subjects.label, twins.label[shared])
        predictions = np.union1d(subjects.prediction, twins.prediction[shared])
        return Examples.joined(
            Examples.of_labels(labels[labels >= 0]), Examples.of_predictions(predictions[predictions >= 0])
        )


def _subjects(scores: Scores, examples: Examples) -> Examples:
    confident = examples.prediction >= 0
    confident[confident] = scores.reaches(examples.prediction[confident])
    status = take_or(scores.match.prediction_status, examples.prediction, -1)
    found = confident & (status == Status.TP.value)
    label = np.where(found, take_or(scores.match.prediction_label, examples.prediction, -1), examples.label)
    label[confident & ~found] = -1
    return Examples(label, np.where(label >= 0, -1, examples.prediction))


def _with_partners(scores: Scores, subjects: Examples) -> Examples:
    found, match = causes(scores), scores.match
    label_of, prediction_of = match.prediction_label.copy(), match.label_prediction.copy()
    fps, fns = found.errors.take(found.fp_class >= 0), found.errors.take(found.fn_class >= 0)
    label_of[fps.prediction], prediction_of[fns.label] = fps.label, fns.prediction
    return Examples(
        np.maximum(subjects.label, take_or(label_of, subjects.prediction, -1)),
        np.maximum(subjects.prediction, take_or(prediction_of, subjects.label, -1)),
    )


def _sort_key(scores: Scores, subjects: Examples, pairs: Examples, sort: str) -> Floats:
    """Rising; NaN, which sorts last, where a tile has no such figure."""
    labels, predictions = scores.scorer.labels, scores.scorer.predictions
    if sort == "image":
        return labels.images.ranks[subjects.either(labels.image, predictions.image)].astype(np.float64)
    if sort in ("confident", "doubtful"):
        key = take_or(predictions.score, pairs.prediction, np.nan)
    elif sort in ("large", "small"):
        of_label = take_or(labels.xywh, subjects.label, np.nan)
        of_prediction = take_or(predictions.xywh, subjects.prediction, np.nan)
        key = np.where(subjects.label[:, None] >= 0, of_label, of_prediction)[:, 2:].prod(axis=1)
    else:
        key = pairs.iou(scores)
    return -key if sort in ("confident", "large", "tight") else key
