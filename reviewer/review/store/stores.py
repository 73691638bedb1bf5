"""The stores of a dataset's splits, used as one. Splits whose labels lie in one folder share a store."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.split import Split
from reviewer.review.errors import Outdated
from reviewer.review.store.database import Store, explaining, now
from reviewer.review.store.paths import retire_version_1, version_1_store, writable_store
from reviewer.review.store.records import EditRecord, StepRecord
from reviewer.review.store.schema import Contents, Tables, class_list


@dataclass
class Transaction:
    """A transaction on each of several stores."""

    stores: "Stores"
    tables: dict[str, Tables]
    """By folder."""
    emptied: bool = False
    """A store has been deleted since it was read."""

    def __getitem__(self, file: str) -> Tables:
        return self.tables[self.stores.folder_of[file]]

    def of_splits(self) -> list[tuple[Split, Tables]]:
        splits = self.stores.dataset.splits
        return [
            (s, self.tables[s.origin.store_folder]) for s in splits if s.origin.store_folder in self.tables
        ]

    def put_step(self, number: int, title: str, edits: dict[str, list[EditRecord]]) -> int:
        """Replace step `number`, or add a step if that is 0, and drop the steps to redo."""
        for tables in self.tables.values():
            tables.forget_undone(self.stores.folder_of)
        number = number or max(now(), *(tables.last_step() + 1 for tables in self.tables.values()))
        for file, part in edits.items():
            self[file].put_step(StepRecord(number, file, title, False, part))
        return number


class Stores:
    """Reading shows version 1 stores as migrated. The first transaction that writes migrates them."""

    def __init__(self, dataset: Dataset, inputs: Inputs) -> None:
        """`dataset` is as saved."""
        self.dataset, self._inputs = dataset, inputs
        self._stores = {
            split.origin.store_folder: Store(split.origin.store_folder) for split in dataset.splits
        }
        self._previewed: set[str] = set()
        """The hashes of the version 1 stores that have been read."""

    @lazy
    def folder_of(self) -> dict[str, str]:
        """The store folder of each of the dataset's label files."""
        return {file: s.origin.store_folder for s in reversed(self.dataset.splits) for file in s.origin.files}

    @property
    def exist(self) -> bool:
        return bool(self._in_use())

    def backups(self, file: str) -> Path:
        return self._stores[self.folder_of[file]].path.with_name("backups")

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Read the stores as they are now, so that later changes by others make them outdated."""
        with ExitStack() as stack:
            transaction = Transaction(self, {})
            for store in self._in_use():
                old = self._version_1(store)
                tables = transaction.tables[store.folder] = stack.enter_context(
                    store.transaction(scratch=bool(old))
                )
                store.revision, store.identity = tables.revision(), tables.get("begun", int | None)
                self._previewed.update(self._migrate(tables, old, None))
            yield transaction

    def contents(self, transaction: Transaction) -> tuple[Contents, Contents]:
        """The rows of this dataset's files, those whose photo is away included; and all the other rows."""
        own, others = Contents(), Contents()
        keys = {split.origin.key for split in self.dataset.splits}
        for folder, tables in transaction.tables.items():
            found = tables.contents()
            mine = {
                file
                for file, record in found.files.items()
                if file in self.folder_of or record.source in keys
            }
            mine -= own.files.keys()
            self.folder_of.update(dict.fromkeys(mine, folder))
            mine.update(mark.file for mark in found.marks if self.folder_of.get(mark.file) == folder)
            own |= found.of(mine)
            others |= found.of({*found.files, *(mark.file for mark in found.marks)} - self.folder_of.keys())
        return own, others

    def outdated(self) -> list[Path]:
        """The stores in which another window or a script has changed this dataset's rows."""
        paths = []
        for store in self._stores.values():
            if store.exists:
                with store.transaction() as tables:
                    paths += [store.path] * self._overtaken(store, tables)
        return paths

    @contextmanager
    def writing(self, files: Iterable[str] = ()) -> Iterator[Transaction]:
        """Exclude every other writer from the stores in use, and those of `files`. It counts as no change."""
        folders = {*(store.folder for store in self._in_use()), *(self.folder_of[file] for file in files)}
        migrated: list[tuple[Path, Path]] = []
        with ExitStack() as stack:
            transaction = Transaction(self, {})
            for folder in sorted(folders or [self.dataset.origin.store_folder]):
                store = self._stores[folder]
                origin = next(s.origin for s in self.dataset.splits if s.origin.store_folder == folder)
                with explaining(store.path, write=True):
                    path = writable_store(origin)
                tables = transaction.tables[folder] = stack.enter_context(store.transaction(path))
                old = self._version_1(store)
                if not self._previewed.issuperset(self._migrate(tables, old, path.with_name("backups"))):
                    raise _outdated()
                migrated += [(old_path, path) for _, old_path in old]
            yield transaction
        for old_path, path in migrated:
            retire_version_1(old_path, path)

    @contextmanager
    def changing(self, files: Iterable[str], *, up_to_date: bool) -> Iterator[Transaction]:
        """A transaction that other windows will notice. With `up_to_date`, it must come first."""
        after = {}
        with self.writing(files) as transaction:
            for folder, tables in transaction.tables.items():
                store = self._stores[folder]
                if up_to_date and self._overtaken(store, tables):
                    raise _outdated()
                after[store] = max(now(), tables.revision() + 1), tables.get("begun", int)
                transaction.emptied |= store.identity not in (None, after[store][1])
            yield transaction
            for store, (revision, _) in after.items():
                transaction.tables[store.folder].stamp_changes(revision)
        for store in after:
            store.revision, store.identity = after[store]

    def _in_use(self) -> list[Store]:
        return [
            store
            for store in self._stores.values()
            if store.identity or store.exists or self._version_1(store)
        ]

    def _overtaken(self, store: Store, tables: Tables) -> bool:
        lists = [class_list(split.origin, "added") for split in self.dataset.splits]
        return any(file in self.folder_of or file in lists for file in tables.changed_since(store.revision))

    def _version_1(self, store: Store) -> list[tuple[Split, Path]]:
        splits = {s.origin.key: s for s in self.dataset.splits if s.origin.store_folder == store.folder}
        return [(s, path) for s in splits.values() if os.path.exists(path := version_1_store(s.origin))]

    def _migrate(
        self, tables: Tables, old: Collection[tuple[Split, Path]], backups: Path | None
    ) -> list[str]:
        """Returns the hashes of those that the store did not yet hold."""
        if not old:
            return []
        from reviewer.review.store.migration import migrate

        hashes = [migrate(tables, split, path, self._inputs, backups) for split, path in old]
        tables.changed.clear()  # Every window has read the store as migrated.
        return list(filter(None, hashes))


def _outdated() -> Outdated:
    return Outdated(tr("Another window or script has changed this review. Reload, then try again."))
