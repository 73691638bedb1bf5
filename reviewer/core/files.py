"""Writing a file or a folder so that it is only ever wholly old or wholly new."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.text import tr


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write, which then takes the place of `path`.

    A symbolic link is followed and permissions are kept. On an error, `path` is left as it was.
    """
    target = followed(path)
    temporary = _beside(target)
    try:
        yield temporary
        if durable:
            with temporary.open("rb+", buffering=0) as written:
                os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(target.stat().st_mode & 0o7777)
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def followed(path: Path) -> Path:
    """The file that a symbolic link leads to, else the path itself."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path


def write_whole(path: Path, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as temporary:
        temporary.write_bytes(content)


@contextmanager
def creating(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or a folder, which becomes `path`. That must hold nothing yet."""
    refuse_full(path)
    target = Path(os.path.realpath(path))
    temporary = _beside(target / "inside" if target.is_dir() else target)  # It may be a mount point.
    try:
        with explained(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            yield temporary
            if target.is_dir() and temporary.is_dir():
                for child in list(temporary.iterdir()):
                    child.rename(target / child.name)
            else:
                temporary.rename(target)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            temporary.unlink()


def refuse_full(path: Path) -> None:
    with explained(path):
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError(tr("{path} already exists. Choose a new name or an empty folder.", path=path))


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


def _beside(target: Path) -> Path:
    return target.parent / f".reviewer-{os.urandom(6).hex()}.tmp"
