"""The curves, as points that a template turns into SVG."""

from functools import partial
from typing import NamedTuple

import numpy as np

from reviewer.analysis.charts import Curve, default_roc, f1_curve, pr_curve, roc_curve, thinned
from reviewer.metrics.scores import Scores

WIDTH, HEIGHT = 300, 220
"""The plot area, in SVG units."""
MAX_CLASSES = 8


class Chart(NamedTuple):
    curve: Curve
    """That of the first class, which gives the titles and the operating point."""
    lines: list[str]
    """Each class's SVG points."""
    diagonal: bool
    """Whether to draw the line of chance."""


def charted_classes(scores: Scores, cls: int | None) -> list[int | None]:
    """One class, or all pooled followed by those with the most labels."""
    if cls is not None:
        return [cls]
    wanted = scores.scorer.wanted[0]
    most = np.argsort(-wanted, kind="stable")[:MAX_CLASSES]
    classes = sorted(most[wanted[most] > 0].tolist())
    return [None, *classes] if len(classes) > 1 else [None]


def charts(scores: Scores, classes: list[int | None]) -> list[Chart]:
    kind = default_roc(scores, classes[0])
    roc, found = partial(roc_curve, kind=kind), []
    for describe in (pr_curve, roc, f1_curve):
        curves = [describe(scores, cls) for cls in classes]
        found.append(Chart(curves[0], list(map(_points, curves)), describe is roc and kind == "image_auc"))
    return found


def _points(curve: Curve) -> str:
    inside = curve.x <= curve.x_limit
    x, y = thinned(curve.x[inside], curve.y[inside], curve.x_limit)
    points = np.c_[np.maximum(x, 0) / curve.x_limit * WIDTH, (1 - y) * HEIGHT]
    return " ".join(f"{across:.1f},{down:.1f}" for across, down in points.tolist())
