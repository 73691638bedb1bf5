"""A bounded cache on disk. A failure to read or write it is only ever a miss."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from reviewer.core.files import replacing
from reviewer.core.paths import cache_dir
from reviewer.core.release import VERSION

MAX_BYTES = 2 << 30


def entry(kind: str, *key: object) -> Path:
    """The file for a key, whose parts' `repr` must cover all but the release that the content depends on."""
    digest = hashlib.sha256(repr((VERSION, key)).encode(errors="backslashreplace")).hexdigest()[:32]
    return cache_dir() / f"{kind}-{digest}"


def stamp(path: str | Path) -> tuple[int, int, int, int]:
    """A part of a key that changes whenever the file does, even if its modification time is kept."""
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def hit(path: Path) -> bool:
    """Whether the entry exists. Marks it as recently used."""
    try:
        os.utime(path)
    except OSError:
        return False
    return True


@contextmanager
def storing(path: Path) -> Iterator[BinaryIO]:
    """Write an entry, then drop the least recently used ones past the limit. May raise `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with replacing(path, durable=False) as temporary, temporary.open("wb") as stream:
        yield stream
    trim()


def trim() -> None:
    with suppress(OSError):
        files = [(file.stat(), file.path) for file in os.scandir(cache_dir()) if file.is_file()]
        total = 0
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            total += status.st_size
            if total > MAX_BYTES:
                with suppress(OSError):  # Windows keeps an entry that is mapped.
                    os.unlink(path)
