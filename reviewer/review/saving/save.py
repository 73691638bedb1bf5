"""Saving: each file is rendered from its original and the net changes, promised in a journal, then written.

So undoing an edit and saving again restores the bytes, and the next start can finish an interrupted save.
"""

import errno
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from reviewer.core.errors import InputError
from reviewer.core.files import may_write
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.formats.dataset import Dataset
from reviewer.formats.origin import Origin
from reviewer.formats.other_splits import every_split
from reviewer.formats.rewriting import class_lists, rewritten
from reviewer.review.edits import validate
from reviewer.review.edits.history import Change
from reviewer.review.edits.label_files import LabelFile, digest, read
from reviewer.review.edits.recorder import Recorder
from reviewer.review.errors import OutsideDataset, SaveConflict
from reviewer.review.saving.journal import by_split, cannot_save, finish, put, remove_caches, stale_caches
from reviewer.review.store.paths import back_up
from reviewer.review.store.records import JournalEntry
from reviewer.review.store.stores import Transaction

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


def save(recorder: Recorder, progress: Progress, allow_outside: bool) -> list[Path]:
    """Write every file with unsaved edits, and the class list if it has grown."""
    files = recorder.unsaved_files()
    if files and not recorder.dataset.writable:
        raise InputError(tr("Labels in this format cannot be changed in place. Save a copy instead."))
    expected = {file.path: file.record.saved_hash for file in files}
    recorder.files.conflicts = {path for path, known in expected.items() if digest(read(path)) != known}
    if recorder.files.conflicts:
        raise SaveConflict(sorted(recorder.files.conflicts))
    return _write(recorder, _plan(recorder, files, allow_outside), expected, progress)


def overwrite(recorder: Recorder, paths: Collection[Path], allow_outside: bool) -> list[Path]:
    """Save my version of these files whatever they hold now. Returns the backups of what they held."""
    plan = _plan(
        recorder, [file for file in recorder.files.tracked.values() if file.path in paths], allow_outside
    )
    theirs = {file.path: read(file.path) for file in plan.files}
    expected = {path: digest(content) for path, content in theirs.items()}
    with recorder.changing(plan.files, partial(_refuse_overtaken, recorder, plan.files, expected)):
        folder = recorder.stores.backups
        backups = [back_up(folder(file.key), file.key, "theirs", theirs[file.path]) for file in plan.files]
    _write(recorder, plan, expected, silent)
    return [backup for backup in backups if backup]


def give_way(recorder: Recorder, paths: Collection[Path]) -> list[Path]:
    """Drop my edits to these files, ahead of a reload. Returns the backups of my versions."""
    files = [file for file in recorder.files.tracked.values() if file.path in paths]
    folder, appended = recorder.stores.backups, new_classes(recorder)
    mine = render(recorder, files, appended)
    with recorder.changing(more=(file.key for file in files)) as transaction:
        backups = [
            back_up(folder(f.key), f.key, "mine", content) for f, content in zip(files, mine, strict=True)
        ]
        for file in files if recorder.resumed else ():
            recorder.retire(transaction, file.key)
    for file in files:
        recorder.history.unsaved -= file.ids
    return [backup for backup in backups if backup]


def in_conflict(recorder: Recorder, paths: Sequence[Path]) -> list[Path]:
    """These paths as `conflicts` spells them."""
    known = {os.path.realpath(path): path for path in recorder.files.conflicts}
    for path in paths:
        if os.path.realpath(path) not in known:
            raise InputError(tr("{path} has no conflict to resolve.", path=path))
    return [known[os.path.realpath(path)] for path in paths]


def read_only(dataset: Dataset) -> bool:
    """Whether no label file at all can be saved."""
    return not (dataset.writable and any(_writable(dataset.origin.files)))


def render(recorder: Recorder, files: Sequence[LabelFile], appended: Sequence[str]) -> Iterator[bytes | None]:
    """Each file with the net changes made so far. None is no file. `appended` is from `new_classes`."""
    history, dataset = recorder.history, recorder.dataset
    others = _numbering_apart(recorder)
    for file in files:
        pairs = [
            (history.first(i), validate.storable(recorder, history.net[i])) for i in _net_ids(recorder, file)
        ]
        yield rewritten(dataset, file.original, pairs, recorder.ids.classes, appended, others)


def _numbering_apart(recorder: Recorder) -> list[Origin]:
    """Every split as it is saved, if each numbers its own classes and a label's is new to its split."""
    dataset, classes = recorder.dataset, recorder.ids.classes
    labels = recorder.history.net.values() if dataset.rules.own_ids else ()
    used = {(dataset.home(label.image)[0], classes[label.cls]) for label in labels if label}
    if all(name in split.origin.declared for split, name in used):
        return []
    return [split.origin for split in every_split(recorder.inputs, dataset.splits[0].origin)]


def _plan(recorder: Recorder, files: Sequence[LabelFile], allow_outside: bool) -> _Plan:
    """Raises if the save must not begin."""
    from reviewer.formats.discover.boundary import Boundary

    appended, lists = new_classes(recorder), {}
    if files or recorder.asked_classes.intersection(recorder.added_classes):
        recorder.files.check_class_list()
        lists = grown_class_lists(recorder.dataset, appended)
    protected, locked_lists = _protected([file.path for file in files]), _protected(lists)
    files = [file for file in files if file.path not in protected]
    if locked_lists:
        unlisted = {recorder.ids.add_class(name) for name in appended if name not in recorder.appended}
        files = [file for file in files if not _uses(recorder, file, unlisted)]
        appended, lists = recorder.appended, {}
    if (locked_lists or protected) and not (files or recorder.waiting):
        raise cannot_save(min(locked_lists or protected), os.strerror(errno.EACCES))

    links, caches, outside = set[Path](), [], []
    for split, paths in by_split(recorder.dataset, (file.path for file in files)):
        boundary = Boundary(split.origin)
        shared = boundary.other_names(paths)
        own_links = {path for own, others in shared.items() for path in (own, *others) if path.is_symlink()}
        written = [path for path in paths if path not in own_links]
        own_caches = stale_caches(split, boundary, written) if paths else []
        outside += [
            *(Path(boundary.real(path)) for path in written if not boundary.holds(path)),
            *(path for path in (*own_links, *own_caches) if not boundary.holds_shared(path.parent)),
            # The files of a linked folder cannot be parted one by one.
            *(path for own, others in shared.items() for path in others if boundary.same_entry(path, own)),
        ]
        links |= own_links
        caches += own_caches
    outside += [Path(boundary.real(path)) for path in lists if not boundary.holds_shared(path)]
    if outside and not allow_outside:
        raise OutsideDataset(outside)
    return _Plan(files, _held(protected, locked_lists), appended, lists, sorted(links), caches)


def _uses(recorder: Recorder, file: LabelFile, classes: set[int]) -> bool:
    return any(label and label.cls in classes for label in map(recorder.history.net.get, file.ids))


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


def _write(recorder: Recorder, plan: _Plan, expected: Hashes, progress: Progress) -> list[Path]:
    files = plan.files
    if not (files or plan.class_lists or recorder.waiting):
        return []
    _round_stored_edits(recorder, files)
    entries: list[JournalEntry] = []
    for file, content in zip(files, render(recorder, files, plan.appended), strict=True):
        progress(len(entries), 2 * len(files))
        record = replace(
            file.record, saved_hash=digest(content), saved=recorder.edits(_net_ids(recorder, file))
        )
        entries.append(JournalEntry(file.key, record, expected[file.path], content))
    step = 0
    with recorder.changing(files, partial(_refuse_overtaken, recorder, files, expected)) as transaction:
        if (files or recorder.waiting) and not recorder.resumed:
            unsaved = recorder.history.unsaved
            parts = {file.key: recorder.edits(file.ids & unsaved) for file in files}
            step = transaction.put_step(0, tr("Edits saved by a script"), parts, recorder.waiting)
        for entry in entries:
            transaction[entry.file].promise(entry)
        for link in plan.links:
            put(link, read(link), follow=False)
        if plan.class_lists:
            recorder.files.check_class_list()
        for path, names in plan.class_lists.items():  # First, so that no row names a class that is missing.
            put(path, names)
            recorder.files.class_hashes[str(path)] = digest(names)
        recorder.appended = plan.appended
    problems = plan.held + remove_caches(plan.caches)
    try:
        finish(recorder.stores, entries, lambda done, total: progress(total + done, 2 * total))
    finally:
        missed = [
            file for file, entry in zip(files, entries, strict=True) if not _note(recorder, file, entry)
        ]
    if missed:
        raise _changed_meanwhile(recorder, missed, step)
    if problems:
        raise InputError("\n".join(problems))
    return [*plan.class_lists, *(file.path for file in files)]


def _round_stored_edits(recorder: Recorder, files: Sequence[LabelFile]) -> None:
    """Edits from an older store may lie between pixels. The review must show what will be written."""
    labels = (recorder.history.net[label_id] for file in files for label_id in _net_ids(recorder, file))
    changes = [
        Change(label, fit) for label in labels if (fit := validate.storable(recorder, label)) is not label
    ]
    if changes:
        recorder.commit(changes, tr("Round to whole pixels"), ())


def _refuse_overtaken(
    recorder: Recorder, files: Sequence[LabelFile], expected: Hashes, transaction: Transaction
) -> None:
    """Another script may have saved a file, or promised to, since it was checked.

    This runs while the store is locked, and no save writes or promises at any other time. A window learns
    of other saves from the store's revision.
    """
    if recorder.resumed:
        return
    promised, overtaken = {file for tables in transaction.tables.values() for file in tables.promised()}, []
    for file in files:
        known = transaction[file.key].file(file.key)
        moved_on = known and known.saved_hash != expected[file.path] != digest(read(file.path))
        if moved_on or file.key in promised:
            overtaken.append(file.path)
    if overtaken:
        recorder.files.conflicts.update(overtaken)
        raise SaveConflict(overtaken)


def _changed_meanwhile(recorder: Recorder, files: Sequence[LabelFile], step: int) -> InputError:
    """A script keeps the edits that it could not write. In the store they would pass for the window's."""
    recorder.files.conflicts.update(file.path for file in files)
    if step:
        with recorder.stores.writing() as transaction:
            for file in files:
                if transaction[file.key].file(file.key) == file.record:
                    transaction[file.key].forget_step(file.key, step)
    message = tr(
        "Another program changed {path} during the save. Its edits are still unsaved.", path=files[0].path
    )
    return InputError(message)


def _note(recorder: Recorder, file: LabelFile, entry: JournalEntry) -> bool:
    """Count a file's edits as saved if it now holds them."""
    if digest(read(file.path)) != entry.record.saved_hash:
        return False
    file.record = entry.record
    recorder.files.conflicts.discard(file.path)
    recorder.history.mark_saved((label_id, recorder.history.now(label_id)) for label_id in file.ids)
    return True


def _net_ids(recorder: Recorder, file: LabelFile) -> list[int]:
    return sorted(label_id for label_id in file.ids if label_id in recorder.history.net)


def new_classes(recorder: Recorder) -> list[str]:
    """The classes that the files need and lacked, in the order of their ids. A model's others stay out."""
    ids, dataset = recorder.ids, recorder.dataset
    used = {(label.cls, dataset.home(label.image)[0]) for label in recorder.history.net.values() if label}
    lacking = {cls for cls, split in used if ids.classes[cls] not in split.origin.declared}
    lacking |= {ids.add_class(name) for name in recorder.added_classes if name in recorder.asked_classes}
    return list(dict.fromkeys([*recorder.appended, *(ids.classes[cls] for cls in sorted(lacking))]))


def grown_class_lists(dataset: Dataset, appended: Sequence[str]) -> dict[Path, bytes]:
    """The class lists that need writing, with their new content."""
    declared = class_lists(dataset, appended) if appended and dataset.writable else {}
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
