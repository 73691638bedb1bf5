"""Which confidence threshold meets a goal, and whether a run's scores can be read as probabilities."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, none_if_nan, ratio
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Predictions
from reviewer.metrics.curves import Sweep, rates
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

GoalKind = Literal["f_beta", "recall", "precision", "fp_per_image"]

FORMAT_VERSION = 1
SIGNATURE = rb'\{\s*"version":\s*\d+,\s*"goal":\s*\{\s*"kind":'
"""How `Advice.as_dict` and a thresholds file start."""
FEW_LABELS = 30
"""A threshold chosen on fewer labels than this will not carry over to new images."""

_WORDING = {
    "f_beta": later("the best F{value:g}"),
    "recall": later("a recall of at least {value:.1%}"),
    "precision": later("a precision of at least {value:.1%}"),
    "fp_per_image": later("at most {value:g} FP per image"),
}


@dataclass(frozen=True)
class Goal:
    """`value` is the beta, the least recall or precision, or the most FPs per image."""

    kind: GoalKind = "f_beta"
    value: float = 1.0

    def __post_init__(self) -> None:
        if self.kind not in _WORDING:
            raise InputError(tr("A goal is one of: {names}.", names=", ".join(_WORDING)))
        if self.kind == "f_beta" and not 0 < self.value <= 1000:
            raise InputError(tr("Beta must be above 0 and at most 1000, not {value}.", value=self.value))
        if self.kind in ("recall", "precision") and not 0 < self.value <= 1:
            raise InputError(tr("The target must be above 0 and at most 1, not {value}.", value=self.value))
        if self.kind == "fp_per_image" and not 0 <= self.value < math.inf:
            raise InputError(tr("The FPs per image must be 0 or more, not {value}.", value=self.value))

    def __str__(self) -> str:
        return tr(_WORDING[self.kind], value=self.value)

    @property
    def beta(self) -> float:
        return self.value if self.kind == "f_beta" else 1.0


@dataclass(frozen=True)
class Point:
    """A threshold and what it yields. Where the goal is not `met`, it is the threshold that comes closest.

    `conf` is None where there is nothing to choose: no threshold finds anything.
    """

    conf: float | None
    met: bool
    labels: int
    tp: int
    fp: int
    fn: int
    precision: float | None
    recall: float | None
    f_beta: float | None
    fp_per_image: float | None

    @property
    def conf_text(self) -> str:
        """Every digit that the threshold needs."""
        return "–" if self.conf is None else np.format_float_positional(self.conf, min_digits=3)


@dataclass(frozen=True, eq=False)
class Advice:
    goal: Goal
    scores: Scores
    """What the advice was taken on."""
    best_class_only: bool
    overall: Point
    """One threshold for all classes."""
    classes: tuple[Point, ...]
    """A threshold for each class alone."""
    combined: Point
    """The totals with each class at its own threshold, or at the overall one if it has none."""

    def point(self, cls: int | None) -> Point:
        return self.overall if cls is None else self.classes[cls]

    def for_goal(self, goal: Goal) -> "Advice":
        """The advice for another goal, on the same boxes."""
        if goal == self.goal:
            return self
        return replace(advise(self.scores, goal), best_class_only=self.best_class_only)

    def as_dict(self) -> dict[str, Any]:
        """What `reviewer thresholds --json` prints, but for `deploy`."""
        scores, named = self.scores, zip(self.scores.scorer.classes, self.classes, strict=True)
        return {
            "version": FORMAT_VERSION,
            "goal": asdict(self.goal),
            "images": scores.images,
            "protocol": scores.protocol,
            "shape": scores.shape,
            "iou": scores.iou,
            "best_class_only": self.best_class_only,
            "overall": asdict(self.overall),
            "classes": [{"name": name, **asdict(point)} for name, point in named],
            "combined": asdict(self.combined),
            "reliability": reliability(scores).as_dict(),
            "notes": scores.notes,
        }


def as_deployed(scores: Scores, deployed: Predictions | None) -> Scores:
    """The scores of a live run's `deployed` boxes, on the same images."""
    scorer = scores.scorer
    if deployed is None or deployed is scorer.predictions:
        return scores
    kept = deployed.take(scorer.covered_images[deployed.image])
    result = Scores(scorer.for_predictions(kept), scores.iou, scores.conf, scores.beta)
    result.notes = scores.notes
    return result


def advise(scores: Scores, goal: Goal | None = None, *, deployed: Predictions | None = None) -> Advice:
    """The thresholds for a goal, by default the best F1. For a live run, give `review.deployment`'s boxes."""
    if not scores.scorer.predictions.scored:
        raise InputError(tr("These predictions have no scores, so there is no threshold to choose."))
    goal, scores = goal or Goal(), as_deployed(scores, deployed)
    overall = _best(scores, goal, None)
    classes = tuple(_best(scores, goal, cls) for cls in range(len(scores.scorer.classes)))
    fallback = scores.column("fp") * 0 if overall.conf is None else scores.at(overall.conf).column("fp")
    tp = sum(point.tp for point in classes)
    fp = sum(int(fallback[cls]) if point.conf is None else point.fp for cls, point in enumerate(classes))
    combined = point_of(None, overall.labels, tp, fp, goal, scores.images)
    return Advice(goal, scores, deployed is not None, overall, classes, combined)


def _best(scores: Scores, goal: Goal, cls: int | None) -> Point:
    return best_point(scores.sweep(cls), scores.scorer.ranking.rising_scores(cls), goal, scores.images)


def best_point(sweep: Sweep, rising: Floats, goal: Goal, images: int) -> Point:
    """`rising` holds the scores that the sweep was made from."""
    if not sweep.tp.any():
        return point_of(None, sweep.positives, 0, 0, goal, images)
    meets = _meets(goal, sweep.tp, sweep.fp, sweep.positives, images) & (sweep.tp > 0)
    row = _choose(sweep, goal, np.flatnonzero(meets))
    below = int(rising.searchsorted(sweep.confidence[row]))
    conf = _shortest(float(rising[below - 1]) if below else None, float(sweep.confidence[row]))
    return point_of(conf, sweep.positives, int(sweep.tp[row]), int(sweep.fp[row]), goal, images)


def _meets(goal: Goal, tp: Ints, fp: Ints, labels: int, images: int) -> Bools:
    if goal.kind == "recall":
        return ratio(tp, labels) >= goal.value
    if goal.kind == "precision":
        return ratio(tp, tp + fp) >= goal.value
    if goal.kind == "fp_per_image":
        return ratio(fp, images) <= goal.value
    return np.ones(len(tp), bool)


def _choose(sweep: Sweep, goal: Goal, meeting: Ints) -> int:
    """The row of the sweep to advise. Of equally good rows, the first has the highest threshold."""
    if goal.kind == "f_beta":
        return int(sweep.f_score(goal.value).argmax())
    if goal.kind == "recall":
        return int(meeting[0] if len(meeting) else sweep.tp.argmax())
    if len(meeting):
        return int(meeting[sweep.tp[meeting].argmax()])
    if goal.kind == "precision":
        return int(np.flatnonzero(sweep.precision == sweep.precision.max())[-1])
    return int((sweep.tp > 0).argmax())


def _shortest(dropped: float | None, kept: float) -> float:
    """A threshold between two neighbouring scores, in few digits; `>` and `≥` then keep the same boxes."""
    for digits in range(3, 13):
        rounded = round((math.ceil(kept * 10.0**digits) - 1) / 10.0**digits, digits)
        if (kept * 0.9 if dropped is None else dropped) < rounded < kept:
            return rounded
    return kept


def point_of(conf: float | None, labels: int, tp: int, fp: int, goal: Goal, images: int) -> Point:
    met = tp > 0 and bool(_meets(goal, np.array([tp]), np.array([fp]), labels, images)[0])
    figures = rates(np.array(tp), np.array(fp), np.array(labels - tp), goal.beta)
    values = figures["precision"], figures["recall"], figures["f_beta"], ratio(fp, images)
    return Point(conf, met, labels, tp, fp, labels - tp, *(none_if_nan(value.item()) for value in values))


class Reliability(NamedTuple):
    """Per bin of confidence: the predictions' count, mean score and share of TPs. NaN where empty."""

    edges: Floats
    counts: Ints
    confidence: Floats
    precision: Floats
    error: float | None
    """The mean gap between score and precision, over the predictions that score `FLOOR` or more."""

    def as_dict(self) -> dict[str, Any]:
        columns = (self.edges[:-1], self.edges[1:], self.counts, self.confidence, self.precision)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        names = ("from", "to", "predictions", "confidence", "precision")
        bins = [dict(zip(names, map(none_if_nan, row), strict=True)) for row in rows]
        return {"error": self.error, "bins": bins}


BINS = 10
FLOOR = 0.1
"""Below this lie most predictions of a run saved for scoring, and they would drown the rest."""
_EDGES = np.arange(BINS + 1) / BINS


def reliability(scores: Scores, cls: int | None = None) -> Reliability:
    """How often predictions of each confidence are TPs. Ignored predictions are left out."""
    rows, bins = _binned(scores, cls)
    true = scores.match.prediction_status[rows] == Status.TP.value
    counts = np.bincount(bins, minlength=BINS)
    confidence = ratio(np.bincount(bins, scores.scorer.predictions.score[rows], BINS), counts)
    precision = ratio(np.bincount(bins, true, BINS), counts)
    used = (counts > 0) & (_EDGES[:-1] >= FLOOR)
    gaps = np.abs(confidence - precision)[used]
    error = float(np.average(gaps, weights=counts[used])) if used.any() else None
    return Reliability(_EDGES, counts, confidence, precision, error)


def in_bin(scores: Scores, index: int, cls: int | None = None) -> Ints:
    """The prediction rows behind one bin of `reliability`."""
    rows, bins = _binned(scores, cls)
    return rows.compress(bins == index)


def _binned(scores: Scores, cls: int | None) -> tuple[Ints, Ints]:
    predictions = scores.scorer.predictions
    wanted = (scores.match.prediction_status != Status.IGNORED.value) & predictions.scored
    rows = np.flatnonzero(wanted if cls is None else wanted & (scores.scorer.prediction_cls == cls))
    return rows, _EDGES[1:-1].searchsorted(predictions.score[rows], "right")
