"""The examples on show, in order, each with the other box on the same object."""

import copy
from typing import TYPE_CHECKING

import numpy as np

from reviewer.analysis.causes import Cause, causes, unfound_twins
from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import Explanation, explain
from reviewer.core.arrays import Bools, Floats, Ints, take_or
from reviewer.core.i18n import later, tr
from reviewer.gui.state.chosen import Chosen
from reviewer.gui.state.scene import Pick
from reviewer.gui.state.session import ExampleQuery
from reviewer.gui.state.view import View
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

if TYPE_CHECKING:
    from reviewer.gui.state.suspect_queue import Lineup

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
    """Any thread may make and read one. Where the query is for suspects, they are `lineup`, in its order."""

    subjects: Examples
    """The one box that each tile is about: for a TP, its label. Another run's suspect may have none."""
    objects: Examples
    """The same, with the other box on its object: a TP's prediction, and an FP's FN or the reverse."""
    pairs: Examples
    """The subject with whatever explains its status."""
    keys: Ints
    """Identify the subjects through edits: by a label's id, or a prediction's image and place in it."""

    def __init__(self, view: View, query: ExampleQuery, sort: str, lineup: "Lineup | None" = None) -> None:
        self.view, self.query, self.sort, self.lineup, scores = view, query, sort, lineup, view.scores
        if lineup is not None:
            self.subjects = self.objects = self.pairs = lineup.suspects.examples(
                view.labels, view.predictions
            )
            self.keys = lineup.keys
            return
        subjects = _subjects(scores, query.find(view))
        objects = _whole_objects(scores, subjects)
        fps = np.isin(objects.prediction, subjects.prediction) & (objects.prediction >= 0)
        shown = ~(fps & (subjects.label >= 0))  # An FN goes without a tile where its FP has one.
        subjects, objects = subjects.take(shown), objects.take(shown)
        pairs, images = _with_partners(scores, objects), subjects.images(scores).astype(np.int64)
        order = np.lexsort((images, _sort_key(scores, subjects, pairs, sort)))
        self.subjects, self.objects, self.pairs = (each.take(order) for each in (subjects, objects, pairs))
        self.keys = _keys(view, self.subjects)

    def __len__(self) -> int:
        return len(self.subjects)

    @property
    def title(self) -> str:
        """The query's, with the class in focus if every tile is about it."""
        view, title = self.view, self.query.title
        if view.cls is not None and self.lineup is not None:
            return tr("{name}: {finding}", name=view.scores.scorer.classes[view.cls], finding=title)
        if view.cls is None or (name := view.scores.scorer.classes[view.cls]) in title:
            return title
        involved = take_or(view.labels.cls, self.pairs.label, -1) == view.cls
        involved |= take_or(view.predictions.cls, self.pairs.prediction, -1) == view.cls
        return tr("{name}: {finding}", name=name, finding=title) if involved.all() else title

    def explain(self, index: int) -> Explanation:
        subjects = self.subjects
        return explain(self.view.scores, label=subjects.label[index], prediction=subjects.prediction[index])

    def chosen(self, tiles: Bools, in_sight: bool) -> Chosen:
        objects = self.objects.take(tiles)
        if self.lineup is None:
            return Chosen(self.view, objects, in_sight=in_sight)
        boxed = objects.take((objects.label >= 0) | (objects.prediction >= 0))
        return Chosen(self.view, boxed, self.lineup.suspects.take(tiles), self.lineup.dismissed, in_sight)

    def showing(self, image: int, picks: tuple[Pick, ...]) -> Bools:
        """The tiles of some boxes of one image."""
        labels, first = self.view.labels, self.view.predictions.in_image(image).start
        rows = labels.rows(np.array([pick.key for pick in picks if pick.is_label], np.int64))
        theirs = [first + pick.key for pick in picks if not pick.is_label]
        return np.isin(self.objects.label, rows[rows >= 0]) | np.isin(self.objects.prediction, theirs)

    def returned(self, before: "Listing") -> Bools:
        """The tiles that were not there before. Of suspects, others may have come by the new ranking."""
        new = ~np.isin(self.keys, before.keys)
        return new if before.lineup is None else new & np.isin(self.keys, before.lineup.pins)

    def narrowed(self, decided: Bools, seen: int) -> "Listing":
        """Without the tiles of some suspects. `seen` tiles are on screen or above it."""
        assert self.lineup is not None
        rest = copy.copy(self)
        rest.lineup = self.lineup.without(decided, seen)
        rest.subjects = rest.objects = rest.pairs = self.subjects.take(~decided)
        rest.keys = rest.lineup.keys
        return rest


def _keys(view: View, subjects: Examples) -> Ints:
    images = subjects.images(view.scores).astype(np.int64)
    of_predictions = images << 32 | (subjects.prediction - view.predictions.starts[images])
    return np.where(subjects.label >= 0, -1 - take_or(view.labels.ids, subjects.label, 0), of_predictions)


def _whole_objects(scores: Scores, subjects: Examples) -> Examples:
    """An FP is on one object with the FN that it would find, were its class or its place right."""
    found, labels = causes(scores), scores.scorer.labels
    prediction_of = np.where(scores.label_status == Status.TP.value, scores.match.label_prediction, -1)
    stray = found.errors.prediction[
        (found.fp_class >= 0) & np.isin(found.cause, (Cause.BACKGROUND, Cause.BOTH))
    ]
    stray = np.sort(stray) if scores.shape != "box" else stray[:0]
    twin, order = (
        unfound_twins(scores, stray),
        np.argsort(scores.scorer.predictions.score[stray], kind="stable"),
    )
    far_off = order[take_or(scores.label_status, twin[order], -1) == Status.FN.value]
    prediction_of[twin[far_off]] = stray[far_off]
    near = found.errors.take((found.fp_class >= 0) & (found.fn_class >= 0))
    prediction_of[near.label] = near.prediction
    label_of = np.full(len(scores.scorer.predictions), -1)
    label_of[prediction_of[prediction_of >= 0]] = np.arange(len(labels))[prediction_of >= 0]
    return _joined(subjects, label_of, prediction_of)


def _joined(examples: Examples, label_of: Ints, prediction_of: Ints) -> Examples:
    """With the rows that they lack taken from a column of the predictions, and one of the labels."""
    label, prediction = examples.label, examples.prediction
    return Examples(
        np.where(label >= 0, label, take_or(label_of, prediction, -1)),
        np.where(prediction >= 0, prediction, take_or(prediction_of, label, -1)),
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
    return _joined(subjects, label_of, prediction_of)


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
