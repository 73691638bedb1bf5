"""All of loading's access to files, so that the cache knows exactly what a result depends on."""

import codecs
import hashlib
import io
import os
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from reviewer.core import cache
from reviewer.core.errors import InputError
from reviewer.core.files import unreadable
from reviewer.core.i18n import later, tr
from reviewer.core.photos import SUFFIXES as PHOTO_SUFFIXES
from reviewer.core.progress import Progress, silent

MAX_FILE_BYTES = 4 << 30
MAX_SMALL_BYTES = 256 << 20
"""For a file that describes one image. LabelMe embeds the photo."""
MAX_ENTRIES = 5_000_000
SAMPLE_BYTES = 1 << 15

_IGNORED_NAMES = {"__MACOSX", "__pycache__", "@eaDir", "node_modules"}
YAML_SUFFIXES = (".yaml", ".yml")
CONFIG_SUFFIXES = (*YAML_SUFFIXES, ".data")
"""An Ultralytics or a darknet configuration."""
PHOTO_END = rf"\.(?i:{'|'.join(sorted(suffix[1:] for suffix in PHOTO_SUFFIXES))})"
"""A pattern for a photo's suffix."""

stamp = cache.stamp_or_absent


def kind(path: str) -> str:
    """One of "folder", "file" and "". A device or a pipe is neither, so it is never opened."""
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return ""
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else ""


def hash_of(path: str) -> str | None:
    """The SHA-256 of a file, or None if it cannot be read."""
    try:
        with open(path, "rb", buffering=0) as stream:
            return hashlib.sha256(stream.read()).hexdigest()
    except OSError:
        return None


def split_suffix(name: str) -> tuple[str, str]:
    """A name without its suffix, and the suffix in lower case."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix.lower()) if stem and "/" not in suffix else (name, "")


def as_sampled(text: str) -> str:
    """How UTF-8 text appears in a `Disk.sample`."""
    return text.encode(errors="replace").decode("ascii", "replace")


def decoded(content: bytes, encoding: str, path: str | Path) -> str:
    try:
        return content.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError:
        raise wrong_encoding(path, encoding) from None


def as_utf8(content: bytes, encoding: str, path: str | Path) -> bytes:
    """The content as UTF-8 without a byte-order mark."""
    if encoding == "utf-8":
        if not content.isascii():
            decoded(content, encoding, path)
        return content.removeprefix(codecs.BOM_UTF8)
    return decoded(content, encoding, path).removeprefix("\ufeff").encode(errors="replace")


def encoded_like(original: bytes | None, content: bytes, encoding: str, path: str | Path) -> bytes:
    """Undo `as_utf8`."""
    if original and original.startswith("\ufeff".encode(encoding, "ignore") or b"\0"):
        content = content if encoding in ("utf-16", "utf-32") else codecs.BOM_UTF8 + content
    try:
        return content if encoding == "utf-8" else content.decode().encode(encoding)
    except UnicodeEncodeError as error:
        text = later("{path} is {encoding} text, which cannot hold “{text}”. Use another class name.")
        letters = error.object[error.start : error.end]
        raise InputError(tr(text, path=path, encoding=encoding, text=letters)) from None


class EncodingError(InputError):
    """A file is not in the chosen encoding. `--encoding` fixes that for all, so loading stops here."""


def wrong_encoding(path: str | Path, encoding: str) -> EncodingError:
    text = later(
        "{path} is not {encoding} text. Save it as {encoding} or, if all the files share its encoding, "
        "name that with --encoding, such as gbk or utf-16."
    )
    return EncodingError(tr(text, path=path, encoding=encoding))


def zeroed(path: str | Path) -> InputError:
    return InputError(tr("{path} is damaged: it holds only zero bytes, as after a crash.", path=path))


@dataclass(frozen=True)
class Seen:
    """What some paths were like when a load looked at them."""

    paths: list[str]
    stamps: bytes
    """A digest of theirs."""
    kinds: dict[str, str]

    def holds(self) -> bool:
        same_stamps = _digest(map(stamp, self.paths)) == self.stamps
        return same_stamps and all(kind(path) == was for path, was in self.kinds.items())


def _digest(stamps: Iterable[cache.Stamp]) -> bytes:
    return hashlib.sha256(msgspec.json.encode(list(stamps))).digest()


class Disk:
    """One load's view of the file system. It records the stamp of all that it looks at."""

    def __init__(
        self,
        encoding: str = "utf-8",
        progress: Progress = silent,
        overlay: Mapping[Path, bytes | None] | None = None,
    ) -> None:
        self.started = time.time_ns()
        self.encoding = encoding
        self.progress = progress
        self.overlay = {os.path.abspath(path): content for path, content in (overlay or {}).items()}
        """Content that stands in for some files'; None where a file counts as absent."""
        self._overlaid: dict[str, list[tuple[str, bool]]] = {}
        for path, content in self.overlay.items():
            folder, name = os.path.split(path)
            self._overlaid.setdefault(folder, []).append((name, content is not None))
        self.stamps: dict[str, cache.Stamp] = {}
        self.kinds: dict[str, str] = {}
        self.hashes: dict[str, str] = {}
        self._listings: dict[str, tuple[list[str], list[str]]] = {}
        self._entries = 0

    def watch(self, path: str) -> int:
        """Record a path before it is read. Returns its size."""
        if path not in self.stamps:
            self.stamps[path] = stamp(path)
        return self.stamps[path][0]

    def seen(self, only: Callable[[str], bool] = bool) -> Seen | None:
        """None if a path had changed too lately for its stamp to vouch for it."""
        stamps = {path: found for path, found in self.stamps.items() if only(path)}
        if not all(cache.settled(one, self.started) for one in stamps.values()):
            return None
        kinds = {path: found for path, found in self.kinds.items() if only(path)}
        return Seen(list(stamps), _digest(stamps.values()), kinds)

    def stamps_read(self, paths: Iterable[str]) -> dict[str, int]:
        """For those of the files whose stamp vouches for the content that was read, the `hash` of it."""
        read = (path for path in paths if path in self.hashes and self.overlay.get(path) is None)
        return {p: hash(self.stamps[p]) for p in read if cache.settled(self.stamps[p], self.started)}

    def reporting(self, paths: list[str]) -> Iterator[tuple[int, str]]:
        """`enumerate`, with progress."""
        for first in range(0, len(paths), 256):
            self.progress(first, len(paths))
            yield from enumerate(paths[first : first + 256], first)

    def is_folder(self, path: Path) -> bool:
        return self.kinds.setdefault(str(path), kind(str(path))) == "folder"

    def is_file(self, path: Path) -> bool:
        return self.kinds.setdefault(str(path), kind(str(path))) == "file"

    def is_empty(self, path: Path) -> bool:
        content = self.overlay.get(str(path))
        return self.watch(str(path)) == 0 if content is None else not content

    def listing(self, folder: str | Path) -> tuple[list[str], list[str]]:
        """The sorted names of a folder's subfolders and files, without hidden ones."""
        folder = os.fspath(folder)
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def walk(self, folder: Path) -> Iterator[tuple[str, list[str]]]:
        """Each folder's relative name ("" or ending in a slash) and files. Links are followed, not loops."""
        pending: list[tuple[str, str, tuple[str, ...]]] = [(str(folder), "", ())]
        while pending:
            path, prefix, above = pending.pop()
            if (real := os.path.realpath(path)) not in above:
                folders, files = self.listing(path)
                yield prefix, files
                pending += [(os.path.join(path, f), f"{prefix}{f}/", (*above, real)) for f in folders[::-1]]

    def files(self, folder: Path, suffixes: Collection[str]) -> list[str]:
        """The relative names of the files under a folder that have one of `suffixes`."""
        ends = tuple(suffixes)
        return [at + name for at, names in self.walk(folder) for name in names if name.lower().endswith(ends)]

    @contextmanager
    def opened(self, path: str | Path, limit: int = MAX_FILE_BYTES) -> Iterator[BinaryIO]:
        if self.watch(os.fspath(path)) > limit:
            raise InputError(tr("{path} is over the limit of {limit} MB.", path=path, limit=limit >> 20))
        try:
            with open(path, "rb", buffering=0) as stream:
                yield stream
        except OSError as error:
            raise unreadable(path, error) from error

    def read(self, path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
        name = os.fspath(path)
        content = self.overlay.get(name)
        if content is None:
            with self.opened(name, limit) as stream:
                content = stream.read()
        self.hashes[name] = hashlib.sha256(content).hexdigest()
        return content

    def text(self, path: str | Path, limit: int = MAX_SMALL_BYTES) -> str:
        text = decoded(self.read(path, limit), self.encoding, path)
        if text and not text.strip("\0"):
            raise zeroed(path)
        if "\0" in text.strip("\0"):
            raise wrong_encoding(path, self.encoding)
        return text

    def utf8(self, path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
        return as_utf8(self.read(path, limit), self.encoding, path)

    def sample(self, path: str | Path) -> str:
        """A file's start and end, only good for telling its format: what is not ASCII is dropped."""
        whole = self.overlay.get(os.fspath(path))
        with self.opened(path) if whole is None else io.BytesIO(whole) as stream:
            content = stream.read(SAMPLE_BYTES)
            if len(content) == SAMPLE_BYTES:
                stream.seek(max(stream.seek(0, os.SEEK_END) - SAMPLE_BYTES, SAMPLE_BYTES))
                content += stream.read(SAMPLE_BYTES)
        content = content.removeprefix(codecs.BOM_UTF8).lstrip(b"\xff\xfe")
        return content.replace(b"\0", b"").decode("ascii", "replace").strip()

    def _list(self, folder: str) -> tuple[list[str], list[str]]:
        self.watch(folder)
        folders, files = [], set()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name[0] == "." or entry.name in _IGNORED_NAMES:
                        continue
                    if entry.is_symlink():
                        found = self.kinds[entry.path] = kind(entry.path)
                        if "." in entry.name and not (found or os.path.exists(entry.path)):
                            found = "file"  # A broken link is a file that cannot be read, not an absent one.
                    else:
                        found = "file" if entry.is_file() else "folder" if entry.is_dir() else ""
                    if found == "file":
                        files.add(entry.name)
                    elif found == "folder":
                        folders.append(entry.name)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            pass
        except OSError as error:
            raise unreadable(folder, error) from error
        for name, present in self._overlaid.get(folder, ()):
            (files.add if present else files.discard)(name)
        self._entries += len(folders) + len(files)
        if self._entries > MAX_ENTRIES:
            raise InputError(tr("{path} is past the limit of {limit} files.", path=folder, limit=MAX_ENTRIES))
        return sorted(folders), sorted(files)
