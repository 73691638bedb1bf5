"""Each curve and plot, described once. The window and the HTML report draw them."""

import math
from typing import NamedTuple

import numpy as np

from reviewer.analysis.tables import Table
from reviewer.core.arrays import Floats, run_heads
from reviewer.core.i18n import later, tr
from reviewer.metrics.curves import FROC_RANGE, box_roc, froc
from reviewer.metrics.scores import Scores

DRAWN_STEPS = 400
ROC_TITLES = {"image_auc": later("Image ROC"), "froc_auc": later("FROC"), "box_auc": later("Box ROC")}
"""The kinds of ROC, by the figure that is their area."""


class Curve(NamedTuple):
    title: str
    meaning: str
    axes: tuple[str, str]
    """The titles of x and y."""
    x: Floats
    y: Floats
    point: tuple[float, float]
    """The operating point; NaN where undefined."""
    confidence: Floats | None = None
    """The threshold behind each point."""
    area: float = math.nan
    x_limit: float = 1.0


class Scatter(NamedTuple):
    meaning: str
    axes: tuple[str, str]
    points: list[tuple[str, float, float, float]]
    """The name, x and y of each, and the y of its name, which keeps clear of the others."""
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    """Both divide into five round steps."""


def accuracy_by_time(runs: Table) -> Scatter | None:
    """From `run_table`. None unless a run has both."""
    columns = runs["run"], runs["milliseconds"], runs["map50_95"]
    rows = zip(*(column.values for column in columns), strict=True)
    if not (points := [(name, x, 100 * y) for name, x, y in rows if x is not None and y is not None]):
        return None
    least, most = min(y for _, _, y in points), max(y for _, _, y in points)
    step = _round_step((most - least) / 3.8 + 0.25)
    low, right = math.floor(least / step) * step, 5 * _round_step(max(x for _, x, _ in points) / 3.7)
    named: list[tuple[str, float, float, float]] = []
    for name, x, y in sorted(points, key=lambda point: point[2]):
        clear = [other + step / 2.5 for _, beside, _, other in named if abs(x - beside) < right / 4]
        named.append((name, x, y, max([y, *clear])))
    meaning = tr(
        "The nearer the top left corner, the better. Times depend on what else the machine was doing."
    )
    return Scatter(meaning, (columns[1].title, columns[2].title), named, (0, right), (low, low + 5 * step))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(least, 1e-3)))
    return next(power * digit for digit in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if power * digit >= least)


def figure_or_nan(scores: Scores, name: str, cls: int | None) -> float:
    value = scores.value(name, cls)
    return math.nan if value is None else value


def pr_curve(scores: Scores, cls: int | None) -> Curve:
    """The smoothed precision against recall, from a recall of 0."""
    recall, precision = scores.sweep(cls).recall, scores.sweep(cls).smoothed_precision
    meaning = tr("The nearer the top right corner, the better. A class's AP is the area under its curve.")
    x, y = np.append(recall[:1] * 0, recall), np.append(precision[:1], precision)
    point = figure_or_nan(scores, "recall", cls), figure_or_nan(scores, "precision", cls)
    return Curve(tr("Precision and recall"), meaning, (tr("Recall"), tr("Precision")), x, y, point)


def default_roc(scores: Scores, cls: int | None) -> str:
    """The image ROC, or the FROC where no image lacks the class."""
    return "froc_auc" if scores.value("fpr", cls) is None else "image_auc"


def roc_curve(scores: Scores, cls: int | None, kind: str) -> Curve:
    """`kind` is a key of `ROC_TITLES`."""
    fp, limit = figure_or_nan(scores, "fp", cls), 1.0
    if kind == "image_auc":
        roc, axes = scores.presence.roc(cls), (tr("Image FPR"), tr("Image sensitivity"))
        meaning = tr("How well the model tells images that hold a class from those that do not.")
        point = figure_or_nan(scores, "fpr", cls), figure_or_nan(scores, "sensitivity", cls)
    elif kind == "froc_auc":
        roc, axes = froc(scores.sweep(cls), scores.images), (tr("FPs per image"), tr("Recall"))
        meaning = tr("Recall against false positives per image. An image ROC needs images without the class.")
        point, limit = (fp / max(scores.images, 1), figure_or_nan(scores, "recall", cls)), FROC_RANGE
    else:
        roc, axes = box_roc(scores.sweep(cls)), (tr("Share of FPs kept"), tr("Share of TPs kept"))
        meaning = tr("How well scores separate TPs from FPs.")
        point = fp / max(roc.negatives, 1), figure_or_nan(scores, "tp", cls) / max(roc.positives, 1)
    return Curve(tr(ROC_TITLES[kind]), meaning, axes, roc.x, roc.y, point, roc.confidence, roc.area, limit)


def f1_curve(scores: Scores, cls: int | None) -> Curve:
    sweep, point = scores.sweep(cls), (scores.threshold(cls), figure_or_nan(scores, "f1", cls))
    meaning = tr("The peak is the threshold that best balances misses against false alarms.")
    axes = tr("Confidence"), tr("F1")
    return Curve(tr("F1 by confidence"), meaning, axes, sweep.confidence, sweep.f_score(), point)


def thinned(x: Floats, y: Floats, x_limit: float) -> tuple[Floats, Floats]:
    """The points worth drawing: one each time the curve enters another cell of a fine grid, and the last."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    across, up = np.floor(np.minimum(x / x_limit, 1.1) * DRAWN_STEPS), np.floor(y * DRAWN_STEPS)
    keep = run_heads(across) | run_heads(up)
    keep[-1:] = True
    return x[keep], y[keep]
