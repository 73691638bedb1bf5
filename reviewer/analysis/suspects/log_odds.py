"""The log odds that a label is wrong or missing, given the predictions around it.

For each kind of mistake, they are a prior plus a log likelihood ratio: how often such a prediction is
right, against how often the run errs in this way. Both are fitted to the run and labels at hand, so a
disagreement that is common for this run counts for little.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from reviewer.analysis.misfit import SAME_OBJECT
from reviewer.analysis.suspects.features import (
    NEIGHBOUR,
    PairedRun,
    centred_size,
    largest,
    overlap_of,
    unjudged,
)
from reviewer.analysis.suspects.regression import Feature, log_odds, regressed
from reviewer.core.arrays import Bools, Floats, Ints, concatenated
from reviewer.core.geometry import to_corners
from reviewer.core.tables import Labels


class Kind(IntEnum):
    MISSING = 0
    WRONG_CLASS = 1
    BADLY_PLACED = 2
    SPURIOUS = 3
    REPEATED = 4

    @property
    def key(self) -> str:
        """Its name in the JSON and in stored dismissals."""
        return self.name.lower()


PRIOR = {Kind.MISSING: -3.6, Kind.WRONG_CLASS: -2.3, Kind.BADLY_PLACED: -2.9, Kind.SPURIOUS: -6.1}
"""The log odds of each mistake before any evidence. Labels are seldom drawn around nothing."""
WELL_PLACED = 0.7
"""At this IoU with its prediction, a label is as close as two people would draw it."""
MISPLACED_SPREAD = 0.3
"""The standard deviation of a badly placed label's edges, as a share of the box's side."""
ODD_SHAPE = 3
"""A size and aspect count against a new class only where their log density is this much lower there."""
FEW_SHAPES = 10
"""A class's mean size and aspect are smoothed towards all labels', with the weight of this many."""
SPREADS = ((0.7, 0.5), (1.6, 0.5))
"""The run's edge errors are a mixture: each part's multiple of the fitted spread, and its share."""


class Candidates(NamedTuple):
    """Possible mistakes, as aligned columns. `cls` and `xywh` are what the object seems to be."""

    kind: Ints
    log_odds: Floats
    image: Ints
    label: Ints
    """The row of the doubted label, or -1."""
    cls: Ints
    xywh: Floats
    confidence: Floats
    """The prediction's score; NaN where there is none."""
    run: Ints
    """The number of the run that saw the object, or -1 where it is a label."""
    row: Ints
    """In that run's predictions, or in the labels."""

    def take(self, rows: Ints | Bools) -> "Candidates":
        return Candidates._make(column[rows] for column in self)


def candidates(run: PairedRun, covered: Bools) -> tuple[Candidates, Floats]:
    """One run's candidates; and per label row, the log odds of the prediction that agrees, or −∞."""
    real = log_odds(run.features, run.cls, run.agrees, ~run.paired & ~run.in_crowd)
    confirmed = np.full(len(run.labels), -np.inf)
    confirmed[run.label[run.agrees]] = real[run.agrees]
    parts = [_missing(run, real), _wrong_class(run), _badly_placed(run, real), _spurious(run, covered)]
    return concatenated(parts), confirmed


def repeated(labels: Labels, confirmed: Floats, class_blind: bool, shape: str) -> Candidates:
    """Labels that lie on another. The odds fall where predictions have `confirmed` both."""
    overlap = overlap_of(labels, shape)
    judged = np.flatnonzero(~unjudged(labels, overlap))
    one, other, iou = overlap.pairs(labels, judged, labels, judged, WELL_PLACED)
    one, other = judged[one], judged[other]
    same = labels.cls[one] == labels.cls[other]
    weaker = np.where(
        same | (confirmed[one] == confirmed[other]), one > other, confirmed[one] < confirmed[other]
    )
    rows = np.flatnonzero(weaker)
    one, other, iou, same = one[rows], other[rows], iou[rows], same[rows]
    low, high = np.sort([labels.cls[one], labels.cls[other]], axis=0).astype(np.int64)
    _, pairing, times = np.unique(low * len(labels.classes) + high, return_inverse=True, return_counts=True)
    odds = 25 * (iou - 0.84)
    odds -= np.where(same, 0, 3 + 2 * np.log(times[pairing]))  # classes that often coincide are deliberate
    odds -= 3 * ((np.minimum(confirmed[one], confirmed[other]) > 0) & (iou < 0.97) & (not class_blind))
    return _from_labels(labels, Kind.REPEATED, one, odds, other)


def _from_labels(labels: Labels, kind: Kind, rows: Ints, odds: Floats, seen: Ints) -> Candidates:
    count, where = len(rows), (labels.image[rows], rows, labels.cls[seen], labels.xywh[seen])
    return Candidates(np.full(count, kind), odds, *where, np.full(count, np.nan), np.full(count, -1), seen)


def _from_predictions(run: PairedRun, kind: Kind, rows: Ints, evidence: Floats, cls: Ints) -> Candidates:
    predictions = run.predictions
    confidence = predictions.score[rows] if predictions.scored else np.full(len(rows), np.nan)
    where = predictions.image[rows], run.label[rows], cls, predictions.xywh[rows]
    return Candidates(np.full(len(rows), kind), PRIOR[kind] + evidence, *where, confidence, 0 * rows, rows)


def _missing(run: PairedRun, real: Floats) -> Candidates:
    """Predictions paired with no label. `real` is the log odds that each shows an object.

    Classes without any label are left out: the dataset does not label them.
    """
    labels, predictions = run.labels, run.predictions
    labelled = np.bincount(run.label_cls, minlength=run.class_count) > 0
    rows = np.flatnonzero(~run.paired & ~run.in_crowd & labelled[run.cls])
    label_count = np.diff(labels.starts)
    rarity = math.log((np.sum(label_count == 1) + 1) / (np.sum(label_count == 0) + 1))  # of empty images
    evidence = real[rows] + min(max(rarity, 0), 2) * (label_count[predictions.image[rows]] == 0)
    cls = predictions.cls[rows] if run.class_count > 1 else _usual_class(run)[predictions.cls[rows]]
    return _from_predictions(run, Kind.MISSING, rows, evidence, cls)


def _usual_class(run: PairedRun) -> Ints:
    """For a class-blind search: per predicted class, the label class that it is most often paired with."""
    count, predicted = len(run.labels.classes), run.predictions.cls[run.agrees].astype(np.int64)
    cells, times = np.unique(predicted * count + run.labels.cls[run.label[run.agrees]], return_counts=True)
    usual = np.full(len(run.predictions.classes), np.bincount(run.labels.cls).argmax())
    cells = cells[np.argsort(times, kind="stable")]
    usual[cells // count] = cells % count
    return usual


def _wrong_class(run: PairedRun) -> Candidates:
    """Labels paired with a prediction of another class."""
    differs = run.paired & ~run.same_class
    rows = np.flatnonzero(differs)
    label, predicted = run.label[rows], run.cls[rows].astype(np.int64)
    labelled, count = run.label_cls[label], run.class_count
    evidence = log_odds(run.features, run.cls, run.agrees, differs)[rows] if len(rows) else np.zeros(0)

    # Less where the run makes this confusion more often than an even spread over the classes would.
    _, confusion, times = np.unique(predicted * count + labelled, return_inverse=True, return_counts=True)
    evidence -= np.log(times[confusion] * (count - 1) / (np.bincount(predicted)[predicted] + count - 2))

    # Less where another prediction agrees with the label, and where the two boxes differ.
    prediction, near, iou = run.pairs
    agreeing = run.weight[prediction] * (run.pair_same_class & (iou >= SAME_OBJECT))
    evidence -= np.log1p(100 * largest(near, agreeing, len(run.labels))[label] / run.weight[rows])
    evidence += 4 * (run.iou[rows] - 0.8)

    # Less where the image has a second label of the class, by how unlikely that is by chance.
    labels = run.labels
    cells = len(np.unique(labels.image.astype(np.int64) * count + run.label_cls))
    by_chance = cells / (count * np.count_nonzero(np.diff(labels.starts)))
    evidence += math.log(by_chance) * (run.labels_of(labels.image[label], labelled)[1] > 1)
    misfit = _shape_fit(run, label, labelled) - _shape_fit(run, label, predicted)
    evidence -= np.maximum(misfit - ODD_SHAPE, 0)
    present = np.bincount(run.label_cls, minlength=count)[predicted] > 0
    return _from_predictions(run, Kind.WRONG_CLASS, rows, evidence, predicted).take(present)


def _shape_fit(run: PairedRun, label: Ints, cls: Ints) -> Floats:
    """The log density of these labels' size and aspect among the labels of a class."""
    boxes, count = run.labels.xywh, run.class_count
    aspect = np.log1p(boxes[:, 2]) - np.log1p(boxes[:, 3])
    members, fit = np.bincount(run.label_cls, minlength=count) + FEW_SHAPES, np.zeros(len(label))
    for feature in (centred_size(boxes), aspect - aspect.mean()):
        mean = np.bincount(run.label_cls, feature, count) / members
        squares = np.bincount(run.label_cls, (feature - mean[run.label_cls]) ** 2, count)
        spread = np.sqrt((squares + FEW_SHAPES * (feature.var() + 0.01)) / members)
        fit += _student_t((feature[label] - mean[cls])[:, None], spread[cls, None], 5)
    return fit


def _badly_placed(run: PairedRun, real: Floats) -> Candidates:
    """Labels that are further from their prediction than the run's own error explains."""
    paired = np.flatnonzero(run.same_class)
    features = [(column[paired], 0.0) for column, _ in run.features]
    loose = np.flatnonzero(run.iou[paired] < WELL_PLACED)
    rows, label = paired[loose], run.label[paired[loose]]
    evidence = (_edge_evidence if run.shape == "box" else _overlap_evidence)(run, paired, features, loose)
    evidence -= 0.5 * np.logaddexp(0, -real[rows])
    closest = largest(run.pairs.label, run.pairs.iou * run.pair_same_class, len(run.labels))
    evidence -= 5 * np.maximum(closest[label] - run.iou[rows], 0)  # a weaker prediction fits the label
    return _from_predictions(run, Kind.BADLY_PLACED, rows, evidence, run.labels.cls[label])


def _edge_evidence(run: PairedRun, paired: Ints, features: list[Feature], loose: Ints) -> Floats:
    """The log likelihood ratio that the `loose` of the `paired` labels are misplaced, by their edges."""
    cls, drawn, found = run.cls[paired], run.labels.xywh[run.label[paired]], run.predictions.xywh[paired]

    # (pairs, 4): how far each edge is off, as a share of the side, less the run's bias; and its spread.
    offset = (to_corners(drawn) - to_corners(found)) / np.tile(0.5 * (drawn + found)[:, 2:], 2)
    offset -= regressed(features, cls, offset.clip(-MISPLACED_SPREAD, MISPLACED_SPREAD), run.agrees[paired])
    typical = math.log(0.04)
    spread = regressed(features, cls, np.log(np.abs(offset) + 0.005) - typical, np.ones(len(paired), bool))

    offset, spread = offset[loose], np.exp(spread[loose] + typical)
    by_model = [_student_t(offset, spread * times, 1.5) + math.log(share) for times, share in SPREADS]
    evidence: Floats = _student_t(offset, MISPLACED_SPREAD, 30) - np.logaddexp.reduce(by_model)
    return evidence


def _overlap_evidence(run: PairedRun, paired: Ints, features: list[Feature], loose: Ints) -> Floats:
    """The same for other shapes, from their overlap alone. A misplaced one may have any overlap.

    The run's own shortfall from a full overlap is taken to be about log-normal, given the features.
    """
    shortfall, typical, agrees = np.log(1.02 - run.iou[paired]), math.log(0.2), run.agrees[paired]
    excess = (shortfall - typical)[:, None]
    excess -= regressed(features, run.cls[paired], excess, agrees)
    spread = math.sqrt((np.sum(excess[agrees] ** 2) + FEW_SHAPES * 0.25) / (agrees.sum() + FEW_SHAPES))
    evidence: Floats = shortfall[loose] - _student_t(np.maximum(excess[loose], 0), spread, 10)
    return evidence


def _student_t(offset: Floats, scale: Floats | float, degrees: float) -> Floats:
    """The log density of each row under Student's t, whose heavy tails allow one edge to be far off."""
    constant = math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2) - 0.5 * math.log(degrees * math.pi)
    each = constant - np.log(scale) - (degrees + 1) / 2 * np.log1p((offset / scale) ** 2 / degrees)
    total: Floats = each.sum(axis=1)
    return total


def _spurious(run: PairedRun, covered: Bools) -> Candidates:
    """Labels that no prediction comes near, by how seldom that happens. Ignored ones aside."""
    labels = run.labels
    noticed = largest(run.pairs.label, run.pairs.iou, len(labels)) >= NEIGHBOUR
    noticed[run.label[run.paired]] = True
    plain = ~run.unjudged & ~labels.difficult & covered[labels.image]
    rows = np.flatnonzero(plain & ~noticed)
    features = [
        (centred_size(labels.xywh), 0.5),
        (run.relative_recall(labels.image, np.arange(len(labels))), 1.0),
    ]
    odds = log_odds(features, run.label_cls, plain & noticed, plain & ~noticed)
    return _from_labels(labels, Kind.SPURIOUS, rows, PRIOR[Kind.SPURIOUS] + odds[rows], rows)
