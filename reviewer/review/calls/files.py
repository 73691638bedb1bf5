"""Saving, conflicts with other programs, and hand-off files."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.formats.options.inputs import absolute
from reviewer.review.saving import save
from reviewer.review.store.records import Keep

if TYPE_CHECKING:
    from reviewer.review.handoff.conflicts import MergeConflict
    from reviewer.review.handoff.merge import MergeResult

from reviewer.review.state import PathLike, State, changing


class Files:
    def __init__(self, state: State) -> None:
        self._state = state

    @changing
    def save(self, progress: Progress = silent, *, allow_outside: bool = False) -> list[Path]:
        """Returns the files written, in every loaded split.

        It writes none, and raises `SaveConflict`, if another program changed one; or `OutsideDataset`, if
        one lies outside the dataset that was opened and `allow_outside` is false.
        """
        self._state.outside_step()
        return save.save(self._state.recorder, progress, allow_outside)

    def save_copy(self, target: PathLike, kind: str | None = None) -> list[Note]:
        """Write the shown and the edited splits to a new folder or file. Returns notes on what is lost.

        `kind` is "yolo", "coco" or "voc". By default the copy is what `save` would write, else COCO.
        """
        from reviewer.review.saving.copy import save_copy

        with self._state.lock:
            state = self._state
            shape = state.runs.asked_shape if state.runs.asked_shape in state.runs.shapes else None
            return save_copy(state.recorder, state.shown, absolute(target), kind, shape)

    def changed_on_disk(self) -> list[Path]:
        """The label files, and the stores, that others have changed. `reload` takes their changes in."""
        with self._state.lock:
            recorder = self._state.recorder
            return recorder.files.changed_on_disk() + (recorder.stores.outdated() if recorder.resumed else [])

    def unsaved_in(self, path: Path) -> int:
        """How many labels differ from one of the files."""
        file = self._state.recorder.files.tracked.get(str(path))
        return len(file.ids & self._state.recorder.history.unsaved) if file else 0

    @changing
    def resolve(
        self, path: PathLike | Collection[Path], keep: Keep, *, allow_outside: bool = False
    ) -> list[Path]:
        """Settle one or several of `conflicts`, and return the backups of the side that gave way.

        "mine" saves the file now, as `save` would. "theirs" drops my edits to it and reloads.
        """
        self._state.outside_step()
        paths = save.in_conflict(
            self._state.recorder, [Path(path)] if isinstance(path, str | os.PathLike) else list(path)
        )
        if _side(keep) == "mine":
            return save.overwrite(self._state.recorder, paths, allow_outside)
        backups = save.give_way(self._state.recorder, paths)
        self._state.reload()
        return backups

    def export_review(self, path: PathLike) -> None:
        from reviewer.review.handoff.file import write_handoff

        write_handoff(absolute(path), self._state.recorder)

    @changing
    def merge_review(self, path: PathLike, *, run_models: bool = True) -> "MergeResult":
        """Apply a colleague's edits and marks as one step. What conflicts is left as mine.

        The splits that they worked on are shown too, as by `show_splits`.
        """
        from reviewer.review.handoff.file import read_handoff
        from reviewer.review.handoff.merge import merge

        parts = read_handoff(absolute(path))
        if more := [
            part.split
            for part in parts
            if part.split
            in set(self._state.shown.dataset.origin.splits) - set(self._state.shown.dataset.split_names)
        ]:
            self._state.show_splits(*self._state.shown.dataset.split_names, *more, run_models=run_models)
        return merge(
            self._state.recorder,
            self._state.shown,
            self._state.rulings,
            parts,
            tr("Merge {name}", name=Path(path).name),
        )

    @changing
    def merge_marks(self, path: PathLike) -> "MergeResult":
        """As `merge_review`, without the edits and the splits that are not shown. No score changes."""
        from reviewer.review.handoff.file import read_handoff
        from reviewer.review.handoff.merge import merge

        state, dataset = self._state, self._state.shown.dataset
        unshown = set(dataset.origin.splits) - set(dataset.split_names)
        parts = [
            replace(part, edits=[]) for part in read_handoff(absolute(path)) if part.split not in unshown
        ]
        return merge(
            state.recorder, state.shown, state.rulings, parts, tr("Merge {name}", name=Path(path).name)
        )

    @changing
    def resolve_merge(self, conflict: "MergeConflict | Sequence[MergeConflict]", keep: Keep) -> None:
        """Settle one or several of a merge's conflicts. What is taken is one step."""
        from reviewer.review.handoff.conflicts import settle

        conflicts = conflict if isinstance(conflict, Sequence) else [conflict]
        settle(self._state.recorder, self._state.rulings.verdicts, conflicts, _side(keep))


def _side(keep: Keep) -> Keep:
    if keep not in get_args(Keep):
        raise InputError(tr('Keep either "mine" or "theirs".'))
    return keep
