"""Small regressions that learn, from the run at hand, what its scores are worth."""

from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints

SAMPLE = 60_000
"""More rows than this would not change a fit."""
STIFFNESS = 1.0
"""How firmly a weight holds to its starting value, which is what small datasets go by."""
CLASS_STIFFNESS = 4.0
ROUNDS = 8

Feature = tuple[Floats, float]
"""A column, and the weight that it has until the data say otherwise."""


def logit(probability: Floats, least: float = 1e-4) -> Floats:
    clipped = np.clip(probability, least, 1 - least)
    return np.log(clipped / (1 - clipped))


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def log_odds(features: Sequence[Feature], cls: Ints, yes: Bools, no: Bools) -> Floats:
    """For every row, the log odds of being like the rows `yes` and not like the rows `no`."""
    return _fit(features, cls, yes[:, None].astype(np.float64), yes | no, logistic=True)[:, 0]


def expected(features: Sequence[Feature], cls: Ints, values: Floats, known: Bools) -> Floats:
    """For every row of `values` (rows, columns), what the `known` rows lead one to expect."""
    return _fit(features, cls, values, known, logistic=False)


def _fit(features: Sequence[Feature], cls: Ints, targets: Floats, used: Bools, logistic: bool) -> Floats:
    """Ridge regression with an offset per class, for each column of `targets`."""
    rows = np.flatnonzero(used)
    rows = rows[:: len(rows) // SAMPLE + 1]
    design = np.stack([np.ones(len(rows)), *(column[rows] for column, _ in features)], axis=1)
    start, classes = np.array([0.0, *(weight for _, weight in features)]), int(cls.max(initial=0)) + 1
    fitted = np.empty(targets.shape[::-1])
    for result, target in zip(fitted, targets[rows].T, strict=True):
        weights, offsets = _solve(design, cls[rows], classes, target, start, logistic)
        result[:] = weights[0] + offsets[cls]
        for (column, _), weight in zip(features, weights[1:], strict=True):
            result += weight * column
    return fitted.T


def _solve(
    design: Floats, cls: Ints, classes: int, target: Floats, start: Floats, logistic: bool
) -> tuple[Floats, Floats]:
    """The weights and the class offsets, by Newton steps on each in turn."""
    weights, offsets = start.copy(), np.zeros(classes)
    stiffness = np.append(STIFFNESS / 4, np.full(len(start) - 1, STIFFNESS))

    def slopes() -> tuple[Floats, Floats]:
        fitted = design @ weights + offsets[cls]
        if not logistic:
            return target - fitted, np.ones(len(target))
        fitted = sigmoid(fitted)
        return target - fitted, fitted * (1 - fitted)

    for _ in range((ROUNDS if logistic else 2) if len(target) else 0):
        residual, curvature = slopes()
        hessian = design.T @ (design * curvature[:, None]) + np.diag(stiffness)
        step = np.linalg.solve(hessian, design.T @ residual - stiffness * (weights - start))
        weights += step / max(np.abs(design @ step).mean() / 1.5, 1.0)  # a full step from afar overshoots
        residual, curvature = slopes()
        pull = np.bincount(cls, residual, classes) - CLASS_STIFFNESS * offsets
        offsets += np.clip(pull / (np.bincount(cls, curvature, classes) + CLASS_STIFFNESS), -1, 1)
    return weights, offsets
