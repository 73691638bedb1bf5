"""The one object that the window, the commands and scripts work with."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.formats.options.inputs import absolute
from reviewer.review import replay
from reviewer.review.editing import Editing
from reviewer.review.edits.label_files import key_of
from reviewer.review.judging import Judging
from reviewer.review.runs import following
from reviewer.review.saving import save as saving
from reviewer.review.state import PathLike, changing
from reviewer.review.store import position as view
from reviewer.review.store.records import Keep

if TYPE_CHECKING:
    from reviewer.review.handoff.merge import MergeConflict, MergeResult


class Review(Editing, Judging):
    """A dataset, its runs, and the edits and verdicts made on it. `reviewer.load` opens one.

    Use it from one thread at a time, though `save` may run on another. The tables, scorers and scores
    that it hands out are snapshots that any thread may read. An image is a row or a name, and a class
    is an index or a name.
    """

    # Files

    @changing
    def save(self, progress: Progress = silent, *, allow_outside: bool = False) -> list[Path]:
        """Returns the files written.

        It writes none, and raises `SaveConflict`, if another program changed one; or `OutsideDataset`, if
        one lies outside the dataset that was opened and `allow_outside` is false.
        """
        return saving.save(self._ledger, progress, allow_outside)

    @property
    def read_only(self) -> bool:
        """No label file can be saved in place, for its format or its permissions. Use `save_copy`."""
        return saving.read_only(self.dataset)

    def save_copy(self, target: PathLike, kind: str | None = None) -> list[Note]:
        """Write the labels to a new folder or file, and return notes on what that could not hold.

        `kind` is "yolo", "coco" or "voc". By default the copy is what `save` would write, else COCO.
        """
        from reviewer.review.saving.copy import save_copy

        with self._lock:
            return save_copy(self._ledger, absolute(target), kind)

    def changed_on_disk(self) -> list[Path]:
        """The label files, and the store, that others have changed. `reload` takes their changes in."""
        with self._lock:
            ledger = self._ledger
            store = [ledger.store.path] if ledger.resumed and ledger.store.outdated() else []
            return ledger.files.changed_on_disk() + store

    @property
    def conflicts(self) -> list[Path]:
        """Files that another program changed under unsaved edits, found by opening, reloading or saving."""
        return sorted(self._ledger.files.conflicts)

    def unsaved_in(self, path: Path) -> int:
        """How many labels differ from one of the files."""
        file = self._ledger.files.tracked.get(key_of(self.dataset, path))
        return len(file.ids & self._ledger.history.unsaved) if file else 0

    @property
    def backup_folder(self) -> Path:
        return self._ledger.store.backups

    @changing
    def resolve(
        self, path: PathLike | Collection[Path], keep: Keep, *, allow_outside: bool = False
    ) -> list[Path]:
        """Settle one or several of `conflicts`, and return the backups of the side that gave way.

        "mine" saves the file now, as `save` would. "theirs" drops my edits to it and reloads.
        """
        paths = [Path(path)] if isinstance(path, str | os.PathLike) else list(path)
        paths = saving.in_conflict(self._ledger, paths)
        if _side(keep) == "mine":
            return saving.overwrite(self._ledger, paths, allow_outside)
        backups = saving.give_way(self._ledger, paths)
        self.reload()
        return backups

    @changing
    def reload(self, progress: Progress = silent) -> None:
        """Read the files and the store again, keeping unsaved edits. Ids, rows and indices may change."""
        runs, active, classes = self.runs, self.active, self.dataset.labels.classes
        self._take(replay.again(self.inputs, self._ledger, progress))
        self.set_protocol(*self.asked_protocol)
        for run in runs:
            self.add_run(following(run, classes, self.dataset.labels.classes))
        self._runs.active = active

    def remember_view(self, state: dict[str, Any]) -> None:
        """Keep JSON values for the next start, as `view_state`."""
        if state != self.view_state:
            self.view_state = dict(state)
            if self._ledger.resumed:
                view.keep_view(self._ledger.store, self.view_state)

    # Hand-off

    def export_review(self, path: PathLike) -> None:
        from reviewer.review.handoff import file as handoff

        handoff.write_handoff(absolute(path), self._ledger, self._rulings)

    @changing
    def merge_review(self, path: PathLike) -> "MergeResult":
        """Apply a colleague's edits as one step, and their verdicts. What conflicts is left as mine."""
        from reviewer.review.handoff import file as handoff
        from reviewer.review.handoff import merge as merging

        title = tr("Merge {name}", name=Path(path).name)
        return merging.merge(self._ledger, self._rulings, handoff.read_handoff(absolute(path)), title)

    @changing
    def resolve_merge(self, conflict: "MergeConflict | Sequence[MergeConflict]", keep: Keep) -> None:
        """Settle one or several of a merge's conflicts. Their labels are taken as one step."""
        from reviewer.review.handoff import merge as merging

        if _side(keep) == "theirs":
            conflicts = conflict if isinstance(conflict, Sequence) else [conflict]
            merging.take_theirs(self._ledger, self._rulings, conflicts)


def _side(keep: str) -> str:
    if keep not in get_args(Keep):
        raise InputError(tr('Keep either "mine" or "theirs".'))
    return keep
