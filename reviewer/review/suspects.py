"""A review's queue of suspects, which learns from the fixes and dismissals in it.

The search sees the labels as they were before any fix from a model. Otherwise, once the surest omissions were
mended, the rest would pass for the model's mistakes. It also lets the queue compare what was accepted with
what was kept, and spares a new search after each fix.

A script calls `suspect_queue`. A window gives `Search.of(review)` to a `Searcher` on a worker whenever that
differs from the last one, and ranks the result again after every edit, dismissal and undo.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reviewer.analysis.suspects import LEAST_SCORE, ClassDoubts, Kind, Suspects, suspects
from reviewer.analysis.suspects.features import NEIGHBOUR, SAME_BOX
from reviewer.analysis.suspects.refresh import refreshed
from reviewer.core.arrays import Bools
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Label, Labels
from reviewer.metrics.overlap import Overlap, box_iou, box_pairs
from reviewer.review.edits.history import NetChange
from reviewer.review.review import Review

RESERVE = 0.02
"""Suspects down to this score are held back, in case the decisions speak for them."""


@dataclass(frozen=True)
class Search:
    """All that the suspects depend on. Equal searches find the same, and any thread may run one."""

    original: Labels
    edits: tuple[tuple[int, Label | None], ...]
    """Each id whose edit the search sees, and its label now."""
    runs: tuple[Run, ...]
    class_blind: bool
    shape: str
    quoted: Overlap

    @staticmethod
    def of(review: Review) -> "Search":
        labels, original = review.labels, review.original_labels
        started = np.diff(labels.starts)[np.diff(original.starts) == 0].sum()
        settings = review.runs, review.protocol.class_blind, review.shape, review.scorer().overlap
        if 2 * started > len(labels):  # Labels that were started from a model are judged like any other.
            return Search(labels, (), *settings)
        edits = ((each.label.id, each.after) for each in review.changes() if not _is_fix(each, labels))
        return Search(original, tuple(edits), *settings)

    def run(
        self, progress: Progress = silent, *, doubts: ClassDoubts | None = None, least: float = RESERVE
    ) -> Suspects:
        """The decided suspects too. Pass them to `undecided`."""
        return self.among(self.labels, self.runs, progress, doubts, least)

    @property
    def labels(self) -> Labels:
        labels, edits = self.original, dict(self.edits)
        return labels.changed(edits, [label for label in edits.values() if label]) if edits else labels

    def among(
        self,
        labels: Labels,
        runs: Sequence[Run],
        progress: Progress,
        doubts: ClassDoubts | None,
        least: float = RESERVE,
    ) -> Suspects:
        """The same search of other tables."""
        return suspects(
            labels,
            runs,
            class_blind=self.class_blind,
            shape=self.shape,
            quoted=self.quoted,
            doubts=doubts,
            least=min(least, RESERVE),
            progress=progress,
        )


class Searcher:
    """Runs searches in turn. On a large dataset, one that differs only by a few edits takes a moment."""

    def __init__(self) -> None:
        self._whole: tuple[Search, ClassDoubts | None, Suspects] | None = None

    def run(
        self, search: Search, progress: Progress = silent, *, doubts: ClassDoubts | None = None
    ) -> Suspects:
        labels, find = search.labels, partial(search.among, progress=progress, doubts=doubts)
        if self._whole:
            last, last_doubts, found = self._whole
            alike = replace(last, original=search.original, edits=search.edits) == search
            fresh = refreshed(found, labels, search.runs, find) if alike and last_doubts is doubts else None
            if fresh is not None:
                return fresh
        self._whole = search, doubts, find(labels, search.runs)
        return self._whole[2]


def suspect_queue(review: Review, *, learn: bool = True, progress: Progress = silent) -> Suspects:
    """The suspects that are left to decide, best first."""
    check = review.class_check()
    found = Search.of(review).run(doubts=check.run(progress) if check else None)
    return undecided(found, review, learn=learn)


def undecided(found: Suspects, review: Review, least: float = LEAST_SCORE, *, learn: bool = True) -> Suspects:
    """What is left of a search, ranked by what the review's decisions teach. It suits every key press.

    Commands do not `learn`: they see every dismissal but only the saved fixes, which would mislead them.
    """
    rank = found.reranked if learn else found.left
    return rank(~found.standing(review.labels), dismissed(found, review), least).current(review.labels)


def dismissed(found: Suspects, review: Review) -> Bools:
    """Per suspect. The review is asked only about those near a dismissal that is not plainly theirs."""
    result, kinds = np.zeros(len(found), bool), {kind.key: kind for kind in Kind}
    marks = [(image * len(Kind) + kinds[key], box) for image, key, box in review.dismissals if key in kinds]
    if not marks:
        return result
    group, boxes = (np.array(column) for column in zip(*marks, strict=True))
    rows = np.flatnonzero(np.isin(found.image, group // len(Kind)))
    own = found.image[rows].astype(np.int64) * len(Kind) + found.kind[rows]
    near, mark, _ = box_pairs(own, found.xywh[rows], group, boxes, NEIGHBOUR, pixel=1)
    near = rows[near]
    same = (found.xywh[near] == boxes[mark]).all(axis=1)
    plain = same & (np.bincount(mark, same)[mark] == 1)
    result[near[plain]] = True
    for row in np.setdiff1d(near[~np.isin(mark, mark[plain])], near[plain]).tolist():
        result[row] = review.is_dismissed(*found.target(row))
    return result


def _is_fix(change: NetChange, labels: Labels) -> bool:
    """Whether it came from a model, or removed a repeated label."""
    if change.from_model or change.after:
        return change.from_model
    others = labels.xywh[labels.in_image(change.label.image)]
    return bool((box_iou(others, np.array(change.label.box)) >= SAME_BOX).any())
