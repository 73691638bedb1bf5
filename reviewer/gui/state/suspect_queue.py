"""The suspects that are left to decide, for the list and for the grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QObject

from reviewer.analysis.suspects import ClassDoubts, Kind, Suspects
from reviewer.core.arrays import Bools, Floats, Ints, take_or
from reviewer.core.i18n import tr
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.session import ExampleQuery, Session
from reviewer.review.suspects import Search, Searcher, dismissed

MOST_LISTED = 2000
"""The queue holds this many at a time, and fills up again as it is worked through."""
FAINT = 0.1
"""A suspect that scores less is probably nothing, so it does not follow its image to the head of the list."""
_NO_KEYS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Lineup:
    """The queue in the order of one view. Any thread may read it."""

    suspects: Suspects
    keys: Ints
    pins: Ints
    """The keys that keep their order at the head, since the user has seen them. Decided ones stay among them,
    so that an undo puts each back where it was."""
    dismissed: bool
    """These are the dismissed suspects."""
    basis: tuple[object, ...]
    """The filters and the runs. With others, the order starts afresh."""
    version: int

    def __len__(self) -> int:
        return len(self.keys)

    def pinned(self, seen: int) -> Ints:
        """The pins, once the first `seen` rows are on screen or above it."""
        pins, head = self.pins[~np.isin(self.pins, self.keys[seen:])], self.keys[:seen]
        return np.append(pins, head[~np.isin(head, pins)])

    def rows(self, suspects: Suspects) -> Bools:
        return np.isin(self.keys, keys_of(suspects))

    def without(self, rows: Bools, seen: int) -> "Lineup":
        """What stands in for the next ranking, after a decision on these rows."""
        pins = self.pinned(max(seen, int(np.flatnonzero(rows).max(initial=-1)) + 1))
        return replace(self, suspects=self.suspects.take(~rows), keys=self.keys[~rows], pins=pins)


class SuspectQueue(QObject):
    """It searches only while a view asks for it. `Session.suspects_changed` tells the views to ask again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.kind: Kind | None = None
        self.lists_dismissed = False
        self.version = 0
        """It rises with each decision, so that a ranking which began before it can be told."""
        self.problem = ""
        """Why the last search failed."""
        self._task = Task(self, "search")
        self._searcher = Searcher()
        self._asked: tuple[tuple[object, ...], Search] | None = None
        self._doubts: ClassDoubts | None = None
        self._found: tuple[Search, Suspects] | None = None
        self._ranking: tuple[tuple[object, ...], Callable[[], tuple[Suspects, Ints]]] | None = None
        session.marks_changed.connect(self._outdate)

    @staticmethod
    def of(session: Session) -> "SuspectQueue":
        return session.findChild(SuspectQueue) or SuspectQueue(session)

    def narrow(self, kind: Kind | None, lists_dismissed: bool) -> None:
        self.kind, self.lists_dismissed = kind, lists_dismissed
        self._outdate()

    def show_grid(self) -> None:
        """If the gallery has it already, it keeps its place."""
        shown = self.session.examples
        self.session.show_query(
            shown if shown.suspects else ExampleQuery(tr("Suspect labels"), suspects=True)
        )

    def work(self, before: Lineup | None, seen: int, *, by_image: bool) -> Callable[[], Lineup] | None:
        """For a worker: a view's next lineup, given its last and how many rows of that it has shown.

        Until a new search is done, the last one is ranked. With none, there is no work yet.
        """
        review, view = self.session.review, self.session.view
        self._search()
        if self._found is None:
            return None
        search, found = self._found
        if found.labels.images is not review.images or search.shape != review.shape:
            return None
        basis = self.kind, self.lists_dismissed, view.cls, view.subset.key, search.shape, *search.runs
        key, version, back = (found, review.labels, self.version, basis), self.version, self.lists_dismissed
        if self._ranking is None or self._ranking[0] != key:
            self._ranking = key, self._ranker(found)
        rank = self._ranking[1]
        pins = before.pinned(seen) if before is not None and before.basis == basis else _NO_KEYS

        def line_up() -> Lineup:
            ranked, keys = rank()
            rows = arranged(keys, pins, ranked.image, ranked.score, by_image)
            return Lineup(ranked.take(rows), keys[rows], pins, back, basis, version)

        return line_up

    def _search(self) -> None:
        review, doubts = self.session.review, self.session.class_watch.doubts()
        basis = review.labels, review.protocol, *review.runs
        last = self._asked if doubts is self._doubts else None
        if last and last[0] == basis:
            return
        search = Search.of(review)
        self._asked, self._doubts = (basis, search), doubts
        if last is None or last[1] != search:
            run = partial(self._searcher.run, doubts=doubts)
            self._task.start(
                lambda progress: (search, run(search, progress)), self._take, self._fail, replace=False
            )

    def _ranker(self, found: Suspects) -> Callable[[], tuple[Suspects, Ints]]:
        """The two views share its result."""
        review, view, kind, back = self.session.review, self.session.view, self.kind, self.lists_dismissed
        labels, kept, cls, images = review.labels, dismissed(found, review), view.cls, view.subset.images

        @cache
        def rank() -> tuple[Suspects, Ints]:
            standing = found.standing(labels)
            ranked = found.take(standing & kept) if back else found.reranked(~standing, kept)
            wanted = images[ranked.image]
            if kind is not None:
                wanted &= ranked.kind == kind
            if cls is not None:
                wanted &= (ranked.cls == cls) | (ranked.seen_cls == cls)
            ranked = ranked.take(wanted).current(labels)
            return ranked, keys_of(ranked)

        return rank

    def _take(self, found: tuple[Search, Suspects]) -> None:
        self._found, self.problem = found, ""
        self.session.suspects_changed.emit()

    def _fail(self, error: Exception) -> None:
        self._found, self.problem = None, str(error)
        self.session.suspects_changed.emit()

    def _outdate(self) -> None:
        self.version += 1
        self.session.suspects_changed.emit()


def keys_of(suspects: Suspects) -> Ints:
    """They outlast a new search: a label's id or, for a missing one, a hash of what the model sees."""
    columns = suspects.image, suspects.cls, *suspects.xywh.T, suspects.confidence
    mixed = np.zeros(len(suspects), np.uint64)
    for column in columns:
        mixed = (mixed ^ column.astype(np.float64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    of_labels = -1 - take_or(suspects.labels.ids, suspects.label, 0)
    return np.where(suspects.label >= 0, of_labels, (mixed >> np.uint64(1)).astype(np.int64))


def arranged(keys: Ints, pins: Ints, image: Ints, score: Floats, by_image: bool) -> Ints:
    """Of rows by falling score: the pinned ones in the order of `pins`, and then the best of the others.

    With `by_image`, each image's rows come together, at the place of its first. Its faint ones wait until
    the queue has no others.
    """
    pinned, order = np.isin(keys, pins), np.argsort(pins, kind="stable")
    head = np.flatnonzero(pinned)
    head = head[np.argsort(order[np.searchsorted(pins[order], keys[head])], kind="stable")]
    rows = np.append(head, np.flatnonzero(~pinned))[:MOST_LISTED]
    if not by_image:
        return rows
    waits = ~pinned & (score < FAINT) & (score >= FAINT).any()
    _, first, group = np.unique((2 * image + waits)[rows], return_index=True, return_inverse=True)
    return rows[np.argsort(first[group], kind="stable")]
