"""The SQLite file that holds a review. `docs/editing.md` describes its tables.

A connection lasts for one transaction, so any thread may call and no file is held open.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.files import may_write, write_whole
from reviewer.core.i18n import tr
from reviewer.core.paths import data_dir
from reviewer.formats.dataset import Dataset, Grouping
from reviewer.review.errors import Outdated
from reviewer.review.store.schema import SCHEMA, Contents, Tables

if TYPE_CHECKING:
    import sqlite3

VERSION = 1
BUSY_SECONDS = 20.0


class Store:
    """Finds the file, and runs transactions on it. Every failure is an `InputError`."""

    def __init__(self, dataset: Dataset, grouping: Grouping | None = None, name: str = "") -> None:
        """`grouping` and `name` lead to another review than the dataset's own."""
        self.grouping = dataset.origin.grouping if grouping is None else grouping
        self._dataset = dataset
        self._folder = Path(os.path.abspath(dataset.store_folder))
        self._name = name or f"review-{_short_hash(dataset.key)}.sqlite"
        self.revision = 0
        """How many changes the store had seen when this program last read or wrote it."""

    @property
    def personal_folder(self) -> Path:
        return data_dir() / "reviews" / _short_hash(os.path.realpath(self._folder))

    @property
    def path(self) -> Path:
        """In the user's data folder once it has had to go there, else beside the labels."""
        personal = self.personal_folder / self._name
        return personal if os.path.exists(personal) else self._folder / ".reviewer" / self._name

    @property
    def backups(self) -> Path:
        return self.path.with_name("backups")

    @property
    def exists(self) -> bool:
        return os.path.exists(self._folder / ".reviewer" / self._name) or os.path.exists(self.path)

    def neighbours(self) -> list[str]:
        """The names of the other stores of this folder."""
        names = set()
        for folder in (self._folder / ".reviewer", self.personal_folder):
            with suppress(OSError):
                names |= {name for name in os.listdir(folder) if name.endswith(".sqlite")}
        return sorted(names - {self._name})

    def dataset_key(self) -> str:
        with self._transaction(write=False) as tables:
            return (tables and tables.get("dataset", str)) or ""

    def read(self) -> Contents:
        self.revision = 0
        if not self.exists:
            return Contents()
        with self._transaction(write=False) as tables:
            if tables is None:
                return Contents()
            self.revision = tables.get("revision", int) or 0
            return tables.contents()

    def originals(self, keys: Iterable[str]) -> dict[str, bytes | None]:
        with self._transaction(write=False) as tables:
            return {key: tables.original(key) for key in keys} if tables else {}

    def outdated(self) -> bool:
        """Whether another window or a script has changed the review since."""
        if not self.exists:
            return False
        with self._transaction(write=False) as tables:
            return tables is not None and (tables.get("revision", int) or 0) != self.revision

    @contextmanager
    def writing(self) -> Iterator[Tables]:
        """A transaction that excludes every other writer. It does not count as a change."""
        with self._transaction(write=True) as tables:
            assert tables is not None
            yield tables

    @contextmanager
    def changing(self, *, up_to_date: bool) -> Iterator[Tables]:
        """A transaction that other windows will notice. With `up_to_date`, it must come first."""
        with self.writing() as tables:
            revision = tables.get("revision", int) or 0
            if up_to_date and revision not in (self.revision, 0):
                raise Outdated(
                    tr("Another window or script has changed this review. Reload, then try again.")
                )
            tables.set("revision", max(revision, self.revision) + 1)
            yield tables
        if revision in (self.revision, 0):
            self.revision += 1

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Tables | None]:
        """Yields None for a store that was begun and never filled."""
        import sqlite3

        try:
            path = self._writable_path() if write else self.path
            if not write:
                path.stat()  # Connecting would create a missing file.
            connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)
            with closing(connection):
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield Tables(connection, self.grouping) if self._prepare(connection, write) else None
                connection.execute("COMMIT")
        except (sqlite3.Error, OSError, ValueError, msgspec.ValidationError) as error:
            fields = {"path": self.path, "reason": getattr(error, "strerror", None) or error}
            if write:
                raise InputError(tr("Cannot record this in {path}: {reason}", **fields)) from error
            message = tr(
                "Cannot read the review in {path}: {reason}. Move it away to start afresh.", **fields
            )
            raise InputError(message) from error

    def _prepare(self, connection: "sqlite3.Connection", write: bool) -> bool:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise InputError(
                tr("{path} was written by a newer version of reviewer. Upgrade to open it.", path=self.path)
            )
        if not version and write:
            for part in SCHEMA:
                connection.execute(f"CREATE {part}")
            connection.execute(f"PRAGMA user_version = {VERSION}")
        return bool(version or write)

    def _writable_path(self) -> Path:
        """A store that is beside the labels stays the only one, even outside the dataset that was opened."""
        from reviewer.review.boundary import Boundary

        path = self.path
        nearest = path.parent if path.parent.exists() else self._folder
        allowed = all(may_write(place) for place in (nearest, path) if place.exists())
        own = path.exists() or (not path.is_symlink() and Boundary(self._dataset).holds(path))
        if path.parent != self.personal_folder and (path.parent.is_symlink() or not (own and allowed)):
            self.personal_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if path.exists():
                write_whole(self.personal_folder / self._name, path.read_bytes())
            return self.personal_folder / self._name
        if not path.parent.exists():
            path.parent.mkdir(exist_ok=True)
            (path.parent / ".gitignore").write_text("*\n")
        elif path.exists() and (path.is_symlink() or path.stat().st_nlink > 1):
            write_whole(path, path.read_bytes(), follow=False)  # A copy made of links must not share it.
        return path


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
