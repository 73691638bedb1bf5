"""Computing the figures. Each is a column with a value per class and, last, the overall one."""

from collections.abc import Callable

import numpy as np

from reviewer.core.arrays import Floats, Ints, ratio
from reviewer.metrics import curves
from reviewer.metrics.confidence import Limits, picked_for
from reviewer.metrics.glossary import COCO_TWELVE
from reviewer.metrics.match import Match
from reviewer.metrics.presence import Presence
from reviewer.metrics.scorer import Scorer

Columns = dict[str, Floats | Ints]
COCO_FIGURES = (*COCO_TWELVE, "ar50", "ar75")


def with_total(counts: Ints) -> Ints:
    """Append the sum over the last axis."""
    return np.concatenate([counts, counts.sum(axis=-1, keepdims=True)], axis=-1)


def with_mean(values: Floats, defined: bool = True) -> Floats:
    """Append the mean over the last axis, leaving out the classes that have no value."""
    known = ~np.isnan(values)
    mean = ratio(np.where(known, values, 0).sum(axis=-1, keepdims=True), known.sum(axis=-1, keepdims=True))
    column = np.concatenate([values, mean], axis=-1)
    return column if defined else np.full_like(column, np.nan)


def totals(scorer: Scorer) -> Columns:
    cls = scorer.label_cls
    if scorer.covered is not None:
        cls = cls[scorer.covered[scorer.labels.image]]
    return {
        "scored_labels": with_total(scorer.wanted[0]),
        "labels": with_total(np.bincount(cls, minlength=len(scorer.classes))),
        "predictions": with_total(np.diff(scorer.ranking.starts(len(scorer.classes)))),
    }


def coco(scorer: Scorer) -> Columns:
    """Each of `COCO_FIGURES`."""
    outcome = scorer.standard
    ap, recall = outcome.ap.mean(axis=1), outcome.recall.mean(axis=1)
    precisions = ap[0], *outcome.ap[0, [0, 5]], *ap[1:]
    rows = np.stack([*precisions, *outcome.top_k_recall, *recall, *outcome.recall[0, [0, 5]]])
    if scorer.labels.images.nominal.any():
        rows[[3, 4, 5, 9, 10, 11]] = np.nan
    return dict(zip(COCO_FIGURES, with_mean(rows, scorer.predictions.scored), strict=True))


def counts(match: Match, conf: Limits, beta: float) -> Columns:
    scorer, confident = match.scorer, match.reaching(conf)
    tp = with_total(match.count(confident & match.true))
    unmatched = scorer.ranking.confident(conf, len(scorer.classes))[1] - match.count(confident)
    cls = scorer.prediction_cls[match.excused]
    excused = cls[scorer.predictions.score[match.excused] >= picked_for(conf, cls)]
    fp = with_total(unmatched - np.bincount(excused, minlength=len(scorer.classes)))
    fn = with_total(scorer.wanted[0]) - tp
    ap = with_mean(match.ap, scorer.predictions.scored)
    judged = 1 if tp[-1] + fn[-1] else np.nan  # Photos with no label at all may be yet to be labelled.
    rates = {name: rate * judged for name, rate in curves.rates(tp, fp, fn, beta).items()}
    return {"ap": ap, "tp": tp, "fp": fp, "fn": fn, **rates}


def mean_iou(match: Match, conf: Limits) -> Columns:
    found = match.true & match.reaching(conf)
    sums = np.bincount(match.cls, match.pair_iou * found, len(match.scorer.classes))
    return {"mean_iou": ratio(np.append(sums, sums.sum()), with_total(match.count(found)))}


def image_level(presence: Presence, conf: Limits) -> Columns:
    found, false_alarms = map(with_total, presence.counts(conf))
    positives, negatives = with_total(presence.positives), with_total(presence.negatives)
    tn = negatives - false_alarms
    return {
        "tn": tn,
        "sensitivity": ratio(found, positives),
        "specificity": ratio(tn, negatives),
        "fpr": ratio(false_alarms, negatives),
        "accuracy": ratio(found + tn, positives + negatives),
        "error_rate": ratio(positives - found + false_alarms, positives + negatives),
    }


CURVE_FIGURES: dict[str, Callable[[curves.Sweep, int], float]] = {
    "break_even": lambda sweep, images: sweep.break_even,
    "froc_auc": lambda sweep, images: curves.froc(sweep, images).area,
    "box_auc": lambda sweep, images: curves.box_roc(sweep).area,
}
