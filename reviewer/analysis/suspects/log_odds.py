"""The log odds that a label is wrong, given the predictions around it.

For each kind of mistake, they are a prior plus a log likelihood ratio: how often such a prediction is
right, against how often the run errs in this way. Both are fitted to the run and labels at hand, so a
disagreement that is common for this run counts for little.
"""

import math

import numpy as np

from reviewer.analysis.suspects.candidates import Candidates, Kind, from_labels, from_predictions
from reviewer.analysis.suspects.features import NEIGHBOUR, SAME_BOX, PairedRun, centred_size, largest
from reviewer.analysis.suspects.missing import missing
from reviewer.analysis.suspects.regression import Feature, log_odds, regressed
from reviewer.core.arrays import Bools, Floats, Ints, concatenated
from reviewer.core.geometry import to_corners

PRIOR = {Kind.WRONG_CLASS: -1.7, Kind.BADLY_PLACED: -2.9, Kind.SPURIOUS: -6.1}
"""The log odds of each mistake before any evidence. Labels are seldom drawn around nothing."""
MISPLACED_SHARE = 0.02
"""Where this share of a class's labels touch an unlabelled neighbour, that is as likely as a poor label."""
MISPLACED_SPREAD = 0.3
"""The standard deviation of a badly placed label's edges, as a share of the box's side."""
FAINT = {Kind.WRONG_CLASS: 0.02, Kind.BADLY_PLACED: 0.15}
"""A prediction with this share of the best score halves the odds, and a fainter one cuts them further."""
ODD_SHAPE = 3
"""A size and aspect count against a new class only where their log density is this much lower there."""
FEW_SHAPES = 10
"""A class's mean size and aspect are smoothed towards all labels', with the weight of this many."""
SPREADS = ((0.7, 0.5), (1.6, 0.5))
"""The run's edge errors are a mixture: each part's multiple of the fitted spread, and its share."""


def candidates(run: PairedRun) -> tuple[Candidates, Floats]:
    """One run's candidates; and per label row, the log odds of the prediction that agrees, or −∞."""
    unlabelled, real, share = missing(run)
    confirmed = np.full(len(run.labels), -np.inf)
    confirmed[run.label[run.agrees]] = real[run.agrees]
    features = run.features(run.label)
    parts = [
        unlabelled,
        _wrong_class(run, features),
        _badly_placed(run, features, share),
        _spurious(run)
    ]
    return concatenated(parts), confirmed


def _wrong_class(run: PairedRun, features: list[Feature]) -> Candidates:
    """Labels paired with a prediction of another class."""
    differs = run.paired & ~run.same_class
    rows = np.flatnonzero(differs)
    label, predicted = run.label[rows], run.cls[rows].astype(np.int64)
    labelled, count = run.label_cls[label], run.class_count
    evidence = log_odds(features, run.cls, run.agrees, run.agrees | differs)[rows]

    # Less where the run makes this confusion more often than an even spread over the classes would.
    _, confusion, times = np.unique(predicted * count + labelled, return_inverse=True, return_counts=True)
    evidence -= np.log(times[confusion] * (count - 1) / (np.bincount(predicted)[predicted] + count - 2))

    # Less where another prediction fits the label, or this one is faint, fits badly or spans labels.
    weight = run.weight[rows]
    evidence -= np.log1p(100 * run.support[label] / weight) + np.log1p(FAINT[Kind.WRONG_CLASS] / weight)
    evidence += 2.5 * (run.iou[rows] - 0.8) - 1.5 * run.nesting(run.label)[1][rows]

    evidence -= _class_in_image(run, label)
    misfit = _shape_fit(run, label, labelled) - _shape_fit(run, label, predicted)
    evidence -= np.maximum(misfit - ODD_SHAPE, 0)
    present = np.bincount(run.label_cls, minlength=count)[predicted] > 0
    odds = PRIOR[Kind.WRONG_CLASS] + evidence
    return from_predictions(run, Kind.WRONG_CLASS, rows, odds, predicted).take(present)


def _class_in_image(run: PairedRun, label: Ints) -> Floats:
    """The evidence for these labels' classes from the rest of their images, against a class picked by chance.

    That is a second label of the class, and the best prediction of it.
    """
    labels, seen_in = run.labels, run.group(run.predictions.image, run.cls)
    groups = np.append(run.group(labels.image, run.label_cls), seen_in)
    cells, cell = np.unique(groups, return_inverse=True)
    members = np.bincount(cell[: len(labels)], minlength=len(cells))
    best = np.log1p(100 * largest(cell[len(labels) :], run.weight, len(cells)))
    possible = run.class_count * np.count_nonzero(np.diff(labels.starts))
    second = math.log(possible / np.count_nonzero(members)) * (members[cell[label]] > 1)
    evidence: Floats = second + 0.4 * (best[cell[label]] - best.sum() / max(possible, len(cells)))
    return evidence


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


def _badly_placed(run: PairedRun, features: list[Feature], unlabelled: Floats) -> Candidates:
    """Labels that are further from their prediction than the run's own error explains."""
    labels, paired = run.labels, np.flatnonzero(run.same_class)
    features = [(column[paired], 0.0) for column, _ in features]
    loose = np.flatnonzero(run.iou[paired] < SAME_BOX)
    rows, label = paired[loose], run.label[paired[loose]]
    evidence = (_edge_evidence if run.shape == "box" else _overlap_evidence)(run, paired, features, loose)
    evidence -= np.log1p(FAINT[Kind.BADLY_PLACED] / run.weight[rows])
    closest = largest(run.pairs.label, run.pairs.iou * run.pair_same_class, len(labels))
    evidence -= 5 * np.maximum(closest[label] - run.iou[rows], 0)  # a weaker prediction fits the label
    sticks_out = _margins(labels.xywh, labels.images.frames[labels.image]).min(axis=1) < -0.01
    evidence -= sticks_out[label] * math.log(sticks_out.mean() + 0.01)  # as far as that is unusual here

    # However ill the two fit, the prediction may be of an unlabelled neighbour that hides the label's object.
    prediction, near, iou = run.pairs
    touching = largest(
        prediction, iou * run.pair_same_class * (near != run.label[prediction]), len(run.label)
    )
    cls, count = run.cls[paired], run.class_count
    crowding = np.bincount(cls, touching[paired] >= NEIGHBOUR, count) / (
        np.bincount(cls, None, count) + FEW_SHAPES
    )
    neighbour = np.log(crowding * unlabelled / MISPLACED_SHARE + 1e-9)[run.cls[rows]]
    odds = -np.logaddexp(-PRIOR[Kind.BADLY_PLACED] - evidence, neighbour)
    return from_predictions(run, Kind.BADLY_PLACED, rows, odds, labels.cls[label])


def _edge_evidence(run: PairedRun, paired: Ints, features: list[Feature], loose: Ints) -> Floats:
    """The log likelihood ratio that the `loose` of the `paired` labels are misplaced, by their edges."""
    cls, drawn, found = run.cls[paired], run.labels.xywh[run.label[paired]], run.predictions.xywh[paired]

    # (pairs, 4): how far each edge is off, as a share of the side, less the run's bias; and its spread.
    offset = (to_corners(drawn) - to_corners(found)) / np.tile(0.5 * (drawn + found)[:, 2:], 2)
    offset -= regressed(features, cls, offset.clip(-MISPLACED_SPREAD, MISPLACED_SPREAD), run.agrees[paired])
    typical = math.log(0.04)
    spread = regressed(features, cls, np.log(np.abs(offset) + 0.005) - typical, np.ones(len(paired), bool))

    offset, spread = offset[loose], np.exp(spread[loose] + typical)
    by_model = [_student_t(offset, spread * times, 2) + math.log(share) for times, share in SPREADS]

    # A label may be shifted whole, resized about its centre, or off at each edge. (loose, 2) for x and y:
    shift, growth = ((offset[:, 2:] + sign * offset[:, :2]) / math.sqrt(2) for sign in (1, -1))
    steady = 1.4 * np.hypot(spread[:, :2], spread[:, 2:]) + 0.01
    margins = _margins(drawn[loose], run.labels.images.frames[run.predictions.image[paired[loose]]])
    clipped = np.minimum(margins[:, :2], margins[:, 2:]) <= 0.003
    by_labeller = [
        _student_t(shift, MISPLACED_SPREAD, 30) + _student_t(growth, np.hypot(steady, 0.1 * clipped), 4),
        _student_t(growth, MISPLACED_SPREAD, 30) + _student_t(shift, steady, 4) - 1,
        _student_t(offset, MISPLACED_SPREAD, 30) - 1,
    ]
    ratio: Floats = np.logaddexp.reduce(by_labeller) - np.logaddexp.reduce(by_model)
    return 1.3 * ratio - 0.7  # The run's errors have lighter tails than were allowed for.


def _margins(boxes: Floats, frames: Floats) -> Floats:
    """(boxes, 4) from each edge to the photo's, as a share of the photo; NaN where its size is unknown."""
    corners = to_corners(boxes) / np.tile(np.where(frames > 0, frames, np.nan), 2)
    return np.hstack([corners[:, :2], 1 - corners[:, 2:]])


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


def _spurious(run: PairedRun) -> Candidates:
    """Labels that no prediction comes near, by how seldom that happens. Ignored ones aside."""
    labels = run.labels
    noticed = largest(run.pairs.label, run.pairs.iou, len(labels)) >= NEIGHBOUR
    noticed[run.label[run.paired]] = True
    plain = run.shown & ~labels.difficult
    rows = np.flatnonzero(plain & ~noticed)
    features = [
        (centred_size(labels.xywh), 0.5),
        (run.relative_recall(labels.image, np.arange(len(labels))), 1.0),
    ]
    odds = log_odds(features, run.label_cls, noticed, plain)[rows]
    # A model overlooks easy objects too, so no label counts as much surer to be seen than the average one.
    average = math.log((np.sum(plain & noticed) + 1) / (len(rows) + 1))
    return from_labels(
        labels, Kind.SPURIOUS, rows, PRIOR[Kind.SPURIOUS] + np.minimum(odds, average + 1), rows
    )
