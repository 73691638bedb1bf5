"""What the window shows: the operating point and the filter, resolved to a frozen snapshot."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.slices.filters import Subset, select
from reviewer.core.arrays import Bools, Ints
from reviewer.core.i18n import later
from reviewer.core.lazy import lazy
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.gui.platform.tasks import Work
from reviewer.metrics.confidence import Confidence
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review.review import Review

SHOWS = {
    "all": later("All images"),
    "errors": later("With errors"),
    "fp": later("With FP"),
    "fn": later("With FN"),
    "tp": later("With TP"),
    "clean": later("No errors"),
    "unreviewed": later("Not reviewed"),
    "reviewed": later("Reviewed"),
}
SHOWS_WITHOUT_RUN = {key: SHOWS[key] for key in ("all", "unreviewed", "reviewed")}
ORDERS = ("worst", "name", "fp", "fn", "labels", "reviewed", "split")


@dataclass(frozen=True)
class Setting:
    iou: float = 0.5
    conf: Confidence = 0.25
    beta: float = 1.0
    cls: int | None = None
    name: str = ""
    """Only images whose name holds this are scored and listed."""
    show: str = "all"
    """One of `SHOWS`. Like `only`, it narrows the list but not the scores."""
    only: tuple[int, ...] | None = None
    order: str = "worst"
    reverse: bool = False
    where: tuple[str, ...] = ()
    """Conditions such as "tag=night". Like `name`, they narrow the scores."""


@dataclass(frozen=True, eq=False)
class View:
    """Any thread may read it."""

    setting: Setting
    scores: Scores
    """Rows are those of `labels` and `predictions` here, which `subset` may have narrowed."""
    original: Scores | None
    """On the labels before any edit; None if there is none."""
    has_run: bool
    counts: Ints
    """(3, images): TP, FP and FN of the class in focus."""
    listed: Ints
    """The images that pass the filter, in browsing order."""
    subset: Subset
    """What passes the setting's `name` and `where`."""

    @property
    def cls(self) -> int | None:
        """The class in focus, as an index into `scores.scorer.classes`."""
        return None if self.scores.scorer.protocol.class_blind else self.setting.cls

    @property
    def class_name(self) -> str | None:
        return None if self.cls is None else self.scores.scorer.classes[self.cls]

    @property
    def labels(self) -> Labels:
        return self.scores.scorer.labels

    @property
    def predictions(self) -> Predictions:
        return self.scores.scorer.predictions

    @property
    def images(self) -> Images:
        return self.labels.images

    @lazy
    def used_classes(self) -> list[int]:
        """Those with labels or predictions, and the one in focus."""
        used = (self.scores.column("labels") + self.scores.column("predictions"))[:-1] > 0
        return [cls for cls, is_used in enumerate(used.tolist()) if is_used or cls == self.cls]

    @lazy
    def place(self) -> Ints:
        """Each image's place in `listed`, or -1."""
        place = np.full(len(self.images), -1)
        place[self.listed] = np.arange(len(self.listed))
        return place

    @lazy
    def browsed(self) -> Bools:
        """The images that pass the filter."""
        return self.place >= 0


def unfiltered(scores: Scores, whole: Scorer) -> Scores:
    """At the same operating point, the scores of the scorer that these may be a subset of."""
    return scores if scores.scorer is whole else Scores(whole, scores.iou, scores.conf)


def _listed(
    setting: Setting, scorer: Scorer, counts: Ints, allowed: Bools, reviewed: Bools, rank: Ints
) -> Ints:
    """The images that pass the filter, in browsing order. `rank` is each image's place by name."""
    tp, fp, fn = counts
    errors = fp + fn
    shown = {"errors": errors > 0, "fp": fp > 0, "fn": fn > 0, "tp": tp > 0, "clean": errors == 0}
    keep = allowed & {**shown, "unreviewed": ~reviewed, "reviewed": reviewed}.get(setting.show, True)
    if setting.cls is not None and not scorer.protocol.class_blind:
        holds = counts.sum(axis=0) > 0
        holds[scorer.labels.image[scorer.label_cls == setting.cls]] = True
        keep &= holds
    if setting.only is not None:
        keep &= np.isin(np.arange(len(keep)), setting.only)
    by = {"worst": errors, "fp": fp, "fn": fn, "labels": np.diff(scorer.labels.starts), "reviewed": reviewed}
    by["split"] = -np.arange(len(keep))  # Splits follow one another.
    key = rank - by.get(setting.order, 0) * np.int64(len(keep))
    listed = np.flatnonzero(keep)
    return listed[np.argsort(-key[listed] if setting.reverse else key[listed])]


class Viewer:
    """Turns a review and a setting into the work that makes their view. It holds no Qt object."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self._named: tuple[object, str, Bools] | None = None

    def work(self, setting: Setting, previous: View | None, keep_order: bool) -> Work[View]:
        review, images = self.review, self.review.images
        if not self._named or self._named[:2] != (images, setting.name):
            self._named = images, setting.name, images.named(setting.name)
        named, facets = self._named[2], review.gather_facets(setting.where)
        whole, unedited = review.scorer(), review.scorer(original=True) if review.edit_count else None
        has_run, reviewed = bool(review.runs), review.reviewed.copy()

        def compute(progress: object) -> View:
            subset = select(facets(), setting.where, named)
            scorer = whole.within(*subset)
            if previous and previous.scores.scorer is scorer and previous.scores.iou == setting.iou:
                scores = previous.scores.at(setting.conf, setting.beta)
            else:
                scores = Scores(scorer, setting.iou, setting.conf, setting.beta)
            original = Scores(unedited.within(*subset), setting.iou, setting.conf) if unedited else None
            # What the header, the list and the photo read is computed here, off the GUI thread.
            _ = scores.coco, scores.ap, scores.tp, scores.labels, original and original.coco
            _ = scores.match.label_prediction, scores.match.prediction_label
            _ = [split.column("map50") for split in scores.splits.values()]
            counts = scores.per_image(None if scorer.protocol.class_blind else setting.cls) * has_run
            if previous and keep_order and not (subset.images & ~previous.subset.images).any():
                listed = previous.listed[subset.images[previous.listed]]
            else:
                listed = _listed(setting, scorer, counts, subset.images, reviewed, images.ranks)
            view = View(setting, scores, original, has_run, counts, listed, subset)
            _ = view.browsed
            return view

        return compute
