"""Saving: each file is rendered from its original and the net changes, promised in a journal, then written.

So undoing an edit and saving again restores the bytes, and the next start can finish an interrupted save.
"""

import errno
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.files import followed, may_write, write_whole
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.core.text import tr
from reviewer.formats.dataset import Dataset
from reviewer.review.errors import SaveConflict
from reviewer.review.files import LabelFile, back_up, digest, find, read
from reviewer.review.ledger import Ledger
from reviewer.review.records import FileRecord, JournalEntry
from reviewer.review.store import Store

_BATCH = 50
"""A save of more files than this writes some at once, since each waits for the disk."""


def save(ledger: Ledger, progress: Progress) -> list[Path]:
    """Write every file with unsaved edits, and the class list if it has grown."""
    files = ledger.unsaved_files()
    if files and not ledger.dataset.writable:
        raise InputError(tr("Labels in this format cannot be changed in place. Save a copy instead."))
    expected = {file.path: file.record.saved_hash for file in files}
    ledger.files.conflicts = {path for path, known in expected.items() if digest(read(path)) != known}
    if ledger.files.conflicts:
        raise SaveConflict(sorted(ledger.files.conflicts))
    return _write(ledger, files, expected, progress)


def overwrite(ledger: Ledger, paths: Collection[Path]) -> list[Path]:
    """Save my version of these files whatever they hold now. Returns the backups of what they held."""
    files = [file for file in ledger.files.tracked.values() if file.path in paths]
    theirs = {file.path: read(file.path) for file in files}
    with ledger.changing(files):
        folder = ledger.store.backups
        backups = [back_up(folder, file.record.key, "theirs", theirs[file.path]) for file in files]
    _write(ledger, files, {path: digest(content) for path, content in theirs.items()}, silent)
    ledger.files.conflicts.difference_update(paths)
    return [backup for backup in backups if backup]


def give_way(ledger: Ledger, paths: Collection[Path]) -> list[Path]:
    """Drop my edits to these files, ahead of a reload. Returns the backups of my versions."""
    files = [file for file in ledger.files.tracked.values() if file.path in paths]
    with ledger.changing() as tables:
        folder, appended = ledger.store.backups, new_classes(ledger)
        backups = [back_up(folder, file.record.key, "mine", render(ledger, file, appended)) for file in files]
        for file in files if ledger.resumed else ():
            ledger.retire(tables, file.record.key)
    for file in files:
        ledger.history.unsaved -= file.ids
    return [backup for backup in backups if backup]


def in_conflict(ledger: Ledger, paths: Sequence[Path]) -> list[Path]:
    """These paths as `conflicts` spells them."""
    known = {os.path.realpath(path): path for path in ledger.files.conflicts}
    for path in paths:
        if os.path.realpath(path) not in known:
            raise InputError(tr("{path} has no conflict to resolve.", path=path))
    return [known[os.path.realpath(path)] for path in paths]


def read_only(dataset: Dataset) -> bool:
    if not dataset.writable:
        return True
    for image in range(len(dataset.images)):
        with suppress(InputError):
            return not is_writable(dataset.label_file(image))
    return False


def render(ledger: Ledger, file: LabelFile, appended: Sequence[str]) -> bytes | None:
    """The file with the net changes made so far. None is no file. `appended` is from `new_classes`."""
    history = ledger.history
    pairs = [(history.first(label_id), history.net[label_id]) for label_id in _net_ids(ledger, file)]
    if not pairs:
        return file.original
    return ledger.dataset.rewrite(file.path, file.original, pairs, ledger.codec.classes, appended)


def finish(
    store: Store,
    dataset: Dataset,
    progress: Progress = silent,
    at_hand: Sequence[JournalEntry] = (),
    *,
    interrupted: bool = False,
) -> None:
    """Carry out the journal, leaving alone any file that another program has changed meanwhile.

    After a failure, the files written stay saved and the edits to the others stay unsaved.
    """
    failure: InputError | Cancelled | None = None
    written: list[FileRecord] = []

    def carry_out(item: tuple[JournalEntry, Path]) -> None:
        entry, path = item
        found = digest(read(path))
        if found == entry.replaces != entry.file.saved_hash:
            _put(path, entry.content)
        if found in (entry.replaces, entry.file.saved_hash):
            written.append(entry.file)

    with store.writing() as tables:
        entries = [
            (entry, path) for entry in tables.take_journal(at_hand) if (path := find(dataset, entry.file))
        ]
        try:
            for cache in dataset.stale_caches() if entries else ():
                _put(cache, None)
            batch = _BATCH if len(entries) > _BATCH else 1
            for done in range(0, len(entries), batch):
                progress(done, len(entries))
                in_parallel(carry_out, entries[done : done + batch])
        except (InputError, Cancelled) as error:
            failure = error
        for record in written:
            tables.put_file(record)
        for folder in {followed(path).parent for _, path in entries}:
            _settle(folder, interrupted)
    if failure:
        raise failure


def _write(
    ledger: Ledger,
    files: Sequence[LabelFile],
    expected: dict[Path, str | None],
    progress: Progress,
) -> list[Path]:
    appended, class_lists = new_classes(ledger), {}
    if files or ledger.added_classes:
        ledger.files.check_class_list()
        class_lists = grown_class_lists(ledger.dataset, appended)
    if not (files or class_lists or ledger.waiting):
        return []
    entries = []
    for done, file in enumerate(files):
        progress(done, 2 * len(files))
        content = render(ledger, file, appended)
        record = replace(file.record, saved_hash=digest(content), saved=ledger.edits(_net_ids(ledger, file)))
        entries.append(JournalEntry(record, expected[file.path], content))
    for path in (*class_lists, *expected):
        if not is_writable(path):
            raise _cannot_save(path, os.strerror(errno.EACCES))
    with ledger.changing(files) as tables:
        if files and not ledger.resumed:
            unsaved = ledger.history.unsaved
            edits = {file.record.key: ledger.edits(file.ids & unsaved) for file in files}
            tables.put_step(0, tr("Edits saved by a script"), edits)
        tables.promise(entries)
        for path, names in class_lists.items():  # First, so that no row ever names a class that is missing.
            _put(path, names)
            ledger.files.class_hashes[str(path)] = digest(names)
        ledger.appended = appended
    try:
        finish(ledger.store, ledger.dataset, lambda done, total: progress(total + done, 2 * total), entries)
    finally:
        missed = [
            file.path for file, entry in zip(files, entries, strict=True) if not _note(ledger, file, entry)
        ]
    if missed:
        ledger.files.conflicts.update(missed)
        message = tr(
            "Another program changed {path} during the save. Its edits are still unsaved.", path=missed[0]
        )
        raise InputError(message)
    return [*class_lists, *(file.path for file in files)]


def _note(ledger: Ledger, file: LabelFile, entry: JournalEntry) -> bool:
    """Count a file's edits as saved if it now holds them."""
    if digest(read(file.path)) != entry.file.saved_hash:
        return False
    file.record = entry.file
    ledger.history.mark_saved((label_id, ledger.history.now(label_id)) for label_id in file.ids)
    return True


def _net_ids(ledger: Ledger, file: LabelFile) -> list[int]:
    return sorted(label_id for label_id in file.ids if label_id in ledger.history.net)


def new_classes(ledger: Ledger) -> list[str]:
    """The classes that the files need and lacked, in the order of their ids. A model's others stay out."""
    codec, own = ledger.codec, len(ledger.dataset.labels.classes)
    used = {label.cls for label in ledger.history.net.values() if label}
    used |= {codec.add_class(name) for name in ledger.added_classes}
    return list(
        dict.fromkeys([*ledger.appended, *(codec.classes[cls] for cls in sorted(used) if cls >= own)])
    )


def grown_class_lists(dataset: Dataset, appended: Sequence[str]) -> dict[Path, bytes]:
    """The class lists that need writing, with their new content."""
    declared = dataset.declare_classes(appended) if dataset.writable else {}
    return {path: names for path, names in declared.items() if names != read(path)}


def is_writable(path: Path) -> bool:
    """Whether a file may be replaced: it is not protected, and neither is its folder."""
    target = followed(path)
    folder = next(parent for parent in target.parents if os.path.exists(parent))
    return may_write(folder) and (not os.path.exists(target) or may_write(target))


def _put(path: Path, content: bytes | None) -> None:
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            if not os.path.isdir(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)
    except OSError as error:
        raise _cannot_save(path, error.strerror) from error


def _cannot_save(path: Path, reason: str | None) -> InputError:
    return InputError(tr("Cannot save {path}: {reason}. Your edits are kept.", path=path, reason=reason))


def _settle(folder: Path, interrupted: bool) -> None:
    """Remove what a killed save left, and make the renames last through a power cut where the system can."""
    with suppress(OSError):
        for leftover in folder.glob(".reviewer-????????????.tmp") if interrupted else ():
            leftover.unlink()
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
