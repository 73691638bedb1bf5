"""The store's tables, as `docs/editing.md` describes them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from reviewer.formats.dataset import Grouping
from reviewer.review.store.records import (
    EditRecord,
    FileRecord,
    JournalEntry,
    Mark,
    StepRecord,
    from_json,
    to_json,
)

if TYPE_CHECKING:
    import sqlite3

MarkKind = Literal["verdict", "dismissal"]

SCHEMA = (
    "TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "TABLE marks (kind TEXT, record TEXT, PRIMARY KEY (kind, record))",
    "TABLE reviewed (image TEXT PRIMARY KEY)",
    "TABLE classes (grouping TEXT, kind TEXT, names TEXT NOT NULL, PRIMARY KEY (grouping, kind))",
    "TABLE files (grouping TEXT, file TEXT, record TEXT NOT NULL, PRIMARY KEY (grouping, file))",
    "TABLE originals (grouping TEXT, file TEXT, content BLOB, PRIMARY KEY (grouping, file))",
    "TABLE steps (grouping TEXT, number INTEGER, file TEXT, title TEXT, undone INTEGER, edits TEXT,"
    " PRIMARY KEY (grouping, number, file))",
    "TABLE journal (grouping TEXT, file TEXT, record TEXT NOT NULL, replaces TEXT, content BLOB,"
    " PRIMARY KEY (grouping, file))",
    "INDEX to_redo ON steps (grouping, undone) WHERE undone = 1",
)


@dataclass
class Contents:
    """What a store holds for one grouping, but for the original files."""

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
    groupings: list[Grouping] = field(default_factory=list)
    """Every grouping that the review has been changed under."""


class Tables:
    """The store within one transaction. Names and titles are kept as JSON, which can spell any string.

    Edits go by a label's place among those shown, so each grouping of the classes has a history of its own.
    """

    def __init__(self, connection: "sqlite3.Connection", grouping: Grouping) -> None:
        self._run = connection.execute
        self._run_many = connection.executemany
        self._grouping = _json(dict(grouping))

    def _mine(self, statement: str, *values: object) -> "sqlite3.Cursor":
        """Run a statement whose first parameter is the grouping."""
        return self._run(statement, (self._grouping, *values))

    def contents(self) -> Contents:
        files = [
            _parse(record, FileRecord)
            for (record,) in self._mine("SELECT record FROM files WHERE grouping = ?")
        ]
        groupings = self._run("SELECT DISTINCT grouping FROM classes")
        return Contents(
            self._classes("first"),
            self._classes("added"),
            {file.key: file for file in files},
            self.steps(),
            self._marks("verdict"),
            self._marks("dismissal"),
            {_parse(image) for (image,) in self._run("SELECT image FROM reviewed")},
            self.get("view", dict[str, Any]),
            self._mine("SELECT 1 FROM journal WHERE grouping = ?").fetchone() is not None,
            [tuple(_parse(text, dict[str, str | None]).items()) for (text,) in groupings],
        )

    def get(self, name: str, kind: Any) -> Any:
        row = self._run("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return _parse(row[0], kind) if row else None

    def set(self, name: str, value: object) -> None:
        self._run("REPLACE INTO meta VALUES (?, ?)", (name, _json(value)))

    def set_classes(self, kind: Literal["first", "added"], names: list[str]) -> None:
        self._mine("REPLACE INTO classes VALUES (?, ?, ?)", kind, _json(names))

    def file(self, key: str) -> FileRecord | None:
        row = self._mine("SELECT record FROM files WHERE grouping = ? AND file = ?", _json(key)).fetchone()
        return _parse(row[0], FileRecord) if row else None

    def put_file(self, file: FileRecord) -> None:
        self._mine("REPLACE INTO files VALUES (?, ?, ?)", _json(file.key), _json(file))

    def original(self, key: str) -> bytes | None:
        row = self._mine(
            "SELECT CAST(content AS BLOB) FROM originals WHERE grouping = ? AND file = ?", _json(key)
        ).fetchone()
        return row[0] if row else None

    def put_original(self, key: str, content: bytes | None) -> None:
        self._mine("REPLACE INTO originals VALUES (?, ?, ?)", _json(key), content)

    def forget_file(self, key: str) -> None:
        for table in ("files", "originals", "steps", "journal"):
            self._mine(f"DELETE FROM {table} WHERE grouping = ? AND file = ?", _json(key))

    def steps(self) -> list[StepRecord]:
        rows = self._mine(
            "SELECT number, file, title, undone, edits FROM steps WHERE grouping = ? ORDER BY number, rowid"
        )
        return [
            StepRecord(
                int(number), _parse(file), _parse(title), bool(undone), _parse(edits, list[EditRecord])
            )
            for number, file, title, undone, edits in rows
        ]

    def put_step(self, number: int, title: str, edits: dict[str, list[EditRecord]]) -> int:
        """Replace step `number`, or add a step if that is 0, and drop the steps to redo."""
        self._mine("DELETE FROM steps WHERE grouping = ? AND undone = 1")
        last = self._mine("SELECT max(number) FROM steps WHERE grouping = ?").fetchone()[0]
        number = number or (last or 0) + 1
        rows = [
            (self._grouping, number, _json(key), _json(title), _json(part)) for key, part in edits.items()
        ]
        self._run_many("REPLACE INTO steps VALUES (?, ?, ?, ?, 0, ?)", rows)
        return number

    def forget_step(self, number: int, key: str) -> None:
        self._mine("DELETE FROM steps WHERE grouping = ? AND number = ? AND file = ?", number, _json(key))

    def files_of_step(self, number: int) -> list[str]:
        rows = self._mine("SELECT file FROM steps WHERE grouping = ? AND number = ?", number)
        return [_parse(file) for (file,) in rows]

    def set_undone(self, number: int, keys: Iterable[str], undone: bool) -> None:
        rows = [(undone, self._grouping, number, _json(key)) for key in keys]
        self._run_many("UPDATE steps SET undone = ? WHERE grouping = ? AND number = ? AND file = ?", rows)

    def promise(self, entries: Iterable[JournalEntry]) -> None:
        rows = ((self._grouping, _json(e.file.key), _json(e.file), e.replaces, e.content) for e in entries)
        self._run_many("REPLACE INTO journal VALUES (?, ?, ?, ?, ?)", rows)

    def promised(self) -> list[str]:
        """The files that a save under way has yet to write."""
        return [_parse(file) for (file,) in self._mine("SELECT file FROM journal WHERE grouping = ?")]

    def withdraw(self, keys: Iterable[str]) -> None:
        rows = ((self._grouping, _json(key)) for key in keys)
        self._run_many("DELETE FROM journal WHERE grouping = ? AND file = ?", rows)

    def take_journal(self) -> list[JournalEntry]:
        rows = self._mine(
            "SELECT record, replaces, CAST(content AS BLOB) FROM journal WHERE grouping = ? ORDER BY rowid"
        )
        entries = [JournalEntry(_parse(record, FileRecord), *rest) for record, *rest in rows]
        self._mine("DELETE FROM journal WHERE grouping = ?")
        return entries

    def change_marks(self, kind: MarkKind, remove: Iterable[Mark], add: Iterable[Mark]) -> None:
        self._run_many("DELETE FROM marks WHERE kind = ? AND record = ?", [(kind, _json(m)) for m in remove])
        self._run_many("REPLACE INTO marks VALUES (?, ?)", [(kind, _json(mark)) for mark in add])

    def set_reviewed(self, images: Iterable[str], value: bool) -> None:
        statement = "REPLACE INTO reviewed VALUES (?)" if value else "DELETE FROM reviewed WHERE image = ?"
        self._run_many(statement, [(_json(image),) for image in images])

    def _classes(self, kind: str) -> list[str]:
        row = self._mine("SELECT names FROM classes WHERE grouping = ? AND kind = ?", kind).fetchone()
        return _parse(row[0], list[str]) if row else []

    def _marks(self, kind: MarkKind) -> list[Mark]:
        rows = self._run("SELECT record FROM marks WHERE kind = ? ORDER BY rowid", (kind,))
        return [_parse(record, Mark) for (record,) in rows]


def _json(value: object) -> str:
    return to_json(value).decode()


def _parse(text: object, kind: Any = str) -> Any:
    return from_json(str(text), kind)
