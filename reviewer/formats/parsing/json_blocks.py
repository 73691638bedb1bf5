"""Decoding a big JSON array of objects a block at a time, and on two cores where that is safe."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reviewer.core.cache import Stamp
from reviewer.core.errors import InputError
from reviewer.formats.disk import Disk, stamp
from reviewer.formats.parsing import forking

T = TypeVar("T")
Reader = Callable[[Path, Disk, int, int | None], Iterator[T]]
"""Gives something for each of a file's `blocks` from one byte to another."""

BLOCK_BYTES = 1 << 18
"""Small enough that a block's objects stay in the processor's cache, and that the GIL is soon released."""
SHARED_FROM_BYTES = 2 << 20

_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*\{")
_ahead: dict[tuple[Path, Stamp, Reader[Any]], tuple[int | None, Iterator[Any]]] = {}
"""For each file that a child is parsing: where this process's part stops, and what the child makes."""


def blocks(
    path: Path, disk: Disk, decoder: "msgspec.json.Decoder[list[T]]", start: int = 0, stop: int | None = None
) -> Iterator[list[T]]:
    """The array, or its objects from byte `start` to `stop`, in parts cut between objects.

    A cut anywhere else cannot give valid JSON.
    """
    with disk.opened(path) as stream:
        end = disk.watch(str(path)) if stop is None else stop
        stream.seek(start)

        def take(count: int) -> bytes:
            return stream.read(max(min(count, end - stream.tell()), 0))

        pending = b"[" * bool(start) + take(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
        while block := take(BLOCK_BYTES):
            if not (cut := _BETWEEN_OBJECTS.search(block)):
                pending += b"".join([block, *iter(lambda: take(1 << 30), b"")])
                break
            yield decoder.decode(b"".join((pending, block[: cut.start() + 1], b"]")))
            pending = b"[" + block[cut.end() - 1 :]
            if not start:
                disk.progress(stream.tell() >> 10, end >> 10)
        yield decoder.decode(pending + b"]" * (stop is not None))


@contextmanager
def reading_ahead(path: Path, reader: Reader[Any], lead_bytes: int = 0) -> Iterator[None]:
    """Have another core parse the end of a big file, for an `on_two_cores` within this block.

    `lead_bytes` is the work, in bytes of such a file, that this process has to do first.
    """
    with ExitStack() as stack:
        with suppress(InputError, OSError):  # Reading reports a bad file; the system may refuse a child.
            disk, key = Disk(), (path, stamp(str(path)), reader)
            size = disk.watch(str(path))
            if size > SHARED_FROM_BYTES and key not in _ahead and forking.can_fork():
                with disk.opened(path) as stream:
                    # A little under half, since this process also gathers the rows.
                    middle = stream.seek(max(size - lead_bytes, 0) * 48 // 100)
                    cut = _BETWEEN_OBJECTS.search(stream.read(BLOCK_BYTES))
                if cut:
                    rest = stack.enter_context(
                        forking.in_child(reader(path, disk, middle + cut.end() - 1, None))
                    )
                    _ahead[key] = middle + cut.start() + 1, rest
                    stack.callback(_ahead.pop, key, None)
        yield


def on_two_cores(path: Path, disk: Disk, reader: Reader[T]) -> Iterator[T]:
    """All that `reader` makes of a file, in order."""
    with reading_ahead(path, reader):
        stop, rest = _ahead.pop((path, stamp(str(path)), reader), (None, iter(())))
        yield from reader(path, disk, 0, stop)
        yield from rest
