"""Two runs on the same labels: how they differ, how sure that is, and what was fixed and what broke."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from reviewer.analysis import bootstrap
from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Bools, Floats, Ints, ratio
from reviewer.core.errors import InputError
from reviewer.core.lazy import lazy
from reviewer.core.progress import Progress, silent
from reviewer.core.text import later, tr
from reviewer.metrics.curves import f_score
from reviewer.metrics.figures import with_mean
from reviewer.metrics.join import join
from reviewer.metrics.match import Status
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores

COMPARED = ("ap", "precision", "recall", "f1")
"""The figures that get an interval."""
LEVEL = 0.95
RESAMPLES, FEWEST_RESAMPLES, MOST_RESAMPLES = 1000, 200, 10_000
BUDGET = 50_000_000
"""Labels times resamples. Past this, the default takes fewer resamples."""
FEWEST_IMAGES = 5
"""With labels in fewer images than this, resampling says nothing, and there is no interval."""
SAME_BOX = 0.5
"""Two runs' FPs of one class that overlap this much are the same mistake."""

ChangeKind = Literal["found", "fp_removed", "lost", "fp_added"]
FIXED: tuple[ChangeKind, ...] = ("found", "fp_removed")
BROKE: tuple[ChangeKind, ...] = ("lost", "fp_added")
CHANGE_TITLES = {
    "found": later("Newly found"),
    "fp_removed": later("FPs gone"),
    "lost": later("Newly missed"),
    "fp_added": later("New FPs"),
}


@dataclass(frozen=True)
class Difference:
    """One figure of both runs. `delta` is `b − a`, and `low` to `high` its interval; None where undefined."""

    a: float | None
    b: float | None
    delta: float | None
    low: float | None = None
    high: float | None = None

    @property
    def better(self) -> bool:
        return self.low is not None and self.low > 0

    @property
    def worse(self) -> bool:
        return self.high is not None and self.high < 0

    @property
    def significant(self) -> bool:
        return self.better or self.worse


class Change(NamedTuple):
    """Examples, whose prediction rows are those of run `side` (0 for A, 1 for B) as it was passed in."""

    side: int
    examples: Examples


class Comparison:
    """B against A. `a` and `b` are their scores on the images that both cover. Any thread may read it."""

    def __init__(self, given: tuple[Scores, Scores], shared: "_Resampled", a: Scores, b: Scores) -> None:
        self._given, self._shared = given, shared
        self.a, self.b = a, b
        self.images, self.classes = a.images, a.scorer.classes
        self.resamples, self.seed = shared.draws.shape[1], shared.seed

    def at(self, conf: float) -> "Comparison":
        """The comparison at another confidence, which keeps the costly intervals of AP."""
        return Comparison(self._given, self._shared, self.a.at(conf), self.b.at(conf))

    def difference(self, figure: str = "ap", cls: int | None = None) -> Difference:
        """Any figure of `Scores`, for one class or overall. Those in `COMPARED` have an interval."""
        a, b = self.a.value(figure, cls), self.b.value(figure, cls)
        if a is None or b is None:
            return Difference(a, b, None)
        column = -1 if cls is None else cls
        if figure not in COMPARED or self._shared.labelled[column] < FEWEST_IMAGES:
            return Difference(a, b, b - a)
        low, high = (self._shared.ap if figure == "ap" else self._intervals[figure])[:, column].tolist()
        return Difference(a, b, b - a) if math.isnan(low) else Difference(a, b, b - a, low, high)

    @property
    def headline(self) -> str:
        """The figure that decides which run is better: AP, or F1 where a run has no scores."""
        return "ap" if self.a.scorer.predictions.scored and self.b.scorer.predictions.scored else "f1"

    def verdict(self, name_a: str = "A", name_b: str = "B") -> str:
        """Which run is better, in a sentence."""
        found = self.difference(self.headline)
        if found.delta is None:
            return tr("The runs share no labelled images, so they cannot be compared.")
        fields = {
            "a": name_a,
            "b": name_b,
            "figure": "F1" if self.headline == "f1" else f"mAP{self.a.iou * 100:g}",
            "delta": found.delta * 100,
        }
        if found.low is None or found.high is None:
            return tr("{b} differs from {a} by {delta:+.1f} {figure}, on too few images to judge.", **fields)
        fields |= {"low": found.low * 100, "high": found.high * 100}
        if found.better:
            return tr(
                "{b} is better than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).",
                **fields,
            )
        if found.worse:
            return tr(
                "{b} is worse than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).",
                **fields,
            )
        return tr(
            "No clear difference between {b} and {a}: {delta:+.1f} {figure} "
            "(95% interval {low:+.1f} to {high:+.1f}).",
            **fields,
        )

    def change(self, kind: ChangeKind, cls: int | None = None) -> Change:
        """What B fixed (`FIXED`) or broke (`BROKE`), most confident first.

        A label that only one run finds comes with the prediction that finds it.
        """
        side = int(kind in ("found", "fp_added"))
        scores, rows = (self.a, self.b)[side], self._changed[kind]
        if cls is not None:
            rows = rows[scores.scorer.prediction_cls[rows] == cls]
        predictions = scores.scorer.predictions
        rows = rows[np.argsort(-predictions.score[rows], kind="stable")]
        given = self._given[side].scorer.predictions.rows(predictions.ids[rows])
        return Change(side, Examples(scores.match.prediction_label[rows], given))

    def count(self, kind: ChangeKind, cls: int | None = None) -> int:
        return int(self._counts[kind].sum() if cls is None else self._counts[kind][cls])

    def as_dict(self) -> dict[str, Any]:
        """What `reviewer compare --json` prints, less the runs' names."""

        def figures(cls: int | None) -> dict[str, Any]:
            found = {name: self.difference(name, cls) for name in (*COMPARED, "map50", "map50_95")}
            return {
                "labels": self.a.value("labels", cls),
                **{name: {**asdict(d), "significant": d.significant} for name, d in found.items()},
                **{kind: self.count(kind, cls) for kind in (*FIXED, *BROKE)},
            }

        setting = {name: getattr(self.a, name) for name in ("images", "protocol", "iou", "conf")}
        classes = [{"name": name, **figures(cls)} for cls, name in enumerate(self.classes)]
        method = {"level": LEVEL, "resamples": self.resamples, "seed": self.seed}
        return {**setting, **method, **figures(None), "classes": classes}

    @lazy
    def _intervals(self) -> dict[str, Floats]:
        a, b = (_count_figures(scores, self._shared.draws) for scores in (self.a, self.b))
        return {name: _interval(b[name] - a[name]) for name in a}

    @lazy
    def _changed(self) -> dict[str, Ints]:
        """The prediction rows of each kind of change, in the tables of `a` and `b`."""
        a, b = self.a, self.b
        in_a, in_b = (scores.label_status == Status.TP for scores in (a, b))
        only_a, only_b = _unshared_false_positives(a, b)
        return {
            "found": b.match.label_prediction[in_b & ~in_a],
            "lost": a.match.label_prediction[in_a & ~in_b],
            "fp_removed": only_a,
            "fp_added": only_b,
        }

    @lazy
    def _counts(self) -> dict[str, Ints]:
        owner = {"found": self.b, "fp_added": self.b, "lost": self.a, "fp_removed": self.a}
        return {
            kind: np.bincount(owner[kind].scorer.prediction_cls[rows], minlength=len(self.classes))
            for kind, rows in self._changed.items()
        }


class _Resampled(NamedTuple):
    """What does not depend on the confidence."""

    seed: int
    draws: bootstrap.Draws
    ap: Floats
    labelled: Ints
    """Per class and, last, overall: how many images hold a label."""


def compare(
    a: Scores, b: Scores, *, resamples: int | None = None, seed: int = 0, progress: Progress = silent
) -> Comparison:
    """Compare B with A, on the images that both cover, with a paired bootstrap over those images."""
    _check(a, b, resamples, seed)
    given, count = (a, b), len(a.scorer.labels.images)
    covered = np.ones(count, bool)
    for scores in given:
        if scores.scorer.covered is not None:
            covered &= scores.scorer.covered
    classes = max(a.scorer.predictions.classes, b.scorer.predictions.classes, key=len)
    a, b = (_limited(scores, covered, classes) for scores in given)
    if resamples is None:
        resamples = min(max(BUDGET // max(len(a.scorer.labels), 1), FEWEST_RESAMPLES), RESAMPLES)
    draws = bootstrap.draw(covered, resamples, seed)

    ap = np.full((2, len(a.scorer.classes) + 1), np.nan)
    if a.scorer.predictions.scored and b.scorer.predictions.scored:
        first = bootstrap.resampled_ap(a.match, draws, lambda done, total: progress(done, 2 * total))
        second = bootstrap.resampled_ap(b.match, draws, lambda done, total: progress(total + done, 2 * total))
        ap = _interval(with_mean(second) - with_mean(first))
    labelled_images = np.unique(a.scorer.labels.image[a.scorer.counted])
    labelled = np.append(a.presence.positives, len(labelled_images))
    return Comparison(given, _Resampled(seed, draws, ap, labelled), a, b)


def _check(a: Scores, b: Scores, resamples: int | None, seed: int) -> None:
    first, second = a.scorer.labels, b.scorer.labels
    same = all(np.array_equal(getattr(first, name), getattr(second, name)) for name in first.COLUMNS)
    if not same or len(first.images) != len(second.images):
        raise InputError(tr("Two runs can only be compared on the same labels."))
    if (a.scorer.protocol, a.iou, a.conf) != (b.scorer.protocol, b.iou, b.conf):
        raise InputError(tr("Two runs can only be compared under the same protocol and thresholds."))
    if resamples is not None and not 100 <= resamples <= MOST_RESAMPLES:
        raise InputError(tr("The number of resamples must be from 100 to {most}.", most=MOST_RESAMPLES))
    if seed < 0:
        raise InputError(tr("The seed cannot be negative."))


def _limited(scores: Scores, covered: Bools, classes: tuple[str, ...]) -> Scores:
    scorer, predictions = scores.scorer, scores.scorer.predictions
    if scorer.image_count == covered.sum() and predictions.classes == classes:
        return scores
    kept = predictions.take(covered[predictions.image]).with_classes(classes)
    return Scores(Scorer(scorer.labels, kept, scorer.protocol, covered), scores.iou, scores.conf, scores.beta)


def _count_figures(scores: Scores, draws: bootstrap.Draws) -> dict[str, Floats]:
    tp, fp, labels = (
        np.c_[counts, counts.sum(axis=1)] for counts in bootstrap.resampled_counts(scores, draws)
    )
    return {
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, labels),
        "f1": f_score(tp, fp, labels - tp, 1),
    }


def _interval(differences: Floats) -> Floats:
    """(2, columns): the percentile interval of each column, over the resamples that define it."""
    interval = np.full((2, differences.shape[1]), np.nan)
    defined = ~np.isnan(differences).all(axis=0)
    if defined.any():
        interval[:, defined] = np.nanquantile(
            differences[:, defined], [0.5 - LEVEL / 2, 0.5 + LEVEL / 2], axis=0
        )
    return interval


def _unshared_false_positives(a: Scores, b: Scores) -> tuple[Ints, Ints]:
    """The FPs of each run where the other has none of that class."""

    def grouped(scores: Scores) -> tuple[Ints, Floats]:
        scorer, rows = scores.scorer, scores.false_positives
        image = scorer.predictions.image[rows].astype(np.int64)
        return image * len(scorer.classes) + scorer.prediction_cls[rows], scorer.predictions.xywh[rows]

    pairs = join(*grouped(a), *grouped(b), SAME_BOX, pixel=1e-3)  # a box without area still meets its twin
    return np.delete(a.false_positives, pairs.prediction), np.delete(b.false_positives, pairs.label)
