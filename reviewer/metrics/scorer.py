"""Labels and predictions under one protocol, with the work that thresholds and edits can reuse."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress, pairwise
from operator import attrgetter

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, concatenated, ratio
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.parallel import in_parallel
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics.accumulator import accumulate, top_k_tps
from reviewer.metrics.hits import Hits
from reviewer.metrics.matcher import SIZE_LANES, assign, by_preference, size_bits, threshold_lanes
from reviewer.metrics.overlap import Overlap, Pairs, overlap_for
from reviewer.metrics.protocols import Protocol
from reviewer.metrics.ranking import Ranking

STANDARD_IOUS: tuple[float, ...] = tuple(np.linspace(0.5, 0.95, 10).tolist())
LOWEST_SLIDER_IOU = 0.05
SLIDER_STEPS = tuple(tuple(step / 100 for step in steps) for steps in (range(5, 50), range(50, 101)))
"""The IoU slider's steps, in groups that fit the lanes of one integer."""
FEW_IMAGES = 16
"""Past this many edited images, matching everything again is quicker than patching."""
HITS_PER_TASK = 1 << 16
"""About how many hits one thread accumulates at a time."""
MOST_SUBSETS = 16
SUBSET_COPIES = 2
"""A scorer's subsets together hold at most this many times its predictions: all the splits, and a filter."""

Overlaps = dict[tuple[Overlap, int, int, float], Pairs]
"""What each overlap found in a range of images, from an IoU up, for scorers that differ only in rules."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """A matching at some IoU thresholds. `ap` and `recall` are (size ranges, thresholds, classes)."""

    thresholds: tuple[float, ...]
    hits: Hits
    ap: Floats
    recall: Floats
    top_k_recall: Floats
    """(2, classes): mean recall with only the best prediction, or best ten, of each image and class."""


class Scorer:
    """An immutable snapshot that computes on demand; any thread may use it.

    `covered` limits scoring to some images: the others' labels are ignored, and they have no predictions.
    `chosen` ignores more labels. It is a mask by id, whose last entry stands for all higher ids.
    An `overlap` stands in for the protocol's own, and must give the same results.
    """

    def __init__(
        self,
        labels: Labels,
        predictions: Predictions,
        protocol: Protocol,
        covered: Bools | None = None,
        overlap: Overlap | None = None,
        chosen: Bools | None = None,
    ) -> None:
        shorter, longer = sorted((labels.classes, predictions.classes), key=len)
        if len(labels.images) != len(predictions.images) or longer[: len(shorter)] != shorter:
            raise InputError(tr("The labels and the predictions belong to different datasets."))
        self.labels, self.predictions, self.protocol, self.covered = labels, predictions, protocol, covered
        self.chosen = chosen
        self.classes = (tr("any class"),) if protocol.class_blind else longer
        self.image_count = len(labels.images) if covered is None else int(covered.sum())
        self.overlap = overlap or overlap_for(labels, protocol)
        self._rankings: list[Ranking] = []
        """The ranking, once made. Scorers that rank alike share the list."""
        self._like: Ranking | None = None
        """Until then: one under other rules, which saves most of the sorting."""
        self._overlaps: Overlaps | None = None
        self._earlier: tuple[Scorer, frozenset[int]] | None = None
        """Until first use after edits: the scorer before them, and the images that they touched."""
        self._pairs: dict[tuple[int, int], tuple[float, Pairs]] = {}
        self._slider_hits: dict[tuple[float, ...], Hits] = {}
        self._standard: Outcome | None = None
        self._latest: Outcome | None = None
        self._subsets: dict[bytes, Scorer] = {}
        """By their mask, the last used first. Replaced and never changed, so that threads need no lock."""

    @lazy
    def label_cls(self) -> Ints:
        return np.zeros_like(self.labels.cls) if self.protocol.class_blind else self.labels.cls

    @lazy
    def prediction_cls(self) -> Ints:
        return np.zeros_like(self.predictions.cls) if self.protocol.class_blind else self.predictions.cls

    @lazy
    def ranking(self) -> Ranking:
        if not self._rankings:
            rules = self.protocol, self.overlap, self._excused()
            self._rankings.append(Ranking(self.predictions, self.prediction_cls, *rules, self._like))
            self._like = None
        return self._rankings[0]

    def _excused(self) -> Bools | None:
        if not self.protocol.federated:
            return None
        from reviewer.metrics.federated import excused

        return excused(self.labels, self.predictions)

    @property
    def ranked(self) -> bool:
        return bool(self._rankings)

    @property
    def covered_images(self) -> Bools:
        """`covered`, as a mask even where it is all of them."""
        return np.ones(len(self.labels.images), bool) if self.covered is None else self.covered

    @lazy
    def counted(self) -> Bools:
        """The labels that are not ignored."""
        if self.chosen is None:
            return self.countable
        return self.countable & self.chosen.take(self.labels.ids, mode="clip")

    @lazy
    def countable(self) -> Bools:
        """Those that would count, were all `chosen`."""
        counted = ~(self.labels.crowd | self.labels.difficult | self.overlap.ignores(self.labels))
        if self.protocol.drops_ignored:
            counted[self.labels.repeats(counted)] = False
        return counted if self.covered is None else counted & self.covered[self.labels.image]

    @lazy
    def wanted(self) -> Ints:
        """(size ranges, classes): how many labels count."""
        count = len(self.classes)
        kinds = np.bincount(self.label_cls * 16 + self._label_sizes, minlength=count * 16).reshape(count, 16)
        return np.ascontiguousarray((kinds @ (np.arange(16)[:, None] >> np.arange(4) & 1)).T)

    @property
    def standard(self) -> Outcome:
        """The matching at COCO's ten thresholds, in its four size ranges."""
        self._apply_edits()
        outcome = self._standard
        if outcome is None:
            outcome = self._standard = self._outcome(self._hits(STANDARD_IOUS, 4), STANDARD_IOUS, 4)
        return outcome

    def standard_ap(self) -> Floats:
        """(thresholds, classes): the AP of `standard` over all sizes, with no work for the size ranges."""
        self._apply_edits()
        outcome = self._standard or self._outcome(self._hits(STANDARD_IOUS, 1), STANDARD_IOUS, 1)
        return np.asarray(outcome.ap[0])

    def at(self, iou: float) -> Outcome:
        """The matching at one threshold. Its hits include those past the cap."""
        self._apply_edits()
        outcome = self._latest
        if outcome is None or outcome.thresholds != (iou,):
            known = self._slider_hits | ({STANDARD_IOUS: self._standard.hits} if self._standard else {})
            steps = next((steps for steps in known if iou in steps), None)
            hits = known[steps].in_lane(steps.index(iou)) if steps else self._hits((iou,), 1)
            outcome = self._latest = self._outcome(hits, (iou,), 1)
        return outcome

    def prepare_slider(self) -> None:
        """Match at all the slider's steps at once, so that `at` only has to pick one out."""
        self._apply_edits()
        for steps in SLIDER_STEPS:
            if steps not in self._slider_hits:
                self._slider_hits[steps] = self._hits(steps, 1)
        self._pairs.clear()

    @property
    def slides_quickly(self) -> bool:
        return len(self._slider_hits) == len(SLIDER_STEPS)

    def within(self, images: Bools, labels: Bools | None = None) -> "Scorer":
        """The scorer of only some of these images. Label rows stay as they are; prediction rows do not.

        `labels` takes the place of `chosen`.
        The last few subsets are kept, and follow `with_labels`, so that an edit rescores one image of each.
        """
        covered = images & self.covered_images
        if labels is None and np.count_nonzero(covered) == self.image_count:
            return self
        key = covered.tobytes() + (b"" if labels is None else labels.tobytes())
        if (subset := self._subsets.get(key)) is None:
            predictions = self.predictions.take(covered[self.predictions.image])
            chosen = self.chosen if labels is None else labels
            subset = Scorer(self.labels, predictions, self.protocol, covered, chosen=chosen)
        recent = [(key, subset), *(item for item in self._subsets.items() if item[0] != key)][:MOST_SUBSETS]
        rows = np.cumsum([len(scorer.predictions) for _, scorer in recent])
        self._subsets = dict(compress(recent, rows <= SUBSET_COPIES * len(self.predictions)))
        return subset

    def for_labels(
        self, labels: Labels, protocol: Protocol | None = None, overlaps: Overlaps | None = None
    ) -> "Scorer":
        """The scorer of the same predictions against any labels, and under any protocol.

        Scorers of the same labels and classes may share their `overlaps`.
        """
        other = Scorer(labels, self.predictions, protocol or self.protocol, self.covered, chosen=self.chosen)
        other._overlaps = overlaps
        if other.overlap == overlap_for(self.labels, self.protocol):
            other.overlap = self.overlap
        ranks_by = attrgetter("max_dets", "cap_per_image", "federated", "class_blind", "ties", "shape")
        if ranks_by(self.protocol) == ranks_by(other.protocol) and not self.protocol.federated:
            other._rankings = self._rankings
        elif self.ranked and self.protocol.class_blind == other.protocol.class_blind:
            other._like = self.ranking
        return other

    def for_predictions(self, predictions: Predictions) -> "Scorer":
        """The scorer of other predictions, against the same labels of the same images."""
        return Scorer(self.labels, predictions, self.protocol, self.covered, chosen=self.chosen)

    def with_labels(self, labels: Labels, images: Collection[int]) -> "Scorer":
        """The scorer for edited labels, which differ from these only in `images`."""
        edited, (earlier, touched) = self.for_labels(labels), self._earlier or (self, frozenset())
        if self.protocol.federated:  # An image's first or last label of a class changes who is excused.
            if any(_classes_in(labels, image) != _classes_in(self.labels, image) for image in images):
                return edited
            edited._rankings = self._rankings
        edited._earlier = earlier, touched | set(images)
        edited._subsets = {
            key: subset.with_labels(labels, images)
            for key, subset in self._subsets.items()
            if not subset._earlier or len(subset._earlier[1]) <= FEW_IMAGES  # one left unread is dropped
        }
        return edited

    def _apply_edits(self) -> None:
        """Take over the results of the scorer before the edits, matching the edited images again."""
        if not (pending := self._earlier):
            return
        earlier, touched = pending[0], sorted(pending[1])
        for (first, last), pairs in earlier._pairs.copy().items():
            if bisect_left(touched, first) == bisect_left(touched, last):
                self._pairs[first, last] = pairs
        if self.covered is not None:
            touched = [image for image in touched if self.covered[image]]
        if self.ranked and len(touched) <= FEW_IMAGES and len(earlier.classes) == len(self.classes):
            standard, latest, slider = earlier._standard, earlier._latest, earlier._slider_hits.copy()
            floor = min([0.5, *(steps[0] for steps in slider), *(latest.thresholds if latest else ())])
            joined = {image: self._join(image, image + 1, floor) for image in touched}
            self._standard = standard and self._patched(standard, joined, earlier.wanted)
            self._latest = latest and self._patched(latest, joined, earlier.wanted)
            for steps, hits in slider.items():
                self._slider_hits[steps] = self._rematched(hits, joined, steps, 1)[0]
        self._earlier = None

    @lazy
    def _label_sizes(self) -> np.typing.NDArray[np.uint8]:
        return size_bits(self.overlap.label_area(self.labels)) * self.counted

    def _hits(self, thresholds: tuple[float, ...], sizes: int) -> Hits:
        floor = 0.5 if thresholds[0] >= 0.5 else min(thresholds[0], LOWEST_SLIDER_IOU)

        def match(block: tuple[int, int]) -> Hits:
            known = self._pairs.get(block)
            if known is None or known[0] > floor:
                known = self._pairs[block] = floor, self._join(*block, floor)
            return self._match(*block, known[1], thresholds, sizes)

        return concatenated(in_parallel(match, self.ranking.blocks)).ranked()

    def _outcome(self, hits: Hits, thresholds: tuple[float, ...], sizes: int) -> Outcome:
        shape = sizes, len(thresholds), self.wanted.shape[1]
        outcome = Outcome(thresholds, hits, np.empty(shape), np.empty(shape), np.empty((2, shape[2])))
        before = np.searchsorted(hits.position, self.ranking.starts(shape[2]))
        cuts = np.searchsorted(before, np.arange(HITS_PER_TASK, before[-1], HITS_PER_TASK)).tolist()
        tasks = [
            (size, *classes) for classes in pairwise(sorted({0, *cuts, shape[2]})) for size in range(sizes)
        ]
        # One threshold is a frame of the IoU slider, which leaves a core to the window.
        many = len(thresholds) > 1 and before[-1] * sizes > HITS_PER_TASK
        in_parallel(lambda task: self._accumulate(outcome, *task), tasks, worthwhile=many)
        return outcome

    def _join(self, first: int, last: int, floor: float) -> Pairs:
        """The pairs of a range of images, with rows counted from its start."""
        rows, label_rows = self.predictions.in_images(first, last), self.labels.in_images(first, last)
        crowd = self.labels.crowd[label_rows]
        known, key = {} if self._overlaps is None else self._overlaps, (self.overlap, first, last, floor)
        if (pairs := known.get(key)) is None:
            pairs = self.overlap.pairs(
                self.predictions,
                rows,
                self.labels,
                label_rows,
                floor,
                same_class=not self.protocol.class_blind,
                crowd=crowd if crowd.any() else None,
            )
            if crowd.any() and not self.protocol.class_blind:
                pairs = self._with_regions(pairs, rows, label_rows, floor)
            known[key] = pairs
        if self.protocol.drops_ignored:
            pairs = pairs.take(np.flatnonzero(self.countable[label_rows][pairs.label]))
        return by_preference(pairs, rows.stop - rows.start, self.protocol.matching, crowd)

    def _with_regions(self, pairs: Pairs, rows: slice, label_rows: slice, floor: float) -> Pairs:
        """`pairs`, and those of ignore regions with predictions of other classes."""
        if not len(regions := np.flatnonzero(self.labels.regions[label_rows])):
            return pairs
        crowd, offset = np.ones(len(regions), bool), label_rows.start
        inside = self.overlap.pairs(self.predictions, rows, self.labels, regions + offset, floor, crowd=crowd)
        inside = inside._replace(label=regions[inside.label])
        other = self.predictions.cls[rows][inside.prediction] != self.labels.cls[label_rows][inside.label]
        pairs = concatenated([pairs, inside.take(np.flatnonzero(other))])
        return pairs.take(np.argsort(pairs.label, kind="stable"))

    def _match(self, first: int, last: int, pairs: Pairs, thresholds: tuple[float, ...], sizes: int) -> Hits:
        offset, label_rows = self.predictions.in_images(first, last).start, self.labels.in_images(first, last)
        allowed = threshold_lanes(
            pairs.iou, thresholds, sizes, above=self.protocol.matching.endswith("above")
        )
        if not allowed.all():
            possible = np.flatnonzero(allowed != 0)
            pairs, allowed = pairs.take(possible), allowed.take(possible)
        label_sizes = self._label_sizes[label_rows]
        counted = SIZE_LANES.take(label_sizes) if sizes > 1 else -(label_sizes & 1).astype(np.int64)
        reusable = self.labels.crowd[label_rows]
        if self.protocol.best_only:
            reusable = reusable | self.labels.difficult[label_rows]
        won = assign(pairs, allowed, self.ranking.depth.take(pairs.prediction + offset), counted, reusable)

        winners = np.flatnonzero(won != 0)
        won, prediction, label = won.take(winners), pairs.prediction.take(winners), pairs.label.take(winners)
        prediction += offset
        within_cap = self.ranking.sizes.take(prediction) != 0
        return Hits(
            self.ranking.position.take(prediction),
            prediction.astype(np.int32),
            self.labels.ids[label_rows].take(label),
            won,
            label_sizes.take(label) * within_cap | self.ranking.fp_sizes.take(prediction) << 4,
            pairs.iou.take(winners),
        )

    def _accumulate(self, outcome: Outcome, size: int, first: int, last: int) -> None:
        """Fill in a range of classes of an outcome that is still being made."""
        starts = self.ranking.starts(len(self.classes))[first : last + 1].astype(np.int32)
        hits = outcome.hits.take(slice(*np.searchsorted(outcome.hits.position, starts[[0, -1]]).tolist()))
        outcome.ap[size, :, first:last], outcome.recall[size, :, first:last] = accumulate(
            hits,
            self.ranking,
            starts,
            self.wanted[size, first:last],
            size,
            len(outcome.thresholds),
            self.protocol.interpolation,
        )
        if size == 0 and len(outcome.thresholds) > 1:
            found = top_k_tps(hits, self.ranking, starts) / len(outcome.thresholds)
            outcome.top_k_recall[:, first:last] = ratio(found, self.wanted[0, first:last])

    def _rematched(
        self, hits: Hits, joined: dict[int, Pairs], thresholds: tuple[float, ...], sizes: int
    ) -> tuple[Hits, list[tuple[Hits, Hits]]]:
        """`hits` with some images matched again; and each of those images' hits before and after."""
        changes = []
        for image, pairs in joined.items():
            gone = hits.rows_of(self.predictions.in_image(image))
            new = self._match(image, image + 1, pairs, thresholds, sizes).ranked()
            changes.append((hits.take(gone), new))
            hits = hits.spliced(gone, new)
        return hits, changes

    def _patched(self, old: Outcome, joined: dict[int, Pairs], old_wanted: Ints) -> Outcome:
        """`old` with some images matched again, and only the curves that this changes accumulated."""
        hits, changes = self._rematched(old.hits, joined, old.thresholds, len(old.ap))
        outcome = Outcome(old.thresholds, hits, old.ap.copy(), old.recall.copy(), old.top_k_recall.copy())
        for size in range(len(old.ap)):
            stale = set(np.flatnonzero(old_wanted[size] != self.wanted[size]).tolist())
            for before, after in changes:
                differing = before.effects(size) ^ after.effects(size)
                stale.update(int(self.prediction_cls[row]) for row, _, _ in differing)
            for cls in stale:
                self._accumulate(outcome, size, cls, cls + 1)
        return outcome


def _classes_in(labels: Labels, image: int) -> set[int]:
    return set(labels.cls[labels.in_image(image)].tolist())
