"""Where a store and its backups lie."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from reviewer.core.files import explained, may_write, write_whole
from reviewer.core.paths import data_dir
from reviewer.formats.origin import Origin

STORE = "review.sqlite"


def short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def personal_folder(folder: str) -> Path:
    """What stands for a dataset's folder in the user's data folder."""
    return data_dir() / "reviews" / short_hash(os.path.realpath(folder))


def located(folder: str, name: str = STORE) -> Path:
    """In the user's data folder once it has had to go there, else beside the labels."""
    personal = personal_folder(folder) / name
    return personal if os.path.exists(personal) else Path(folder, ".reviewer", name)


def version_1_store(origin: Origin) -> Path:
    """Each split had a store of its own."""
    return located(origin.store_folder, f"review-{short_hash(origin.key)}.sqlite")


def retire_version_1(old: Path, store: Path) -> None:
    """Move a migrated store to the backups. One that is elsewhere, or cannot move, is its own backup."""
    if old.parent == store.parent:
        with suppress(OSError):
            backups = store.with_name("backups")
            backups.mkdir(exist_ok=True)
            old.rename(
                backups / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}-{old.name}.version-1"
            )


def writable_store(origin: Origin) -> Path:
    """A store that is beside the labels stays the only one, even outside the dataset that was opened."""
    from reviewer.formats.discover.boundary import Boundary

    path, personal = located(origin.store_folder), personal_folder(origin.store_folder)
    nearest = path.parent if path.parent.exists() else path.parents[1]
    allowed = all(may_write(place) for place in (nearest, path) if place.exists())
    own = any(path.parent.glob("*.sqlite")) or (not path.is_symlink() and Boundary(origin).holds(path))
    if path.parent != personal and (path.parent.is_symlink() or not (own and allowed)):
        personal.mkdir(parents=True, exist_ok=True, mode=0o700)
        if path.exists():
            write_whole(personal / STORE, path.read_bytes())
        return personal / STORE
    if not path.parent.exists():
        path.parent.mkdir(exist_ok=True)
        (path.parent / ".gitignore").write_text("*\n")
    elif path.is_symlink() and not path.exists():
        path.unlink()
    elif path.exists() and (path.is_symlink() or path.stat().st_nlink > 1):
        write_whole(path, path.read_bytes(), follow=False)  # A copy made of links must not share it.
    return path


def back_up(folder: Path, file: str, whose: str, content: bytes | None) -> Path | None:
    """Keep a version of a file in `folder`, under a name that no tool reads as labels."""
    if content is None:
        return None
    name = os.path.basename(file).replace(":", "_")[-60:]
    mark = hashlib.sha256(os.fsencode(file) + content).hexdigest()[:8]
    path = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{mark}-{name}.{whose}"
    with explained(path):
        path.parent.mkdir(exist_ok=True)
        write_whole(path, content)
    return path
