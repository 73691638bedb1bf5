"""The thresholds to deploy, and what to expect of them on images that did not choose them."""

from typing import NamedTuple

import numpy as np

from reviewer.analysis.advisor import FEW_LABELS, Advice, Goal, Point, best_point, point_of
from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.curves import Sweep
from reviewer.metrics.match import Status

FOLDS = 5


class Expected(NamedTuple):
    """Each fold of the images counted at the thresholds that the other folds choose, summed."""

    one_threshold: Point
    by_class: Point

    def remark(self, goal: Goal) -> str:
        """Only an F-score puts the two in order: under another goal, one may be the nearer to its bound."""
        worse = goal.kind == "f_beta" and (self.by_class.f_beta or 0) < (self.one_threshold.f_beta or 0)
        return tr("One threshold does better than one for each class.") if worse else ""


def own_thresholds(advice: Advice) -> dict[int, float]:
    """Of the classes with enough labels to choose one."""
    points = () if advice.scores.scorer.protocol.class_blind else enumerate(advice.classes)
    return {cls: p.conf for cls, p in points if p.conf is not None and p.labels >= FEW_LABELS}


def to_deploy(advice: Advice) -> ClassThresholds:
    if advice.overall.conf is None:
        raise InputError(tr("No threshold finds anything, so there is none to deploy."))
    names, overall = advice.scores.scorer.classes, advice.overall.conf
    own = {names[cls]: conf for cls, conf in own_thresholds(advice).items() if conf != overall}
    return ClassThresholds(overall, own)


def folds_of(advice: Advice) -> Ints:
    """Each image's fold. The scored images are dealt out in turn."""
    return (np.cumsum(advice.scores.scorer.covered_images) - 1) % FOLDS


def expected(advice: Advice) -> Expected | None:
    """None where there are too few images, or a fold's threshold would find nothing."""
    scores, goal = advice.scores, advice.goal
    scorer, status, folds = scores.scorer, scores.match.prediction_status, folds_of(advice).astype(np.int8)
    if scores.images < FOLDS:
        return None
    rows = scorer.ranking.order[::-1]
    rows = rows.compress(status.take(rows) != Status.IGNORED.value)
    score, true = scorer.predictions.score.take(rows), status.take(rows) == Status.TP.value
    cls, fold = scorer.prediction_cls.take(rows), folds.take(scorer.predictions.image.take(rows))
    label_cls, label_fold = scorer.label_cls[scorer.counted], folds[scorer.labels.image[scorer.counted]]
    pooled = np.argsort(score)
    of_class = {own: np.flatnonzero(cls == own) for own in own_thresholds(advice)}
    counts = np.zeros((2, 2), np.int64)
    for held in range(FOLDS):
        labels = np.bincount(label_cls[label_fold != held], minlength=len(scorer.classes))
        images = int(np.count_nonzero(scorer.covered_images & (folds != held)))

        def chosen(rising: Ints, labels: int, held: int = held, images: int = images) -> float | None:
            rising = rising.compress(fold.take(rising) != held)
            kept: Floats = score.take(rising)
            sweep = Sweep.of(kept.compress(true.take(rising)), kept, labels)
            return best_point(sweep, kept, goal, images).conf

        if (overall := chosen(pooled, int(labels.sum()))) is None:
            return None
        limits = np.full(len(scorer.classes), overall)
        for own, rising in of_class.items():
            limits[own] = overall if (conf := chosen(rising, int(labels[own]))) is None else conf
        tested = np.flatnonzero(fold == held)
        for way, limit in enumerate((np.full_like(limits, overall), limits)):
            kept = tested.compress(score.take(tested) >= limit.take(cls.take(tested)))
            counts[way] += np.bincount(true.take(kept), minlength=2)
    total = advice.overall.labels
    return Expected(*(point_of(None, total, tp, fp, goal, scores.images) for fp, tp in counts.tolist()))
