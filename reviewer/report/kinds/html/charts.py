"""The curves, as points that a template turns into SVG."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Floats, run_heads
from reviewer.core.i18n import tr
from reviewer.metrics.curves import FROC_RANGE, froc
from reviewer.metrics.scores import Scores

WIDTH, HEIGHT = 300, 220
"""The plot area, in SVG units."""
MAX_CLASSES = 8

Point = tuple[float, float]


@dataclass(frozen=True)
class Chart:
    title: str
    meaning: str
    x_title: str
    y_title: str
    lines: dict[int | None, str]
    """SVG points by class; None is all classes pooled."""
    marker: Point | None
    """The operating point of the first line."""
    x_limit: float = 1.0
    diagonal: bool = False


def charted_classes(scores: Scores, cls: int | None) -> list[int | None]:
    """One class, or all pooled followed by those with the most labels."""
    if cls is not None:
        return [cls]
    wanted = scores.scorer.wanted[0]
    most = np.argsort(-wanted, kind="stable")[:MAX_CLASSES]
    classes = sorted(most[wanted[most] > 0].tolist())
    return [None, *classes] if len(classes) > 1 else [None]


def charts(scores: Scores, classes: list[int | None]) -> list[Chart]:
    def lines(curve: Callable[[int | None], tuple[Floats, Floats]]) -> dict[int | None, str]:
        return {cls: _points(*curve(cls)) for cls in classes}

    def figure(name: str) -> float | None:
        return scores.value(name, classes[0])

    def precision_recall(cls: int | None) -> tuple[Floats, Floats]:
        recall, precision = scores.sweep(cls).recall, scores.sweep(cls).smoothed_precision
        return np.append(recall[:1] * 0, recall), np.append(precision[:1], precision)

    def image_roc(cls: int | None) -> tuple[Floats, Floats]:
        curve = scores.presence.roc(cls)
        return curve.x, curve.y

    def free_response(cls: int | None) -> tuple[Floats, Floats]:
        curve = froc(scores.sweep(cls), scores.images)
        inside = curve.x <= FROC_RANGE
        return curve.x[inside] / FROC_RANGE, curve.y[inside]

    if figure("image_auc") is not None:
        roc = Chart(
            tr("Image ROC"),
            tr("How well the model tells images that hold a class from those that do not."),
            tr("False positive rate"),
            tr("Sensitivity"),
            lines(image_roc),
            _marker(figure("fpr"), figure("sensitivity")),
            diagonal=True,
        )
    else:
        roc = Chart(
            tr("FROC"),
            tr("Recall against false positives per image. An image ROC needs images without the class."),
            tr("FPs per image"),
            tr("Recall"),
            lines(free_response),
            _marker((figure("fp") or 0) / max(scores.images, 1) / FROC_RANGE, figure("recall")),
            FROC_RANGE,
        )
    return [
        Chart(
            tr("Precision and recall"),
            tr("The nearer the top right corner, the better. A class's AP is the area under its curve."),
            tr("Recall"),
            tr("Precision"),
            lines(precision_recall),
            _marker(figure("recall"), figure("precision")),
        ),
        roc,
        Chart(
            tr("F1 by confidence"),
            tr("The peak is the threshold that best balances misses against false alarms."),
            tr("Confidence"),
            tr("F1"),
            lines(lambda cls: (scores.sweep(cls).confidence, scores.sweep(cls).f_score())),
            _marker(scores.conf, figure("f1")),
        ),
    ]


def _marker(x: float | None, y: float | None) -> Point | None:
    return None if x is None or y is None or x > 1 else (round(x * WIDTH, 1), round((1 - y) * HEIGHT, 1))


def _points(x: Floats, y: Floats) -> str:
    """Fractions as SVG points, keeping one for each unit square that the line passes through."""
    points = np.c_[np.clip(x, 0, 1) * WIDTH, (1 - y) * HEIGHT]
    points = points[np.isfinite(points).all(axis=1)]
    kept = run_heads(np.round(points[:, 0])) | run_heads(np.round(points[:, 1]))
    kept[-1:] = True
    return " ".join(f"{across:.1f},{down:.1f}" for across, down in points[kept].tolist())
