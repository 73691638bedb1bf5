"""Two runs on the same labels: how they differ, how sure that is, and what was fixed and what broke."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from reviewer.analysis.comparison import bootstrap
from reviewer.analysis.comparison.changes import (
    BROKE,
    CHANGE_TITLES,
    FIXED,
    ChangeKind,
    Changes,
    on_common_ground,
)
from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.lazy import lazy
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.metrics.confidence import Confidence
from reviewer.metrics.curves import rates
from reviewer.metrics.figures import with_mean
from reviewer.metrics.scores import Scores

__all__ = ["BROKE", "CHANGE_TITLES", "COMPARED", "FIXED", "Comparison", "Difference", "compare"]

COMPARED = ("ap", "precision", "recall", "f1")
"""The figures that get an interval."""
LEVEL = 0.95
RESAMPLES, FEWEST_RESAMPLES, MOST_RESAMPLES = 1000, 200, 10_000
BUDGET = 50_000_000
"""Labels times resamples. Past this, the default takes fewer resamples."""
FEWEST_IMAGES = 5
"""With labels in fewer images than this, resampling says nothing, and there is no interval."""

_BETTER = later("{b} is better than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).")
_WORSE = later("{b} is worse than {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f}).")
_UNCLEAR = later(
    "No clear difference between {b} and {a}: {delta:+.1f} {figure} (95% interval {low:+.1f} to {high:+.1f})."
)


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

    @property
    def delta_text(self) -> str:
        return "–" if self.delta is None else f"{self.delta * 100:+.1f}"

    @property
    def interval_text(self) -> str:
        if self.low is None or self.high is None:
            return "–"
        return tr("{low:+.1f} to {high:+.1f}", low=self.low * 100, high=self.high * 100)


class Comparison:
    """B against A. `a` and `b` are their scores on the images that both cover. Any thread may read it."""

    def __init__(self, shared: "_Resampled", a: Scores, b: Scores) -> None:
        self._shared = shared
        self.a, self.b, self.changes = a, b, Changes(a, b)
        self.images, self.classes = a.images, a.scorer.classes
        self.resamples, self.seed = shared.draws.shape[1], shared.seed

    def at(self, conf: Confidence) -> "Comparison":
        """The comparison at another confidence, which keeps the costly intervals of AP."""
        return Comparison(self._shared, self.a.at(conf), self.b.at(conf))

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

    def worse_classes(self) -> list[int]:
        """Those whose drop is significant even allowing for how many classes are tried."""
        found = [self.difference(self.headline, cls) for cls in range(len(self.classes))]
        tried = [cls for cls, difference in enumerate(found) if difference.high is not None]
        if not tried:
            return []
        differences = self._shared.ap_differences if self.headline == "ap" else self._differences["f1"]
        high = _interval(differences[:, tried], 1 - (1 - LEVEL) / len(tried))[1]
        return [cls for cls, end in zip(tried, high, strict=True) if end < 0]

    @property
    def headline(self) -> str:
        """The figure that decides which run is better: AP, or F1 where a run has no scores."""
        return "ap" if self.a.scorer.predictions.scored and self.b.scorer.predictions.scored else "f1"

    def verdict(self, name_a: str = "A", name_b: str = "B") -> str:
        """Which run is better, in a sentence."""
        found = self.difference(self.headline)
        if found.delta is None:
            return tr("The runs share no labelled images, so they cannot be compared.")
        figure = "F1" if self.headline == "f1" else f"mAP{self.a.iou * 100:g}"
        fields = {"a": name_a, "b": name_b, "figure": figure, "delta": found.delta * 100}
        if found.low is None or found.high is None:
            return tr("{b} differs from {a} by {delta:+.1f} {figure}, on too few images to judge.", **fields)
        text = _BETTER if found.better else _WORSE if found.worse else _UNCLEAR
        return tr(text, low=found.low * 100, high=found.high * 100, **fields)

    def count(self, kind: ChangeKind, cls: int | None = None) -> int:
        return self.changes.count(kind, cls)

    def involves(self, cls: int) -> bool:
        """Whether a class has labels, or FPs in either run."""
        return any((self.a.value("labels", cls), self.a.value("fp", cls), self.b.value("fp", cls)))

    def as_dict(self) -> dict[str, Any]:
        """What `reviewer compare --json` prints, less the runs' names."""

        def figures(cls: int | None) -> dict[str, Any]:
            found = {name: self.difference(name, cls) for name in (*COMPARED, "map50", "map50_95")}
            return {
                "labels": self.a.value("scored_labels", cls),
                **{name: {**asdict(d), "significant": d.significant} for name, d in found.items()},
                **{kind: self.count(kind, cls) for kind in (*FIXED, *BROKE)},
            }

        classes = [{"name": name, **figures(cls)} for cls, name in enumerate(self.classes)]
        method = {"level": LEVEL, "resamples": self.resamples, "seed": self.seed}
        return {**self.a.setting, **method, **figures(None), "classes": classes}

    @lazy
    def _intervals(self) -> dict[str, Floats]:
        return {name: _interval(differences) for name, differences in self._differences.items()}

    @lazy
    def _differences(self) -> dict[str, Floats]:
        a, b = (rates(*bootstrap.resampled_counts(scores, self._shared.draws)) for scores in (self.a, self.b))
        return {name: b[name] - a[name] for name in COMPARED if name in a}


class _Resampled(NamedTuple):
    """What does not depend on the confidence."""

    seed: int
    draws: bootstrap.Draws
    ap_differences: Floats
    """(resamples, classes and last the mean)."""
    ap: Floats
    """Their intervals."""
    labelled: Ints
    """Per class and, last, overall: how many images hold a label."""


def compare(
    a: Scores, b: Scores, *, resamples: int | None = None, seed: int = 0, progress: Progress = silent
) -> Comparison:
    """Compare B with A, on the images that both cover, with a paired bootstrap over those images."""
    if resamples is not None and not 100 <= resamples <= MOST_RESAMPLES:
        raise InputError(tr("The number of resamples must be from 100 to {most}.", most=MOST_RESAMPLES))
    if seed < 0:
        raise InputError(tr("The seed cannot be negative."))
    a, b = on_common_ground(a, b)
    if resamples is None:
        resamples = min(max(BUDGET // max(len(a.scorer.labels), 1), FEWEST_RESAMPLES), RESAMPLES)
    draws = bootstrap.draw(a.scorer.covered_images, resamples, seed)

    ap = np.full((1, len(a.scorer.classes) + 1), np.nan)
    if a.scorer.predictions.scored and b.scorer.predictions.scored:
        first = bootstrap.resampled_ap(a.match, draws, lambda done, total: progress(done, 2 * total))
        second = bootstrap.resampled_ap(b.match, draws, lambda done, total: progress(total + done, 2 * total))
        ap = with_mean(second) - with_mean(first)
    labelled_images = np.unique(a.scorer.labels.image[a.scorer.counted])
    labelled = np.append(a.presence.positives, len(labelled_images))
    return Comparison(_Resampled(seed, draws, ap, _interval(ap), labelled), a, b)


def distinct_names(runs: Sequence[Run]) -> list[str]:
    """The runs' names, numbered where several share one."""
    names = [run.name for run in runs]
    return [f"{name} ({place})" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]


def _interval(differences: Floats, level: float = LEVEL) -> Floats:
    """(2, columns): the percentile interval of each column, over the resamples that define it."""
    interval = np.full((2, differences.shape[1]), np.nan)
    defined = ~np.isnan(differences).all(axis=0)
    if defined.any():
        ends = 0.5 - level / 2, 0.5 + level / 2
        interval[:, defined] = np.nanquantile(differences[:, defined], ends, axis=0)
    return interval
