"""A bounded cache on disk. A failure to read or write it is only ever a miss.

An entry holds a value's arrays, then the rest of it as MessagePack, then the offset of that in 8 bytes.
"""

import hashlib
import math
import mmap
import os
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from reviewer.core.change_time import stat_with_change_time
from reviewer.core.files import replacing
from reviewer.core.paths import cache_dir
from reviewer.core.release import VERSION

T = TypeVar("T")
Stamp = tuple[int, int, int, int]
"""A file's size, its modification and change times in nanoseconds, and its inode.

Where there is no change time to rely on, a negated checksum of the content takes its place.
"""

MAX_BYTES = 2 << 30
_ALIGNMENT = 64
_MAPS = sys.platform != "win32"
"""Windows can neither replace nor delete a file that is mapped."""
_TICK_NS = 20_000_000
_COARSE_NS = 10_000_000
"""File systems that count time in such steps, as FAT does, keep no change time or one too coarse."""
_PHOTO_SAMPLE_BYTES = 1 << 14


def entry(kind: str, *key: object) -> Path:
    """The file for a key, whose parts' `repr` must cover all but the release that the content depends on."""
    digest = hashlib.sha256(repr((VERSION, key)).encode(errors="backslashreplace")).hexdigest()[:32]
    return cache_dir() / f"{kind}-{digest}"


def digest(arrays: Iterable[Any]) -> str:
    """A part of a key that stands for the arrays' content."""
    hashed = hashlib.sha256()
    for array in arrays:
        hashed.update(repr((array.dtype.str, array.shape)).encode())
        hashed.update(array.ravel().data)
    return hashed.hexdigest()


def stamp(path: str | Path) -> Stamp:
    """A part of a key that changes with the file or folder, even if its modification time is kept.

    A folder's depends only on its names that are not hidden.
    """
    status, changed = stat_with_change_time(path)
    if stat.S_ISDIR(status.st_mode):  # FAT and some servers leave a folder's times as they are.
        names = sorted(name for name in os.listdir(path) if name[0] != ".")
        return 0, 0, -zlib.crc32(os.fsencode("/".join(names))), status.st_ino
    if changed % _COARSE_NS == 0 and stat.S_ISREG(status.st_mode):
        changed = -_checksum(path)
    return status.st_size, status.st_mtime_ns, changed, status.st_ino


def _checksum(path: str | Path) -> int:
    """A photo is told from another of the same length by its start."""
    from reviewer.core.photos import SUFFIXES

    with open(path, "rb", buffering=0) as stream:
        checksum = zlib.crc32(stream.read(_PHOTO_SAMPLE_BYTES))
        while os.path.splitext(path)[1].lower() not in SUFFIXES and (block := stream.read(1 << 20)):
            checksum = zlib.crc32(block, checksum)
    return checksum


def settled(stamp: Stamp, read_ns: int) -> bool:
    """False if the file changed within a tick of the clock of being read: it could change again, unseen."""
    recent = read_ns - _TICK_NS
    return max(stamp[1:3]) < recent or not any(recent <= at <= time.time_ns() for at in stamp[1:3])


def stamp_or_absent(path: str) -> Stamp:
    """`stamp`, with the size -1 for a path that cannot be looked at."""
    try:
        return stamp(path)
    except (OSError, ValueError):
        return -1, 0, 0, 0


def load(path: Path, kind: type[T]) -> T | None:
    """What was stored, or None. Its arrays are read-only, as entries are only replaced whole."""
    import msgspec
    import numpy as np

    def mapped(_: type, place: Any) -> object:
        dtype, shape, offset = place
        return np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape)

    with suppress(OSError, ValueError, msgspec.MsgspecError), path.open("rb") as stream:
        os.utime(path)  # Marks it as recently used.
        whole = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if _MAPS else stream.read()
        content = memoryview(whole)
        start = int.from_bytes(content[-8:], "little")
        return msgspec.msgpack.decode(content[start:-8], type=kind, dec_hook=mapped)
    return None


def store(path: Path, value: object) -> None:
    """Write plain values, dataclasses and arrays. Past the limit, the least recently used entries go."""
    import msgspec

    def written(array: Any) -> object:
        stream.write(bytes(-stream.tell() % _ALIGNMENT))
        place = array.dtype.str, array.shape, stream.tell()
        stream.write(array.ravel().data)
        return place

    with suppress(OSError, UnicodeError, OverflowError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(path, durable=False) as temporary, temporary.open("wb") as stream:
            rest = msgspec.msgpack.encode(value, enc_hook=written)
            stream.writelines([rest, stream.tell().to_bytes(8, "little")])
        _trim()


def kept(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    """What was stored, or else what `make` gives, which is stored."""
    if (value := load(path, kind)) is None:
        store(path, value := make())
    return value


def forget(kind: str) -> None:
    for path in cache_dir().glob(f"{kind}-*"):
        with suppress(OSError):
            path.unlink()


def _trim() -> None:
    files = [(file.stat(), file.path) for file in os.scandir(cache_dir()) if file.is_file()]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES:
            with suppress(OSError):
                os.unlink(path)
