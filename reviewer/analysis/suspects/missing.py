"""Objects that have no label.

A prediction with no label is the model's mistake or the labeller's. The odds of the second are the share of
its class that goes unlabelled, times the odds that such a prediction shows a real object. The labels alone
cannot tell the two apart, so that share comes from the predictions that the model is sure of.
"""

import math
from typing import NamedTuple

import numpy as np

from reviewer.analysis.suspects.candidates import Candidates, Kind, from_predictions
from reviewer.analysis.suspects.features import PairedRun
from reviewer.analysis.suspects.regression import log_odds, logit, sigmoid
from reviewer.core.arrays import Bools, Floats, Ints

SURE = 0.7
"""The share of the run's best score from which a prediction counts towards the unlabelled share."""
LEAST_SHARE = 0.027
"""Even in careful work, about this share of the objects has no label."""
FEW_OBJECTS = 20
"""A class's figures are smoothed towards the dataset's, with the weight of this many objects."""
MOST_RARITY = 3.5
"""The most that it adds to the log odds, to lie in an image with no labels where such images are rare."""


class Omissions(NamedTuple):
    candidates: Candidates
    real: Floats
    """Per prediction: the log odds that it shows a real object."""
    share: Floats
    """Per class: how many of its objects have no label."""


def missing(run: PairedRun) -> Omissions:
    """Classes without any label are left out: the dataset does not label them."""
    labels, predictions = run.labels, run.predictions
    labelled = np.bincount(run.label_cls, minlength=run.class_count) > 0
    disputed, own = ~run.agrees & ~run.in_crowd & labelled[run.cls], np.where(run.agrees, run.label, -1)

    # Taken at its word, a prediction is as real as its score says, unless another box explains it.
    explained = np.maximum.reduce([2 * run.outranked, *run.nesting(own)]).clip(max=1)
    confidence = np.minimum(run.weight, 0.95 if predictions.scored else SURE)
    claimed = 2 * logit(confidence) + 0.5 - 3 * explained
    free = disputed & ~run.paired
    sure = (run.agrees | free) & (confidence >= SURE) & (explained < 0.5)
    share = _unlabelled_share(run, sure, sigmoid(claimed))
    prior = np.log(share)[run.cls]

    # An unlabelled prediction counts as partly real, or the regression would learn the omissions.
    truth = np.where(free, sigmoid(prior + claimed), run.agrees)
    real = log_odds(run.features(own), run.cls, truth, run.agrees | disputed)

    rows, label_count = np.flatnonzero(disputed), np.diff(labels.starts)
    empty, single = (np.sum(label_count[run.covered] == count) + 1 for count in (0, 1))
    rarity = math.log(single / empty)
    odds = prior[rows] + 0.8 * real[rows] + 1  # The regression is a little too sure at both ends.
    odds += min(max(rarity, 0), MOST_RARITY) * (label_count[predictions.image[rows]] == 0)
    if (trust := 2 * run.agrees.sum() / max(run.shown.sum(), 1) + 1e-3) < 1:
        # A run that finds under half of the labels knows little, so its probabilities are scaled down.
        odds = math.log(trust) - np.logaddexp(-odds, math.log(1 - trust))
    cls, rival = predictions.cls[rows], run.rival[rows]
    if run.class_count == 1:  # Class-blind, so a rival's class is not in doubt.
        cls = np.where(rival < 0, _usual_class(run)[cls], labels.cls[rival])
    return Omissions(from_predictions(run, Kind.MISSING, rows, odds, cls), real, share)


def _unlabelled_share(run: PairedRun, sure: Bools, real: Floats) -> Floats:
    """Per class: the share of the real objects among the `sure` predictions that have no label.

    A run that overlooks many labels also invents many objects, so less of what it sees is taken as real.
    """

    def per_class(values: Floats | Bools) -> Floats:
        return np.bincount(run.cls, values, run.class_count).astype(np.float64)

    def smoothed(part: Floats, whole: Floats) -> Floats:
        usual = max(part.sum() / (whole.sum() + 1), 0)
        share: Floats = (part + FEW_OBJECTS * usual) / (whole + FEW_OBJECTS)
        return share

    drawn = np.bincount(run.label_cls, run.shown, run.class_count).astype(np.float64)
    overlooked = 1 - smoothed(per_class(run.agrees), drawn)
    objects = per_class(real * sure) * (1 - overlooked**1.6)
    return np.maximum(smoothed(objects - per_class(sure & run.agrees), objects), LEAST_SHARE)


def _usual_class(run: PairedRun) -> Ints:
    """For a class-blind search: per predicted class, the label class that it is most often paired with."""
    count, predicted = len(run.labels.classes), run.predictions.cls[run.agrees].astype(np.int64)
    cells, times = np.unique(predicted * count + run.labels.cls[run.label[run.agrees]], return_counts=True)
    usual = np.full(len(run.predictions.classes), np.bincount(run.labels.cls).argmax())
    cells = cells[np.argsort(times, kind="stable")]
    usual[cells // count] = cells % count
    return usual
