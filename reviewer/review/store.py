"""The SQLite file that holds a review. `docs/editing.md` describes its tables.

A connection lasts for one transaction, so any thread may call and no file is held open.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.files import write_whole
from reviewer.core.places import data_dir
from reviewer.core.text import tr
from reviewer.formats.dataset import Dataset
from reviewer.review.errors import Outdated
from reviewer.review.records import EditRecord, FileRecord, JournalEntry, Mark, StepRecord, from_json, to_json

if TYPE_CHECKING:
    import sqlite3

VERSION = 1
BUSY_SECONDS = 20.0
MarkKind = Literal["verdict", "dismissal"]

_TABLES = (
    "meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "files (file TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "originals (file TEXT PRIMARY KEY, content BLOB)",
    "steps (number INTEGER, file TEXT, title TEXT, undone INTEGER, edits TEXT, PRIMARY KEY (number, file))",
    "journal (file TEXT PRIMARY KEY, record TEXT NOT NULL, replaces TEXT, content BLOB)",
    "marks (kind TEXT, record TEXT, PRIMARY KEY (kind, record))",
    "reviewed (image TEXT PRIMARY KEY)",
)


@dataclass
class Contents:
    """All that a store holds, but for the original files."""

    first_names: list[str] = field(default_factory=list)
    added_classes: list[str] = field(default_factory=list)
    files: dict[str, FileRecord] = field(default_factory=dict)
    steps: list[StepRecord] = field(default_factory=list)
    verdicts: list[Mark] = field(default_factory=list)
    dismissals: list[Mark] = field(default_factory=list)
    reviewed: set[str] = field(default_factory=set)
    view: dict[str, Any] | None = None
    interrupted: bool = False
    """A save was under way when its program ended."""


class Tables:
    """The store within one transaction. Names and titles are kept as JSON, which can spell any string."""

    def __init__(self, connection: "sqlite3.Connection") -> None:
        self._run = connection.execute
        self._run_many = connection.executemany

    def contents(self) -> Contents:
        files = [_parse(record, FileRecord) for (record,) in self._run("SELECT record FROM files")]
        return Contents(
            self.get("classes", list[str]) or [],
            self.get("added_classes", list[str]) or [],
            {file.key: file for file in files},
            self.steps(),
            self._marks("verdict"),
            self._marks("dismissal"),
            {_parse(image) for (image,) in self._run("SELECT image FROM reviewed")},
            self.get("view", dict[str, Any]),
            self._run("SELECT 1 FROM journal").fetchone() is not None,
        )

    def get(self, name: str, kind: Any) -> Any:
        row = self._run("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return _parse(row[0], kind) if row else None

    def set(self, name: str, value: object) -> None:
        self._run("REPLACE INTO meta VALUES (?, ?)", (name, _json(value)))

    def file(self, key: str) -> FileRecord | None:
        row = self._run("SELECT record FROM files WHERE file = ?", (_json(key),)).fetchone()
        return _parse(row[0], FileRecord) if row else None

    def put_file(self, file: FileRecord) -> None:
        self._run("REPLACE INTO files VALUES (?, ?)", (_json(file.key), _json(file)))

    def original(self, key: str) -> bytes | None:
        row = self._run(
            "SELECT CAST(content AS BLOB) FROM originals WHERE file = ?", (_json(key),)
        ).fetchone()
        return row[0] if row else None

    def put_original(self, key: str, content: bytes | None) -> None:
        self._run("REPLACE INTO originals VALUES (?, ?)", (_json(key), content))

    def forget_file(self, key: str) -> None:
        for table in ("files", "originals", "steps", "journal"):
            self._run(f"DELETE FROM {table} WHERE file = ?", (_json(key),))

    def steps(self) -> list[StepRecord]:
        rows = self._run("SELECT number, file, title, undone, edits FROM steps ORDER BY number, rowid")
        return [
            StepRecord(
                int(number), _parse(file), _parse(title), bool(undone), _parse(edits, list[EditRecord])
            )
            for number, file, title, undone, edits in rows
        ]

    def put_step(self, number: int, title: str, edits: dict[str, list[EditRecord]]) -> int:
        """Replace step `number`, or add a step if that is 0, and drop the steps to redo."""
        self._run("DELETE FROM steps WHERE undone = 1")
        number = number or self._run("SELECT coalesce(max(number), 0) + 1 FROM steps").fetchone()[0]
        rows = [(number, _json(key), _json(title), _json(records)) for key, records in edits.items()]
        self._run_many("REPLACE INTO steps VALUES (?, ?, ?, 0, ?)", rows)
        return number

    def set_undone(self, number: int, keys: Iterable[str], undone: bool) -> None:
        rows = [(undone, number, _json(key)) for key in keys]
        self._run_many("UPDATE steps SET undone = ? WHERE number = ? AND file = ?", rows)

    def promise(self, entries: Iterable[JournalEntry]) -> None:
        rows = ((_json(e.file.key), _json(e.file), e.replaces, e.content) for e in entries)
        self._run_many("REPLACE INTO journal VALUES (?, ?, ?, ?)", rows)

    def take_journal(self) -> list[JournalEntry]:
        rows = self._run("SELECT record, replaces, CAST(content AS BLOB) FROM journal ORDER BY rowid")
        entries = [JournalEntry(_parse(record, FileRecord), *rest) for record, *rest in rows]
        self._run("DELETE FROM journal")
        return entries

    def change_marks(self, kind: MarkKind, remove: Iterable[Mark], add: Iterable[Mark]) -> None:
        self._run_many("DELETE FROM marks WHERE kind = ? AND record = ?", [(kind, _json(m)) for m in remove])
        self._run_many("REPLACE INTO marks VALUES (?, ?)", [(kind, _json(mark)) for mark in add])

    def set_reviewed(self, images: Iterable[str], value: bool) -> None:
        statement = "REPLACE INTO reviewed VALUES (?)" if value else "DELETE FROM reviewed WHERE image = ?"
        self._run_many(statement, [(_json(image),) for image in images])

    def _marks(self, kind: MarkKind) -> list[Mark]:
        rows = self._run("SELECT record FROM marks WHERE kind = ? ORDER BY rowid", (kind,))
        return [_parse(record, Mark) for (record,) in rows]


class Store:
    """Finds the file, and runs transactions on it. Every failure is an `InputError`."""

    def __init__(self, dataset: Dataset) -> None:
        self._folder = Path(os.path.abspath(dataset.store_folder))
        self._name = f"review-{_short_hash(dataset.key)}.sqlite"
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
            address = (self._writable_path() if write else self.path).as_uri()
            connection = sqlite3.connect(
                f"{address}?mode={'rwc' if write else 'rw'}", BUSY_SECONDS, isolation_level=None, uri=True
            )
            with closing(connection):
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield Tables(connection) if self._prepare(connection, write) else None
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
            for table in _TABLES:
                connection.execute(f"CREATE TABLE {table}")
            connection.execute("CREATE INDEX to_redo ON steps (undone) WHERE undone = 1")
            connection.execute(f"PRAGMA user_version = {VERSION}")
        return bool(version or write)

    def _writable_path(self) -> Path:
        path = self.path
        nearest = path.parent if path.parent.exists() else self._folder
        allowed = all(os.access(place, os.W_OK) for place in (nearest, path) if place.exists())
        linked = path.is_symlink() or path.parent.is_symlink()
        if path.parent != self.personal_folder and (linked or not allowed):
            self.personal_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if path.exists():
                write_whole(self.personal_folder / self._name, path.read_bytes())
            return self.personal_folder / self._name
        if not path.parent.exists():
            path.parent.mkdir(exist_ok=True)
            (path.parent / ".gitignore").write_text("*\n")
        return path


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def _json(value: object) -> str:
    return to_json(value).decode()


def _parse(text: object, kind: Any = str) -> Any:
    return from_json(str(text), kind)
