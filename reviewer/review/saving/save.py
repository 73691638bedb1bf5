"""Saving: each file is rendered from its original and the net changes, promised in a journal, then written.

So undoing an edit and saving again restores the bytes, and the next start can finish an interrupted save.
"""

import errno
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from reviewer.core.errors import InputError
from reviewer.core.files import may_write
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.formats.dataset import Dataset
from reviewer.review.edits import validate
from reviewer.review.edits.history import Change
from reviewer.review.edits.label_files import LabelFile, back_up, digest, read
from reviewer.review.edits.recorder import Ledger
from reviewer.review.errors import OutsideDataset, SaveConflict
from reviewer.review.saving.journal import cannot_save, finish, put, remove_caches, stale_caches
from reviewer.review.store.records import JournalEntry
from reviewer.review.store.schema import Tables

Hashes = dict[Path, str | None]


@dataclass
class _Plan:
    """All that a save will change."""

    files: list[LabelFile]
    held: list[str]
    """Why some edits stay unsaved."""
    appended: list[str]
    class_lists: dict[Path, bytes]
    links: list[Path]
    """Links between the splits' label files, which become files of their own first."""
    caches: list[Path]


def save(ledger: Ledger, progress: Progress, allow_outside: bool) -> list[Path]:
    """Write every file with unsaved edits, and the class list if it has grown."""
    files = ledger.unsaved_files()
    if files and not ledger.dataset.writable:
        raise InputError(tr("Labels in this format cannot be changed in place. Save a copy instead."))
    expected = {file.path: file.record.saved_hash for file in files}
    ledger.files.conflicts = {path for path, known in expected.items() if digest(read(path)) != known}
    if ledger.files.conflicts:
        raise SaveConflict(sorted(ledger.files.conflicts))
    return _write(ledger, _plan(ledger, files, allow_outside), expected, progress)


def overwrite(ledger: Ledger, paths: Collection[Path], allow_outside: bool) -> list[Path]:
    """Save my version of these files whatever they hold now. Returns the backups of what they held."""
    plan = _plan(
        ledger, [file for file in ledger.files.tracked.values() if file.path in paths], allow_outside
    )
    theirs = {file.path: read(file.path) for file in plan.files}
    expected = {path: digest(content) for path, content in theirs.items()}
    with ledger.changing(plan.files, partial(_refuse_overtaken, ledger, plan.files, expected)):
        folder = ledger.store.backups
        backups = [back_up(folder, file.record.key, "theirs", theirs[file.path]) for file in plan.files]
    _write(ledger, plan, expected, silent)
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
    """Whether no label file at all can be saved."""
    return not (dataset.writable and any(_writable(dataset.origin.files)))


def render(ledger: Ledger, file: LabelFile, appended: Sequence[str]) -> bytes | None:
    """The file with the net changes made so far. None is no file. `appended` is from `new_classes`."""
    history = ledger.history
    pairs = [(history.first(i), validate.storable(ledger, history.net[i])) for i in _net_ids(ledger, file)]
    if not pairs:
        return file.original
    return ledger.dataset.rewrite(file.path, file.original, pairs, ledger.codec.classes, appended)


def _plan(ledger: Ledger, files: Sequence[LabelFile], allow_outside: bool) -> _Plan:
    """Raises if the save must not begin."""
    from reviewer.review.boundary import Boundary

    appended, class_lists = new_classes(ledger), {}
    if files or ledger.asked_classes.intersection(ledger.added_classes):
        ledger.files.check_class_list()
        class_lists = grown_class_lists(ledger.dataset, appended)
    protected, locked_lists = _protected([file.path for file in files]), _protected(class_lists)
    files = [file for file in files if file.path not in protected]
    if locked_lists:
        unlisted = {ledger.codec.add_class(name) for name in appended if name not in ledger.appended}
        files = [file for file in files if not _uses(ledger, file, unlisted)]
        appended, class_lists = ledger.appended, {}
    if (locked_lists or protected) and not (files or ledger.waiting):
        raise cannot_save(min(locked_lists or protected), os.strerror(errno.EACCES))

    boundary = Boundary(ledger.dataset)
    shared = boundary.other_names([file.path for file in files])
    links = {path for own, others in shared.items() for path in (own, *others) if path.is_symlink()}
    written = [file.path for file in files if file.path not in links]
    caches = stale_caches(ledger.dataset, boundary, written) if files else []
    outside = [
        *(Path(boundary.real(path)) for path in written if not boundary.holds(path)),
        *(Path(boundary.real(path)) for path in class_lists if not boundary.holds_shared(path)),
        *(path for path in (*links, *caches) if not boundary.holds_shared(path.parent)),
        # The files of a linked folder cannot be parted one by one.
        *(path for own, others in shared.items() for path in others if boundary.same_entry(path, own)),
    ]
    if outside and not allow_outside:
        raise OutsideDataset(outside)
    return _Plan(files, _held(protected, locked_lists), appended, class_lists, sorted(links), caches)


def _uses(ledger: Ledger, file: LabelFile, classes: set[int]) -> bool:
    return any(label and label.cls in classes for label in map(ledger.history.net.get, file.ids))


def _held(protected: set[Path], locked_lists: set[Path]) -> list[str]:
    files = later(
        "Read-only files were not saved, and their edits are kept: {count}, such as {path}. "
        "The other files were saved."
    )
    lists = later(
        "{path} is read-only, so new classes and the label files that use them were not saved. "
        "Those edits are kept."
    )
    found = (files, protected), (lists, locked_lists)
    return [tr(text, count=len(paths), path=min(paths)) for text, paths in found if paths]


def _write(ledger: Ledger, plan: _Plan, expected: Hashes, progress: Progress) -> list[Path]:
    files = plan.files
    if not (files or plan.class_lists or ledger.waiting):
        return []
    _round_stored_edits(ledger, files)
    entries = []
    for done, file in enumerate(files):
        progress(done, 2 * len(files))
        content = render(ledger, file, plan.appended)
        record = replace(file.record, saved_hash=digest(content), saved=ledger.edits(_net_ids(ledger, file)))
        entries.append(JournalEntry(record, expected[file.path], content))
    step = 0
    with ledger.changing(files, partial(_refuse_overtaken, ledger, files, expected)) as tables:
        if files and not ledger.resumed:
            unsaved = ledger.history.unsaved
            parts = {file.record.key: ledger.edits(file.ids & unsaved) for file in files}
            step = tables.put_step(0, tr("Edits saved by a script"), parts)
        tables.promise(entries)
        for link in plan.links:
            put(link, read(link), follow=False)
        if plan.class_lists:
            ledger.files.check_class_list()
        for path, names in plan.class_lists.items():  # First, so that no row names a class that is missing.
            put(path, names)
            ledger.files.class_hashes[str(path)] = digest(names)
        ledger.appended = plan.appended
    promised = [(entry, file.path) for file, entry in zip(files, entries, strict=True)]
    problems = plan.held + remove_caches(plan.caches)
    try:
        finish(ledger.store, promised, lambda done, total: progress(total + done, 2 * total))
    finally:
        missed = [file for file, entry in zip(files, entries, strict=True) if not _note(ledger, file, entry)]
    if missed:
        raise _changed_meanwhile(ledger, missed, step)
    if problems:
        raise InputError("\n".join(problems))
    return [*plan.class_lists, *(file.path for file in files)]


def _round_stored_edits(ledger: Ledger, files: Sequence[LabelFile]) -> None:
    """Edits from an older store may lie between pixels. The review must show what will be written."""
    labels = (ledger.history.net[label_id] for file in files for label_id in _net_ids(ledger, file))
    changes = [
        Change(label, fit) for label in labels if (fit := validate.storable(ledger, label)) is not label
    ]
    if changes:
        ledger.commit(changes, tr("Round to whole pixels"), (), merge=False)


def _refuse_overtaken(ledger: Ledger, files: Sequence[LabelFile], expected: Hashes, tables: Tables) -> None:
    """Another script may have saved a file, or promised to, since it was checked.

    This runs while the store is locked, and no save writes or promises at any other time. A window learns
    of other saves from the store's revision.
    """
    if ledger.resumed:
        return
    promised, overtaken = set(tables.promised()), []
    for file in files:
        known = tables.file(file.record.key)
        moved_on = known and known.saved_hash != expected[file.path] != digest(read(file.path))
        if moved_on or file.record.key in promised:
            overtaken.append(file.path)
    if overtaken:
        ledger.files.conflicts.update(overtaken)
        raise SaveConflict(overtaken)


def _changed_meanwhile(ledger: Ledger, files: Sequence[LabelFile], step: int) -> InputError:
    """A script keeps the edits that it could not write. In the store they would pass for the window's."""
    ledger.files.conflicts.update(file.path for file in files)
    if step:
        with ledger.store.writing() as tables:
            for file in files:
                if tables.file(file.record.key) == file.record:
                    tables.forget_step(step, file.record.key)
    message = tr(
        "Another program changed {path} during the save. Its edits are still unsaved.", path=files[0].path
    )
    return InputError(message)


def _note(ledger: Ledger, file: LabelFile, entry: JournalEntry) -> bool:
    """Count a file's edits as saved if it now holds them."""
    if digest(read(file.path)) != entry.file.saved_hash:
        return False
    file.record = entry.file
    ledger.files.conflicts.discard(file.path)
    ledger.history.mark_saved((label_id, ledger.history.now(label_id)) for label_id in file.ids)
    return True


def _net_ids(ledger: Ledger, file: LabelFile) -> list[int]:
    return sorted(label_id for label_id in file.ids if label_id in ledger.history.net)


def new_classes(ledger: Ledger) -> list[str]:
    """The classes that the files need and lacked, in the order of their ids. A model's others stay out."""
    codec, own = ledger.codec, len(ledger.dataset.labels.classes)
    used = {label.cls for label in ledger.history.net.values() if label}
    used |= {codec.add_class(name) for name in ledger.added_classes if name in ledger.asked_classes}
    return list(
        dict.fromkeys([*ledger.appended, *(codec.classes[cls] for cls in sorted(used) if cls >= own)])
    )


def grown_class_lists(dataset: Dataset, appended: Sequence[str]) -> dict[Path, bytes]:
    """The class lists that need writing, with their new content."""
    declared = dataset.declare_classes(appended) if dataset.writable else {}
    return {path: names for path, names in declared.items() if names != read(path)}


def _writable(paths: Iterable[str | Path]) -> Iterable[bool]:
    """Whether each file may be replaced: it is not protected, and neither is its folder."""

    @cache
    def may_write_in(folder: str) -> bool:
        return may_write(
            next(place for place in (Path(folder), *Path(folder).parents) if os.path.exists(place))
        )

    for path in paths:
        target = os.path.realpath(path) if os.path.islink(path) else path
        free = may_write_in(os.path.dirname(target))
        yield free and (os.access(target, os.W_OK) or not os.path.exists(target))


def _protected(paths: Collection[Path]) -> set[Path]:
    return {path for path, free in zip(paths, _writable(paths), strict=True) if not free}
