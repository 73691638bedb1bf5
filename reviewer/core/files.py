"""Writing a file or a folder so that it is only ever wholly old or wholly new."""

import errno
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr

T = TypeVar("T")

_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)
"""Seconds between attempts on a file that another program holds."""
_HELD = (errno.EBUSY, errno.EACCES) if sys.platform == "win32" else (errno.EBUSY,)


def patiently(action: Callable[[], T]) -> T:
    """Try for two seconds. On Windows and its shares, a virus scanner or an editor can hold any file."""
    for wait in _WAITS:
        try:
            return action()
        except OSError as error:
            if error.errno not in _HELD:
                raise
        time.sleep(wait)
    return action()


@contextmanager
def replacing(path: Path, *, durable: bool = True, follow: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write, which then takes the place of `path`.

    Owner and permissions are kept, and a symbolic link unless `follow` is false. On an error, `path` is
    left as it was.
    """
    target = followed(path) if follow else path
    temporary = _temporary_beside(target)
    try:
        yield temporary
        if durable:
            with patiently(lambda: temporary.open("rb+", buffering=0)) as written:
                os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            _copy_ownership(temporary, target.stat())
        patiently(lambda: os.replace(temporary, target))
    except BaseException:
        with suppress(OSError):
            temporary.chmod(0o600)  # Windows deletes no read-only file.
        with suppress(OSError):
            temporary.unlink()
        raise


def followed(path: Path) -> Path:
    """The file that a symbolic link leads to, else the path itself."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path


def write_whole(path: Path, content: bytes, *, durable: bool = True, follow: bool = True) -> None:
    with replacing(path, durable=durable, follow=follow) as temporary:
        temporary.write_bytes(content)


@contextmanager
def creating(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or a folder, which becomes `path`. That must hold nothing yet."""
    refuse_full(path)
    target = Path(os.path.realpath(path))
    # A folder that exists may be a mount point, so it is filled from within.
    temporary = _temporary_beside(target / "inside" if target.is_dir() else target)
    try:
        with explained(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            yield temporary
            if target.is_dir() and temporary.is_dir():
                for child in list(temporary.iterdir()):
                    patiently(partial(child.rename, target / child.name))
            else:
                patiently(lambda: temporary.rename(target))
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            temporary.unlink()


def refuse_full(path: Path) -> None:
    with explained(path):
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError(tr("{path} already exists. Choose a new name or an empty folder.", path=path))


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4096)


def refuse_other_data(path: Path, signature: bytes, read: Callable[[Path], bytes] | None = None) -> None:
    """Only an earlier export may be replaced: one whose start, or what `read` takes, matches `signature`."""
    with explained(path):
        if path.is_file() and path.stat().st_size and not re.match(signature, (read or _start)(path), re.S):
            text = later("{path} exists, and is not an earlier export of this kind. Choose another name.")
            raise InputError(tr(text, path=path))


def may_write(path: Path) -> bool:
    """Windows calls every folder writable, so there a file is made in it to find out."""
    if sys.platform != "win32" or not path.is_dir():
        return os.access(path, os.W_OK)
    trial = _temporary_beside(path / "inside")
    try:
        trial.touch()
        trial.unlink()
    except OSError:
        return False
    return True


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names the path."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise InputError(tr("Cannot write {path}: {reason}", path=path, reason=reason)) from error


def unreadable(path: object, error: OSError) -> InputError:
    return InputError(tr("Cannot read {path}: {reason}", path=path, reason=error.strerror))


def _copy_ownership(path: Path, old: os.stat_result) -> None:
    """Only root may give a file away, but any member may keep it in its group."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
    path.chmod(old.st_mode & 0o7777)


def _temporary_beside(target: Path) -> Path:
    return target.parent / f".reviewer-{os.urandom(6).hex()}.tmp"
