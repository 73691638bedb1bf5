"""The store's tables, as `docs/editing.md` describes them.

Every row belongs to a label file. Callers name it by its absolute path; the tables hold it relative to the
store's folder, so that the review moves with the dataset.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from msgspec import convert

from reviewer.formats.origin import Origin
from reviewer.review.store.records import (
    MARK_RECORDS,
    EditRecord,
    FileRecord,
    JournalEntry,
    StepRecord,
    StoredMark,
    from_json,
    to_json,
    unsaved_edits,
)

if TYPE_CHECKING:
    import sqlite3

VERSION = 2
SCHEMA = (
    "TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "TABLE revisions (file TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID",
    "TABLE classes (list TEXT, kind TEXT, names TEXT NOT NULL, PRIMARY KEY (list, kind))",
    "TABLE marks (file TEXT, kind TEXT, record TEXT, PRIMARY KEY (file, kind, record))",
    "TABLE files (file TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "TABLE originals (file TEXT PRIMARY KEY, content BLOB)",
    "TABLE steps (file TEXT, number INTEGER, title TEXT, undone INTEGER, edits TEXT,"
    " marks TEXT NOT NULL DEFAULT '[]', PRIMARY KEY (file, number))",
    "TABLE journal (file TEXT PRIMARY KEY, record TEXT NOT NULL, replaces TEXT, content BLOB)",
    "INDEX by_revision ON revisions (revision)",
    "INDEX by_number ON steps (number)",
    "INDEX to_redo ON steps (undone) WHERE undone = 1",
)

_STEP = "number, title, undone, edits, marks"

ListKind = Literal["first", "added"]


@dataclass
class Contents:
    """What stores hold, but for the original files and the class lists."""

    files: dict[str, FileRecord] = field(default_factory=dict)
    steps: list[StepRecord] = field(default_factory=list)
    marks: list[StoredMark] = field(default_factory=list)
    promised: list[str] = field(default_factory=list)
    """The files that a save had yet to write when its program ended."""

    def __or__(self, other: "Contents") -> "Contents":
        lists = self.steps + other.steps, self.marks + other.marks, self.promised + other.promised
        return Contents(self.files | other.files, *lists)

    def unsaved(self) -> dict[str, list[EditRecord]]:
        steps = defaultdict(list)
        for step in self.steps:
            steps[step.file].append(step)
        return {file: unsaved_edits(record, steps[file]) for file, record in self.files.items()}


class Tables:
    """One store within one transaction. Names and titles are kept as JSON, which can spell any string."""

    def __init__(self, connection: "sqlite3.Connection", folder: str) -> None:
        self._run, self.folder = connection.execute, folder
        self._paths: dict[str, str] = {}
        self.changed: set[str] = set()
        """The files and class lists whose rows have changed since they were last stamped."""

    def known_files(self) -> set[str]:
        rows = self._run("SELECT file FROM files UNION SELECT file FROM marks UNION SELECT file FROM steps")
        return {self._path(key) for (key,) in rows}

    def first_edited_in(self, split_key: str) -> list[str]:
        rows = self._run("SELECT file FROM files WHERE instr(record, ?)", (f'"source":{_json(split_key)}',))
        return [self._path(key) for (key,) in rows]

    def contents(self, files: Collection[str]) -> Contents:
        """Only these files' records are parsed."""

        def rows(query: str) -> list[tuple[Any, ...]]:
            found = self._run(query) if files else ()
            return [(file, *rest) for key, *rest in found if (file := self._path(key)) in files]

        marks = rows("SELECT file, kind, record FROM marks ORDER BY rowid")
        return Contents(
            {file: parsed(record, FileRecord) for file, record in rows("SELECT file, record FROM files")},
            [_step(*row) for row in rows(f"SELECT file, {_STEP} FROM steps ORDER BY number, rowid")],
            [
                StoredMark(f, kind, parsed(text, MARK_RECORDS[kind]))
                for f, kind, text in marks
                if kind in MARK_RECORDS
            ],
            [file for file in self.promised() if file in files],
        )

    def get(self, name: str, kind: Any) -> Any:
        row = self._run("SELECT value FROM meta WHERE name = ?", (_json(name),)).fetchone()
        return parsed(row[0], kind) if row else None

    def put(self, name: str, value: object) -> None:
        self._run("REPLACE INTO meta VALUES (?, ?)", (_json(name), _json(value)))

    def revision(self) -> int:
        return int(self._run("SELECT max(revision) FROM revisions").fetchone()[0] or 0)

    def changed_since(self, revision: int) -> list[str]:
        return [
            self._path(file)
            for (file,) in self._run("SELECT file FROM revisions WHERE revision > ?", (revision,))
        ]

    def stamp_changes(self, revision: int) -> None:
        for file in self.changed:
            self._read("REPLACE INTO revisions VALUES (?, ?)", file, revision)
        self.changed.clear()

    def classes(self, origin: Origin, kind: ListKind) -> list[str]:
        row = self._read(
            "SELECT names FROM classes WHERE list = ? AND kind = ?", class_list(origin, kind), kind
        )
        return next((parsed(names, list[str]) for (names,) in row), [])

    def set_classes(self, origin: Origin, kind: ListKind, names: list[str]) -> None:
        """The list as first seen follows from the dataset, so storing it concerns no other window."""
        if names != self.classes(origin, kind):
            write = self._read if kind == "first" else self._write
            write("REPLACE INTO classes VALUES (?, ?, ?)", class_list(origin, kind), kind, _json(names))

    def file(self, file: str) -> FileRecord | None:
        row = self._read("SELECT record FROM files WHERE file = ?", file).fetchone()
        return parsed(row[0], FileRecord) if row else None

    def put_file(self, file: str, record: FileRecord) -> None:
        self._write("REPLACE INTO files VALUES (?, ?)", file, _json(record))

    def original(self, file: str) -> bytes | None:
        row = self._read("SELECT CAST(content AS BLOB) FROM originals WHERE file = ?", file).fetchone()
        return row[0] if row else None

    def put_original(self, file: str, content: bytes | None) -> None:
        self._write("REPLACE INTO originals VALUES (?, ?)", file, content)

    def forget_file(self, file: str) -> None:
        """Its marks stay, and so do the steps that changed only marks."""
        for table in ("files", "originals", "journal"):
            self._write(f"DELETE FROM {table} WHERE file = ?", file)
        self._write("DELETE FROM steps WHERE file = ? AND edits != '[]'", file)

    def steps(self, file: str) -> list[StepRecord]:
        """Those that edit labels."""
        rows = self._read(f"SELECT {_STEP} FROM steps WHERE file = ? AND edits != '[]' ORDER BY number", file)
        return [_step(file, *row) for row in rows]

    def last_step(self) -> int:
        return int(self._run("SELECT max(number) FROM steps").fetchone()[0] or 0)

    def put_step(self, step: StepRecord) -> None:
        marks = [(mark.kind, mark.record, added) for mark, added in step.marks.items()]
        values = step.number, _json(step.title), step.undone, _json(step.edits), _json(marks)
        self._write(f"REPLACE INTO steps (file, {_STEP}) VALUES (?, ?, ?, ?, ?, ?)", step.file, *values)

    def forget_step(self, file: str, number: int) -> None:
        self._write("DELETE FROM steps WHERE file = ? AND number = ?", file, number)

    def forget_undone(self, files: Container[str]) -> None:
        for (key,) in self._run("SELECT DISTINCT file FROM steps WHERE undone = 1").fetchall():
            if (file := self._path(key)) in files:
                self._write("DELETE FROM steps WHERE file = ? AND undone = 1", file)

    def set_undone(self, file: str, number: int, undone: bool) -> None:
        self._write("UPDATE steps SET undone = ?3 WHERE file = ?1 AND number = ?2", file, number, undone)

    def promise(self, entry: JournalEntry) -> None:
        values = _json(entry.record), entry.replaces, entry.content
        self._write("REPLACE INTO journal VALUES (?, ?, ?, ?)", entry.file, *values)

    def promised(self) -> list[str]:
        return [self._path(file) for (file,) in self._run("SELECT file FROM journal ORDER BY rowid")]

    def promise_of(self, file: str) -> JournalEntry | None:
        rows = self._read("SELECT record, replaces, CAST(content AS BLOB) FROM journal WHERE file = ?", file)
        return next((JournalEntry(file, parsed(record, FileRecord), *rest) for record, *rest in rows), None)

    def withdraw(self, file: str) -> None:
        self._write("DELETE FROM journal WHERE file = ?", file)

    def set_mark(self, mark: StoredMark, present: bool) -> None:
        remove = "DELETE FROM marks WHERE file = ? AND kind = ? AND record = ?"
        self._write(
            "REPLACE INTO marks VALUES (?, ?, ?)" if present else remove, *mark[:2], _json(mark.record)
        )

    def _read(self, statement: str, file: str, *values: object) -> "sqlite3.Cursor":
        """Run a statement whose first parameter is a file."""
        return self._run(statement, (_json(file_key(self.folder, file)), *values))

    def _write(self, statement: str, file: str, *values: object) -> None:
        self.changed.add(file)
        self._read(statement, file, *values)

    def _path(self, key: str) -> str:
        if key not in self._paths:
            self._paths[key] = os.path.normpath(os.path.join(self.folder, parsed(key)))
        return self._paths[key]


def _step(file: str, number: int, title: str, undone: int, edits: str, marks: str) -> StepRecord:
    known = {
        StoredMark(file, kind, convert(record, MARK_RECORDS[kind])): added
        for kind, record, added in parsed(marks, list[tuple[str, object, bool]])
        if kind in MARK_RECORDS
    }
    return StepRecord(int(number), file, parsed(title), bool(undone), parsed(edits, list[EditRecord]), known)


def class_list(origin: Origin, kind: ListKind) -> str:
    """A path that stands for a split. Splits whose classes one file names share its `first` names."""
    own = os.path.normpath(os.path.join(origin.store_folder, origin.key))
    return (kind == "first" and origin.class_file) or own


def file_key(folder: str, file: str) -> str:
    inside = os.path.join(folder, "")
    try:
        key = file.removeprefix(inside) if file.startswith(inside) else os.path.relpath(file, inside)
    except ValueError:  # On another Windows drive.
        key = file
    return key.replace(os.sep, "/")


def parsed(text: object, kind: Any = str) -> Any:
    return from_json(str(text), kind)


def _json(value: object) -> str:
    return to_json(value).decode()
