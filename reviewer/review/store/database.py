"""Transactions on the SQLite file that holds the review of one folder of labels.

A connection lasts for one transaction, so any thread may call and no file is held open. Every failure is an
`InputError`.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.review.store.paths import located
from reviewer.review.store.schema import SCHEMA, VERSION, Tables
from reviewer.review.store.spellings import Spellings

if TYPE_CHECKING:
    import sqlite3

BUSY_SECONDS = 20.0


def now() -> int:
    """Microseconds. Steps and revisions are numbered by the clock, so that stores agree on their order."""
    return time.time_ns() // 1000


@contextmanager
def explaining(path: Path, *, write: bool) -> Iterator[None]:
    import sqlite3

    try:
        yield
    except (sqlite3.Error, OSError, ValueError, msgspec.ValidationError) as error:
        fields = {"path": path, "reason": getattr(error, "strerror", None) or error}
        if write:
            raise InputError(tr("Cannot record this in {path}: {reason}", **fields)) from error
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(
                tr("Another program is using {path}. Try again in a moment.", path=path)
            ) from error
        message = tr("Cannot read the review in {path}: {reason}. Move it away to start afresh.", **fields)
        raise InputError(message) from error


def connect(path: Path | str) -> "closing[sqlite3.Connection]":
    import sqlite3

    return closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None))


def version_of(connection: "sqlite3.Connection", path: Path, newest: int) -> int:
    """0 for a store that was begun and never filled."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise InputError(
            tr("{path} was written by a newer version of reviewer. Upgrade to open it.", path=path)
        )
    return version


class Store:
    def __init__(self, folder: str, own: Callable[[], Iterable[str]] = tuple) -> None:
        """`own` gives the paths that the open dataset has rows under."""
        self.folder, self._own = folder, own
        self._spellings: Spellings | None = None
        """None until the file system has been seen to ignore case."""
        self.revision = 0
        """The last change that this program has read or made."""
        self.identity: int | None = None
        """When the file that this program knows was begun. It differs if the file has been deleted since."""
        self.previewed: set[str] = set()
        """The hashes of the version 1 stores that it was read as having taken in, before it has."""

    @property
    def known(self) -> bool:
        """Whether this program has seen anything in it."""
        return bool(self.identity or self.previewed)

    @property
    def path(self) -> Path:
        return located(self.folder)

    @property
    def exists(self) -> bool:
        return os.path.exists(self.path)

    @contextmanager
    def transaction(self, path: Path | None = None, *, scratch: bool = False) -> Iterator[Tables]:
        """One that excludes every other writer, on `path`; else one that only reads.

        With `scratch` it works on a copy in memory, whose changes are dropped.
        """
        place = path or self.path
        with explaining(place, write=bool(path)), ExitStack() as stack:
            connection = stack.enter_context(connect(place if path or os.path.exists(place) else ":memory:"))
            if not path and (scratch or not version_of(connection, place, VERSION)):
                connection, original = stack.enter_context(connect(":memory:")), connection
                original.backup(connection)
            connection.execute("BEGIN IMMEDIATE" if path else "BEGIN")
            if first := not self._spellings and os.path.exists(place.with_name(place.name.upper())):
                self._spellings = Spellings(self._own())
            tables = Tables(connection, self.folder, self._spellings or Spellings())
            if not version_of(connection, place, VERSION):
                for part in SCHEMA:
                    connection.execute(f"CREATE {part}")
                connection.execute(f"PRAGMA user_version = {VERSION}")
                tables.put("begun", now() if path else None)
            if first:
                tables.learn_spellings()
            yield tables
            connection.execute("COMMIT")
