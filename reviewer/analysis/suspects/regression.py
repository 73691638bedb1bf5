"""Logistic and linear ridge regression, with an intercept per class."""

from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints

SAMPLE = 60_000
"""More rows than this would not change a fit."""
PENALTY = 1.0
"""The L2 penalty that pulls each weight towards its prior, which decides the fit on small datasets."""
CLASS_PENALTY = 4.0
MOST_STEPS = 30
TOLERANCE = 0.05
"""A Newton step that gains less log likelihood than this is the last."""

Feature = tuple[Floats, float]
"""A column, and the prior mean of its weight."""


def logit(probability: Floats) -> Floats:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def log_odds(
    features: Sequence[Feature],
    cls: Ints,
    yes: Bools | Floats,
    known: Bools,
    class_penalty: float = CLASS_PENALTY,
) -> Floats:
    """Per row: the log odds of `yes`, a truth or a probability, from a regression on the `known` rows."""
    return _fit(features, cls, yes[:, None].astype(np.float64), known, True, class_penalty)[:, 0]


def regressed(features: Sequence[Feature], cls: Ints, values: Floats, known: Bools) -> Floats:
    """(rows, columns): `values` as predicted by a linear regression on the `known` rows."""
    return _fit(features, cls, values, known, False, CLASS_PENALTY)


def _fit(
    features: Sequence[Feature], cls: Ints, targets: Floats, used: Bools, logistic: bool, class_penalty: float
) -> Floats:
    """Ridge regression with an offset per class, for each column of `targets`."""
    rows = np.flatnonzero(used)
    rows = rows[:: len(rows) // SAMPLE + 1]
    design = np.stack([np.ones(len(rows)), *(column[rows] for column, _ in features)]).T
    prior, classes = np.array([0.0, *(weight for _, weight in features)]), int(cls.max(initial=0)) + 1
    fitted = np.empty(targets.shape[::-1])
    for result, target in zip(fitted, targets[rows].T, strict=True):
        weights, offsets = _solve(design, cls[rows], classes, target, prior, logistic, class_penalty)
        result[:] = weights[0] + offsets[cls]
        for (column, _), weight in zip(features, weights[1:], strict=True):
            result += weight * column
    return fitted.T


def _solve(
    design: Floats,
    cls: Ints,
    classes: int,
    target: Floats,
    prior: Floats,
    logistic: bool,
    class_penalty: float,
) -> tuple[Floats, Floats]:
    """The weights and the class offsets, by Newton's method.

    The offsets' block of the Hessian is diagonal, so they are eliminated and any number of classes is cheap.
    Sums over the rows use `einsum`: `@` hands them to BLAS, whose threads stall on a busy machine.
    """
    penalty = np.append(PENALTY / 4, np.full(len(prior) - 1, PENALTY))

    def loss(weights: Floats, offsets: Floats) -> float:
        fitted = np.einsum("rw,w->r", design, weights) + offsets[cls]
        misfit = np.logaddexp(0, fitted) - target * fitted if logistic else (fitted - target) ** 2 / 2
        return float(
            misfit.sum() + (penalty @ (weights - prior) ** 2 + class_penalty * offsets @ offsets) / 2
        )

    weights, offsets = np.zeros(len(prior)), np.zeros(classes)
    least = loss(weights, offsets)
    for _ in range(MOST_STEPS if logistic else 1):
        fitted = np.einsum("rw,w->r", design, weights) + offsets[cls]
        if logistic:
            fitted = sigmoid(fitted)
        curvature = fitted * (1 - fitted) if logistic else np.ones(len(target))
        weighted = design * curvature[:, None]
        cross = np.stack([np.bincount(cls, column, classes) for column in weighted.T])  # (weights, classes)
        diagonal = cross[0] + class_penalty
        class_step = (np.bincount(cls, target - fitted, classes) - class_penalty * offsets) / diagonal
        hessian = np.einsum("rv,rw->vw", design, weighted) + np.diag(penalty) - (cross / diagonal) @ cross.T
        gradient = np.einsum("rw,r->w", design, target - fitted)
        step = np.linalg.solve(hessian, gradient - penalty * (weights - prior) - cross @ class_step)
        shift = class_step - step @ cross / diagonal
        while (reached := loss(weights + step, offsets + shift)) > least + TOLERANCE:
            step, shift = step / 2, shift / 2
        weights, offsets, gain, least = weights + step, offsets + shift, least - reached, reached
        if gain < TOLERANCE:
            break
    return weights, offsets
