"""The stores of a dataset's splits, used as one. Splits whose labels lie in one folder share a store."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.split import Split
from reviewer.review.errors import Outdated
from reviewer.review.store.database import Store, explaining, now
from reviewer.review.store.paths import retire_version_1, version_1_store, writable_store
from reviewer.review.store.records import EditRecord, StoredMark, step_records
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

    def put_step(
        self, number: int, title: str, edits: dict[str, list[EditRecord]], marks: Mapping[StoredMark, bool]
    ) -> int:
        """Replace step `number`, or add a step if that is 0, and drop the steps to redo."""
        for tables in self.tables.values():
            tables.forget_undone(self.stores.folder_of)
        number = number or max(now(), *(tables.last_step() + 1 for tables in self.tables.values()))
        for record in step_records(number, title, edits, marks):
            self[record.file].put_step(record)
        return number


class Stores:
    """Reading shows version 1 stores as migrated. The first transaction that writes migrates them."""

    def __init__(self, dataset: Dataset, inputs: Inputs) -> None:
        """`dataset` is as saved."""
        self.dataset, self._inputs = dataset, inputs
        self._stores = {folder: Store(folder) for folder in _own_folders(dataset)}
        self.hidden_histories: list[tuple[Path, Contents]] = []
        """Rows of this dataset's files in a second store, with that store's path. They are not used."""

    @lazy
    def folder_of(self) -> dict[str, str]:
        """The store folder of each of the dataset's label files."""
        return {file: s.origin.store_folder for s in reversed(self.dataset.splits) for file in s.origin.files}

    @property
    def exist(self) -> bool:
        return bool(self._in_use()) and not self.deleted

    def backups(self, file: str) -> Path:
        return self._stores[self.folder_of[file]].path.with_name("backups")

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Read the stores as they are now, so that later changes by others make them outdated.

        Where splits can share label files, a file's rows may be in the store of a split that is not loaded.
        """
        origin = self.dataset.origin
        for folder in origin.splits.values() if origin.may_overlap else ():
            if os.path.realpath(folder) not in map(os.path.realpath, self._stores):
                self._stores[folder] = Store(folder)
        with ExitStack() as stack:
            transaction = Transaction(self, {})
            for store in self._in_use():
                old = self._version_1(store)
                tables = stack.enter_context(store.transaction(scratch=bool(old)))
                store.revision, store.identity = tables.revision(), tables.get("begun", int | None)
                store.previewed = self._migrate(tables, old, None)
                transaction.tables[store.folder] = tables
            yield transaction

    def contents(
        self, transaction: Transaction, of_others: Callable[[str], bool]
    ) -> tuple[Contents, Contents]:
        """The rows of this dataset's files, those whose photo is away included; and those of some others."""
        own, others, claimed, folders = Contents(), Contents(), set[str](), _own_folders(self.dataset)
        for folder in sorted(transaction.tables, key=lambda folder: folder not in folders):
            tables = transaction.tables[folder]
            keys = [split.origin.key for split in self.dataset.splits if folder in folders]
            files, away = tables.known_files(), {file for key in keys for file in tables.first_edited_in(key)}
            mine = {file for file in files if file in self.folder_of or file in away}
            if twice := mine & claimed:
                self.hidden_histories.append((self._stores[folder].path, tables.contents(twice)))
            own |= tables.contents(mine - claimed)
            others |= tables.contents(set(filter(of_others, files - mine)))
            self.folder_of.update(dict.fromkeys(mine - claimed, folder))
            claimed |= mine
        self._stores = {f: s for f, s in self._stores.items() if f in folders or f in self.folder_of.values()}
        return own, others

    def outdated(self) -> list[Path]:
        """The stores in which another window or a script has changed this dataset's rows."""
        paths = []
        for store in self._stores.values():
            if store.exists:
                with store.transaction() as tables:
                    paths += [store.path] * self._overtaken(store, tables)
        return paths

    @property
    def deleted(self) -> bool:
        """Whether a store that has been read is no longer there."""
        return any(s.known and not (s.exists or self._version_1(s)) for s in self._stores.values())

    @contextmanager
    def writing(
        self, files: Iterable[str] = (), *, change: bool = False, first: bool = False
    ) -> Iterator[Transaction]:
        """Exclude every other writer from the stores in use, and from those of `files`.

        Other windows notice a `change`, and a migration. With `first`, no unread change may have come before.
        """
        folders = {*(store.folder for store in self._in_use()), *(self.folder_of[file] for file in files)}
        transaction = Transaction(self, {})
        with ExitStack() as stack:
            for folder in sorted(folders or [self.dataset.origin.store_folder]):
                stack.enter_context(self._joining(transaction, self._stores[folder], change, first))
            yield transaction

    @contextmanager
    def _joining(self, transaction: Transaction, store: Store, change: bool, first: bool) -> Iterator[None]:
        """One store's part in `writing`."""
        own = (split.origin for split in self.dataset.splits if split.origin.store_folder == store.folder)
        with explaining(Path(store.folder), write=True):
            path = writable_store(next(own, None) or replace(self.dataset.origin, store_folder=store.folder))
        with store.transaction(path) as tables:
            old, overtaken = self._version_1(store), self._overtaken(store, tables)
            unread = self._migrate(tables, old, path.with_name("backups")) - store.previewed
            if unread or (first and overtaken):
                raise Outdated(
                    tr("Another window or script has changed this review. Reload, then try again.")
                )
            tables.stamp_changes(revision := max(now(), tables.revision() + 1))
            begun, migrated = tables.get("begun", int), tables.get("migrated", list[str]) or ()
            emptied = store.identity not in (None, begun) or not store.previewed.issubset(migrated)
            transaction.tables[store.folder] = tables
            transaction.emptied |= emptied
            yield
            if change:
                tables.stamp_changes(revision)
            revision = tables.revision()
        store.revision = store.revision if overtaken else revision
        if change or not emptied:
            store.identity, store.previewed = begun, set()
        for _, old_path in old:
            retire_version_1(old_path, path)

    def _in_use(self) -> list[Store]:
        """In one order for everybody, so that two programs never wait for each other."""
        stores = (self._stores[folder] for folder in sorted(self._stores))
        return [store for store in stores if store.known or store.exists or self._version_1(store)]

    def _overtaken(self, store: Store, tables: Tables) -> bool:
        lists = [class_list(split.origin, "added") for split in self.dataset.splits]
        return any(file in self.folder_of or file in lists for file in tables.changed_since(store.revision))

    def _version_1(self, store: Store) -> list[tuple[Split, Path]]:
        splits = {s.origin.key: s for s in self.dataset.splits if s.origin.store_folder == store.folder}
        return [(s, path) for s in splits.values() if os.path.exists(path := version_1_store(s.origin))]

    def _migrate(self, tables: Tables, old: Collection[tuple[Split, Path]], backups: Path | None) -> set[str]:
        """Returns the hashes of those that the store did not yet hold."""
        if not old:
            return set()
        from reviewer.review.store.migration import migrate

        return {migrate(tables, split, path, self._inputs, backups) for split, path in old} - {""}


def _own_folders(dataset: Dataset) -> list[str]:
    return [split.origin.store_folder for split in dataset.splits]
