"""The evidence against each label, as log odds.

Every kind is weighed alike. Had a label been spoiled, the scene would look as it does now; so how
much commoner are scenes like this one with the label right, than scenes where the run errs in this way?
Both rates are learnt from the run itself. Where it often errs so, a disagreement means little.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from reviewer.analysis.calibration import expected, log_odds
from reviewer.analysis.suspects.features import NEIGHBOUR, SAME_OBJECT, Witnesses, centred_size, largest
from reviewer.core.arrays import Bools, Floats, Ints, concatenated
from reviewer.core.geometry import to_corners
from reviewer.core.tables import Labels
from reviewer.metrics.overlap import overlap_for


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
"""At this IoU with its witness, a label is as close as two people would draw it."""
SLIP = 0.3
"""How far an edge of a badly placed label strays, as a share of the box's side."""
ODD_SHAPE = 3
"""A shape counts against another class only where it is this much rarer there, in log odds."""
FEW_SHAPES = 10
"""A class's usual shape starts as that of all labels, with the weight of this many."""
SPREADS = ((0.7, 0.5), (1.6, 0.5))
"""A model is sharp on some objects and vague on others: multiples of its usual error, and their shares."""


class Findings(NamedTuple):
    """Aligned columns. `cls` and `xywh` are what the evidence says that the object is."""

    kind: Ints
    log_odds: Floats
    image: Ints
    label: Ints
    """The row of the doubted label, or -1."""
    cls: Ints
    xywh: Floats
    confidence: Floats
    """The witness's score; NaN where there is none."""

    def take(self, rows: Ints | Bools) -> "Findings":
        return Findings._make(column[rows] for column in self)


def testimony(seen: Witnesses, covered: Bools) -> tuple[Findings, Floats]:
    """All that one run doubts, and per label row, the log odds that the run confirms it."""
    real = log_odds(seen.features, seen.cls, seen.agrees, ~seen.paired & ~seen.in_crowd)
    confirmed = np.full(len(seen.labels), -np.inf)
    confirmed[seen.label[seen.agrees]] = real[seen.agrees]
    parts = [_missing(seen, real), _wrong_class(seen), _badly_placed(seen, real), _spurious(seen, covered)]
    return concatenated(parts), confirmed


def repeated(labels: Labels, confirmed: Floats, class_blind: bool) -> Findings:
    """Labels that lie on another. It needs no run, though one that sees two objects there clears them."""
    one, other, iou = overlap_for(labels).pairs(labels, slice(None), labels, slice(None), WELL_PLACED)
    same = labels.cls[one] == labels.cls[other]
    weaker = np.where(
        same | (confirmed[one] == confirmed[other]), one > other, confirmed[one] < confirmed[other]
    )
    rows = np.flatnonzero(weaker & ~labels.crowd[one] & ~labels.crowd[other])
    one, other, iou, same = one[rows], other[rows], iou[rows], same[rows]
    low, high = np.sort([labels.cls[one], labels.cls[other]], axis=0).astype(np.int64)
    _, pairing, habit = np.unique(low * len(labels.classes) + high, return_inverse=True, return_counts=True)
    odds = 25 * (iou - 0.84)
    odds -= np.where(same, 0, 3 + 2 * np.log(habit[pairing]))  # two classes that often coincide are meant to
    odds -= 3 * ((np.minimum(confirmed[one], confirmed[other]) > 0) & (iou < 0.97) & (not class_blind))
    kind, nothing = np.full(len(one), Kind.REPEATED), np.full(len(one), np.nan)
    return Findings(kind, odds, labels.image[one], one, labels.cls[other], labels.xywh[other], nothing)


def _said(seen: Witnesses, kind: Kind, rows: Ints, evidence: Floats, cls: Ints) -> Findings:
    predictions = seen.predictions
    confidence = predictions.score[rows] if predictions.scored else np.full(len(rows), np.nan)
    where = predictions.image[rows], seen.label[rows], cls, predictions.xywh[rows]
    return Findings(np.full(len(rows), kind), PRIOR[kind] + evidence, *where, confidence)


def _missing(seen: Witnesses, real: Floats) -> Findings:
    """A class that has no labels at all is one that the dataset does not label."""
    labels, predictions = seen.labels, seen.predictions
    labelled = np.bincount(seen.label_cls, minlength=seen.class_count) > 0
    rows = np.flatnonzero(~seen.paired & ~seen.in_crowd & labelled[seen.cls])
    held = np.diff(labels.starts)
    rarity = math.log((np.sum(held == 1) + 1) / (np.sum(held == 0) + 1))  # of an image without labels
    evidence = real[rows] + min(max(rarity, 0), 2) * (held[predictions.image[rows]] == 0)
    cls = predictions.cls[rows] if seen.class_count > 1 else _usual_class(seen)[predictions.cls[rows]]
    return _said(seen, Kind.MISSING, rows, evidence, cls)


def _usual_class(seen: Witnesses) -> Ints:
    """Where classes are ignored: the labels' class that each of the run's most often lands on."""
    count, predicted = len(seen.labels.classes), seen.predictions.cls[seen.agrees].astype(np.int64)
    cells, times = np.unique(predicted * count + seen.labels.cls[seen.label[seen.agrees]], return_counts=True)
    usual = np.full(len(seen.predictions.classes), np.bincount(seen.labels.cls).argmax())
    cells = cells[np.argsort(times, kind="stable")]
    usual[cells // count] = cells % count
    return usual


def _wrong_class(seen: Witnesses) -> Findings:
    differs = seen.paired & ~seen.same_class
    rows = np.flatnonzero(differs)
    label, said = seen.label[rows], seen.cls[rows].astype(np.int64)
    given, count = seen.label_cls[label], seen.class_count
    evidence = log_odds(seen.features, seen.cls, seen.agrees, differs)[rows] if len(rows) else np.zeros(0)

    # How much likelier than any other class the run is to take this one for what it says.
    _, confusion, times = np.unique(said * count + given, return_inverse=True, return_counts=True)
    evidence -= np.log(times[confusion] * (count - 1) / (np.bincount(said)[said] + count - 2))

    prediction, near, iou = seen.pairs
    backing = seen.weight[prediction] * (seen.pair_agrees & (iou >= SAME_OBJECT))
    evidence -= np.log1p(100 * largest(near, backing, len(seen.labels))[label] / seen.weight[rows])
    evidence += 4 * (seen.iou[rows] - 0.8)

    # A second label of the class in the image backs the first, as far as chance would not put one there.
    labels = seen.labels
    cells = len(np.unique(labels.image.astype(np.int64) * count + seen.label_cls))
    by_chance = cells / (count * np.count_nonzero(np.diff(labels.starts)))
    evidence += math.log(by_chance) * (seen.labels_of(labels.image[label], given)[1] > 1)
    evidence -= np.maximum(_shape_fit(seen, label, given) - _shape_fit(seen, label, said) - ODD_SHAPE, 0)
    present = np.bincount(seen.label_cls, minlength=count)[said] > 0
    return _said(seen, Kind.WRONG_CLASS, rows, evidence, said).take(present)


def _shape_fit(seen: Witnesses, label: Ints, cls: Ints) -> Floats:
    """The log density of these labels' size and aspect among the labels of a class."""
    boxes, count = seen.labels.xywh, seen.class_count
    aspect = np.log1p(boxes[:, 2]) - np.log1p(boxes[:, 3])
    members, fit = np.bincount(seen.label_cls, minlength=count) + FEW_SHAPES, np.zeros(len(label))
    for trait in (centred_size(boxes), aspect - aspect.mean()):
        mean = np.bincount(seen.label_cls, trait, count) / members
        squares = np.bincount(seen.label_cls, (trait - mean[seen.label_cls]) ** 2, count)
        spread = np.sqrt((squares + FEW_SHAPES * (trait.var() + 0.01)) / members)
        fit += _student((trait[label] - mean[cls])[:, None], spread[cls, None], 5)
    return fit


def _badly_placed(seen: Witnesses, real: Floats) -> Findings:
    paired = np.flatnonzero(seen.same_class)
    label, cls = seen.label[paired], seen.cls[paired]
    drawn, found = seen.labels.xywh[label], seen.predictions.xywh[paired]
    features = [(column[paired], 0.0) for column, _ in seen.features]

    # (pairs, 4): how far each edge is off, as a share of the side, less the run's habit; and its usual error.
    offset = (to_corners(drawn) - to_corners(found)) / np.tile(0.5 * (drawn + found)[:, 2:], 2)
    offset -= expected(features, cls, np.clip(offset, -SLIP, SLIP), seen.agrees[paired])
    typical = math.log(0.04)
    spread = expected(features, cls, np.log(np.abs(offset) + 0.005) - typical, np.ones(len(paired), bool))

    loose = np.flatnonzero(seen.iou[paired] < WELL_PLACED)
    rows, offset, spread = paired[loose], offset[loose], np.exp(spread[loose] + typical)
    by_model = [_student(offset, spread * times, 1.5) + math.log(share) for times, share in SPREADS]
    evidence = _student(offset, SLIP, 30) - np.logaddexp.reduce(by_model)
    evidence -= 0.5 * np.logaddexp(0, -real[rows])
    closest = largest(seen.pairs.label, seen.pairs.iou * seen.pair_agrees, len(seen.labels))
    evidence -= 5 * (closest[label[loose]] - seen.iou[rows])  # a weaker prediction sides with the label
    return _said(seen, Kind.BADLY_PLACED, rows, evidence, seen.labels.cls[label[loose]])


def _student(offset: Floats, scale: Floats | float, freedom: float) -> Floats:
    """The log density of each row under Student's t, whose heavy tails allow one edge to be far off."""
    constant = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - 0.5 * math.log(freedom * math.pi)
    each = constant - np.log(scale) - (freedom + 1) / 2 * np.log1p((offset / scale) ** 2 / freedom)
    total: Floats = each.sum(axis=1)
    return total


def _spurious(seen: Witnesses, covered: Bools) -> Findings:
    """Nobody expects a model to see a difficult label or a crowd."""
    labels = seen.labels
    noticed = largest(seen.pairs.label, seen.pairs.iou, len(labels)) >= NEIGHBOUR
    noticed[seen.label[seen.paired]] = True
    plain = ~labels.crowd & ~labels.difficult & covered[labels.image]
    rows = np.flatnonzero(plain & ~noticed)
    features = [(centred_size(labels.xywh), 0.5), (seen.form(labels.image, np.arange(len(labels))), 1.0)]
    odds = log_odds(features, seen.label_cls, plain & noticed, plain & ~noticed)
    kind, nothing = np.full(len(rows), Kind.SPURIOUS), np.full(len(rows), np.nan)
    where = labels.image[rows], rows, labels.cls[rows], labels.xywh[rows]
    return Findings(kind, PRIOR[Kind.SPURIOUS] + odds[rows], *where, nothing)
