"""What the decisions so far say about the suspects that are left.

For each kind, a logistic regression of accepted against kept corrects the log odds. Its priors leave them as
they are, so only decisions that were unexpected change much.
"""

import numpy as np

from reviewer.analysis.suspects.regression import log_odds, sigmoid
from reviewer.core.arrays import Bools, Floats, Ints

GROUP_PENALTY = 1.0
"""The precision of the prior on a class's offset in log odds."""
IMAGE_PENALTY = 1.0
"""The same for an image's."""
ODDS_SCALE = 0.15
"""The standard deviation of the prior on the weight of the first log odds, whose mean is 1."""
TRAIT_SCALE = 0.5
"""The same for the weight of each trait, whose mean is 0."""


def corrected(odds: Floats, traits: Floats, group: Ints, image: Ints, accepted: Bools, kept: Bools) -> Floats:
    """The log odds of suspects of one kind. `traits` is (traits, suspects), and `group` is their class."""
    decided = accepted | kept
    spread = traits.std(axis=1, keepdims=True) + 0.1
    scaled = TRAIT_SCALE * (traits - traits.mean(axis=1, keepdims=True)) / spread
    features = [(ODDS_SCALE * odds, 1 / ODDS_SCALE), *((column, 0.0) for column in scaled)]
    odds = log_odds(features, group, accepted, decided, GROUP_PENALTY)

    # What is still unexplained is put down to the image, by one Newton step.
    expected, count = sigmoid(odds[decided]), int(image.max()) + 1
    surprise = np.bincount(image[decided], accepted[decided] - expected, count)
    curvature = np.bincount(image[decided], np.maximum(expected * (1 - expected), 0.1), count)
    result: Floats = odds + (surprise / (curvature + IMAGE_PENALTY))[image]
    return result
