"""Carrying out the writes that a save has promised, so that the next start can finish an interrupted one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.files import followed, patiently, write_whole
from reviewer.core.i18n import tr
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.formats.dataset import Dataset
from reviewer.formats.split import Split
from reviewer.review.edits.label_files import digest, read
from reviewer.review.errors import OutsideDataset
from reviewer.review.store.records import JournalEntry
from reviewer.review.store.stores import Stores, Transaction

if TYPE_CHECKING:
    from reviewer.formats.discover.boundary import Boundary

_BATCH = 50
"""A save of more files than this writes some at once, since each waits for the disk."""


def finish(stores: Stores, entries: Sequence[JournalEntry], progress: Progress) -> None:
    """Carry out one save's promises, leaving alone any file that another program has changed meanwhile.

    After a failure, the files written stay saved and the edits to the others stay unsaved.
    """
    with stores.writing() as transaction:
        for entry in entries:
            transaction[entry.file].withdraw(entry.file)
        failure = _carry_out(transaction, entries, progress)
    if failure:
        raise failure


def finish_interrupted(stores: Stores, files: Sequence[str]) -> None:
    """Nobody can be asked now, so edits to files outside the dataset are left unsaved."""
    from reviewer.formats.discover.boundary import Boundary

    dataset, promised, outside, left = stores.dataset, [], [], []
    with stores.writing() as transaction:
        entries = {Path(file): entry for file in files if (entry := transaction[file].promise_of(file))}
        for file in files:
            transaction[file].withdraw(file)
        for split, paths in by_split(
            dataset, (path for path in entries if str(path) in dataset.editable_files)
        ):
            boundary = Boundary(split.origin)
            shared = boundary.other_names(paths)
            inside = [path for path in paths if boundary.holds(path) and path not in shared]
            promised += [entries[path] for path in inside]
            for path in sorted(set(paths) - set(inside)):
                if digest(read(path)) == entries[path].record.saved_hash:
                    transaction[str(path)].put_file(str(path), entries[path].record)
                else:
                    outside.append(Path(boundary.real(path)))
            caches = stale_caches(split, boundary, inside) if inside else []
            left += remove_caches(cache for cache in caches if boundary.holds_shared(cache.parent))
        failure = _carry_out(transaction, promised, silent)
        for folder in {followed(Path(entry.file)).parent for entry in promised}:
            with suppress(OSError):
                for leftover in folder.glob(".reviewer-????????????.tmp"):
                    leftover.unlink()
    if failure or outside:
        raise failure or OutsideDataset(outside, interrupted=True)
    if left:
        raise InputError("\n".join(left))


def by_split(dataset: Dataset, paths: Iterable[Path]) -> Iterator[tuple[Split, list[Path]]]:
    """Each split, with those of the label files that it is the first to have."""
    left = list(paths)
    for split in dataset.splits:
        own = set(split.origin.files)
        yield split, [path for path in left if str(path) in own]
        left = [path for path in left if str(path) not in own]


def stale_caches(split: Split, boundary: "Boundary", written: Iterable[Path]) -> list[Path]:
    """Other tools' caches of the split's own labels, and of those outside it if any are written."""
    folders = {os.path.dirname(boundary.real(path)) for path in written}
    leaves = not all(boundary.holds(Path(folder)) for folder in folders)
    caches = split.rules.caches(split.origin, folders)
    return [path for path, folder in caches.items() if leaves or boundary.holds(folder)]


def remove_caches(caches: Iterable[Path]) -> list[str]:
    """Returns what to tell the user of those that stay."""
    left = []
    for cache in caches:
        try:
            patiently(partial(cache.unlink, missing_ok=True))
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
            patiently(partial(path.unlink, missing_ok=True))
        else:
            if not os.path.isdir(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content, follow=follow)
    except OSError as error:
        raise cannot_save(path, error.strerror) from error


def cannot_save(path: Path, reason: str | None) -> InputError:
    return InputError(tr("Cannot save {path}: {reason}. Your edits are kept.", path=path, reason=reason))


def _carry_out(
    transaction: Transaction, promised: Sequence[JournalEntry], progress: Progress
) -> InputError | Cancelled | None:
    """Returns the failure, so that the transaction can still record what was written."""
    failure, written = None, []

    def write(entry: JournalEntry) -> None:
        path = Path(entry.file)
        found = digest(read(path))
        if found == entry.replaces != entry.record.saved_hash:
            put(path, entry.content)
        if found in (entry.replaces, entry.record.saved_hash):
            written.append(entry)

    try:
        batch = _BATCH if len(promised) > _BATCH else 1
        for done in range(0, len(promised), batch):
            progress(done, len(promised))
            in_parallel(write, promised[done : done + batch])
    except (InputError, Cancelled) as error:
        failure = error
    for entry in written:
        transaction[entry.file].put_file(entry.file, entry.record)
    for folder in {followed(Path(entry.file)).parent for entry in promised}:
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
