"""The label files that edits touch: their original bytes, and whether another program has changed them."""

import hashlib
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from reviewer.core.cache import stamp
from reviewer.core.errors import InputError
from reviewer.core.files import explained, unreadable, write_whole
from reviewer.core.i18n import tr
from reviewer.formats.dataset import Dataset
from reviewer.review.errors import Outdated
from reviewer.review.store.records import FileRecord

NO_FILE = ""
"""The key under which edits are kept where the format cannot be written."""
_CLOCK_SLACK_NS = 60 * 10**9
"""A file server's clock may lag. Saving never relies on stamps."""


@dataclass(eq=False)
class LabelFile:
    path: Path
    record: FileRecord
    original: bytes | None
    stored: bool = False
    """The store has its record and its original."""
    ids: set[int] = field(default_factory=set)
    """Every label of it that an edit has touched."""


class Files:
    def __init__(self, dataset: Dataset, loaded_ns: int) -> None:
        """`loaded_ns` is the time just before the dataset was read."""
        self._dataset = dataset
        self._loaded_ns = loaded_ns
        self.tracked: dict[str, LabelFile] = {}
        self.of_label: dict[int, LabelFile] = {}
        self.conflicts: set[Path] = set()
        class_file = dataset.origin.class_file
        self.class_hashes = {class_file: _hash_of(class_file)} if class_file else {}
        """What the class list held when it was loaded or last saved."""
        self._of_image: dict[int, LabelFile] = {}
        self._seen: dict[str, tuple[object, str | None]] = {}

    def of_image(self, image: int) -> LabelFile:
        """The file of an image's labels, whose original is kept from now on."""
        if image not in self._of_image:
            key, path = place(self._dataset, image)
            if key not in self.tracked:
                original = None if key == NO_FILE else self._as_loaded(path)
                name, content_hash = self._dataset.images.names[image], digest(original)
                record = FileRecord(key, name, content_hash, content_hash, [])
                self.tracked[key] = LabelFile(path, record, original)
            self._of_image[image] = self.tracked[key]
        return self._of_image[image]

    def touch(self, label_id: int, image: int) -> LabelFile:
        file = self.of_label[label_id] = self.of_image(image)
        file.ids.add(label_id)
        return file

    def check_class_list(self) -> None:
        """Rows must not be written with ids from a list that has changed since."""
        for path, known in self.class_hashes.items():
            if _hash_of(path) != known:
                raise _outdated(path)

    def changed_on_disk(self) -> list[Path]:
        """Only files stamped since about the time of loading are read, and those only once."""
        origin = self._dataset.origin
        expected = {path: origin.hashes.get(path) for path in origin.files if path} | self.class_hashes
        expected |= {str(f.path): f.record.saved_hash for key, f in self.tracked.items() if key != NO_FILE}
        changed = {Path(path) for path, known in expected.items() if self._has_changed(path, known)}
        return sorted(changed | self.conflicts)

    def _has_changed(self, path: str, known: str | None) -> bool:
        try:
            status = stamp(path)
        except OSError:
            return known is not None
        old = max(status[1], status[2]) < self._loaded_ns - _CLOCK_SLACK_NS
        if known and (old or self._seen.get(path) == (status, known)):
            return False
        found = _hash_of(path)
        self._seen[path] = status, found
        return found != known

    def _as_loaded(self, path: Path) -> bytes | None:
        content = read(path)
        if digest(content) != self._dataset.read_hash(path):
            raise _outdated(path)
        return content


def place(dataset: Dataset, image: int) -> tuple[str, Path]:
    """The key and the path of the file that an image's labels are saved in."""
    if not dataset.writable:
        return NO_FILE, dataset.store_folder
    path = dataset.label_file(image)
    return key_of(dataset, path), path


def key_of(dataset: Dataset, path: Path) -> str:
    text, inside = str(path), os.path.join(dataset.origin.store_folder, "")
    try:
        key = text.removeprefix(inside) if text.startswith(inside) else os.path.relpath(text, inside)
        return key.replace(os.sep, "/")
    except ValueError:  # On another Windows drive.
        return path.relative_to(path.anchor).as_posix()


def find(dataset: Dataset, record: FileRecord) -> Path | None:
    """The file that a stored record speaks of, if the dataset really keeps labels there."""
    image = dataset.images.index.get(record.image)
    try:
        key, path = (None, None) if image is None else place(dataset, image)
    except InputError:
        return None
    return path if key == record.key else None


def read(path: Path) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unreadable(path, error) from error


def digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def back_up(folder: Path, key: str, whose: str, content: bytes | None) -> Path | None:
    """Keep a version of a file in `folder`, under a name that no tool reads as labels."""
    if content is None:
        return None
    name = key.replace("\\", "/").rpartition("/")[2].replace(":", "_")[-60:]
    mark = hashlib.sha256(os.fsencode(key) + content).hexdigest()[:8]
    path = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{mark}-{name}.{whose}"
    with explained(path):
        path.parent.mkdir(exist_ok=True)
        write_whole(path, content)
    return path


def _hash_of(path: str) -> str | None:
    try:
        with open(path, "rb") as stream:
            return digest(stream.read())
    except OSError:
        return None


def _outdated(path: str | Path) -> Outdated:
    return Outdated(tr("Another program has changed {path}. Reload, then try again.", path=path))
