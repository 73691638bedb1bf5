"""Carrying out the writes that a save has promised, so that the next start can finish an interrupted one."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.files import followed, write_whole
from reviewer.core.i18n import tr
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.formats.dataset import Dataset
from reviewer.review.edits.label_files import digest, find, read
from reviewer.review.errors import OutsideDataset
from reviewer.review.store.database import Store
from reviewer.review.store.records import JournalEntry
from reviewer.review.store.schema import Tables

if TYPE_CHECKING:
    from reviewer.review.boundary import Boundary

Promised = tuple[JournalEntry, Path]

_BATCH = 50
"""A save of more files than this writes some at once, since each waits for the disk."""


def finish(store: Store, promised: Sequence[Promised], progress: Progress) -> None:
    """Carry out one save's promises, leaving alone any file that another program has changed meanwhile.

    After a failure, the files written stay saved and the edits to the others stay unsaved.
    """
    with store.writing() as tables:
        tables.withdraw(entry.file.key for entry, _ in promised)
        failure = _carry_out(tables, promised, progress)
    if failure:
        raise failure


def finish_interrupted(store: Store, dataset: Dataset) -> None:
    """Nobody can be asked now, so edits to files outside the dataset are left unsaved."""
    from reviewer.review.boundary import Boundary

    boundary, promised, outside = Boundary(dataset), [], []
    with store.writing() as tables:
        entries = [(entry, path) for entry in tables.take_journal() if (path := find(dataset, entry.file))]
        shared = boundary.other_names([path for _, path in entries])
        for entry, path in entries:
            if boundary.holds(path) and path not in shared:
                promised.append((entry, path))
            elif digest(read(path)) == entry.file.saved_hash:
                tables.put_file(entry.file)
            else:
                outside.append(Path(boundary.real(path)))
        paths = [path for _, path in promised]
        caches = stale_caches(dataset, boundary, paths) if paths else []
        left = remove_caches(cache for cache in caches if boundary.holds_shared(cache.parent))
        failure = _carry_out(tables, promised, silent)
        for folder in {followed(path).parent for path in paths}:
            with suppress(OSError):
                for leftover in folder.glob(".reviewer-????????????.tmp"):
                    leftover.unlink()
    if failure or outside:
        raise failure or OutsideDataset(outside, interrupted=True)
    if left:
        raise InputError("\n".join(left))


def stale_caches(dataset: Dataset, boundary: "Boundary", written: Iterable[Path]) -> list[Path]:
    """Ultralytics' caches of the dataset's own labels, and of those outside it if any are written."""
    folders = {os.path.dirname(boundary.real(path)) for path in written}
    leaves = not all(boundary.holds(Path(folder)) for folder in folders)
    return [
        path for path, folder in dataset.stale_caches(folders).items() if leaves or boundary.holds(folder)
    ]


def remove_caches(caches: Iterable[Path]) -> list[str]:
    """Returns what to tell the user of those that stay."""
    left = []
    for cache in caches:
        try:
            cache.unlink(missing_ok=True)
        except OSError as error:
            text = tr(
                "Labels were saved, but {path} cannot be removed: {reason}. "
                "Delete it before you train, or training may use the old labels.",
                path=cache,
                reason=error.strerror,
            )
            left.append(text)
    return left


def put(path: Path, content: bytes | None, *, follow: bool = True) -> None:
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            if not os.path.isdir(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content, follow=follow)
    except OSError as error:
        raise cannot_save(path, error.strerror) from error


def cannot_save(path: Path, reason: str | None) -> InputError:
    return InputError(tr("Cannot save {path}: {reason}. Your edits are kept.", path=path, reason=reason))


def _carry_out(
    tables: Tables, promised: Sequence[Promised], progress: Progress
) -> InputError | Cancelled | None:
    """Returns the failure, so that the transaction can still record what was written."""
    failure, written = None, []

    def write(item: Promised) -> None:
        entry, path = item
        found = digest(read(path))
        if found == entry.replaces != entry.file.saved_hash:
            put(path, entry.content)
        if found in (entry.replaces, entry.file.saved_hash):
            written.append(entry.file)

    try:
        batch = _BATCH if len(promised) > _BATCH else 1
        for done in range(0, len(promised), batch):
            progress(done, len(promised))
            in_parallel(write, promised[done : done + batch])
    except (InputError, Cancelled) as error:
        failure = error
    for record in written:
        tables.put_file(record)
    for folder in {followed(path).parent for _, path in promised}:
        _flush(folder)
    return failure


def _flush(folder: Path) -> None:
    """Make the renames last through a power cut, where the system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
