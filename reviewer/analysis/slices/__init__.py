"""AP and recall by box size, shape, crowding, position, brightness, blur, folder and named group."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reviewer.analysis.examples import Examples, error_examples, status_examples
from reviewer.analysis.photo_traits import Traits
from reviewer.analysis.slices.dimensions import Dimension, dimensions
from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.slices.filters import Condition
from reviewer.analysis.subset_ap import Counted, counted, ranks
from reviewer.core.arrays import Floats, Ints, none_if_nan, ratio
from reviewer.core.parallel import in_parallel
from reviewer.metrics.average import average_precision
from reviewer.metrics.figures import with_mean
from reviewer.metrics.match import Status
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores


@dataclass(frozen=True, eq=False)
class Slice:
    """A TP or an FN lies in its label's slice, and an FP in that of its own box."""

    dimension: Dimension = field(repr=False)
    bucket: int
    cls: int | None
    images: int
    """How many images hold its labels."""
    tp: int
    fp: int | None
    """None in a slice by what only labels have."""
    fn: int
    ap: float | None
    """Of its class, or the mean of the classes, each weighted by its labels in the slice."""
    mean_ap: float | None
    """The same with every class that has a label weighing alike, as in mAP."""

    @property
    def name(self) -> str:
        return self.dimension.names[self.bucket]

    @property
    def labels(self) -> int:
        return self.tp + self.fn

    @property
    def recall(self) -> float | None:
        return self.tp / self.labels if self.labels else None

    @property
    def condition(self) -> Condition | None:
        """The filter that leaves this slice, if there is one."""
        facet = self.dimension.facet
        if facet is None or self.bucket == len(facet.values) > 1:
            return None
        rest = self.bucket == len(facet.values)
        return Condition(facet.key, facet.values[self.bucket - rest], rest)

    def examples(self, scores: Scores, *statuses: Status) -> Examples:
        """Its boxes with these statuses; by default, its errors."""
        parts = [status_examples(scores, status, self.cls) for status in statuses]
        chosen = Examples.joined(*parts) if parts else error_examples(scores, self.cls)
        scorer, bucket = scores.scorer, self.dimension.bucket
        return chosen.take(chosen.either(bucket(scorer.labels), bucket(scorer.predictions)) == self.bucket)

    def as_dict(self) -> dict[str, object]:
        figures = ("images", "labels", "tp", "fp", "fn", "recall", "ap", "mean_ap")
        values = {name: getattr(self, name) for name in figures}
        return {
            "by": self.dimension.key,
            "name": self.name,
            "where": self.condition and str(self.condition),
            **values,
        }


def slices(
    scores: Scores,
    cls: int | None = None,
    traits: Traits | None = None,
    facets: Sequence[Facet] | None = None,
) -> list[Slice]:
    """The slices that hold something, by dimension. A dimension that divides nothing is left out.

    `facets` are a review's. Without them, the named groups are those that the files give.
    """
    return slices_by(scores, dimensions(scores.scorer.labels, traits, scores.shape, facets), cls)


def slices_by(scores: Scores, ways: Sequence[Dimension], cls: int | None) -> list[Slice]:
    scorer, ranked = scores.scorer, counted(scores.match)
    tps, fps, fns = (status_examples(scores, status, cls) for status in (Status.TP, Status.FP, Status.FN))
    labelled = np.append(tps.label, fns.label)
    found: list[Slice] = []
    for dimension in ways:
        count = len(dimension.names)
        of_label, of_prediction = dimension.bucket(scorer.labels), _of_predictions(dimension, scorer)
        buckets = of_label[tps.label], of_prediction[fps.prediction], of_label[fns.label]
        counts = np.array([np.bincount(bucket, minlength=count + 1)[:count] for bucket in buckets])
        filled = np.flatnonzero(counts.any(axis=0)).tolist()
        if len(filled) < 2:
            continue
        present = np.zeros((count + 1, len(scorer.labels.images)), bool)
        present[of_label[labelled], scorer.labels.image[labelled]] = True
        if dimension.of_objects:
            ap = np.full((2, count), np.nan)
        else:
            ap = _ap(scorer, ranked, of_label, of_prediction, count + 1)[:, :, -1 if cls is None else cls]
        for bucket in filled:
            tp, fp, fn = counts[:, bucket].tolist()
            fp = None if dimension.of_labels else fp
            images, figures = int(present[bucket].sum()), map(none_if_nan, ap[:, bucket].tolist())
            found.append(Slice(dimension, bucket, cls, images, tp, fp, fn, *figures))
    return found


def _of_predictions(dimension: Dimension, scorer: Scorer) -> Ints:
    """Block by block, which is quicker and spares memory."""
    table = scorer.predictions
    blocks = [table.take(table.in_images(*block)) for block in scorer.ranking.blocks]
    return np.concatenate(in_parallel(dimension.bucket, blocks))


def _ap(scorer: Scorer, ranked: Counted, of_label: Ints, of_prediction: Ints, count: int) -> Floats:
    """(weighted and plain, buckets, classes and last the mean). Each bucket gets its own ranking."""
    classes, position = len(scorer.classes), scorer.ranking.position
    length = len(position)

    def per_curve(labels: Ints) -> Ints:
        curve = of_label[labels].astype(np.int64) * classes + scorer.label_cls[labels]
        return np.bincount(curve, minlength=count * classes)

    def places(bucket: Ints, rows: Ints) -> Ints:
        keys = np.multiply(bucket, length, dtype=np.int64)
        keys += position.take(rows)
        keys.sort()
        return keys

    starts = np.arange(count)[:, None] * length + scorer.ranking.starts(classes)[:-1]
    wanted, found = per_curve(np.flatnonzero(scorer.counted)), per_curve(ranked.labels)
    tps, fps = places(of_label[ranked.labels], ranked.tps), places(of_prediction.take(ranked.fps), ranked.fps)
    seen, totals = ranks(tps, found, fps, np.append(starts, count * length))
    ap = average_precision(seen, found, wanted, totals, scorer.protocol.interpolation)
    plain = with_mean(ap.reshape(count, classes), scorer.predictions.scored)
    weights, weighted = wanted.reshape(count, classes), plain.copy()
    sums = np.where(weights > 0, plain[:, :-1] * weights, 0).sum(axis=1)
    weighted[:, -1] = ratio(sums, weights.sum(axis=1))
    return np.stack([weighted, plain])
