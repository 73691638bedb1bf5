"""Writing a file so that it is only ever wholly old or wholly new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write, which then takes the place of `path`.

    A symbolic link is followed and permissions are kept. On an error, `path` is left as it was.
    """
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".reviewer-{os.urandom(6).hex()}.tmp")
    try:
        yield temporary
        if durable:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(target.stat().st_mode & 0o7777)
        os.replace(temporary, target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_whole(path: Path, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as temporary:
        temporary.write_bytes(content)
