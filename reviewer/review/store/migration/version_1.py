"""Reading a store of version 1, which held one split, and a history for each grouping of its classes."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from reviewer.formats.grouping import Grouping
from reviewer.review.store.database import connect, explaining, version_of
from reviewer.review.store.records import (
    EditRecord,
    FileRecord,
    ImageMark,
    JournalEntry,
    Mark,
    MarkKind,
    StepRecord,
    unsaved_edits,
)
from reviewer.review.store.schema import parsed


class OldFile(Struct):
    image: str
    """One of the images that it labels."""
    original_hash: str | None
    saved_hash: str | None
    saved: list[EditRecord]

    @property
    def record(self) -> FileRecord:
        return FileRecord("", "", self.original_hash, self.saved_hash, self.saved)


@dataclass(eq=False)
class FileHistory:
    """All that one history holds of one label file."""

    record: FileRecord
    original: bytes | None
    steps: list[StepRecord]
    promise: JournalEntry | None
    grouping: dict[str, str | None] = field(default_factory=dict)
    """What each merged class counted as, or None if it was hidden. Edits go by the labels that were shown."""
    first_names: list[str] = field(default_factory=list)
    """The shown classes, as that history first saw them."""
    image: str = ""
    key: str = ""
    """The file's path from the store's folder; "" for a format that cannot be saved."""

    @property
    def view(self) -> Grouping:
        merges = tuple((name, target) for name, target in self.grouping.items() if target)
        return Grouping(merges, tuple(name for name, target in self.grouping.items() if not target))

    @property
    def unsaved(self) -> list[EditRecord]:
        return unsaved_edits(self.record, self.steps)

    def convert(self, change: Callable[[EditRecord], EditRecord]) -> None:
        """Replace each of its edits."""
        self.record = replace(self.record, saved=list(map(change, self.record.saved)))
        for step in self.steps:
            step.edits = list(map(change, step.edits))
        if self.promise:
            self.promise.record = replace(
                self.promise.record, saved=list(map(change, self.promise.record.saved))
            )


@dataclass
class OldStore:
    digest: str = ""
    changed: int = 0
    """When it was last written, in microseconds."""
    key: str = ""
    """The `Origin.key` of its split."""
    view: dict[str, Any] | None = None
    histories: list[FileHistory] = field(default_factory=list)
    added_classes: list[str] = field(default_factory=list)
    marks: list[tuple[MarkKind, Mark | ImageMark]] = field(default_factory=list)


def read(path: Path) -> OldStore:
    with explaining(path, write=False):
        path.stat()  # Connecting would create a missing file.
        with connect(path) as connection:
            run = connection.execute
            run("BEGIN")
            if not version_of(connection, path, 1):
                return OldStore()
            meta = dict(run("SELECT name, value FROM meta"))
            classes = run("SELECT grouping, kind, names FROM classes ORDER BY grouping DESC")
            lists = {(grouping, kind): parsed(names, list[str]) for grouping, kind, names in classes}
            steps = defaultdict(list)
            for grouping, number, file, title, undone, edits in run(
                "SELECT * FROM steps ORDER BY number, rowid"
            ):
                step = StepRecord(
                    int(number), "", parsed(title), bool(undone), parsed(edits, list[EditRecord])
                )
                steps[grouping, file].append(step)
            journal = run("SELECT grouping, file, record, replaces, CAST(content AS BLOB) FROM journal")
            promises = {
                row[:2]: JournalEntry("", parsed(row[2], OldFile).record, *row[3:]) for row in journal
            }
            histories = []
            for grouping, file, record, original in run(
                "SELECT grouping, file, record, CAST(content AS BLOB) FROM files LEFT JOIN originals"
                " USING (grouping, file) ORDER BY grouping, file"
            ):
                old, both = parsed(record, OldFile), (grouping, file)
                history = FileHistory(old.record, original, steps[both], promises.get(both))
                history.grouping = parsed(grouping, dict[str, str | None])
                history.first_names = lists.get((grouping, "first"), [])
                history.image, history.key = old.image, parsed(file)
                histories.append(history)
            marks = run("SELECT kind, record FROM marks ORDER BY rowid")
            old_store = OldStore(
                key=parsed(meta.get("dataset", '""')),
                view=parsed(meta.get("view", "null"), dict[str, Any] | None),
                histories=histories,
                added_classes=[
                    name for (_, kind), names in lists.items() if kind == "added" for name in names
                ],
                marks=[(kind, parsed(record, Mark)) for kind, record in marks],
            )
            reviewed = run("SELECT image FROM reviewed")
            old_store.marks += [("reviewed", ImageMark(parsed(image))) for (image,) in reviewed]
        old_store.digest = hashlib.sha256(path.read_bytes()).hexdigest()
        old_store.changed = os.stat(path).st_mtime_ns // 1000
        return old_store
