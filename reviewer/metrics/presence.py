"""Scoring whole images: for each class, does the model tell the images that hold it from the others?"""

import numpy as np

from reviewer.core.arrays import Floats, Ints, bounds, run_heads
from reviewer.metrics.confidence import Limits, spread
from reviewer.metrics.curves import Curve, Sweep
from reviewer.metrics.match import Match


class Presence:
    """An image that holds a class scores its best TP; any other image scores its best prediction, or 0.

    An image whose only labels of the class are ignored is neither, and is left out for that class.
    """

    def __init__(self, match: Match) -> None:
        scorer = match.scorer
        classes, images = len(scorer.classes), len(scorer.labels.images)
        cell = scorer.label_cls.astype(np.int64) * images + scorer.labels.image
        rows = np.flatnonzero(scorer.counted)
        rows = rows[np.argsort(cell[rows])]
        heads = np.flatnonzero(run_heads(cell[rows]))
        self._positive_scores: Floats = np.maximum.reduceat(match.label_score[rows], heads)
        self._positive_starts = bounds(scorer.label_cls[rows[heads]], classes)

        present = scorer.countable if scorer.protocol.drops_ignored else np.ones(len(cell), bool)
        if scorer.covered is not None:
            present = present & scorer.covered[scorer.labels.image]
        occupied = np.sort(cell[present])
        occupied = occupied[run_heads(occupied)]
        best = scorer.ranking.best_rows
        cls = scorer.prediction_cls.take(best)
        cells = cls.astype(np.int64) * images + scorer.predictions.image.take(best)
        alone = ~np.isin(cells, occupied, kind="table" if classes * images < 1 << 27 else "sort")
        self._negative_scores: Floats = scorer.predictions.score.take(best.compress(alone))
        self._negative_starts = bounds(cls.compress(alone), classes)

        self.positives: Ints = np.diff(self._positive_starts)
        self.negatives: Ints = scorer.image_count - np.bincount(occupied // max(images, 1), minlength=classes)

    def counts(self, conf: Limits) -> list[Ints]:
        """Per class, how many positive images are found, and how many negative ones reach the threshold."""
        sides = (self._positive_scores, self._positive_starts), (self._negative_scores, self._negative_starts)
        return [np.diff(np.flatnonzero(scores >= spread(conf, at)).searchsorted(at)) for scores, at in sides]

    def roc(self, cls: int | None = None) -> Curve:
        """The image ROC of one class, or of every pair of an image and a class."""
        first, last = (0, len(self.positives)) if cls is None else (cls, cls + 1)
        positives = self._positive_scores[self._positive_starts[first] : self._positive_starts[last]]
        negatives = self._negative_scores[self._negative_starts[first] : self._negative_starts[last]]
        found = np.sort(positives[positives > -np.inf])
        sweep = Sweep.of(found, np.sort(np.append(found, negatives)), len(positives))
        return Curve(sweep, len(positives), int(self.negatives[first:last].sum()))
