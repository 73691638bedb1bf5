"""The figures at one operating point, by the names that the JSON uses."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, none_if_nan
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.notes import Note, cautions, left_out
from reviewer.core.parallel import in_parallel
from reviewer.core.shapes import SHAPES
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics import figures
from reviewer.metrics.confidence import ClassThresholds, Confidence, limits_of, picked_for
from reviewer.metrics.confusion import Confusion, confusion
from reviewer.metrics.curves import Sweep, box_sweep
from reviewer.metrics.glossary import COCO_TEN, COCO_TWELVE, FIGURES
from reviewer.metrics.match import Match, Status
from reviewer.metrics.presence import Presence
from reviewer.metrics.protocols import settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.shape_choice import choose_shape, shape_notes

if TYPE_CHECKING:
    from reviewer.metrics.keypoint_errors import KeypointFigures

_COUNTS = {"ap", "tp", "fp", "fn", "precision", "recall", "f1", "f_beta"}


class Figures(dict[str, Any]):
    """One class's figures, as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Scores:
    """Each name in `glossary.FIGURES` is an attribute, computed on first use; an undefined one is None.

    An immutable snapshot: later edits do not change it, and any thread may read it.
    """

    def __init__(
        self,
        scorer: Scorer,
        iou: float = 0.5,
        conf: Confidence = 0.25,
        beta: float = 1.0,
        notes: Sequence[Note] = (),
    ) -> None:
        if not 0 < iou <= 1:
            raise InputError(tr("The IoU threshold must be above 0 and at most 1, not {value}.", value=iou))
        if isinstance(conf, ClassThresholds) and scorer.protocol.class_blind:
            raise InputError(
                tr("Class-blind scoring takes one confidence threshold, not one for each class.")
            )
        self.limits = limits_of(conf, scorer.classes)
        if not 0 < beta <= 1000:
            raise InputError(tr("Beta must be above 0 and at most 1000, not {value}.", value=beta))
        self.scorer, self.iou, self.conf, self.beta = scorer, iou, conf, beta
        self.images = scorer.image_count
        self.protocol, self.shape = str(scorer.protocol), scorer.protocol.shape
        self.notes = [note.text for note in notes]
        self.cautions, self.left_out = cautions(notes), left_out(notes)
        self._columns: figures.Columns = {}
        self._sweeps: dict[int | None, Sweep] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in FIGURES:
            raise AttributeError(f"Scores has no figure {name!r}")
        return self.value(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *FIGURES]

    def __repr__(self) -> str:
        shown = ("protocol", "iou", "conf", "map50", "map50_95", "tp", "fp", "fn")
        return f"Scores({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def at(self, conf: Confidence, beta: float | None = None) -> "Scores":
        """The scores at another confidence, which only recounts."""
        other = Scores(self.scorer, self.iou, conf, self.beta if beta is None else beta)
        other.notes, other.cautions, other.left_out = self.notes, self.cautions, self.left_out
        other._sweeps = self._sweeps
        vars(other).update({name: vars(self)[name] for name in ("match", "presence") if name in vars(self)})
        return other

    def within(self, images: Bools, labels: Bools | None = None) -> "Scores":
        """The scores on only some of these images, and perhaps labels, as for `Scorer.within`."""
        scorer = self.scorer.within(images, labels)
        return self if scorer is self.scorer else Scores(scorer, self.iou, self.conf, self.beta)

    @lazy
    def splits(self) -> dict[str, "Scores"]:
        """The scores of each split, where there are several."""
        return {name: self.within(images) for name, images in self.scorer.labels.images.splits.items()}

    def value(self, name: str, cls: int | None = None) -> float | None:
        """One figure of one class, or overall."""
        if name == "image_auc" or name in figures.CURVE_FIGURES:
            return none_if_nan(self._curve_figure(name, cls))
        return none_if_nan(self.column(name)[-1 if cls is None else cls].item())

    def count(self, name: str, cls: int | None = None) -> int:
        """A figure that is a count, and so never undefined."""
        return int(self.column(name)[-1 if cls is None else cls])

    def column(self, name: str) -> Floats | Ints:
        """One figure for each class and, last, overall; NaN where undefined."""
        if name not in self._columns:
            self._columns.update(self._compute(name))
        return self._columns[name]

    @property
    def scored_by(self) -> str:
        """The protocol and the shape, as a caption names them. Where there are only boxes, it names none."""
        shaped = self.scorer.labels.shapes or self.scorer.predictions.shapes
        return f"{self.protocol}, {tr(SHAPES[self.shape])}" if shaped else self.protocol

    @property
    def coco_names(self) -> tuple[str, ...]:
        """pycocotools' figures for this shape, in its order: ten for keypoints, else twelve."""
        return COCO_TEN if self.shape == "keypoints" else COCO_TWELVE

    @property
    def coco(self) -> list[float | None]:
        return [self.value(name) for name in self.coco_names]

    def keypoints(self, cls: int | None = None) -> "list[KeypointFigures]":
        """How well the TPs place each keypoint, worst first. It is empty for other shapes."""
        from reviewer.metrics.keypoint_errors import keypoint_figures

        return keypoint_figures(self.match, self.limits, cls)

    @lazy
    def classes(self) -> list[Figures]:
        """The figures of each class, with its `name`."""
        columns = [map(none_if_nan, self.column(name)[:-1].tolist()) for name in FIGURES]
        rows = [dict(zip(FIGURES, values, strict=True)) for values in zip(*columns, strict=True)]
        return [
            Figures(name=name, **row, coco=[row[figure] for figure in self.coco_names])
            for name, row in zip(self.scorer.classes, rows, strict=True)
        ]

    @property
    def setting(self) -> dict[str, Any]:
        """What was scored and how, as each command's JSON starts."""
        own = {"class_conf": dict(self.conf.classes)} if isinstance(self.conf, ClassThresholds) else {}
        fixed = {name: getattr(self, name) for name in ("images", "protocol", "shape", "iou")}
        return {**fixed, "conf": float(self.conf), **own}

    def threshold(self, cls: int | None) -> float:
        """The confidence that a class needs; with None, that of the classes with none of their own."""
        by_class = isinstance(self.limits, np.ndarray) and cls is not None
        return float(np.asarray(self.limits)[cls] if by_class else self.conf)

    def reaches(self, rows: slice | Ints | int = slice(None)) -> Bools:
        """Whether some prediction rows reach the confidence threshold."""
        scorer, by_class = self.scorer, isinstance(self.limits, np.ndarray)
        limits = picked_for(self.limits, scorer.prediction_cls[rows]) if by_class else self.limits
        return scorer.predictions.score[rows] >= limits

    def as_dict(self) -> dict[str, Any]:
        """What `reviewer score --json` prints."""
        _ = self.coco, self.match  # in this order, the match is picked out of the standard one
        steps: list[Callable[[], object]] = [partial(self.column, "image_auc"), partial(self.sweep, None)]
        in_parallel(lambda step: step(), steps, worthwhile=len(self.scorer.ranking.blocks) > 1)
        setting = self.setting | {
            "beta": self.beta,
            "cautions": self.cautions,
            "left_out": self.left_out._asdict(),
        }
        splits = {name: scores._figures() for name, scores in self.splits.items()}
        return {**setting, **self._figures(), "notes": self.notes, **({"splits": splits} if splits else {})}

    def _figures(self) -> dict[str, Any]:
        overall: dict[str, Any] = {name: none_if_nan(self.column(name)[-1].item()) for name in FIGURES}
        if self.shape == "keypoints":
            overall["keypoints"] = [point._asdict() for point in self.keypoints()]
        return {
            "images": self.images,
            **overall,
            "coco": self.coco,
            "classes": [dict(row) for row in self.classes],
        }

    @lazy
    def match(self) -> Match:
        return Match(self.scorer, self.iou)

    @lazy
    def presence(self) -> Presence:
        return Presence(self.match)

    @lazy
    def confusion(self) -> Confusion:
        return confusion(self.match, self.limits, self.false_positives, self.false_negatives)

    def sweep(self, cls: int | None = None) -> Sweep:
        """Precision, recall and F-scores against confidence, for one class or all pooled."""
        if cls not in self._sweeps:
            self._sweeps[cls] = box_sweep(self.match, cls)
        return self._sweeps[cls]

    def ap_by_iou(self, cls: int | None = None) -> Floats:
        """AP at each of `STANDARD_IOUS`."""
        table = figures.with_mean(self.scorer.standard.ap[0], self.scorer.predictions.scored)
        return table[:, -1 if cls is None else cls]

    @lazy
    def label_status(self) -> Ints:
        """Per label row: TP, FN or IGNORED."""
        found = self.match.label_score >= picked_for(self.limits, self.scorer.label_cls)
        status = np.where(found, np.int8(Status.TP), np.int8(Status.FN))
        status[~self.scorer.counted] = Status.IGNORED
        return status

    @lazy
    def confident(self) -> Ints:
        """The prediction rows that reach the confidence threshold."""
        return np.flatnonzero(self.reaches())

    def prediction_status(self, rows: slice | Ints = slice(None)) -> Ints:
        """For some prediction rows: TP, FP, IGNORED or BELOW."""
        return np.where(self.reaches(rows), self.match.prediction_status[rows], np.int8(Status.BELOW))

    @lazy
    def false_positives(self) -> Ints:
        """The prediction rows that are FP."""
        return self.confident.compress(self.match.prediction_status.take(self.confident) == Status.FP.value)

    @lazy
    def false_negatives(self) -> Ints:
        """The label rows that are FN."""
        return np.flatnonzero(self.label_status == Status.FN.value)

    def per_image(self, cls: int | None = None) -> Ints:
        """(3, images): the TP, FP and FN counts of each image, for one class or all."""
        scorer = self.scorer
        kinds = (
            (scorer.labels.image, scorer.label_cls, np.flatnonzero(self.label_status == Status.TP.value)),
            (scorer.predictions.image, scorer.prediction_cls, self.false_positives),
            (scorer.labels.image, scorer.label_cls, self.false_negatives),
        )
        picked = (
            image.take(rows if cls is None else rows[of.take(rows) == cls]) for image, of, rows in kinds
        )
        return np.stack([np.bincount(images, minlength=len(scorer.labels.images)) for images in picked])

    def _compute(self, name: str) -> figures.Columns:
        if name in figures.COCO_FIGURES:
            return figures.coco(self.scorer)
        if name in _COUNTS:
            return figures.counts(self.match, self.limits, self.beta)
        if name in ("scored_labels", "labels", "predictions"):
            return figures.totals(self.scorer)
        if name == "mean_iou":
            return figures.mean_iou(self.match, self.limits)
        if name == "image_auc" or name in figures.CURVE_FIGURES:
            classes = (*range(len(self.scorer.classes)), None)
            return {name: np.array([self._curve_figure(name, cls) for cls in classes])}
        return figures.image_level(self.presence, self.limits)

    def _curve_figure(self, name: str, cls: int | None) -> float:
        if not self.scorer.predictions.scored:
            return math.nan
        if name == "image_auc":
            return self.presence.roc(cls).area
        return figures.CURVE_FIGURES[name](self.sweep(cls), self.images)


def evaluate(
    labels: Labels,
    predictions: Predictions,
    *,
    protocol: str = "coco",
    iou: float = 0.5,
    conf: Confidence = 0.25,
    beta: float = 1.0,
    max_dets: int | None = None,
    class_blind: bool = False,
    shape: str | None = None,
) -> Scores:
    """Score predictions against labels from scratch, by default by the richest `shape` that both have."""
    if not (isinstance(labels, Labels) and isinstance(predictions, Predictions)):
        raise TypeError("evaluate takes a review's labels, then its predictions")
    shape = choose_shape(labels, [predictions], shape)
    scorer = Scorer(labels, predictions, settle(labels, protocol, max_dets, class_blind, shape))
    return Scores(scorer, iou, conf, beta, shape_notes(labels, predictions, shape))
